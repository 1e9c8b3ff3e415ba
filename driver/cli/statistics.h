#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/api/secc.h"
#include "support/file.h"

namespace secc::driver {

/// Where `--stats` goes. It is opened before the work, so that a bad path is refused early.
class StatisticsOutput {
 public:
  /// Nowhere for an empty path, and a table on standard error for `-`.
  explicit StatisticsOutput(const std::string& path);

  void write(const api::Statistics& statistics) { write(statistics, nullptr); }
  /// A file also gets the lines and the chain.
  void write(const api::CostReport& report) { write(report.statistics, &report); }

 private:
  void write(const api::Statistics& statistics, const api::CostReport* report);

  bool showsTable_;
  std::optional<OutputFile> file_;
};

// What `secc bench` measures, and the files that it writes.

struct Series {
  std::string program;
  std::vector<api::Statistics> runs;  ///< From the shortest key on.
};

/// A row for each run.
std::string studyToCsv(const std::vector<Series>& study);

/// Two panels for print: the time against the key size, and the instructions by kind with the G
/// calls. There must be a run in each series.
std::string studyToSvg(const std::vector<Series>& study);

}  // namespace secc::driver
