#include <algorithm>
#include <utility>

#include "driver/api/steps.h"
#include "driver/api/time_model.h"
#include "runtime/formats/declaration.h"
#include "runtime/host/input_stream.h"
#include "support/numbers.h"

namespace secc::api {
namespace {

constexpr double kNoticeableShare = 0.01;

/// With fewer G calls, a second compilation is not worth its time.
constexpr uint64_t kManyCalls = 500;
constexpr double kMuchFaster = 2;

/// Gives zeros to the private inputs that were left out.
void fillPrivateInputs(runtime::Inputs& inputs) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const InputDeclaration& input = inputs.declaration(index);
    if (inputs.given(index) || !input.isPrivate) continue;
    if (runtime::hasUnstatedLength(input)) {
      throw InputError("missing input " + runtime::describe(input) +
                       ": the cost depends on its length, so give it any values");
    }
    runtime::checkValueCount(input, runtime::valueCount(input));
    inputs.give(index, {"zeros", std::vector<int64_t>(runtime::valueCount(input))});
  }
}

/// The schedule depends on every instruction of the image, so the image itself is asked.
uint64_t countRoundTrips(Program& program, const runtime::Inputs& inputs, unsigned keyBits) {
  const runtime::Image image = toImage(program, {powerOfTwo(keyBits) - 1, std::nullopt});
  runtime::InputStream standIns(inputs, {.hidesPrivate = true});
  return runtime::rehearse(image, program.code.manifest, standIns, std::nullopt).roundTrips;
}

std::optional<CostReport::Alternative> tryLevel3(const CostReport& report, const TimeModel& model,
                                                 const runtime::Inputs& inputs,
                                                 const CostOptions& options) {
  Program program = options.atLevel3();
  const Simulation simulation =
      simulate(program, inputs, std::nullopt, backend::PrivateFaults::Ignore);
  const CostReport::Alternative other{model.seconds(simulation.total),
                                      program.code.manifest.protection};
  const bool isBetter =
      other.seconds * kMuchFaster < report.seconds || other.protection == Protection::Encryption;
  return isBetter ? std::optional(other) : std::nullopt;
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
  const Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(program, inputs, options.maxSteps, backend::PrivateFaults::Ignore);
  });
  report.outcome = simulation.outcome;
  if (report.outcome.fault) return report;
  predictStatistics(simulation, program, options.embedG, statistics);
  if (statistics.protection == Protection::Oracle) {
    statistics.counts.roundTrips = countRoundTrips(program, inputs, options.keyBits);
  }

  const TimeModel model(options.keyBits, options.embedG);
  report.seconds = model.seconds(simulation.total);
  for (const auto& [location, cost] : simulation.costs) {
    const double seconds = model.seconds(cost);
    if (cost.gCalls + cost.products + cost.splits + cost.additions == 0 &&
        seconds < kNoticeableShare * report.seconds)
      continue;
    report.lines.push_back({location, cost.gCalls, cost.products, cost.splits, seconds});
  }
  std::ranges::stable_sort(report.lines, std::greater(), [&](const LineCost& line) {
    return std::pair(program.level < 3 ? line.gCalls : 0, line.seconds);
  });
  if (options.atLevel3 && program.level < 3 && !options.embedG &&
      simulation.total.gCalls >= kManyCalls) {
    report.atLevel3 = tryLevel3(report, model, inputs, options);
  }
  return report;
}

}  // namespace secc::api
