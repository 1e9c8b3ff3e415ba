// Seeded random programs in lowered form: the machine must agree with the evaluator.

#include <gtest/gtest.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <functional>
#include <random>
#include <sstream>

#include "support/ir/big_numbers.h"
#include "support/ir/intrinsics.h"
#include "support/ir/ranges.h"
#include "tests/backend/codegen/harness.h"

namespace secc::testing {
namespace {

/// Nested branches and loops over a few variables. Narrow values, guards and counters give the
/// range analysis much to prove; copies among the variables tangle the phis.
class RandomProgram {
 public:
  explicit RandomProgram(uint64_t seed) : random_(seed) {}

  ir::Program make() {
    text_ << "@table = global [8 x i64] [i64 3, i64 0, i64 -7, i64 0, i64 0, i64 9, i64 0, i64 1]\n"
          << "define void @secc.start() {\ncall void @body(i32 2)\nret void\n}\n"
          << "define void @body(i32 %depth) {\n";
    for (const std::string& type : kTypes) declareVariables(type);
    text_ << "%local = alloca [8 x i64]\ncall void @secc.clear(ptr %local, i64 8)\n";
    statements(12, 0);
    branch(
        value("icmp sgt i32 %depth, 0"),
        [&] {
          const std::string less = value("sub i32 %depth, 1");
          text_ << "call void @body(i32 " << less << ")\n";
        },
        [] {});
    statements(6, 0);
    for (const std::string& type : kTypes) {
      for (unsigned index = 0; index < kVariables; ++index) print(type, load(type, index));
    }
    text_ << "ret void\n}\n";
    return withPhis(parse(text_.str()));
  }

  /// Enough for the three activations of the body.
  std::vector<Input> inputs() {
    std::vector<Input> items;
    for (unsigned activation = 0; activation < 3; ++activation) {
      for (const std::string& type : kTypes) {
        for (unsigned index = 0; index < kVariables; ++index) {
          items.push_back({number(type == "cipher" ? "i8" : "i64"), type == "cipher"});
        }
      }
    }
    return items;
  }

 private:
  static constexpr unsigned kVariables = 3;
  static inline const std::vector<std::string> kTypes = {"i1", "i8", "i32", "i64", "cipher"};

