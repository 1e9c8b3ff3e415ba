#include "middle/verify_oblivious.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/error.h"
#include "tests/backend/codegen/harness.h"

namespace secc::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// What the verifier says about `body`, which has the ciphertext `%x`; nothing if it passes.
std::string verdict(const std::string& body) {
  const ir::Program program = parse(R"(
    @cells = global [4 x i64] zeroinitializer
    declare i64 @outside(cipher)
    declare i64 @secc.add.open(cipher, cipher)
    declare i64 @secc.private_input.open(i32)
    declare {i64} @secc.select.open(i32, cipher, cipher)
    declare cipher @secc.scale.c(cipher, cipher)
    define i64 @peek() {
      %open = load i64, ptr @cells, !secc.region !1
      ret i64 %open
    }
    define void @secc.start() {
      %x = call cipher @secc.private_input(i32 0)
    )" + body + R"(
      ret void
    }
    !0 = !{i32 0}
    !1 = !{i32 1})");
  try {
    middle::verifyOblivious(*program.module);
  } catch (const InternalError& error) {
    return error.what();
  }
  return "";
}

TEST(VerifyOblivious, AcceptsEveryProperUse) {
  EXPECT_EQ(verdict(R"(
    %open = call i1 @secc.input.i1(i32 0, i1 false)
    %sum = call cipher @secc.add(cipher %x, cipher %x)
    %scaled = call cipher @secc.scale.i64(cipher %sum, i64 3)
    %chosen = select i1 %open, cipher %x, cipher %scaled
    %all = call {cipher} @secc.select.1(i32 1, cipher %x, cipher %chosen)
    %answer = extractvalue {cipher} %all, 0
    store cipher %answer, ptr @cells, !secc.region !0
    %lifted = load cipher, ptr @cells, !secc.region !1
    call void @secc.private_fault(cipher %lifted, i32 0)
    call void @reveal(cipher %answer))"),
            "");
}

TEST(VerifyOblivious, CatchesABranchAndNamesThePlace) {
  EXPECT_THAT(verdict(R"(
      %leak = icmp eq cipher %x, null
      br i1 %leak, label %next, label %next
    next:)"),
              AllOf(HasSubstr("secc.start"), HasSubstr("%leak = icmp")));
}

TEST(VerifyOblivious, CatchesEveryWayOutOfTheType) {
  for (const char* leak : {
           "%leak = ptrtoint cipher %x to i64",
           "%leak = addrspacecast cipher %x to ptr",
           "%leak = load i64, cipher %x, !secc.region !0",
           "store i64 1, cipher %x, !secc.region !0",
           "%leak = getelementptr i64, cipher %x, i64 1",
           "%leak = insertvalue {cipher, i64} undef, cipher %x, 0",
           "%leak = call i64 @outside(cipher %x)",
           "call void @show(cipher %x)",
           "%leak = call i64 @secc.add.open(cipher %x, cipher %x)",
           "%leak = call {i64} @secc.select.open(i32 1, cipher %x, cipher %x)",
           "%leak = call cipher @secc.scale.c(cipher %x, cipher %x)",
           "call void @secc.output.c(i32 516, cipher %x)",
       }) {
    EXPECT_THAT(verdict(leak), HasSubstr("a ciphertext is used as an open value")) << leak;
  }
}

TEST(VerifyOblivious, CatchesAPrivateInputOrResultTakenAsOpen) {
  EXPECT_THAT(verdict("%leak = call i64 @secc.private_input.open(i32 0)"),
              HasSubstr("a private input is read as an open value"));
  EXPECT_THAT(verdict("%leak = call i64 @secc.lift(i64 1)"), HasSubstr("does not match"));
}

TEST(VerifyOblivious, CatchesALeakThroughMemoryIntoAnotherFunction) {
  EXPECT_THAT(verdict("store cipher %x, ptr @cells, !secc.region !1"),
              AllOf(HasSubstr("memory that holds ciphertexts"), HasSubstr("`peek`")));
}

TEST(VerifyOblivious, RefusesAnAccessWithoutARegion) {
  EXPECT_THAT(verdict("store cipher %x, ptr @cells"), HasSubstr("is in a region"));
}

}  // namespace
}  // namespace secc::testing
