// Source as people save it, includes, the limits, and the wording of syntax errors.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "frontend/source_limits.h"
#include "tests/frontend/compiled.h"

namespace secc::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t at = 0; at < count; ++at) result += text;
  return result;
}

/// What `expression` is after macro expansion.
std::string expansionOf(const std::string& definitions, const std::string& expression) {
  const Compiled compiled("#define TEXT(...) #__VA_ARGS__\n#define SHOW(...) TEXT(__VA_ARGS__)\n" +
                          definitions + "\n" + inMain("printf(\"%s\", SHOW(" + expression + "));"));
  return compiled.program ? compiled.program->manifest.prints.at(0).format
                          : compiled.messages().at(0);
}

TEST(SavedText, EveryLineEndGivesTheSameLocations) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string text = "\xef\xbb\xbf// caf\xe9" + end + "#define A \\" + end + " 1" + end +
                             "int main(void) { return A + b; }";
    EXPECT_THAT(Compiled(text).reports(), ElementsAre("4:29 undeclared"));
  }
}

TEST(SavedText, ALineSpliceMayCutAToken) {
  EXPECT_THAT(Compiled("in\\\nt main(void) { ret\\\nurn x; }").reports(),
              ElementsAre("3:5 undeclared"));
}

TEST(SavedText, OtherEncodingsAreNamed) {
  using namespace std::string_literals;
  EXPECT_THAT(Compiled("\xff\xfei\0n\0t\0"s).messages(), ElementsAre(HasSubstr("UTF-16")));
  EXPECT_THAT(Compiled("\177ELF\2\1\1\0\0"s).messages(), ElementsAre(HasSubstr("binary data")));
  EXPECT_THAT(Compiled("\177ELF\2\1\1/* \3\4"s).messages(), ElementsAre(HasSubstr("binary data")));
  EXPECT_THAT(Compiled(inMain("puts(\u201chi\u201d);")).reports(),
              ElementsAre("2:6 bad-character"));
}

TEST(Macros, AMacroIsNotExpandedInsideItself) {
  EXPECT_EQ(expansionOf("#define z z[0]\n#define f(a) f(2 * (a))", "f(f(z))"),
            "f(2 * (f(2 * (z[0]))))");
  EXPECT_EQ(expansionOf("#define a b\n#define b a", "a b"), "a b");
}

TEST(Macros, RescanningReachesTheTextAfterTheUse) {
  EXPECT_EQ(expansionOf("#define g f\n#define f(a) [a]", "g(1) g"), "[1] f");
}

TEST(Macros, PastingTakesEmptyOperands) {
  EXPECT_EQ(expansionOf("#define j(a, b, c) a##b##c", "j(1,2,3) j(,4,5) j(6,,7) j(8,,)"),
            "123 45 67 8");
  EXPECT_EQ(expansionOf("#define v(a, ...) (a, ##__VA_ARGS__)", "v(1) v(1,2,3)"), "(1) (1,2,3)");
}

TEST(Macros, ErrorsStandOnTheOutermostUse) {
  EXPECT_THAT(Compiled("#define A B\n#define B missing\n" + inMain("  return A;")).reports(),
              ElementsAre("4:10 undeclared"));
}

TEST(Macros, TheCommandLineDefinesThem) {
  const std::string text = "_Static_assert(ON == 1 && TWICE(N) == 14 && __SECC__);" + inMain("");
  EXPECT_THAT(Compiled(text, {{"ON", "N=3+4", "TWICE(x)=2*(x)"}, {}, false}).reports(), IsEmpty());
}

class Includes : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_ / "b\u00e4se dir"); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return (folder_ / name).string(); }
  void write(const std::string& name, const std::string& text) {
    std::ofstream(path(name)) << text;
  }
  Compiled compileBeside(const std::string& text) {
    return Compiled(text + inMain(""), {{}, {path("b\u00e4se dir")}, false}, path("main.sc"));
  }

 private:
  std::filesystem::path folder_ =
      testing::TempDir() + "secc-includes-" + std::to_string(::getpid());
};

TEST_F(Includes, PragmaOnceKnowsAFileByAnyPath) {
  write("b\u00e4se dir/once.h", "#pragma once\nint once = 1;");
  EXPECT_THAT(compileBeside("#include <once.h>\n#include \"./b\u00e4se dir/once.h\"\n").reports(),
              IsEmpty());
}

TEST_F(Includes, AnErrorNamesTheIncludedFile) {
  write("faulty.h", "\nint x = y;");
  const Compiled compiled = compileBeside("#include \"faulty.h\"\n");
  EXPECT_EQ(compiled.diagnostics.all().at(0).location, (SourceLocation{path("faulty.h"), 2, 9}));
}

TEST_F(Includes, OnlyRegularFilesWithinTheLimitAreRead) {
  write("huge.h", "");
  std::filesystem::resize_file(path("huge.h"), kMaxSourceBytes + 1);
  EXPECT_THAT(
      compileBeside("#include \".\"\n#include \"/dev/null\"\n#include \"huge.h\"\n").messages(),
      ElementsAre(HasSubstr("a directory"), HasSubstr("not a regular file"), HasSubstr("[limit]")));
}

TEST_F(Includes, AFileThatIncludesItselfIsRefused) {
  write("self.h", "#include \"self.h\"\n#include \"self.h\"\n");
  EXPECT_THAT(compileBeside("#include \"self.h\"\n").messages(),
              ElementsAre(HasSubstr("limit of 200 files")));
}

