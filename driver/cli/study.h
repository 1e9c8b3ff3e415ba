#pragma once

#include <string>
#include <vector>

#include "driver/api/secc.h"

/// What `secc bench` measures, and the files that it writes.
namespace secc::driver {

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
