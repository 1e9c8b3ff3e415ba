#include <chrono>
#include <optional>
#include <vector>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/process.h"
#include "driver/cli/statistics.h"

namespace secc::driver {
namespace {

api::Output into(OutputFile& file) {
  return [&file](std::string_view text) { file.write(text); };
}

/// The step limit and the trace that a command line asks for.
class Controls {
 public:
  Controls(const Options& options, bool embedsG) : maxSteps_(options.maxSteps) {
    if (!options.trace.empty()) trace_.emplace(options.trace, WriteOptions{.isSecret = embedsG});
  }

  api::MachineControls machine() {
    return {maxSteps_, trace_ ? into(*trace_) : nullptr, DeferredInterrupt::flag()};
  }

  void commit() {
    if (trace_) trace_->commit();
  }

 private:
  std::optional<uint64_t> maxSteps_;
  std::optional<OutputFile> trace_;
};

api::RunMode modeOf(const Options& options) {
  if (options.plain) return api::RunMode::Plain;
  return options.simulate ? api::RunMode::Simulated : api::RunMode::Encrypted;
}

std::optional<runtime::PrivateKey> keyToRunWith(const Options& options) {
  if (options.key.empty() || modeOf(options) != api::RunMode::Encrypted) return std::nullopt;
  runtime::PrivateKey key = loadPrivateKey(options.key);
  const unsigned bits = key.publicKey().bits();
  if (options.bits.value_or(bits) != bits) {
    throw InputError(options.key + " has " + std::to_string(bits) + " bits, not what --bits says");
  }
  return key;
}

/// Once the oracle's process lives, an interrupt must let it be ended.
api::Execution executeWithOracle(const runtime::ProgramFile& program, const Options& options,
                                 const std::function<decltype(runtime::connectOracle)>& connect,
                                 Controls& controls) {
  OutputFile results(options.output, {.isSynced = !options.keep.empty()});
  std::optional<DeferredInterrupt> interrupt;
  api::ExecuteOptions execute{
      .encFiles = {options.encFiles, options.reusedFiles, options.isUnpaired},
      .cells = options.cells,
      .validates = options.validates,
      .machine = controls.machine()};
  if (!options.oracle.empty()) {
    execute.connect = [&](const runtime::PublicKey& key, runtime::Cells cells) {
      interrupt.emplace();
      // Shares are not spread over machines.
      return (cells == runtime::Cells::Shares ? runtime::connectOracle : connect)(
          options.oracle, key,
          {std::chrono::seconds(options.oracleTimeoutSeconds), DeferredInterrupt::flag()});
    };
  }
  std::optional<OutputFile> kept;
  if (!options.keep.empty())
    execute.kept = into(kept.emplace(options.keep, WriteOptions{.isSynced = true}));
  std::optional<OutputFile> rowList;
  if (!options.rowList.empty()) execute.rowList = into(rowList.emplace(options.rowList));
  Console console;
  api::Execution execution =
      api::execute(program, dataOf(options), execute, into(results), console);
  controls.commit();
  std::vector<OutputFile*> files;
  if (rowList) files.push_back(&*rowList);
  if (execution.areResultsOfUse) files.push_back(&results);
  if (execution.isKept) files.push_back(&*kept);
  if (!interrupt) interrupt.emplace();
  OutputFile::commitTogether(files);
  return execution;
}

}  // namespace

ExitStatus runCommand(const Options& options) {
  checkOutputs(options);
  StatisticsOutput statisticsOutput(options.stats);
  Controls controls(options, options.embedG);
  Console console;
  const api::RunOptions run{options.compile,    modeOf(options), keyToRunWith(options),
                            options.keyBits(),  options.embedG,  options.cells,
                            controls.machine(), options.seed};
  const api::RunReport report =
      api::run(api::loadSources(options.sources), dataOf(options), run, console);
  controls.commit();
  const ExitStatus status = reportOutcome(report.outcome, options.json);
  statisticsOutput.write(report.statistics);
  return status;
}

ExitStatus encryptCommand(const Options& given) {
  Options options = given;
  options.data.reading.warnsOfFullText = true;
  checkOutputs(options, /*writesInputs=*/true);
  const runtime::ProgramFile program = loadProgram(options.program, runtime::ImagePart::Header);
  OutputFile file(options.output);
  Console console;
  api::encrypt(program, dataOf(options), options.cells, into(file), console);
  file.commit();
  return ExitStatus::Success;
}

ExitStatus execCommand(const Options& options) {
  return execThrough(options, runtime::connectOracle);
}

ExitStatus execThrough(const Options& given,
                       const std::function<decltype(runtime::connectOracle)>& connect) {
  Options options = given;
  options.encFiles = expandFolders(given.encFiles);
  options.reusedFiles = expandFolders(given.reusedFiles);
  checkOutputs(options);
  const runtime::ProgramFile program = loadProgram(options.program, runtime::ImagePart::Whole);
  StatisticsOutput statisticsOutput(options.stats);
  Controls controls(options, program.manifest.protection == Protection::Embedded);
  const api::Execution execution = executeWithOracle(program, options, connect, controls);
  const ExitStatus status = reportOutcome(execution.outcome);
  if (execution.outcome.fault && execution.areResultsOfUse) {
    say("secc: a private fault may have come first; decrypting " + options.output + " tells\n");
  }
  if (!options.keep.empty() && !execution.isKept)
    say("secc: " + options.keep + " is not written\n");
  statisticsOutput.write(execution.statistics);
  return status;
}

}  // namespace secc::driver
