#include <string>

#include "driver/api/steps.h"
#include "runtime/host/input_stream.h"
#include "runtime/host/output_keeper.h"
#include "runtime/host/result_writer.h"

namespace secc::api {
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
    isInFiles[index] = files.gives(index);
  }
  inputs.requireAll(isInFiles);
}

std::optional<uint64_t> forecastGCalls(const runtime::ProgramFile& program,
                                       const runtime::Inputs& inputs, runtime::InputFiles& files) {
  if (program.manifest.protection != Protection::Oracle) return std::nullopt;
  runtime::InputStream standIns(inputs, {.files = &files, .hidesPrivate = true});
  try {
    return runtime::rehearse(program.image, program.manifest, standIns, kForecastSteps).gCalls;
  } catch (const RunError&) {
    return std::nullopt;
  }
}

std::unique_ptr<runtime::Oracle> connectIfNeeded(const runtime::ProgramFile& program,
                                                 const runtime::PublicKey& key,
                                                 const ExecuteOptions& options,
                                                 Observer& observer) {
  const bool hasRequests = program.manifest.protection == Protection::Oracle;
  if (!hasRequests && !options.validates) return nullptr;
  if (!options.connect) {
    throw InputError((hasRequests ? program.name + " needs an oracle to answer G"
                                  : "--validate needs an oracle") +
                     "; give --oracle 'COMMAND', such as 'ssh vault secc oracle --key NAME.key'");
  }
  std::unique_ptr<runtime::Oracle> oracle =
      options.connect(key, protocolFor(program.manifest, options.validates, options.protocol));
  if (options.protocol == runtime::OracleProtocol::Best && !oracle->isBlind()) {
    observer.warn(
        "the oracle speaks only protocol 1, so its key holder will see every value that G tests or "
        "selects; --oracle-protocol 2 refuses such an oracle");
  }
  return oracle;
}

void noteOracle(runtime::Oracle* oracle, Statistics& statistics) {
  if (oracle == nullptr) return;
  statistics.isBlind = oracle->isBlind();
  statistics.bytes = oracle->bytes();
  statistics.spread = oracle->spread();
}

}  // namespace

runtime::OracleProtocol protocolFor(const Manifest& manifest, bool validates,
                                    runtime::OracleProtocol wanted) {
  return manifest.protection == Protection::Oracle || validates ? runtime::OracleProtocol::Blind
                                                                : wanted;
}

void runMachine(const MachineRun& run, const MachineControls& controls, Statistics& statistics,
                Observer& observer) {
  runtime::RunOptions options;
  options.maxSteps = controls.maxSteps;
  options.cancel = controls.cancel;

  std::string line;
  if (controls.trace) {
    options.trace = [&](const runtime::Value& at, const runtime::Value& a,
                        const runtime::Value& b) {
      line.clear();
      for (const runtime::Value* address : {&at, &a, &b}) {
        run.image.header.modulus.append(line, *address, runtime::Notation::Ts);
        line += ' ';
      }
      line.back() = '\n';
      controls.trace(line);
    };
  }

  const bool hasG = run.manifest.protection != Protection::Encryption;
  const Observer::Progress progress = observer.begin("running", hasG ? "G call" : "instruction",
                                                     hasG ? run.forecastGCalls : nullptr);
  options.progress = [&](const runtime::RunCounts& counts) {
    progress(hasG ? counts.gCalls : counts.instructions.total());
  };
  statistics.counts =
      runtime::runProgram(run.image, run.manifest, run.inputs, run.oracle, run.results, options);
  noteOracle(run.oracle, statistics);
}

Execution execute(const runtime::ProgramFile& program, const FillInputs& fill,
                  const ExecuteOptions& options, const Output& results, Observer& observer) {
  const Manifest& manifest = program.manifest;
  const runtime::PublicKey key = keyOf(program, observer);
  const runtime::Inputs inputs = filledInputs(manifest, fill);
  refusePrivateValues(inputs);
  runtime::InputFiles files(options.encFiles, inputs, key,
                            [&](const std::string& message) { observer.warn(message); });
  requireAll(inputs, files);
  if (!files.isEmpty()) observer.inform(files.summary());
  if (options.rowList) options.rowList(files.rowList());
  if (options.kept && manifest.outputs.empty()) {
    throw InputError("--keep has nothing to keep: " + program.name + " has no `output` variables");
  }

  runtime::ResultWriter writer({results, key, {key.fingerprint(), program.checksum, {}}}, manifest,
                               key);

  Execution execution{.outcome = {},
                      .statistics = {.protection = manifest.protection, .keyBits = key.bits()}};
  Statistics& statistics = execution.statistics;
  runtime::OutputKeeper keeper(manifest, key, writer);
  runtime::RecordSink& sink = options.kept ? static_cast<runtime::RecordSink&>(keeper) : writer;
  timed(statistics.seconds.execute, [&] {
    std::unique_ptr<runtime::Oracle> oracle = connectIfNeeded(program, key, options, observer);
    std::optional<runtime::InputValidator> validator;
    if (options.validates) validator.emplace(*oracle, key, writer);
    runtime::InputStream stream(
        inputs, {.files = &files,
                 .validator = validator ? &*validator : nullptr,
                 .progress = observer.begin("reading", "value", [&] { return stream.total(); })});
    runMachine({program.image, manifest, stream, oracle.get(), sink,
                [&] { return forecastGCalls(program, inputs, files); }},
               options.machine, statistics, observer);
    if (validator) statistics.counts.roundTrips += validator->roundTrips();
    if (!keeper.isComplete()) return;
    if (keeper.needsOracle() && !oracle && options.connect) {
      oracle = options.connect(key, runtime::OracleProtocol::Blind);
    }
    keeper.write(options.kept, files.countedFiles(), oracle.get(), statistics.counts);
    noteOracle(oracle.get(), statistics);
    execution.isKept = true;
  });
  execution.outcome = timed(statistics.seconds.encrypt, [&] { return writer.finish(); });
  execution.areResultsOfUse = !execution.outcome.fault || writer.mayHidePrivateFault();
  return execution;
}

}  // namespace secc::api
