#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "driver/commands.h"
#include "driver/console.h"
#include "driver/files.h"
#include "driver/simulation.h"
#include "driver/time_model.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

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

std::string tableRow(const std::string& gCalls, const std::string& time, const std::string& rest) {
  constexpr size_t kColumn = 11;
  return alignRight(gCalls, kColumn) + " " + alignRight(time, kColumn) + "  " + rest + "\n";
}

/// The lines that work on ciphertexts, or that take a noticeable time, dearest first.
std::string lineTable(const Simulation& simulation, const TimeModel& model,
                      const Diagnostics& sources) {
  constexpr double kNoticeableShare = 0.01;
  constexpr size_t kWidestQuote = 100;
  std::vector<std::pair<SourceLocation, backend::Cost>> lines(simulation.costs.begin(),
                                                              simulation.costs.end());
  std::ranges::stable_sort(lines, std::greater(), [&](const auto& line) {
    return std::pair(line.second.gCalls, model.seconds(line.second));
  });
  const double total = model.seconds(simulation.total);
  std::string table = tableRow("G calls", "predicted", "line");
  for (const auto& [location, cost] : lines) {
    const double seconds = model.seconds(cost);
    if (cost.gCalls + cost.additions == 0 && seconds < kNoticeableShare * total) continue;
    const std::string_view text = trim(sources.sourceLine(location));
    table += tableRow(std::to_string(cost.gCalls), formatDuration(seconds),
                      location.line == 0 ? "(no single line)"
                                         : placeOf(location.file, location.line) + ": " +
                                               std::string(text.substr(0, kWidestQuote)));
  }
  return table + tableRow(std::to_string(simulation.total.gCalls), formatDuration(total),
                          "total, with " + counted(simulation.total.signTests, "sign test"));
}

std::string explain(Protection protection) {
  if (protection == Protection::Encryption) return "the program needs no G, and so no oracle";
  if (protection == Protection::Oracle) return "the key holder answers G while the program runs";
  return "the image holds the key, so a host that reads it learns everything";
}

}  // namespace

ExitStatus costCommand(const Options& options) {
  checkOutputs(options);
  Statistics statistics;
  Diagnostics diagnostics;
  std::optional<ir::Program> program = timed(
      statistics.seconds.compile, [&] { return compileFile(lowerSource, options, diagnostics); });
  if (!program) return ExitStatus::Refused;
  runtime::Inputs inputs = loadInputs(program->manifest, options.data);
  fillPrivateInputs(inputs);
  inputs.requireAll();
  warnIfShort(options.keyBits());
  StatisticsOutput statisticsOutput(options.stats);

  const Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(*program, inputs, options.maxSteps, backend::PrivateFaults::Ignore);
  });
  if (simulation.outcome.fault) return reportOutcome(simulation.outcome);
  predictStatistics(simulation, *program, options, statistics);
  const Protection protection = *statistics.protection;
  writeFile("-", lineTable(simulation, TimeModel(options.keyBits(), options.embedG), diagnostics) +
                     "\nprotection: " + runtime::protectionName(protection) + " (" +
                     explain(protection) + ")\nThe counts are exact. The times are predictions " +
                     "for executing with a " + std::to_string(options.keyBits()) +
                     "-bit key on one core of this machine.\n");
  statisticsOutput.write(statistics);
  return ExitStatus::Success;
}

}  // namespace secc::driver
