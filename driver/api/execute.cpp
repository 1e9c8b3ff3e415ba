#include <string>

#include "driver/api/steps.h"
#include "runtime/formats/declaration.h"
#include "runtime/host/input_stream.h"
#include "runtime/host/rehearsal.h"
#include "runtime/host/result_writer.h"
#include "support/wording.h"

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

std::optional<uint64_t> forecastGCalls(const runtime::ProgramFile& program, runtime::Cells cells,
                                       const runtime::Inputs& inputs, runtime::InputFiles& files) {
  if (program.manifest.protection != Protection::Oracle) return std::nullopt;
  runtime::InputStream standIns(inputs, {.cells = cells, .files = &files, .isRehearsal = true});
  try {
    return runtime::rehearse(program.image, program.manifest, standIns, cells, kForecastSteps)
        .counts.gCalls;
  } catch (const RunError&) {
    return std::nullopt;
  }
}

/// What needs an oracle from the start, if anything does.
std::optional<std::string> needOfOracle(const runtime::ProgramFile& program, runtime::Cells cells,
                                        const runtime::InputFiles& files, bool validates) {
  if (program.manifest.protection == Protection::Oracle) {
    return program.name + " needs an oracle to answer G";
  }
  if (cells == runtime::Cells::Shares) return "--cells shares needs an oracle";
  if (validates) return "--validate needs an oracle";
  const std::optional<std::string> sealed = files.anyFileOf(runtime::Cells::Shares);
  if (!sealed) return std::nullopt;
  return *sealed +
         " is sealed, unlike what `secc encrypt` writes for this image, and so needs an " +
         "oracle";
}

runtime::EncHeader headerToKeep(const Manifest& manifest, runtime::EncHeader header, bool hasFlag,
                                const std::vector<uint64_t>& counts) {
  if (hasFlag) header.inputs.push_back(runtime::keptFaultFlag());
  for (size_t index = 0; index < counts.size(); ++index) {
    header.inputs.push_back(runtime::asStored(manifest.outputs[index], counts[index]));
  }
  return header;
}

}  // namespace

std::string describeSteering(const Steering& steering) {
  const SourceLocation& place = steering.location;
  const std::string cause =
      place.file.empty() ? "the image is from an earlier release or from CEAL, so the open input " +
                               quote(steering.input) + " may steer private work"
                         : placeOf(place.file, place.line) + ": the open input " +
                               quote(steering.input) + " steers private work";
  return cause + ", and the cells are ciphertexts. --cells shares is faster, but would show the " +
         "key holder which private values that input picks";
}

void noteOracle(const runtime::Oracle* oracle, Statistics& statistics) {
  if (oracle == nullptr) return;
  statistics.isBlind = true;
  statistics.bytes = oracle->bytes();
  statistics.spread = oracle->spread();
}

void runMachine(const MachineRun& run, const MachineControls& controls, Statistics& statistics,
                Observer& observer) {
  runtime::RunOptions options = run.options;
  options.maxSteps = controls.maxSteps;
  options.cancel = controls.cancel;

  std::string line;
  std::string_view place = "-";
  if (controls.trace) {
    options.trace = [&](const runtime::Value& at, const runtime::Value& a,
                        const runtime::Value& b) {
      line.clear();
      for (const runtime::Value* address : {&at, &a, &b}) {
        run.image.header.modulus.append(line, *address, runtime::Notation::Ts);
        line += ' ';
      }
      // A shared routine works for the line that called it.
      const auto next = run.sourceMap.upper_bound(at.isSmall() ? at.small() : 0);
      if (next != run.sourceMap.begin() && !std::prev(next)->second.empty())
        place = std::prev(next)->second;
      if (!run.sourceMap.empty()) line.append(place) += ' ';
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
      runtime::runProgram(run.image, run.manifest, run.inputs, run.results, options);
}

Execution execute(const runtime::ProgramFile& program, const FillInputs& fill,
                  const ExecuteOptions& options, const Output& results, Observer& observer) {
  const Manifest& manifest = program.manifest;
  const runtime::PublicKey key = keyOf(program, observer, /*isForHost=*/true);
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

  const runtime::Cells cells = cellsOfRun(manifest, manifest.protection, options.cells);
  const std::optional<std::string> need = needOfOracle(program, cells, files, options.validates);
  if (need && !options.connect) {
    throw InputError(*need +
                     "; give --oracle 'COMMAND', such as 'ssh vault secc oracle --key NAME.key'");
  }
  if (manifest.protection == Protection::Oracle && manifest.steering && !options.cells) {
    observer.inform(describeSteering(*manifest.steering));
  }
  const bool validates = need && files.anyFileOf(runtime::Cells::Ciphertexts);

  std::unique_ptr<runtime::Oracle> oracle;
  std::optional<runtime::ResultWriter> keptWriter;
  runtime::RunOptions run;
  run.cells = cells;
  run.padsResults = manifest.hasPrivateFaults || validates || !files.flags().empty();
  run.oracle = [&] {
    if (!oracle && options.connect) oracle = options.connect(key, cells);
    return oracle.get();
  };
  if (options.kept) {
    run.keep = [&](bool hasFlag, const std::vector<uint64_t>& counts) -> runtime::RecordSink& {
      const runtime::EncHeader header{key.fingerprint(), {}, {}, files.countedFiles(), cells};
      return keptWriter.emplace(
          runtime::EncWriter(options.kept, key, headerToKeep(manifest, header, hasFlag, counts)),
          manifest, key);
    };
  }
  runtime::ResultWriter writer(
      {results, key, {key.fingerprint(), program.checksum, {}, {}, cells, run.padsResults}},
      manifest, key);

  Execution execution{
      .outcome = {},
      .statistics = {.protection = manifest.protection, .cells = cells, .keyBits = key.bits()}};
  Statistics& statistics = execution.statistics;
  timed(statistics.seconds.execute, [&] {
    if (need) run.oracle();
    std::optional<runtime::InputValidator> validator;
    if (need) validator.emplace(*oracle, key);
    runtime::InputStream stream(
        inputs, {.files = &files,
                 .validator = validator ? &*validator : nullptr,
                 .progress = observer.begin("reading", "value", [&] { return stream.total(); })});
    runMachine({program.image, manifest, stream, writer, run,
                [&] { return forecastGCalls(program, cells, inputs, files); }, program.sourceMap},
               options.machine, statistics, observer);
    if (validator) statistics.counts.roundTrips += validator->roundTrips();
    noteOracle(oracle.get(), statistics);
    oracle.reset();
  });
  if (keptWriter) keptWriter->finish();
  execution.isKept = keptWriter.has_value();
  execution.outcome = timed(statistics.seconds.encrypt, [&] { return writer.finish(); });
  execution.areResultsOfUse = !execution.outcome.fault || writer.mayHidePrivateFault();
  return execution;
}

}  // namespace secc::api
