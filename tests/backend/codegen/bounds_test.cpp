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

}  // namespace
}  // namespace secc::testing
