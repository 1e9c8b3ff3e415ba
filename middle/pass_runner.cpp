#include "middle/pass_runner.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <chrono>

#include "middle/tidy/tidy.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::middle {
namespace {

constexpr std::string_view kEveryPass = "all";
constexpr Pass kCleanUp = {"clean-up", cleanUp, Pass::Need::Optional};

/// The passes and their steps, each name once.
std::vector<const Pass*> passesOf(Pipeline pipeline,
                                  std::vector<const Pass*> passes = {&kCleanUp}) {
  for (const Pass& pass : pipeline) {
    if (std::ranges::find(passes, pass.name, &Pass::name) == passes.end()) passes.push_back(&pass);
    if (const auto* steps = std::get_if<Pipeline>(&pass.run))
      passes = passesOf(*steps, std::move(passes));
  }
  return passes;
}

std::string namesOf(Pipeline pipeline, bool (*isWanted)(const Pass&)) {
  std::string names;
  for (const Pass* pass : passesOf(pipeline)) {
    if (isWanted(*pass)) names.append(names.empty() ? "" : ", ").append(pass->name);
  }
  return names;
}

bool isOptional(const Pass& pass) {
  return pass.need != Pass::Need::Required;
}

void verify(const ir::Program& program, const Pass& pass) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  // Not an error: code that moves to another function keeps its place in the source.
  bool hasForeignPlaces = false;
  if (llvm::verifyModule(*program.module, &stream, &hasForeignPlaces)) {
    throw InternalError("the pass " + quote(pass.name) + " leaves invalid IR: " + problems);
  }
}

/// False if the pass found nothing to do.
bool runObserved(const Pass& pass, Compilation& compilation) {
  const PassControls& controls = compilation.options.passes;
  const auto start = std::chrono::steady_clock::now();
  bool hasWorked = true;
  if (const auto* onSome = std::get_if<Pass::OnSomeModules>(&pass.run)) {
    hasWorked = (*onSome)(*compilation.program.module);
  } else if (const auto* onModule = std::get_if<Pass::OnModule>(&pass.run)) {
    (*onModule)(*compilation.program.module);
  } else if (const auto* forTarget = std::get_if<Pass::ForTarget>(&pass.run)) {
    (*forTarget)(*compilation.program.module, compilation.target());
  } else if (const auto* steps = std::get_if<Pipeline>(&pass.run)) {
    runPasses(*steps, compilation);
  } else {
    std::get<Pass::OnCompilation>(pass.run)(compilation);
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  if (controls.onTime && !std::holds_alternative<Pipeline>(pass.run))
    controls.onTime(pass.name, spent.count());
  if (controls.onDump && (llvm::is_contained(controls.dumpedAfter, pass.name) ||
                          llvm::is_contained(controls.dumpedAfter, kEveryPass))) {
    controls.onDump(pass.name, ir::toText(compilation.program));
  }
  if (controls.verifiesEach) verify(compilation.program, pass);
  return hasWorked;
}

}  // namespace

const Pass& findPass(Pipeline pipeline, std::string_view name) {
  for (const Pass* pass : passesOf(pipeline)) {
    if (pass->name == name) return *pass;
  }
  throw InputError("there is no pass " + quote(name) + "; the passes are " +
                   namesOf(pipeline, [](const Pass&) { return true; }));
}

void checkControls(Pipeline pipeline, const PassControls& controls) {
  for (const std::string& name : controls.dumpedAfter) {
    if (name != kEveryPass) findPass(pipeline, name);
  }
  for (const std::string& name : controls.skipped) {
    if (isOptional(findPass(pipeline, name))) continue;
    throw InputError("the pass " + quote(name) +
                     " cannot be skipped; these can: " + namesOf(pipeline, isOptional));
  }
}

void runPasses(Pipeline pipeline, Compilation& compilation) {
  const Options& options = compilation.options;
  for (const Pass& pass : pipeline) {
    if (compilation.diagnostics.hasErrors() || !compilation.missingChecks.empty()) return;
    if (pass.need == Pass::Need::Optimised && options.level == 0) continue;
    if (llvm::is_contained(options.passes.skipped, pass.name)) continue;
    if (runObserved(pass, compilation) && pass.then == Pass::Then::CleanUp)
      runPasses(kCleanUp, compilation);
  }
}

}  // namespace secc::middle
