#include <algorithm>
#include <string>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/statistics.h"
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

std::string formatBytes(uint64_t bytes) {
  constexpr uint64_t kLeastShown = 10;
  for (const char* unit : {" kB", " MB"}) {
    bytes = (bytes + 500) / 1000;
    if (bytes < 1000 * kLeastShown) return std::to_string(bytes) + unit;
  }
  return std::to_string((bytes + 500) / 1000) + " GB";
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
  for (const auto& [location, gCalls, products, splits, roundTrips, seconds] : report.lines) {
    table += row(to_string(gCalls), to_string(products), to_string(splits), formatDuration(seconds),
                 quoted(location, program.sources));
  }
  const runtime::RunCounts& counts = report.statistics.counts;
  return table + row(to_string(counts.gCalls), to_string(counts.products), to_string(counts.splits),
                     formatDuration(report.seconds),
                     "total, with " + counted(counts.signTests, "sign test"));
}

std::string roundTripChain(const api::CostReport& report, const api::Program& program,
                           const Options& options) {
  const uint64_t total = report.statistics.counts.roundTrips;
  std::string text = "\nround trips: " + std::to_string(total);
  if (total == 0) return text;
  if (options.latencyMilliseconds > 0) {
    const double seconds = static_cast<double>(total) * options.latencyMilliseconds / 1000;
    text += ", for which the times include " + formatDuration(seconds) + " of latency";
  }
  text += "\nThe longest chain of requests that wait for each other:\n";
  uint64_t length = 0;
  for (const api::LineCost& line : report.chain) {
    text += "  " + quoted(line.location, program.sources) + "  (" +
            counted(line.roundTrips, "round trip") + ")\n";
    length += line.roundTrips;
  }
  if (length >= total) return text;
  return text + "That leaves " + counted(total - length, "round trip") +
         (report.statistics.cells == runtime::Cells::Shares
              ? ", for sealed files, open factors, or the parts of a long run.\n"
              : ", since the host holds only part of a long run at a time.\n");
}

std::string advice(const api::CostReport& report, const api::Program& program) {
  std::string text;
  if (report.onlyOracleLine) {
    text =
        "Only one line needs the oracle: " + quoted(*report.onlyOracleLine, program.sources) + "\n";
  }
  if (program.code.needsOracleOnlyForDigits) {
    text +=
        "The oracle only cuts reals to their printed digits. An `output` variable is released "
        "whole, and needs none.\n";
  }
  for (const api::LineCost& line : report.lines) {
    if (line.gCalls == 0 || std::ranges::count(program.code.pairwiseTests, line.location) == 0)
      continue;
    text +=
        "Nested loops compare every pair from two private arrays: " +
        quoted(line.location, program.sources) +
        "\nOn long tables, SECURE_LOOKUP, SECURE_INTERSECTION, SECURE_UNIQUE and SECURE_GROUP of "
        "<secure.h> take far fewer G calls: they sort.\n";
  }
  if (const auto& fixed = report.inFixedPoint) {
    text += "In fixed point, with --precision 32, it would take about " +
            formatDuration(fixed->seconds) +
            (fixed->protection == Protection::Encryption
                 ? ", and need no oracle.\n"
                 : ", in " + counted(fixed->roundTrips, "round trip") + ".\n");
  }
  if (!report.atLevel3) return text;
  const auto& [seconds, roundTrips, protection, onlyOracleLine] = *report.atLevel3;
  text += "With -O3 it would take about " + formatDuration(seconds);
  if (protection == Protection::Encryption) return text + ", and need no oracle.\n";
  text += ", in " + counted(roundTrips, "round trip") + ".\n";
  if (!onlyOracleLine || report.onlyOracleLine) return text;
  return text +
         "Only one line would then need the oracle: " + quoted(*onlyOracleLine, program.sources) +
         "\n";
}

std::string cellsLine(const api::CostReport& report, const api::Program& program) {
  const api::Statistics& statistics = report.statistics;
  std::string text = "cells: " + runtime::cellsName(statistics.cells);
  if (statistics.bytes != 0)
    text += ", with about " + formatBytes(statistics.bytes) + " to and from the oracle";
  if (!report.isSteered) return text + "\n";
  return text + "\n" + api::describeSteering(*program.code.manifest.steering) + ".\n";
}

std::string explain(Protection protection, const Manifest& manifest) {
  if (manifest.defersProducts && protection == Protection::Encryption)
    return "`decrypt` finishes the products, so it needs no oracle";
  if (protection == Protection::Encryption) return "the program needs no G, and so no oracle";
  if (protection == Protection::Oracle) return "the key holder answers requests during the run";
  return "the image holds the key, so a host that reads it learns everything";
}

}  // namespace

ExitStatus costCommand(const Options& options) {
  checkOutputs(options);
  StatisticsOutput statisticsOutput(options.stats);
  Console console;
  const std::vector<api::Source> sources = api::loadSources(options.sources);
  api::Program program = api::compile(sources, options.compile, console);
  const auto compileWith = [&](unsigned level, unsigned precision) {
    api::CompileOptions compile = options.compile;
    compile.level = level;
    compile.precision = precision;
    compile.passes = {};
    api::Observer silent;
    return api::compile(sources, compile, silent);
  };
  const auto atLevel3 = [&] { return compileWith(3, options.compile.precision); };
  const auto inFixedPoint = [&] { return compileWith(options.compile.level, 32); };
  const api::CostReport report =
      api::cost(program, dataOf(options),
                {options.keyBits(), options.embedG, options.maxSteps, atLevel3,
                 options.latencyMilliseconds / 1000, options.cells, inFixedPoint},
                console);
  if (report.outcome.fault) return reportOutcome(report.outcome);
  const Protection protection = *report.statistics.protection;
  writeFile("-", lineTable(report, program) + roundTripChain(report, program, options) +
                     "\nprotection: " + runtime::protectionName(protection) + " (" +
                     explain(protection, program.code.manifest) + ")\n" +
                     cellsLine(report, program) + advice(report, program) +
                     "The counts are exact. The times are predictions " + "for executing with a " +
                     std::to_string(options.keyBits()) + "-bit key on one core of this machine.\n");
  statisticsOutput.write(report);
  return ExitStatus::Success;
}

}  // namespace secc::driver
