#include <algorithm>
#include <map>
#include <utility>

#include "driver/api/steps.h"
#include "driver/api/time_model.h"
#include "runtime/formats/declaration.h"
#include "runtime/host/input_stream.h"
#include "support/ir/real_kind.h"
#include "support/numbers.h"

namespace secc::api {
namespace {

constexpr double kNoticeableShare = 0.01;

/// With fewer G calls and less waiting, a second compilation is not worth its time.
constexpr uint64_t kManyCalls = 500;
constexpr double kLongWaitSeconds = 0.1;
constexpr double kMuchFaster = 2;

/// Gives zeros to the private inputs that were left out.
void fillPrivateInputs(runtime::Inputs& inputs) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const InputDeclaration& input = inputs.declaration(index);
    if (inputs.given(index) || input.hasOpenValues()) continue;
    if (runtime::hasUnstatedLength(input)) {
      throw InputError("missing input " + runtime::describe(input) +
                       ": the cost depends on its length, so give it any values");
    }
    runtime::checkValueCount(input, runtime::valueCount(input));
    std::vector<port::Number> values(runtime::valueCount(input));
    for (size_t at = 0; input.isOneHot && at < values.size(); at += runtime::hotWidth(input)) {
      values[at] = 1;
    }
    inputs.give(index, {"zeros", std::move(values)});
  }
}

/// The schedule depends on every instruction of the image, so the image itself is asked.
runtime::Rehearsal rehearse(Program& program, const runtime::Inputs& inputs,
                            const CostOptions& options, runtime::Cells cells) {
  const Manifest& manifest = program.code.manifest;
  const bool hasRequests = !options.embedG && manifest.protection == Protection::Oracle;
  if (!hasRequests && cells != runtime::Cells::Shares) return {};
  const runtime::Image image =
      toImage(program, {powerOfTwo(options.keyBits) - 1, std::nullopt}, true);
  runtime::InputStream standIns(inputs, {.cells = cells, .isRehearsal = true});
  return runtime::rehearse(image, manifest, standIns, cells, std::nullopt);
}

std::optional<SourceLocation> onlyOracleLine(const Program& program) {
  const std::vector<SourceLocation>& lines = program.code.oracleLines;
  return lines.size() == 1 && lines.front().line != 0 ? std::optional(lines.front()) : std::nullopt;
}

/// The lines share the time of the work, and those of the chain that of all round trips.
void addLines(CostReport& report, const Simulation& simulation, const backend::Chain& chain,
              const TimeModel& model) {
  const double waiting = model.waiting(report.statistics.counts.roundTrips);
  const double rough = model.work(simulation.total);
  const double scale = rough == 0 ? 0 : (report.seconds - waiting) / rough;
  std::map<SourceLocation, LineCost> lines;
  for (const auto& [location, cost] : simulation.costs) {
    const double seconds = model.work(cost) * scale;
    if (cost.gCalls + cost.signTests + cost.products + cost.splits + cost.randomBits +
                cost.additions !=
            0 ||
        seconds >= kNoticeableShare * report.seconds) {
      lines[location] = {location, cost.gCalls, cost.products, cost.splits, 0, seconds};
    }
  }
  double length = 0;
  for (const backend::ChainLine& link : chain) length += static_cast<double>(link.requests);
  for (const auto& [location, requests] : chain) {
    LineCost& line = lines.at(location);
    line.roundTrips = requests;
    line.seconds += waiting * static_cast<double>(requests) / length;
    report.chain.push_back(line);
  }
  for (const auto& [location, line] : lines) report.lines.push_back(line);
}

bool isLevel3WorthTrying(const CostReport& report, const CostOptions& options) {
  const runtime::RunCounts& counts = report.statistics.counts;
  return counts.gCalls >= kManyCalls || report.onlyOracleLine ||
         static_cast<double>(counts.roundTrips) * options.latencySeconds >= kLongWaitSeconds;
}

