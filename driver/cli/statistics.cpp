#include "driver/cli/statistics.h"

#include <span>
#include <string_view>
#include <vector>

#include "driver/cli/console.h"
#include "runtime/formats/json.h"
#include "runtime/formats/program_file.h"

namespace secc::driver {
namespace {

using Fields = runtime::JsonMembers;
using api::Statistics;
using std::to_string;

/// Fields that JSON nests under `name`, and that a table marks with it.
struct Group {
  std::string_view name;
  Fields fields;
};

/// The first has no name. Numbers and truths are JSON as they stand; words are so if `quotesWords`.
std::vector<Group> groupsOf(const Statistics& statistics, bool quotesWords = false) {
  const auto word = [&](const std::string& text) {
    return quotesWords ? runtime::jsonString(text) : text;
  };
  const auto& protection = statistics.protection;
  Fields fields = {{"protection", word(protection ? runtime::protectionName(*protection) : "none")},
                   {"cells", word(protection ? runtime::cellsName(statistics.cells) : "none")},
                   {"key_bits", to_string(statistics.keyBits)},
                   {"g_calls", to_string(statistics.counts.gCalls)},
                   {"sign_tests", to_string(statistics.counts.signTests)},
                   {"round_trips", to_string(statistics.counts.roundTrips)},
                   {"blind", runtime::jsonBoolean(statistics.isBlind)},
                   {"products", to_string(statistics.counts.products)},
                   {"splits", to_string(statistics.counts.splits)},
                   {"bytes", to_string(statistics.bytes)}};
  if (statistics.spread.ranks > 1) {
    fields.emplace_back("ranks", to_string(statistics.spread.ranks));
    fields.emplace_back("parts", to_string(statistics.spread.parts));
    fields.emplace_back("handed_requests", to_string(statistics.spread.handedRequests));
    fields.emplace_back("bytes_between_ranks", to_string(statistics.spread.bytesBetweenRanks));
    fields.emplace_back("unshared_seconds", to_string(statistics.spread.unsharedSeconds));
  }
  const runtime::InstructionCounts& counts = statistics.counts.instructions;
  const Statistics::Seconds& seconds = statistics.seconds;
  return {{"", fields},
          {"instructions",
           {{"open", to_string(counts.open)},
            {"secure", to_string(counts.secure)},
            {"mixed", to_string(counts.mixed)},
            {"io", to_string(counts.io)},
            {"total", to_string(counts.total())}}},
          {"seconds",
           {{"compile", to_string(seconds.compile)},
            {"keygen", to_string(seconds.keygen)},
            {"encrypt", to_string(seconds.encrypt)},
            {"execute", to_string(seconds.execute)},
            {"decrypt", to_string(seconds.decrypt)}}}};
}

std::string lineToJson(const api::LineCost& line) {
  return runtime::jsonObject({{"file", runtime::jsonString(line.location.file)},
                              {"line", to_string(line.location.line)},
                              {"g_calls", to_string(line.gCalls)},
                              {"products", to_string(line.products)},
                              {"splits", to_string(line.splits)},
                              {"round_trips", to_string(line.roundTrips)},
                              {"seconds", to_string(line.seconds)}});
}

std::string toJson(const Statistics& statistics, const api::CostReport* report) {
  const std::vector<Group> groups = groupsOf(statistics, /*quotesWords=*/true);
  Fields fields = groups.front().fields;
  for (const Group& group : std::span(groups).subspan(1))
    fields.emplace_back(group.name, runtime::jsonObject(group.fields));
  if (report != nullptr) {
    fields.emplace_back("predicted_seconds", to_string(report->seconds));
    fields.emplace_back("lines", runtime::jsonArray(report->lines, lineToJson));
    fields.emplace_back("chain", runtime::jsonArray(report->chain, lineToJson));
  }
  return runtime::jsonObject(fields) + "\n";
}

std::string toTable(const Statistics& statistics) {
  constexpr size_t kWidth = 36;
  std::string table;
  for (const auto& [group, fields] : groupsOf(statistics)) {
    for (const auto& [name, value] : fields) {
      const std::string label = std::string(group).append(group.empty() ? "" : ": ").append(name);
      table += label + " " + alignRight(value, kWidth - label.size()) + "\n";
    }
  }
  return table;
}

}  // namespace

std::string studyToCsv(const std::vector<Series>& study) {
  std::string header;
  std::string rows;
  for (const auto& [program, runs] : study) {
    std::string name;
    for (const char letter : program) name.append(letter == '"' ? 2 : 1, letter);
    if (name.find_first_of("\",\r\n") != std::string::npos) name = '"' + name + '"';
    for (const Statistics& run : runs) {
      header = "program";
      rows += name;
      for (const auto& [group, fields] : groupsOf(run)) {
        for (const auto& [field, value] : fields) {
          header.append(",").append(field).append(group.empty() ? "" : "_").append(group);
          rows.append(",").append(value);
        }
      }
      rows += '\n';
    }
  }
  return header + '\n' + rows;
}

StatisticsOutput::StatisticsOutput(const std::string& path) : showsTable_(path == "-") {
  if (!path.empty() && !showsTable_) file_.emplace(path);
}

void StatisticsOutput::write(const Statistics& statistics, const api::CostReport* report) {
  if (showsTable_) say(toTable(statistics));
  if (!file_) return;
  file_->write(toJson(statistics, report));
  file_->commit();
}

}  // namespace secc::driver
