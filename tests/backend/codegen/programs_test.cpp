// Small programs in lowered form, each with its answer, on the evaluator and on the machine.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "backend/assembler/assembler.h"
#include "backend/codegen/emit_ceal.h"
#include "runtime/machine/machine.h"
#include "support/error.h"
#include "support/ir/lowered.h"
#include "tests/backend/codegen/harness.h"

namespace secc::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string entry(const std::string& body) {
  return "define void @secc.start() {\nentry:\n" + body + "\nret void\n}\n";
}

/// The outcome, on which the evaluator and both kinds of G must agree.
Outcome run(const std::string& text, const std::vector<Input>& inputs = {}) {
  ir::Program program = parse(text);
  Outcome outcome = evaluate(program, inputs);
  EXPECT_EQ(execute(program, inputs, Mode::Oracle), outcome);
  if (outcome.gCalls > 0) {
    EXPECT_EQ(execute(program, inputs, Mode::Embedded), outcome);
  }
  return outcome;
}

TEST(Inputs, UnsignedOnesAreHeldSigned) {
  const std::string text = entry(R"(
    %flag = call i1 @secc.input.i1(i32 0, i1 false)
    %byte = call i8 @secc.input.i8(i32 0, i1 false)
    %small = call i8 @secc.input.i8(i32 0, i1 true)
    %a = sext i1 %flag to i64
    %b = sext i8 %byte to i64
    %c = zext i8 %small to i64
    call void @show(i64 %a)
    call void @show(i64 %b)
    call void @show(i64 %c))");
  EXPECT_THAT(run(text, {{1}, {200}, {-3}}).values, ElementsAre(-1, -56, 253));
}

TEST(Memory, GlobalsStartWithTheirValuesAndHaveDistinctAddresses) {
  std::string sparse = "@sparse = global [5000 x i64] [i64 -4";
  for (int cell = 1; cell < 5000; ++cell) sparse += cell == 4999 ? ", i64 6" : ", i64 0";
  const std::string text =
      sparse + "]\n@dense = global [3 x i64] [i64 0, i64 -1, i64 5]\n" + entry(R"(
    %first = load i64, ptr @sparse
    %last = load i64, ptr getelementptr (i64, ptr @sparse, i64 4999)
    %flag = load i1, ptr getelementptr (i64, ptr @dense, i64 1)
    %one = zext i1 %flag to i64
    %same = icmp eq ptr @sparse, @dense
    %isNull = icmp eq ptr @dense, null
    %wrong = or i1 %same, %isNull
    call void @secc.fault(i1 %wrong, i32 0)
    call void @show(i64 %first)
    call void @show(i64 %last)
    call void @show(i64 %one)
    call void @show(i64 sub (i64 ptrtoint (ptr getelementptr (i64, ptr @dense, i64 2) to i64),
                             i64 ptrtoint (ptr @dense to i64))))");
  EXPECT_THAT(run(text).values, ElementsAre(-4, 6, 1, 2));
}

TEST(Memory, LargeObjectsAndLongLoopsDoNotGrowTheImage) {
  const std::string text = "@big = global [1000000 x i64] zeroinitializer\n" + entry(R"(
      %local = alloca [50000 x i64]
      %taken = call ptr @secc.allocate(i64 70000)
      %end = getelementptr i64, ptr %taken, i64 69999
      store i64 8, ptr %end
      store i64 9, ptr %local
      call void @secc.clear(ptr %local, i64 50000)
      br label %loop
    loop:
      %i = phi i64 [0, %entry], [%next, %loop]
      %cell = getelementptr i64, ptr @big, i64 %i
      store i64 %i, ptr %cell
      %next = add i64 %i, 1
      %more = icmp slt i64 %next, 1000000
      br i1 %more, label %loop, label %done
    done:
      %a = load i64, ptr getelementptr (i64, ptr @big, i64 999999)
      %b = load i64, ptr %local
      %c = load i64, ptr %end
      call void @show(i64 %a)
      call void @show(i64 %b)
      call void @show(i64 %c))");
  EXPECT_THAT(run(text).values, ElementsAre(999999, 0, 8));
  ir::Program program = parse(text);
  EXPECT_LT(assemble(program).size(), 1500);
}