CostReport::Alternative predict(Program& program, const runtime::Inputs& inputs,
                                const CostOptions& options) {
  const Manifest& manifest = program.code.manifest;
  const runtime::Cells cells = cellsOfRun(manifest, manifest.protection, options.cells);
  const runtime::Rehearsal rehearsal = rehearse(program, inputs, options, cells);
  const TimeModel model(options.keyBits, options.embedG, cells, options.latencySeconds);
  const double work =
      cells == runtime::Cells::Shares
          ? model.work(rehearsal)
          : model.work(
                simulate(program, inputs, std::nullopt, backend::PrivateFaults::Ignore).total);
  const uint64_t roundTrips = rehearsal.counts.roundTrips;
  return {work + model.waiting(roundTrips), roundTrips, manifest.protection,
          onlyOracleLine(program)};
}

void tryFixedPoint(CostReport& report, const FillInputs& fill, const CostOptions& options) try {
  Program program = options.inFixedPoint();
  runtime::Inputs inputs = filledInputs(program.code.manifest, fill);
  fillPrivateInputs(inputs);
  const CostReport::Alternative other = predict(program, inputs, options);
  if (other.protection == Protection::Encryption || other.seconds * kMuchFaster < report.seconds)
    report.inFixedPoint = other;
} catch (const InternalError&) {
  throw;
} catch (const Error&) {
  report.inFixedPoint.reset();  // The program or its data do not suit fixed point.
}

void tryLevel3(CostReport& report, const std::string& lowered, const runtime::Inputs& inputs,
               const CostOptions& options) {
  Program program = options.atLevel3();
  if (ir::toText(program.code) == lowered) return;
  const CostReport::Alternative other = predict(program, inputs, options);
  const bool needsNoOracle = other.protection == Protection::Encryption;
  if (needsNoOracle || other.seconds * kMuchFaster < report.seconds ||
      (other.onlyOracleLine && !report.onlyOracleLine)) {
    report.atLevel3 = other;
  }
  if (needsNoOracle) report.onlyOracleLine.reset();  // That line can stay as it is.
}

}  // namespace

CostReport cost(Program& program, const FillInputs& fill, const CostOptions& options,
                Observer& observer) {
  runtime::Inputs inputs = filledInputs(program.code.manifest, fill);
  fillPrivateInputs(inputs);
  inputs.requireAll();
  warnIfShort(options.keyBits, observer);

  CostReport report;
  Statistics& statistics = report.statistics;
  statistics.keyBits = options.keyBits;
  statistics.seconds.compile = program.compileSeconds;
  const bool hasOracle = !options.embedG && program.code.manifest.protection == Protection::Oracle;
  // Running the program rewrites it.
  const std::string lowered = hasOracle && program.level < 3 ? ir::toText(program.code) : "";
  backend::Chain chain;
  const Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(program, inputs, options.maxSteps, backend::PrivateFaults::Ignore,
                    hasOracle ? &chain : nullptr);
  });
  report.outcome = simulation.outcome;
  if (report.outcome.fault) return report;
  predictStatistics(simulation, program, options.embedG, options.cells, statistics);
  const runtime::Rehearsal rehearsal = rehearse(program, inputs, options, statistics.cells);
  statistics.counts.roundTrips = rehearsal.counts.roundTrips;
  statistics.bytes = rehearsal.forecast.bytes;

  const TimeModel model(options.keyBits, options.embedG, statistics.cells, options.latencySeconds);
  report.seconds = model.waiting(statistics.counts.roundTrips) +
                   (statistics.cells == runtime::Cells::Shares ? model.work(rehearsal)
                                                               : model.work(simulation.total));
  addLines(report, simulation, chain, model);
  std::ranges::stable_sort(report.lines, std::greater(), [&](const LineCost& line) {
    return std::pair(program.level < 3 ? line.gCalls : 0, line.seconds);
  });
  if (!hasOracle) return report;
  report.isSteered = program.code.manifest.steering && !options.cells;
  report.onlyOracleLine = onlyOracleLine(program);
  if (options.atLevel3 && program.level < 3 && isLevel3WorthTrying(report, options)) {
    tryLevel3(report, lowered, inputs, options);
  }
  if (options.inFixedPoint && ir::usesFloatingPoint(program.code))
    tryFixedPoint(report, fill, options);
  return report;
}

}  // namespace secc::api
