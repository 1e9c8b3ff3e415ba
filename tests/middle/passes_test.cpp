// Runs each pass alone on `passes/PASS.ll`, whose comments say what must happen to a piece of text:
// `; removes: TEXT`, `; adds: TEXT` or `; keeps: TEXT`.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <filesystem>
#include <fstream>

#include "middle/middle.h"
#include "middle/pass_runner.h"
#include "support/error.h"

namespace secc::middle {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

ir::Program parse(const std::string& path) {
  ir::Program program;
  llvm::SMDiagnostic error;
  program.module = llvm::parseAssemblyFile(path, error, *program.context);
  if (program.module == nullptr) throw Error(path + ": " + error.getMessage().str());
  return program;
}

void checkPassOn(const std::filesystem::path& path) {
  ir::Program program = parse(path);
  const std::string before = ir::toText(program);
  runPass(path.stem().string(), program);
  const std::string after = ir::toText(program);

  size_t changes = 0;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const auto [verb, text] = llvm::StringRef(line).split("; ").second.split(": ");
    if (verb != "removes" && verb != "adds" && verb != "keeps") continue;
    EXPECT_EQ(llvm::StringRef(before).contains(text), verb != "adds") << line;
    EXPECT_EQ(llvm::StringRef(after).contains(text), verb != "removes") << line << '\n' << after;
    changes += verb != "keeps" ? 1 : 0;
  }
  EXPECT_GT(changes, 0U);
}

TEST(Passes, DoWhatTheirFilesSay) {
  for (const auto& entry : std::filesystem::directory_iterator("passes")) {
    SCOPED_TRACE(entry.path());
    checkPassOn(entry.path());
  }
}

TEST(PassRunner, RefusesToRunAloneWhatNeedsTheSecrecyAnalysis) {
  ir::Program program;
  EXPECT_THAT([&] { runPass("linearise", program); },
              ThrowsMessage<InputError>(HasSubstr("cannot run alone")));
}

TEST(PassRunner, VerifyingNamesThePassThatBrokeTheModule) {
  const Pass faulty{"drop-terminator", [](llvm::Module& module) {
                      module.getFunction("secc.start")->back().back().eraseFromParent();
                    }};
  ir::Program program = parse("passes/clean-up.ll");
  Diagnostics diagnostics;
  const Options options{.passes = {.verifiesEach = true}};
  Compilation compilation{program, options, diagnostics};
  const auto run = [&] { runPasses(faulty, compilation); };
  EXPECT_THAT(run, ThrowsMessage<InternalError>(HasSubstr("`drop-terminator` leaves invalid IR")));
}

}  // namespace
}  // namespace secc::middle