TEST(Faults, AnOpenOneStopsTheRunAndAPrivateOneDoesNot) {
  const std::string text = entry(R"(
    %secret = call cipher @secc.private_input(i32 0)
    %stop = call i1 @secc.input.i1(i32 0, i1 false)
    call void @secc.private_fault(cipher %secret, i32 1)
    call void @show(i64 1)
    call void @secc.fault(i1 %stop, i32 2)
    call void @show(i64 2)
    call void @secc.exit(i32 -3)
    call void @show(i64 3))");
  EXPECT_EQ(run(text, {{0, true}, {0}}), (Outcome{{1, 2}, std::nullopt, -3}));
  EXPECT_EQ(run(text, {{0, true}, {1}}), (Outcome{{1}, "site 2"}));
  EXPECT_EQ(run(text, {{5, true}, {0}}), (Outcome{{1, 2}, "site 1"}));
  EXPECT_EQ(run(text, {{5, true}, {1}}), (Outcome{{1}, "site 1"}));
}

/// Sums n, n - 1, ... 1 through a local array of `cells`, with n + 1 calls active at the deepest.
std::string recursiveSum(int64_t cells) {
  return substitute(R"(
    define i64 @sum(i64 %n) {
      %local = alloca [CELLS x i64]
      store i64 %n, ptr %local
      %isDone = icmp eq i64 %n, 0
      br i1 %isDone, label %done, label %deeper
    deeper:
      %less = sub i64 %n, 1
      %rest = call i64 @sum(i64 %less)
      %kept = load i64, ptr %local
      %total = add i64 %rest, %kept
      ret i64 %total
    done:
      ret i64 0
    })",
                    "CELLS", std::to_string(cells)) +
         entry(R"(
    %n = call i64 @secc.input.i64(i32 0, i1 true)
    %total = call i64 @sum(i64 %n)
    call void @show(i64 %total))");
}

TEST(Recursion, StopsExactlyAtTheLimitOnDepth) {
  const int64_t deepest = port::kMaxCallDepth - 1;
  EXPECT_THAT(run(recursiveSum(1), {{deepest}}).values, ElementsAre(deepest * (deepest + 1) / 2));
  EXPECT_EQ(run(recursiveSum(1), {{deepest + 1}}).fault, ir::kStackFaultMessage);
}

TEST(Recursion, StopsAtTheLimitOnCells) {
  EXPECT_THAT(run(recursiveSum(1000), {{40}}).values, ElementsAre(820));
  EXPECT_EQ(run(recursiveSum(port::kMaxStackCells / 2 + 1), {{1}}).fault, ir::kStackFaultMessage);
}

TEST(Recursion, MutualCallsSwapArgumentsAndKeepCiphertexts) {
  const std::string text = R"(
    define cipher @even(i32 %n, cipher %a, cipher %b) {
      %isDone = icmp eq i32 %n, 0
      br i1 %isDone, label %done, label %deeper
    deeper:
      %less = sub i32 %n, 1
      %first = call cipher @even(i32 %less, cipher %b, cipher %a)
      %second = call cipher @odd(i32 %less, cipher %first, cipher %a)
      %result = call cipher @secc.subtract(cipher %second, cipher %b)
      ret cipher %result
    done:
      ret cipher %a
    }
    define cipher @odd(i32 %n, cipher %a, cipher %b) {
      %inner = call cipher @even(i32 %n, cipher %b, cipher poison)
      %result = call cipher @secc.add(cipher %inner, cipher %a)
      ret cipher %result
    })" + entry(R"(
    %a = call cipher @secc.private_input(i32 0)
    %b = call cipher @secc.private_input(i32 0)
    %result = call cipher @even(i32 2, cipher %a, cipher %b)
    call void @reveal(cipher %result))");
  // even(1, a, b) = a, so even(2, a, b) = (a + b) - b.
  EXPECT_THAT(run(text, {{100, true}, {7, true}}).values, ElementsAre(100));
}

