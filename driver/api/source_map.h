#pragma once

#include <string>
#include <utility>
#include <vector>

namespace secc::api {

/// In the order of the text: each label, with its `FILE:LINE` or with nothing.
using SourceLabels = std::vector<std::pair<std::string, std::string>>;

/// Puts a label on each comment of `ceal` that quotes a source line, and on the last instruction
/// before the next empty line, where a routine ends. All lines keep their numbers.
SourceLabels labelSourceLines(std::string& ceal);

}  // namespace secc::api
