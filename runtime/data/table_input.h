#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/inputs.h"

namespace secc::runtime {

struct TableSource {
  std::string_view text;  ///< Decoded: CSV, TSV or separated by white space.
  std::string file;
  std::optional<std::string> column;  ///< A header; without it, the whole table is taken.
};

/// Gives the input `name` its values from a table. Returns warnings about lines that it skipped.
std::vector<std::string> readTableInput(const TableSource& source, std::string_view name,
                                        Inputs& inputs);

}  // namespace secc::runtime