TEST(Ciphertexts, ScaleByConstantsAndByRunTimeFactors) {
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  std::string body = "%x = call cipher @secc.private_input(i32 0)\n";
  std::vector<Input> inputs = {{-77, true}};
  std::vector<int64_t> products;
  std::vector<int64_t> factors = {kLeast, -(kLeast + 1), 1'000'003, -65536};
  for (int64_t factor = -20; factor <= 700; ++factor)
    factors.push_back(factor);  // Too many to specialise.
  for (const int64_t factor : factors) {
    body += substitute(substitute(R"(
      %factorID = call i64 @secc.input.i64(i32 0, i1 true)
      %fixedID = call cipher @secc.scale.i64(cipher %x, i64 FACTOR)
      %freeID = call cipher @secc.scale.i64(cipher %x, i64 %factorID)
      call void @reveal(cipher %fixedID)
      call void @reveal(cipher %freeID))",
                                  "FACTOR", std::to_string(factor)),
                       "ID", std::to_string(inputs.size()));
    inputs.push_back({factor});
    products.insert(products.end(), 2, static_cast<int64_t>(static_cast<uint64_t>(factor) * -77));
  }
  EXPECT_EQ(run(entry(body), inputs).values, products);
}

/// Two answers for x > 0 and one for x < 0, where x is the input times 2^128.
const std::string kSelect = entry(R"(
  %input = call cipher @secc.private_input(i32 0)
  %x = call cipher @secc.scale.i256(cipher %input, i256 340282366920938463463374607431768211456)
  %five = call cipher @secc.constant(i256 -5)
  %all = call {cipher, cipher, cipher} @secc.select.3(i32 2, cipher %x, cipher %input, cipher %five,
                                                      cipher %input), !dbg !3
  %unused = call {cipher} @secc.select.1(i32 1, cipher null, cipher %input)
  %a = extractvalue {cipher, cipher, cipher} %all, 0, !dbg !3
  %b = extractvalue {cipher, cipher, cipher} %all, 1, !dbg !3
  %c = extractvalue {cipher, cipher, cipher} %all, 2, !dbg !3
  call void @reveal(cipher %a)
  call void @reveal(cipher %b)
  call void @reveal(cipher %c))") +
                            R"(
  !llvm.module.flags = !{!0}
  !0 = !{i32 2, !"Debug Info Version", i32 3}
  !1 = !DIFile(filename: "src/test.sc", directory: "")
  !2 = distinct !DISubprogram(name: "main", file: !1, spFlags: DISPFlagDefinition, unit: !4)
  !3 = !DILocation(line: 2, column: 9, scope: !2)
  !4 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
  !llvm.dbg.cu = !{!4})";

TEST(G, SelectsBySignAndCountsEveryAnswer) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  for (const int64_t x : {int64_t{1}, kMost}) {
    EXPECT_EQ(run(kSelect, {{x, true}}), (Outcome{{x, -5, 0}, std::nullopt, 0, 4, 2}));
    EXPECT_THAT(run(kSelect, {{-x, true}}).values, ElementsAre(0, 0, -x));
  }
  EXPECT_THAT(run(kSelect, {{0, true}}).values, ElementsAre(0, 0, 0));
}