  static ir::Program withPhis(ir::Program program) {
    llvm::Function& body = *program.module->getFunction("body");
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : body.front()) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr && llvm::isAllocaPromotable(local)) variables.push_back(local);
    }
    llvm::DominatorTree tree(body);
    llvm::PromoteMemToReg(variables, tree);
    return program;
  }

  static unsigned bitsOf(const std::string& type) { return std::stoi(type.substr(1)); }
  unsigned below(size_t limit) { return random_() % limit; }
  const std::string& oneOf(const std::vector<std::string>& all) { return all[below(all.size())]; }
  const std::string& integerType() { return kTypes[1 + below(3)]; }

  int64_t number(const std::string& type) {
    const unsigned bits = bitsOf(type);
    uint64_t pattern = below(9) - uint64_t{4};
    if (below(2) == 0) pattern += uint64_t{1} << (below(2) == 0 ? bits - 1 : below(bits));
    return llvm::SignExtend64(below(6) == 0 ? random_() : pattern, bits);
  }

  /// Appends an instruction, whose parts were made before it, and returns its name.
  std::string value(const std::string& instruction) {
    std::string name = "%v" + std::to_string(++names_);
    text_ << name << " = " << instruction << '\n';
    return name;
  }

  std::string load(const std::string& type, unsigned index) {
    return value("load " + type + ", ptr %" + type.substr(0, 3) + "." + std::to_string(index));
  }

  void store(const std::string& type, const std::string& name, unsigned index) {
    text_ << "store " << type << ' ' << name << ", ptr %" << type.substr(0, 3) << '.' << index
          << '\n';
  }

  std::string convert(const std::string& name, const std::string& from, const std::string& to) {
    if (from == to) return name;
    const char* cast = bitsOf(from) > bitsOf(to) ? "trunc " : below(2) == 0 ? "sext " : "zext ";
    return value(cast + from + " " + name + " to " + to);
  }

  void declareVariables(const std::string& type) {
    for (unsigned index = 0; index < kVariables; ++index) {
      text_ << '%' << type.substr(0, 3) << '.' << index << " = alloca " << type << '\n';
      store(type,
            type == "cipher"
                ? value("call cipher @secc.private_input(i32 0)")
                : convert(value("call i64 @secc.input.i64(i32 0, i1 true)"), "i64", type),
            index);
    }
  }

  void print(const std::string& type, const std::string& name) {
    const std::string call =
        type == "cipher" ? "@reveal(cipher " + name : "@show(i64 " + convert(name, type, "i64");
    text_ << "call void " << call << ")\n";
  }

  std::string condition(unsigned depth) {
    const unsigned kind = below(depth == 0 ? 5 : 8);
    if (kind == 0) return load("i1", below(kVariables));
    if (kind < 5) {
      const std::string& type = integerType();
      const std::string a = integer(type, depth / 2);
      const std::string b = integer(type, depth / 2);
      return value(oneOf(kComparisons) + " " + type + " " + a + ", " + b);
    }
    const std::string a = condition(depth - 1);
    const std::string b = below(4) == 0 ? "true" : condition(depth - 1);
    return value(oneOf({"and", "or", "xor"}) + " i1 " + a + ", " + b);
  }

  std::string integer(const std::string& type, unsigned depth) {
    const unsigned kind = below(depth == 0 ? 3 : 12);
    if (kind == 0) return std::to_string(number(type));
    if (kind < 3) return load(type, below(kVariables));
    if (kind < 5) {
      const std::string& from = kTypes[below(4)];
      return convert(expression(from, depth - 1), from, type);
    }
    if (kind == 5) return choice(type, depth - 1);
    const std::string operation = kind < 8 ? kArithmetic[kind - 6] : oneOf(kArithmetic);
    const std::string a = integer(type, depth - 1);
    std::string b = integer(type, depth - 1);
    if (isShift(operation))
      b = value("and " + type + " " + b + ", " + std::to_string(bitsOf(type) - 1));
    if (isDivision(operation)) {
      const std::string isZero = value("icmp eq " + type + " " + b + ", 0");
      b = value("select i1 " + isZero + ", " + type + " 4, " + type + " " + b);
    }
    return value(operation + " " + type + " " + a + ", " + b);
  }

  std::string choice(const std::string& type, unsigned depth) {
    const std::string a = expression(type, depth);
    const std::string b = expression(type, depth);
    const std::string test = condition(depth);
    return value("select i1 " + test + ", " + type + " " + a + ", " + type + " " + b);
  }

  /// Only lifted values are scaled, so that plaintexts stay far below what G can test.
  std::string cipher(unsigned depth) {
    const unsigned kind = below(depth == 0 ? 1 : 7);
    if (kind == 0) return load("cipher", below(kVariables));
    if (kind == 1) return choice("cipher", depth - 1);
    if (kind == 2) {
      const std::string a = value("call cipher @secc.lift(i64 " + integer("i64", 1) + ")");
      const std::string factor = integer("i8", 0);
      return value("call cipher @secc.scale.i8(cipher " + a + ", i8 " + factor + ")");
    }
    const std::string a = cipher(depth - 1);
    const std::string b = cipher(depth - 1);
    const std::string both = "cipher " + a + ", cipher " + b;
    if (kind < 6) return value("call cipher @secc." + oneOf({"add(", "subtract("}) + both + ")");
    const std::string answers = value("call {cipher, cipher, cipher} @secc.select.3(i32 " +
                                      std::to_string(below(4)) + ", " + both + ", " + both + ")");
    return value("extractvalue {cipher, cipher, cipher} " + answers + ", " +
                 std::to_string(below(3)));
  }

  std::string expression(const std::string& type, unsigned depth) {
    if (type == "cipher") return cipher(depth);
    return type == "i1" ? condition(depth) : integer(type, depth);
  }

  void branch(const std::string& test, const std::function<void()>& then,
              const std::function<void()>& otherwise) {
    const std::string id = std::to_string(++names_);
    text_ << "br i1 " << test << ", label %then" << id << ", label %else" << id << "\nthen" << id
          << ":\n";
    then();
    text_ << "br label %end" << id << "\nelse" << id << ":\n";
    otherwise();
    text_ << "br label %end" << id << "\nend" << id << ":\n";
  }

  /// Three passes, with a counter that may wrap on the way, and an early exit.
  void loop(unsigned depth) {
    const std::string& type = integerType();
    const std::string id = std::to_string(++names_);
    const std::string start = integer(type, 1);
    const int step = below(2) == 0 ? 1 : -1;
    const std::string end = value("add " + type + " " + start + ", " + std::to_string(3 * step));
    text_ << "br label %before" << id << "\nbefore" << id << ":\nbr label %loop" << id << "\nloop"
          << id << ":\n%i" << id << " = phi " << type << " [" << start << ", %before" << id
          << "], [%next" << id << ", %latch" << id << "]\n";
    store(type, "%i" + id, below(kVariables));
    const std::string bound = integer(type, 0);
    const std::string stays = value(oneOf(kComparisons) + " " + type + " %i" + id + ", " + bound);
    text_ << "br i1 " << stays << ", label %pass" << id << ", label %after" << id << "\npass" << id
          << ":\n";
    statements(3, depth + 1);
    text_ << "br label %latch" << id << "\nlatch" << id << ":\n%next" << id << " = add " << type
          << " %i" << id << ", " << step << '\n';
    const std::string more = value("icmp ne " + type + " %next" + id + ", " + end);
    text_ << "br i1 " << more << ", label %loop" << id << ", label %after" << id << "\nafter" << id
          << ":\n";
  }

  void exchangeWithMemory() {
    const std::string index = value("and i64 " + integer("i64", 1) + ", 7");
    const std::string address =
        value("getelementptr i64, ptr " + oneOf({"@table", "%local"}) + ", i64 " + index);
    const std::string old = value("load i32, ptr " + address);
    const std::string fresh = integer("i32", 1);
    text_ << "store i32 " << fresh << ", ptr " << address << '\n';
    store("i32", old, below(kVariables));
  }

  void statements(unsigned count, unsigned depth) {
    for (; count > 0; --count) {
      const std::string& type = oneOf(kTypes);
      const unsigned kind = below(depth < 2 ? 9 : 6);
      if (kind < 3) {
        const std::string result = expression(type, 2);
        store(type, result, below(kVariables));
      } else if (kind == 3) {
        const std::string first = load(type, 0);
        store(type, load(type, 1), 0);
        store(type, first, 1);
      } else if (kind == 4) {
        print(type, expression(type, 3));
      } else if (kind == 5) {
        exchangeWithMemory();
      } else if (kind == 6) {
        loop(depth);
      } else {
        branch(
            condition(1), [&] { statements(3, depth + 1); },
            [&] { statements(below(3), depth + 1); });
      }
    }
  }

  std::mt19937_64 random_;
  std::ostringstream text_;
  unsigned names_ = 0;
};

