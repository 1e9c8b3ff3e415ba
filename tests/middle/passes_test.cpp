// Runs each pass alone on `passes/PASS.ll` and `passes/PASS.CASE.ll`. FileCheck judges the result.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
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

bool passesChecks(const ir::Program& program, const std::string& checks, bool explains) {
  llvm::SmallString<128> path;
  if (llvm::sys::fs::createTemporaryFile("secc-pass", "ll", path)) throw Error("no temporary file");
  const llvm::FileRemover remover(path);
  std::ofstream(path.c_str()) << ir::toText(program);
  const auto errors = explains ? std::nullopt : std::optional<llvm::StringRef>("");
  return llvm::sys::ExecuteAndWait(SECC_FILECHECK, {"FileCheck", checks}, std::nullopt,
                                   {path.str(), std::nullopt, errors}) == 0;
}

TEST(Passes, DoWhatTheirFilesSay) {
  for (const auto& entry : std::filesystem::directory_iterator("passes")) {
    SCOPED_TRACE(entry.path());
    ir::Program program = parse(entry.path());
    EXPECT_FALSE(passesChecks(program, entry.path(), false)) << "it holds without the pass";
    runPass(entry.path().stem().stem().string(), program);
    EXPECT_TRUE(passesChecks(program, entry.path(), true));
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
  ir::Program program = parse("passes/clean-up.folds.ll");
  Diagnostics diagnostics;
  const Options options{.passes = {.verifiesEach = true}};
  Compilation compilation{program, options, diagnostics};
  const auto run = [&] { runPasses(faulty, compilation); };
  EXPECT_THAT(run, ThrowsMessage<InternalError>(HasSubstr("`drop-terminator` leaves invalid IR")));
}

}  // namespace
}  // namespace secc::middle