TEST(G, SetsTheProtectionAndBringsKeyMaterialOnlyIfUsed) {
  ir::Program selecting = parse(kSelect);
  EXPECT_THAT(emit(selecting, Mode::Oracle), Not(HasSubstr("_g_seed")));
  EXPECT_EQ(selecting.manifest.protection, Protection::Oracle);
  EXPECT_THAT(emit(selecting, Mode::Embedded), HasSubstr("_g_seed"));
  EXPECT_EQ(selecting.manifest.protection, Protection::Embedded);

  ir::Program linear = parse(entry(R"(
    %x = call cipher @secc.private_input(i32 0)
    call void @reveal(cipher %x))"));
  EXPECT_EQ(emit(linear, Mode::Embedded), emit(linear, Mode::Oracle));
  EXPECT_EQ(linear.manifest.protection, Protection::Encryption);
}

/// Feeds the machine a list of values and then fresh ciphertexts, and keeps what it writes.
class ListPort : public runtime::Port {
 public:
  explicit ListPort(std::vector<runtime::Value> items = {}) : items_(std::move(items)) {}

  runtime::Value read() override {
    return taken_ < items_.size() ? items_[taken_++] : modulus.fromX(key().encryptZero());
  }
  void write(const runtime::Value& value) override { written.push_back(value); }
  void echo() override { ADD_FAILURE(); }

  const runtime::Modulus modulus{key().publicKey().modulus()};
  std::vector<runtime::Value> written;

 private:
  std::vector<runtime::Value> items_;
  size_t taken_ = 0;
};

TEST(G, EmbeddedTakesEitherExponentAndHidesEachAnswerAnew) {
  const runtime::Modulus modulus(key().publicKey().modulus());
  const mpz_class phi = (key().p() - 1) * (key().q() - 1);
  mpz_class inverse;
  mpz_invert(inverse.get_mpz_t(), phi.get_mpz_t(), modulus.n().get_mpz_t());
  const mpz_class seed = key().encryptZero();
  const auto answer = [&](const mpz_class& exponent, int x, unsigned count) {
    const std::string text = backend::emitGBenchmark({modulus.n(), {{exponent, seed}}}, count);
    ListPort port({modulus.open(int64_t{x}), modulus.open(int64_t{42})});
    runtime::Machine(assembler::assemble(text, "g.sca").image).run(port);
    return modulus.x(port.written.at(0));
  };
  for (const mpz_class& exponent : {mpz_class(-phi), mpz_class(phi * inverse)}) {
    const std::vector<mpz_class> answers = {answer(exponent, 3, 1), answer(exponent, 3, 2),
                                            answer(exponent, 0, 1), answer(exponent, -1, 1)};
    EXPECT_THAT(key().decrypt(answers), ElementsAre(42, 42, 0, 0));
    EXPECT_NE(answers[0], answers[1]);
    EXPECT_NE(answers[2], key().publicKey().unhidden(0));
  }
}

TEST(Obliviousness, NoSubtractionOfACiphertextCanJump) {
  ir::Program program = parse(R"(
    @cells = global [40 x i64] zeroinitializer
    define cipher @work(i64 %n, cipher %x, cipher %y) {
    entry:
      %local = alloca [20 x i64]
      %isDone = icmp eq i64 %n, 0
      br i1 %isDone, label %done, label %deeper
    deeper:
      %less = sub i64 %n, 1
      %factor = sub i64 3, %n
      %scaled = call cipher @secc.scale.i64(cipher %x, i64 %factor)
      %long = call cipher @secc.scale.i64(cipher %y, i64 -1000003)
      %short = call cipher @secc.scale.i64(cipher %long, i64 5)
      %cell = getelementptr i64, ptr @cells, i64 %n
      store cipher %scaled, ptr %cell
      store cipher %short, ptr %cell
      store cipher %x, ptr %local
      %inner = call cipher @work(i64 %less, cipher %y, cipher %x)
      %loaded = load cipher, ptr %cell
      %isOdd = trunc i64 %n to i1
      %chosen = select i1 %isOdd, cipher %inner, cipher %loaded
      %sum = call cipher @secc.subtract(cipher %chosen, cipher %scaled)
      %all = call {cipher} @secc.select.1(i32 1, cipher %sum, cipher %y)
      %answer = extractvalue {cipher} %all, 0
      br label %done
    done:
      %result = phi cipher [%x, %entry], [%answer, %deeper]
      ret cipher %result
    })" + entry(R"(
    %x = call cipher @secc.private_input(i32 0)
    %y = call cipher @secc.private_input(i32 0)
    %result = call cipher @work(i64 6, cipher %x, cipher %y)
    call void @secc.clear(ptr @cells, i64 40)
    call void @reveal(cipher %result))"));
  ListPort port;
  std::optional<runtime::Machine> machine;
  unsigned checked = 0;
  runtime::MachineOptions options;
  options.trace = [&](const runtime::Value& at, const runtime::Value& a, const runtime::Value& b) {
    ASSERT_TRUE(a.isOpen() && b.isOpen());
    if (a.small() == -1 || b.small() == -1) return;
    if (machine->cell(a).value().isOpen() && machine->cell(b).value().isOpen()) return;
    ++checked;
    EXPECT_EQ(machine->cell(port.modulus.successor(at, 2)), port.modulus.successor(at, 3))
        << "at " << at.small();
  };
  machine.emplace(assemble(program), options);  // Without memory past the image's own heap.
  machine->run(port);
  EXPECT_GT(checked, 200);
}

TEST(Text, QuotesTheSourceAndIsTheSameEachTime) {
  ir::Program first = parse(kSelect);
  ir::Program second = parse(kSelect);
  const std::string text = emit(first, Mode::Embedded);
  EXPECT_THAT(text, HasSubstr("\n# test.sc:2: int caf  = G(x, y);"));
  EXPECT_THAT(text, Not(HasSubstr("~")));
  EXPECT_THAT(text, Not(HasSubstr("_divide")));
  EXPECT_EQ(emit(second, Mode::Embedded), text);
}

TEST(Tightness, ALongChainReusesItsCells) {
  constexpr int kLinks = 5000;
  std::string body = "%s0 = call cipher @secc.private_input(i32 0)\n";
  for (int link = 1; link <= kLinks; ++link) {
    body += substitute(substitute(R"(
      %xID = call cipher @secc.private_input(i32 0)
      %sID = call cipher @secc.subtract(cipher %sLAST, cipher %xID))",
                                  "ID", std::to_string(link)),
                       "LAST", std::to_string(link - 1));
  }
  ir::Program program = parse(entry(body + "call void @reveal(cipher %s5000)"));
  EXPECT_LT(assemble(program).size(), kLinks * 2 * 3 + 1000);  // A read and a subtraction each.
  EXPECT_THAT(emit(program), Not(HasSubstr("t0_9")));
}

