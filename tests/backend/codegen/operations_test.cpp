// Every open operation at many widths, with variable and constant operands, against LLVM's folder.

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <random>
#include <sstream>

#include "tests/backend/codegen/harness.h"

namespace secc::testing {
namespace {

using llvm::APInt;

std::string textOf(const APInt& number) {
  return llvm::toString(number, 10, true);
}

std::vector<APInt> boundaryValues(unsigned bits, std::mt19937_64& random) {
  if (bits == 1) return {APInt(1, 0), APInt(1, 1)};
  const auto any = [&] { return APInt(128, {random(), random()}).trunc(bits); };
  const APInt least = APInt::getSignedMinValue(bits);
  std::vector<APInt> values = {
      least, least + 1, least - 1,           APInt::getOneBitSet(bits, bits / 2),
      any(), any(),     any().ashr(bits / 2)};
  for (const int small : {0, 1, 2, 3, 13, -1, -2, -8}) values.push_back(APInt(bits, small, true));
  return values;
}

/// Calls `@fN(a, b)` for pairs of values. One variant of it ignores an argument for a constant.
class OperationProgram {
 public:
  OperationProgram(std::string operation, unsigned bits)
      : operation_(std::move(operation)), type_("i" + std::to_string(bits)) {}

  void addFunction(const std::string& left, const std::string& right) {
    const std::string result = operation_.starts_with("icmp") ? "i1" : type_;
    functions_ << "define void @f" << ++count_ << "(" << type_ << " %a, " << type_ << " %b) {\n"
               << "%r = " << operation_ << ' ' << type_ << ' ' << left << ", " << right << '\n'
               << (result == "i128" ? "%w = freeze i128 %r" : "%w = sext " + result + " %r to i128")
               << "\ncall void @halves(i128 %w)\nret void\n}\n";
  }

  void addCall(const APInt& a, const APInt& b) {
    if (isDivision(operation_) && b.isZero()) return;
    if (isShift(operation_) && b.uge(b.getBitWidth())) return;
    calls_ << "call void @f" << count_ << "(" << type_ << ' ' << textOf(a) << ", " << type_ << ' '
           << textOf(b) << ")\n";
    cases_.emplace_back(a, b);
  }

  void check() const {
    ir::Program program = parse(functions_.str() + R"(
      define void @halves(i128 %w) {
        %low = trunc i128 %w to i64
        %top = ashr i128 %w, 64
        %high = trunc i128 %top to i64
        call void @show(i64 %low)
        call void @show(i64 %high)
        ret void
      }
      define void @secc.start() {)" +
                                calls_.str() + "ret void\n}");
    const llvm::Instruction& operation = program.module->getFunction("f1")->front().front();
    for (const Outcome& outcome : {evaluate(program), execute(program)}) {
      ASSERT_EQ(outcome.values.size(), 2 * cases_.size());
      for (size_t index = 0; index < cases_.size(); ++index) {
        const auto& [a, b] = cases_[index];
        const APInt result(128, {static_cast<uint64_t>(outcome.values[2 * index]),
                                 static_cast<uint64_t>(outcome.values[2 * index + 1])});
        ASSERT_EQ(textOf(result), textOf(fold(operation, a, b)))
            << operation_ << ' ' << type_ << ' ' << textOf(a) << ", " << textOf(b) << " (case "
            << index << ")";
      }
    }
  }

 private:
  static APInt fold(const llvm::Instruction& operation, const APInt& a, const APInt& b) {
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&operation)) {
      return {1, llvm::ICmpInst::compare(a, b, comparison->getPredicate()) ? 1U : 0U};
    }
    // LLVM leaves these two undefined where they overflow; lowered form wraps.
    if (operation.getOpcode() == llvm::Instruction::SDiv) return a.sdiv(b);
    if (operation.getOpcode() == llvm::Instruction::SRem) return a.srem(b);
    llvm::LLVMContext& context = operation.getContext();
    return llvm::ConstantFoldBinaryInstruction(operation.getOpcode(),
                                               llvm::ConstantInt::get(context, a),
                                               llvm::ConstantInt::get(context, b))
        ->getUniqueInteger();
  }

  std::string operation_;
  std::string type_;
  std::ostringstream functions_;
  std::ostringstream calls_;
  unsigned count_ = 0;
  std::vector<std::pair<APInt, APInt>> cases_;
};

void checkOperation(const std::string& operation, unsigned bits) {
  std::mt19937_64 random(bits);
  const std::vector<APInt> lefts = boundaryValues(bits, random);
  std::vector<APInt> rights = lefts;
  if (isShift(operation)) {
    for (const unsigned count : {bits / 2, bits / 2 + 1, bits - 1})
      rights.emplace_back(bits, count);
  }
  OperationProgram program(operation, bits);
  program.addFunction("%a", "%b");
  for (const APInt& a : lefts) {
    for (const APInt& b : rights) program.addCall(a, b);
  }
  for (const APInt& b : rights) {
    program.addFunction("%a", textOf(b));
    for (const APInt& a : lefts) program.addCall(a, b);
  }
  for (const APInt& a : lefts) {
    program.addFunction(textOf(a), "%b");
    for (const APInt& b : rights) program.addCall(a, b);
  }
  program.check();
}

class Width : public ::testing::TestWithParam<unsigned> {};

TEST_P(Width, ArithmeticWraps) {
  for (const std::string& operation : kArithmetic) checkOperation(operation, GetParam());
}

TEST_P(Width, ComparisonsHold) {
  for (const std::string& operation : kComparisons) checkOperation(operation, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Open, Width, ::testing::Values(1, 5, 8, 32, 64, 97, 128));

}  // namespace
}  // namespace secc::testing