constexpr uint64_t kRandomPrograms = 300;

TEST(RandomPrograms, RunAsTheyEvaluate) {
  // `--gtest_random_seed=N` tries other programs.
  const uint64_t first = GTEST_FLAG_GET(random_seed) * kRandomPrograms;
  for (uint64_t seed = first; seed < first + kRandomPrograms; ++seed) {
    RandomProgram generator(seed);
    ir::Program program = generator.make();
    const std::vector<Input> inputs = generator.inputs();
    ASSERT_EQ(execute(program, inputs, seed % 4 == 0 ? Mode::Embedded : Mode::Oracle),
              evaluate(program, inputs))
        << "seed " << seed;
  }
}

/// Makes `function` fault if a value leaves its range, where it is made or where it is used.
/// Gives how many of the ranges say more than a type does.
size_t checkRangesAtRunTime(llvm::Function& function) {
  const ir::Ranges ranges(function);
  std::vector<std::tuple<llvm::BasicBlock::iterator, llvm::Value*, Interval>> claims;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getType()->isIntegerTy()) {
      claims.emplace_back(*instruction.getInsertionPointAfterDef(), &instruction,
                          ir::toInterval(ranges.of(&instruction), true));
    }
    for (const llvm::Use& use : instruction.operands()) {
      if (!use->getType()->isIntegerTy() || llvm::isa<llvm::Constant>(use)) continue;
      if (llvm::isa<llvm::PHINode>(instruction)) continue;  // Its own range depends on these.
      claims.emplace_back(instruction.getIterator(), use.get(),
                          ir::toInterval(ranges.at(use, instruction), true));
    }
  }
  size_t narrowed = 0;
  for (const auto& [place, value, range] : claims) {
    const unsigned bits = value->getType()->getIntegerBitWidth();
    if (range.contains(Interval::ofSigned(bits))) continue;
    ++narrowed;
    llvm::IRBuilder<> builder(&*place);
    llvm::Value* below =
        builder.CreateICmpSLT(value, builder.getInt(ir::toFixedWidth(range.low, bits)));
    llvm::Value* above =
        builder.CreateICmpSGT(value, builder.getInt(ir::toFixedWidth(range.high, bits)));
    ir::emit(builder, ir::Intrinsic::Fault, nullptr,
             {builder.CreateOr(below, above), builder.getInt32(0)});
  }
  return narrowed;
}

TEST(RandomPrograms, StayInsideTheRangesOfTheCodeGenerator) {
  size_t narrowed = 0;
  for (uint64_t seed = 0; seed < kRandomPrograms; ++seed) {
    RandomProgram generator(seed);
    ir::Program program = generator.make();
    narrowed += checkRangesAtRunTime(*program.module->getFunction("body"));
    for (unsigned run = 0; run < 4; ++run) {
      ASSERT_EQ(evaluate(program, generator.inputs()).fault, std::nullopt) << "seed " << seed;
    }
  }
  EXPECT_GT(narrowed, 10'000U) << "ranges that say nothing are trivially sound";
}

}  // namespace
}  // namespace secc::testing