TEST(Tightness, ACountedLoopNeedsNoWrapOrIndexCheck) {
  ir::Program program = parse(entry(R"(
      br label %test
    test:
      %i = phi i32 [0, %entry], [%next, %body]
      %more = icmp slt i32 %i, 1000
      br i1 %more, label %body, label %done
    body:
      %index = sext i32 %i to i64
      %isOutside = icmp uge i64 %index, 1000
      call void @secc.fault(i1 %isOutside, i32 0)
      %next = add i32 %i, 1
      br label %test
    done:)"));
  uint64_t instructions = 0;
  execute(program, {}, Mode::Oracle, &instructions);
  EXPECT_LT(instructions, 1000 * 5 + 30);
}

TEST(Evaluator, ReportsCostByLine) {
  ir::Program program = parse(kSelect);
  backend::CostByLine costs;
  evaluate(program, {{1}}, &costs);
  const backend::Cost& line = costs.at({"src/test.sc", 2, 0});
  EXPECT_EQ(line.gCalls, 3);
  EXPECT_EQ(line.signTests, 1);
  EXPECT_EQ(costs.at({}).additions, 128);
}

TEST(Evaluator, ReducesOutputsAndReportsOverflowAtThePrint) {
  const auto printed = [](int input, int64_t value, const port::ValueFormat& format) {
    ir::Program program =
        parse(entry("%x = call cipher @secc.private_input(i32 " + std::to_string(input) + ")\n" +
                    "call void @secc.print(i32 0)\n" + "call void @secc.output.c(i32 " +
                    std::to_string(format.encode()) + ", cipher %x)"));
    Outcome outcome = evaluate(program, {{.value = value, .isUnsigned = input == 1}});
    if (outcome.fault) {
      EXPECT_EQ(program.manifest.faults.back().location.line, 7);
    }
    return outcome;
  };
  EXPECT_EQ(printed(0, 200, {8, true, false, true}), Outcome({{-56}, std::nullopt}));
  EXPECT_EQ(printed(0, -1, {8, false, false, true}), Outcome({{255}, std::nullopt}));
  EXPECT_EQ(printed(1, UINT32_MAX, {32, false, true, true}), Outcome({{UINT32_MAX}, std::nullopt}));
  EXPECT_THAT(printed(1, UINT32_MAX, {32, true, true, true}).fault.value_or(""),
              HasSubstr("overflow"));
  EXPECT_THAT(printed(0, 128, {8, true, true, true}).fault.value_or(""), HasSubstr("overflow"));
}

}  // namespace
}  // namespace secc::testing
