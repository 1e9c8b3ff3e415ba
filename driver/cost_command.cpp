#include <string>

#include "driver/commands.h"
#include "driver/console.h"
#include "driver/files.h"
#include "driver/statistics.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

constexpr size_t kColumn = 11;

std::string quoted(const SourceLocation& location, const Diagnostics& sources) {
  constexpr size_t kWidestQuote = 100;
  if (location.line == 0) return "(no single line)";
  return placeOf(location.file, location.line) + ": " +
         std::string(trim(sources.sourceLine(location)).substr(0, kWidestQuote));
}

std::string lineTable(const api::CostReport& report, const api::Program& program) {
  using std::to_string;
  const auto row = [&](const std::string& gCalls, const std::string& products,
                       const std::string& splits, const std::string& time,
                       const std::string& rest) {
    const auto cell = [](const std::string& text) { return alignRight(text, kColumn) + " "; };
    return cell(gCalls) + (program.level >= 3 ? cell(products) + cell(splits) : "") + cell(time) +
           " " + rest + "\n";
  };
  std::string table = row("G calls", "products", "splits", "predicted", "line");
  for (const auto& [location, gCalls, products, splits, seconds] : report.lines) {
    table += row(to_string(gCalls), to_string(products), to_string(splits), formatDuration(seconds),
                 quoted(location, program.sources));
  }
  const runtime::RunCounts& counts = report.statistics.counts;
  return table + row(to_string(counts.gCalls), to_string(counts.products), to_string(counts.splits),
                     formatDuration(report.seconds),
                     "total, with " + counted(counts.signTests, "sign test"));
}

std::string advice(const api::CostReport& report, const api::Program& program) {
  std::string text;
  // Below -O3 the one line may well be a product, for which there is better advice.
  const auto& lines = program.code.oracleLines;
  if (program.level >= 3 && lines.size() == 1 && lines.front().line != 0) {
    text = "Only one line needs the oracle: " + quoted(lines.front(), program.sources) + "\n";
  }
  if (!report.atLevel3) return text;
  return text + "With -O3 it would take about " + formatDuration(report.atLevel3->seconds) +
         (report.atLevel3->protection == Protection::Encryption ? ", and need no oracle.\n"
                                                                : ".\n");
}

std::string explain(Protection protection, const Manifest& manifest) {
  if (manifest.defersProducts) return "`decrypt` finishes the products, so it needs no oracle";
  if (manifest.needsBlindOracle) return "the key holder answers requests while the program runs";
  if (protection == Protection::Encryption) return "the program needs no G, and so no oracle";
  if (protection == Protection::Oracle) return "the key holder answers G while the program runs";
  return "the image holds the key, so a host that reads it learns everything";
}

}  // namespace

ExitStatus costCommand(const Options& options) {
  checkOutputs(options);
  StatisticsOutput statisticsOutput(options.stats);
  Console console;
  const api::Source source = api::loadSource(options.program);
  api::Program program = api::compile(source, options.compile, console);
  const auto atLevel3 = [&] {
    api::CompileOptions compile = options.compile;
    compile.level = 3;
    compile.passes = {};
    api::Observer silent;
    return api::compile(source, compile, silent);
  };
  const api::CostReport report =
      api::cost(program, dataOf(options),
                {options.keyBits(), options.embedG, options.maxSteps, atLevel3}, console);
  if (report.outcome.fault) return reportOutcome(report.outcome);
  const Protection protection = *report.statistics.protection;
  writeFile("-", lineTable(report, program) +
                     "\nprotection: " + runtime::protectionName(protection) + " (" +
                     explain(protection, program.code.manifest) + ")\n" + advice(report, program) +
                     "The counts are exact. The times are predictions " + "for executing with a " +
                     std::to_string(options.keyBits()) + "-bit key on one core of this machine.\n");
  statisticsOutput.write(report.statistics);
  return ExitStatus::Success;
}

}  // namespace secc::driver
