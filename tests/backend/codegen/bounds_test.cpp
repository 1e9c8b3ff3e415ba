#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/error.h"
#include "tests/backend/codegen/harness.h"

namespace secc::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Asks for G(x, y) on line 7, where y is x doubled `doublings` times.
ir::Program request(const std::string& bounds, unsigned doublings) {
  std::string text = R"(
    define void @secc.start() !dbg !3 {
      %y0 = call cipher @secc.private_input(i32 0)
  )";
  for (unsigned count = 0; count < doublings; ++count) {
    text += substitute("%y" + std::to_string(count + 1) + " = call cipher @secc.add(Y, Y)\n", "Y",
                       "cipher %y" + std::to_string(count));
  }
  return parse(text + "call {cipher} @secc.select.1(i32 1, cipher %y0, cipher %y" +
               std::to_string(doublings) + R"(), !secc.bounds !0, !dbg !4
      ret void
    }
    !llvm.module.flags = !{!5}
    !llvm.dbg.cu = !{!2}
    !1 = !DIFile(filename: "test.sc", directory: "src")
    !2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
    !3 = distinct !DISubprogram(file: !1, unit: !2, spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 7, scope: !3)
    !5 = !{i32 2, !"Debug Info Version", i32 3}
    !0 = !{)" + bounds +
               "}");
}

/// What the evaluator says; nothing if the request keeps its bounds.
std::string boundVerdict(const std::string& bounds, int64_t x, unsigned doublings = 0) {
  try {
    ir::Program program = request(bounds, doublings);
    evaluate(program, {{x, true}});
  } catch (const InternalError& error) {
    return error.what();
  }
  return "";
}

TEST(Bounds, AdmitEveryMagnitudeBelowThePowerOfTwo) {
  EXPECT_EQ(boundVerdict("i32 8, i32 9", 255, 1), "");
  EXPECT_EQ(boundVerdict("i32 8, i32 9", -255, 1), "");
  EXPECT_EQ(boundVerdict("i32 1, i32 192", -1, 191), "");
  EXPECT_EQ(boundVerdict("i32 -1, i32 -1", 1, 400), "");
}

TEST(Bounds, AWrongOneIsCaughtWithItsLine) {
  EXPECT_THAT(boundVerdict("i32 8, i32 20", 256),
              AllOf(HasSubstr("test.sc:7"), HasSubstr("sends 256, past its bound of 8 bits")));
  EXPECT_THAT(boundVerdict("i32 8, i32 20", -256), HasSubstr("sends -256"));
  EXPECT_THAT(boundVerdict("i32 8, i32 8", 128, 1), HasSubstr("sends 256"));
  EXPECT_THAT(boundVerdict("i32 1, i32 192", 1, 192), HasSubstr("192 bits"));
}

TEST(Bounds, GarbageDoesNotWrapBackInside) {
  for (const unsigned doublings : {255, 256, 257, 505, 512}) {
    EXPECT_THAT(boundVerdict("i32 1, i32 192", 1, doublings), HasSubstr("past its bound"))
        << doublings;
  }
}

TEST(Bounds, ACiphertextIsNotOpen) {
  EXPECT_THAT(boundVerdict("i32 8, i32 -2", 1),
              AllOf(HasSubstr("test.sc:7"), HasSubstr("calls a ciphertext open")));
}

TEST(Bounds, EachGoesToThePortBeforeItsValue) {
  ir::Program program = request("i32 8, i32 -1", 0);
  EXPECT_THAT(emit(program),
              HasSubstr("_7 (-1); _1 (-1); _0 (-1); _8 (-1); t0_0 (-1); _m1 (-1); "));
}

/// Whether the evaluator lets `use` have the private input %x in a ring of 8 bits.
bool fitsSmallRing(const std::string& use, int64_t x) {
  ir::Program program = parse(R"(
    declare {cipher} @secc.split(cipher, i32)
    define void @secc.start() {
      %x = call cipher @secc.private_input(i32 0)
  )" + use + "\nret void }");
  program.manifest.ringBits = 8;
  try {
    evaluate(program, {{x, true}});
  } catch (const InternalError& error) {
    EXPECT_THAT(error.what(), HasSubstr("needs a ring of more than 8 bits"));
    return false;
  }
  return true;
}

TEST(Ring, HoldsEachTestedValueWithItsSign) {
  const std::string test = "call {cipher} @secc.select.1(i32 1, cipher %x, cipher %x)";
  EXPECT_TRUE(fitsSmallRing(test, 127));
  EXPECT_TRUE(fitsSmallRing(test, -127));
  EXPECT_FALSE(fitsSmallRing(test, 128));
  EXPECT_FALSE(fitsSmallRing(test, -129));
}

TEST(Ring, HoldsEachFieldOrItsWholeValue) {
  const auto split = [](port::Field field) {
    return "call {cipher} @secc.split(cipher %x, i32 " + std::to_string(field.encode()) + ")";
  };
  EXPECT_TRUE(fitsSmallRing(split({4, 4}), 1000));
  EXPECT_TRUE(fitsSmallRing(split({4, 5}), -100));
  EXPECT_FALSE(fitsSmallRing(split({4, 5}), 1000));
}

TEST(Ring, HoldsEachResult) {
  const auto output = [](unsigned bits, bool isExact) {
    const int64_t code = port::ValueFormat{bits, true, isExact, true}.encode();
    return "call void @secc.output.c(i32 " + std::to_string(code) + ", cipher %x)";
  };
  EXPECT_TRUE(fitsSmallRing(output(8, false), 1000));
  EXPECT_FALSE(fitsSmallRing(output(16, false), 1));
  EXPECT_TRUE(fitsSmallRing(output(16, true), -128));
  EXPECT_FALSE(fitsSmallRing(output(16, true), 128));
}

TEST(Ring, TellsTheCountOfFaultsFromZero) {
  const std::string fault = "call void @secc.private_fault(cipher %x, i32 0)\n";
  EXPECT_TRUE(fitsSmallRing(fault, 128));
  EXPECT_FALSE(fitsSmallRing(fault + fault, 128));
}

}  // namespace
}  // namespace secc::testing
