#include <chrono>
#include <functional>
#include <memory>

#include "driver/commands.h"
#include "driver/execution.h"
#include "driver/files.h"
#include "driver/process.h"
#include "driver/statistics.h"
#include "runtime/host/forecast.h"
#include "runtime/host/results.h"
#include "support/error.h"

namespace secc::driver {
namespace {

/// The most instructions to spend on the estimate of a progress bar.
constexpr uint64_t kForecastSteps = 200'000'000;

void refusePrivateValues(const runtime::Inputs& inputs) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (!inputs.given(index) || !inputs.declaration(index).isPrivate) continue;
    throw InputError(inputs.given(index)->origin + ": input `" + inputs.declaration(index).name +
                     "` is private, so the host may not have it in clear; its owner runs " +
                     "`secc encrypt`");
  }
}

void requireAll(const runtime::Inputs& inputs, const runtime::InputFiles& files) {
  std::vector<bool> isInFiles(inputs.size());
  for (size_t index = 0; index < inputs.size(); ++index) {
    isInFiles[index] = !files.partsOf(index).empty();
  }
  inputs.requireAll(isInFiles);
}

std::optional<uint64_t> forecastGCalls(const runtime::ProgramFile& program,
                                       const runtime::Inputs& inputs, runtime::InputFiles& files) {
  if (program.manifest.protection != Protection::Oracle) return std::nullopt;
  runtime::InputStream zeros(inputs, {.files = &files, .hidesPrivate = true});
  return runtime::forecastGCalls(program.image, zeros, kForecastSteps);
}

/// Runs the machine, for as long as the oracle's process lives.
runtime::RunCounts executeWithOracle(Execution execution, const runtime::PublicKey& key,
                                     const Options& options) {
  if (options.oracle.empty()) {
    throw InputError(options.program + " needs an oracle to answer G; give --oracle 'COMMAND', " +
                     "such as 'ssh vault secc oracle --key NAME.key'");
  }
  const DeferredInterrupt interrupt;
  const std::unique_ptr<runtime::Oracle> oracle = runtime::connectOracle(
      options.oracle, key, {std::chrono::seconds(options.oracleTimeoutSeconds), interrupt.flag()});
  execution.oracle = oracle.get();
  execution.cancel = interrupt.flag();
  return execute(execution, options);
}

ExitStatus executeFiles(const Options& options) {
  checkOutputs(options);
  const runtime::ProgramFile program = loadProgram(options.program);
  const Manifest& manifest = program.manifest;
  const runtime::PublicKey key = keyOf(program);
  const runtime::Inputs inputs = loadInputs(manifest, options.data);
  refusePrivateValues(inputs);
  runtime::InputFiles files(options.encFiles, inputs, key, warn);
  requireAll(inputs, files);

  StatisticsOutput statisticsOutput(options.stats);
  OutputFile file(options.output);
  runtime::ResultWriter results({[&](std::string_view text) { file.write(text); },
                                 key,
                                 {key.fingerprint(), program.checksum, {}}},
                                manifest, key);
  InputProgress progress("reading");
  runtime::InputStream stream(inputs, {.files = &files, .progress = std::ref(progress)});
  const Execution execution{program.image, manifest,
                            stream,        nullptr,
                            results,       [&] { return forecastGCalls(program, inputs, files); }};

  Statistics statistics{.protection = manifest.protection, .keyBits = key.bits()};
  statistics.counts = timed(statistics.seconds.execute, [&] {
    return manifest.protection == Protection::Oracle ? executeWithOracle(execution, key, options)
                                                     : execute(execution, options);
  });
  const runtime::Outcome outcome =
      timed(statistics.seconds.encrypt, [&] { return results.finish(); });
  // After an open fault the file is of use only if it may tell of an earlier, private one.
  if (!outcome.fault || results.mayHidePrivateFault()) file.commit();
  const ExitStatus status = reportOutcome(outcome);
  if (outcome.fault && results.mayHidePrivateFault()) {
    say("secc: a private fault may have come first; decrypting " + options.output + " tells\n");
  }
  statisticsOutput.write(statistics);
  return status;
}

}  // namespace

ExitStatus execCommand(const Options& options) {
  Options expanded = options;
  expanded.encFiles = expandFolders(options.encFiles);
  return executeFiles(expanded);
}

}  // namespace secc::driver
