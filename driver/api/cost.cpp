#include <algorithm>
#include <map>
#include <utility>

#include "driver/api/steps.h"
#include "driver/api/time_model.h"
#include "runtime/formats/declaration.h"
#include "runtime/host/input_stream.h"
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
uint64_t countRoundTrips(Program& program, const runtime::Inputs& inputs,
                         const CostOptions& options) {
  if (options.embedG || program.code.manifest.protection != Protection::Oracle) return 0;
  const runtime::Image image = toImage(program, {powerOfTwo(options.keyBits) - 1, std::nullopt});
  runtime::InputStream standIns(inputs, {.hidesPrivate = true});
  return runtime::rehearse(image, program.code.manifest, standIns, std::nullopt).roundTrips;
}

std::optional<SourceLocation> onlyOracleLine(const Program& program) {
  const std::vector<SourceLocation>& lines = program.code.oracleLines;
  return lines.size() == 1 && lines.front().line != 0 ? std::optional(lines.front()) : std::nullopt;
}

/// The lines of the chain share the time of all round trips.
void addLines(CostReport& report, const Simulation& simulation, const backend::Chain& chain,
              const TimeModel& model) {
  std::map<SourceLocation, LineCost> lines;
  for (const auto& [location, cost] : simulation.costs) {
    const double seconds = model.work(cost);
    if (cost.gCalls + cost.signTests + cost.products + cost.splits + cost.additions != 0 ||
        seconds >= kNoticeableShare * report.seconds) {
      lines[location] = {location, cost.gCalls, cost.products, cost.splits, 0, seconds};
    }
  }
  double length = 0;
  for (const backend::ChainLine& link : chain) length += static_cast<double>(link.requests);
  const double waiting = model.waiting(report.statistics.counts.roundTrips);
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

void tryLevel3(CostReport& report, const TimeModel& model, const runtime::Inputs& inputs,
               const CostOptions& options) {
  Program program = options.atLevel3();
  const Simulation simulation =
      simulate(program, inputs, std::nullopt, backend::PrivateFaults::Ignore);
  const uint64_t roundTrips = countRoundTrips(program, inputs, options);
  const CostReport::Alternative other{model.work(simulation.total) + model.waiting(roundTrips),
                                      roundTrips, program.code.manifest.protection,
                                      onlyOracleLine(program)};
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
  backend::Chain chain;
  const Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(program, inputs, options.maxSteps, backend::PrivateFaults::Ignore,
                    hasOracle ? &chain : nullptr);
  });
  report.outcome = simulation.outcome;
  if (report.outcome.fault) return report;
  predictStatistics(simulation, program, options.embedG, statistics);
  statistics.counts.roundTrips = countRoundTrips(program, inputs, options);

  const TimeModel model(options.keyBits, options.embedG, options.latencySeconds);
  report.seconds = model.work(simulation.total) + model.waiting(statistics.counts.roundTrips);
  addLines(report, simulation, chain, model);
  std::ranges::stable_sort(report.lines, std::greater(), [&](const LineCost& line) {
    return std::pair(program.level < 3 ? line.gCalls : 0, line.seconds);
  });
  if (!hasOracle) return report;
  report.onlyOracleLine = onlyOracleLine(program);
  if (options.atLevel3 && program.level < 3 && isLevel3WorthTrying(report, options)) {
    tryLevel3(report, model, inputs, options);
  }
  return report;
}

}  // namespace secc::api
