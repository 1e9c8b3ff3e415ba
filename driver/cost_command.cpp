#include <string>

#include "driver/commands.h"
#include "driver/console.h"
#include "driver/files.h"
#include "driver/statistics.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

std::string tableRow(const std::string& gCalls, const std::string& time, const std::string& rest) {
  constexpr size_t kColumn = 11;
  return alignRight(gCalls, kColumn) + " " + alignRight(time, kColumn) + "  " + rest + "\n";
}

std::string lineTable(const api::CostReport& report, const Diagnostics& sources) {
  constexpr size_t kWidestQuote = 100;
  std::string table = tableRow("G calls", "predicted", "line");
  for (const auto& [location, gCalls, seconds] : report.lines) {
    const std::string_view text = trim(sources.sourceLine(location));
    table += tableRow(std::to_string(gCalls), formatDuration(seconds),
                      location.line == 0 ? "(no single line)"
                                         : placeOf(location.file, location.line) + ": " +
                                               std::string(text.substr(0, kWidestQuote)));
  }
  const runtime::RunCounts& counts = report.statistics.counts;
  return table + tableRow(std::to_string(counts.gCalls), formatDuration(report.seconds),
                          "total, with " + counted(counts.signTests, "sign test"));
}

std::string explain(Protection protection) {
  if (protection == Protection::Encryption) return "the program needs no G, and so no oracle";
  if (protection == Protection::Oracle) return "the key holder answers G while the program runs";
  return "the image holds the key, so a host that reads it learns everything";
}

}  // namespace

ExitStatus costCommand(const Options& options) {
  checkOutputs(options);
  StatisticsOutput statisticsOutput(options.stats);
  Console console;
  api::Program program = api::compile(api::loadSource(options.program), options.compile, console);
  const api::CostReport report = api::cost(
      program, dataOf(options), {options.keyBits(), options.embedG, options.maxSteps}, console);
  if (report.outcome.fault) return reportOutcome(report.outcome);
  const Protection protection = *report.statistics.protection;
  writeFile("-", lineTable(report, program.sources) +
                     "\nprotection: " + runtime::protectionName(protection) + " (" +
                     explain(protection) + ")\nThe counts are exact. The times are predictions " +
                     "for executing with a " + std::to_string(options.keyBits()) +
                     "-bit key on one core of this machine.\n");
  statisticsOutput.write(report.statistics);
  return ExitStatus::Success;
}

}  // namespace secc::driver