/// One source for each way of nesting.
std::vector<std::string> nestedSources(size_t depth) {
  const auto around = [&](const std::string& left, const std::string& middle,
                          const std::string& right) {
    return repeated(left, depth) + middle + repeated(right, depth);
  };
  const std::string globals = "int x; struct S { struct S *p; } *s;\n";
  std::vector<std::string> sources = {"#if " + around("(", "1", ")") + "\n#endif\n" + inMain("")};
  for (const std::string& statement :
       {around("(", "x", ")"), around("!", "x", ""), around("(char)", "x", ""),
        around("", "x", "+x"), around("", "x", "&&x"), around("", "x", ",x"), around("x=", "x", ""),
        around("x?x:", "x", ""), around("", "s", "->p"), around("{", "", "}"),
        around("if(x);else ", "", ""), around("while(x)", "", ""),
        "int y=" + around("{", "1", "}")}) {
    sources.push_back(globals + inMain(statement + ";"));
  }
  return sources;
}

TEST(Limits, NestingJustWithinTheLimitCompiles) {
  for (const std::string& source : nestedSources(kMaxNesting - 10)) {
    EXPECT_THAT(Compiled(source).messages(), IsEmpty()) << source.substr(0, 120);
  }
}

TEST(Limits, DeeperNestingIsRefusedByName) {
  for (const std::string& source : nestedSources(10 * kMaxNesting)) {
    EXPECT_THAT(Compiled(source).messages(), ElementsAre(HasSubstr("nesting is deeper")))
        << source.substr(0, 120);
  }
}

TEST(Limits, MacrosThatDoubleAreRefusedByName) {
  for (const std::string seed : {"x", ""}) {
    std::string text = "#define A0 " + seed + "\n";
    for (int level = 0; level < 40; ++level) {
      const std::string half = " A" + std::to_string(level);
      text.append("#define A")
          .append(std::to_string(level + 1))
          .append(half)
          .append(half)
          .append("\n");
    }
    EXPECT_THAT(Compiled(text + "A40").messages(), ElementsAre(HasSubstr("macro expansion")));
  }
  const std::string pasting =
      "#define P(x) x##x\n#define D(x) P(x)\n" + repeated("D(", 40) + "x" + repeated(")", 40);
  EXPECT_THAT(Compiled(pasting).messages(), ElementsAre(HasSubstr("macro expansion")));
}

TEST(Limits, HugeObjectsAreRefusedByName) {
  for (const char* globals :
       {"int a[2000000000];", "char a[1L << 32][1L << 32];",
        "struct { int a[16000000], b[16000000]; } s;",
        "int a[16000000], b[16000000], c[16000000], d[16000000], e[16000000];"}) {
    EXPECT_THAT(Compiled(globals + inMain("")).messages(), ElementsAre(HasSubstr("cells")))
        << globals;
  }
}

TEST(Limits, ShortSourceCannotAskForEndlessWork) {
  const std::string text = "char a[4000][4000] = {[0 ... 3999] = \"" + repeated("x", 3999) + "\"};";
  EXPECT_THAT(Compiled(text + inMain("")).messages(), ElementsAre(HasSubstr("parts")));
  EXPECT_EQ(Compiled(inMain(repeated("break;", 1000))).messages().size(), kMaxErrors + 1);
}

TEST(Attributes, OnlyThoseWithoutEffectAreDropped) {
  EXPECT_THAT(
      Compiled("__attribute__((unused, format(printf, 1, 2))) int x;" + inMain("")).reports(),
      IsEmpty());
  EXPECT_THAT(Compiled("struct __attribute__((ms_struct)) S { int a; } s;" + inMain("return s.a;"))
                  .reports(),
              ElementsAre("1:23 unsupported"));
}

TEST(SyntaxErrors, SayWhatWasExpected) {
  for (const auto& [statement, message] : std::vector<std::pair<std::string, std::string>>{
           {"int x = 1 return x;", "expected `;` before `return`"},
           {"int a[2] = {1 2};", "expected `,` or `}` before `2`"},
           {"return 1 +;", "expected an expression before `;`"},
           {"int time = 1; return time 2;", "expected `;` before `2`"},
           {"if (1) {}; else {}", "this `else` has no `if`"},
           {"if (1) bound(3) {}", "`bound` belongs just before the body of a loop"},
           {"uint8_t x; uint8_t y;", "undeclared type `uint8_t`; add `#include <stdint.h>`"},
           {"return (size_t)1;", "undeclared type `size_t`"},
           {"Node *n = 0; return n->value;", "undeclared type `Node`"}}) {
    EXPECT_THAT(Compiled(inMain(statement)).messages(), ElementsAre(HasSubstr(message)))
        << statement;
  }
}

TEST(SyntaxErrors, EachMistakeGivesOneMessageInSourceOrder) {
  EXPECT_THAT(Compiled(inMain("for (;1 2;) { f(; }\nint y = ;\nreturn 0")).reports(),
              ElementsAre("2:9 syntax", "3:9 syntax", "4:9 syntax"));
  EXPECT_THAT(Compiled(inMain("_Complex f; f = f * 2;\ngoto *f;")).reports(),
              ElementsAre("2:1 floating-point", "3:1 goto"));
}

}  // namespace
}  // namespace secc::frontend
