#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "frontend/frontend.h"
#include "middle/middle.h"

namespace secc::middle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Each error and each of its notes as `LINE:COLUMN MESSAGE`. The text starts on line 3.
std::vector<std::string> linesFor(const std::string& text) {
  Diagnostics diagnostics;
  auto program = frontend::compile(
      {{"test.sc", "#include <stdio.h>\ninput private int secret;" + text}}, {}, diagnostics);
  if (program) checkSecrecy(*program, {}, diagnostics);
  std::vector<std::string> lines;
  const auto add = [&](const SourceLocation& place, const std::string& message) {
    lines.push_back(std::to_string(place.line) + ":" + std::to_string(place.column) + " " +
                    message);
  };
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.kind.severity != Severity::Error) continue;
    add(diagnostic.location, diagnostic.message);
    for (const Note& note : diagnostic.notes) add(note.location, note.message);
  }
  return lines;
}

auto says(unsigned line, const std::string& words) {
  return testing::AllOf(StartsWith(std::to_string(line) + ":"), HasSubstr(words));
}

const std::string kInput = "2:19 `secret` is a private input, declared here";

TEST(Notes, FollowAValueThroughLocalsCallsAndMemory) {
  EXPECT_THAT(
      linesFor(R"(
int kept[2];
int half(int whole) { return whole / 2; }
int main(void) {
  int copy = secret;
  kept[1] = half(copy);
  open int shown = kept[0];
})"),
      ElementsAre(says(8, "private value is stored in `shown`, which is `open`"),
                  says(7, "`kept` gets a private value"), says(7, "`half` returns a private value"),
                  says(7, "passed to `half` as `whole`"), says(6, "`copy` gets a private value"),
                  kInput, says(8, "to fix this, declare `shown` `private`")));
}

TEST(Notes, NameEachCallerUpToTheCondition) {
  EXPECT_THAT(
      linesFor(R"(
void inner(void) { puts("hit"); }
void outer(void) { inner(); }
int main(void) {
  if (secret > 0)
    outer();
})"),
      ElementsAre("3:20 output under a private condition", says(4, "`inner` is called here"),
                  says(7, "`outer` is called here"), says(6, "this condition is private"), kInput,
                  says(3, "to fix this, always print")));
}

TEST(Notes, ShowTheAssignmentThatAConditionControls) {
  EXPECT_THAT(linesFor(R"(
int main(void) {
  int n = 1;
  if (secret)
    n = 2;
  while (n > 0) n--;
})"),
              ElementsAre("7:3 the number of iterations of this loop depends on private data",
                          says(7, "this condition is private"),
                          says(6, "`n` is assigned here, under a private condition"),
                          says(5, "this condition is private"), kInput, says(7, "`bound(n)`")));
}

TEST(Notes, EndAtADeclarationIfNoInputIsInvolved) {
  EXPECT_THAT(linesFor(R"(
int main(void) {
  private int pin = 1234;
  return pin;
})"),
              ElementsAre(says(5, "returned from `main`"), "4:15 `pin` is declared `private` here",
                          says(5, "to fix this")));
}

TEST(Notes, SayThatACounterIsReadAfterItsLoop) {
  EXPECT_THAT(
      linesFor(R"(
int main(void) {
  open int i = 0;
  while (i < 9 && i != secret)
    i++;
  printf("%d", i);
})"),
      ElementsAre(says(6, "in a loop that a private condition can end, and read after it"),
                  says(5, "this condition is private"), kInput, says(6, "leave out `open`")));
}

TEST(Notes, AdviseWhatTheUserCanChange) {
  EXPECT_THAT(linesFor(R"(
int i, *p = &i;
int main(void) {
  for (*p = 0; *p < 8; ++*p) if (*p == secret) break;
})")
                  .back(),
              HasSubstr("count in a local integer whose address is not taken: `i`"));
  EXPECT_THAT(linesFor(R"(
#include <stdlib.h>
int main(void) { exit(secret); })"),
              ElementsAre(says(4, "used as the exit status"), kInput, says(4, "use an open one")));
}

TEST(Notes, LeaveOutTheMiddleOfALongFlow) {
  std::string text = "\nint main(void) { int v0 = secret;\n";
  for (int step = 0; step < 100; ++step) {
    text += "int v" + std::to_string(step + 1) + " = v" + std::to_string(step) + ";\n";
  }
  const std::vector<std::string> lines = linesFor(text + "return v100; }");
  ASSERT_EQ(lines.size(), 27U);
  EXPECT_THAT(lines[24], HasSubstr("further steps are left out"));
  EXPECT_EQ(lines[25], kInput);
}

// With an instance for each chain of calls there would be 2^40 of them.
TEST(Instances, StayFewWhenEveryCallPassesAnotherArray) {
  std::string text = "\nvoid f0(int *p, int x) { *p = x; }\n";
  for (int level = 0; level < 40; ++level) {
    const std::string callee = "f" + std::to_string(level);
    text += "void f" + std::to_string(level + 1) + "(int *p, int x) { int a[1], b[1]; " + callee +
            "(a, x); " + callee + "(b, x); *p = a[0] + b[0]; }\n";
  }
  EXPECT_THAT(linesFor(text + R"(
int main(void) {
  int hidden, shown;
  f40(&hidden, secret);
  f40(&shown, 1);
  return shown;
})"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace secc::middle
