#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/collector.h"
#include "runtime/data/table.h"

namespace secc::runtime {

/// Where a table has the cells of one input.
struct Layout {
  /// The header, or else as many cells as a row has, on line 0. The rows above it are titles.
  Row headings;
  std::vector<Slot> slots;
  std::vector<size_t> columns;  ///< One for each slot.
  bool isList = false;          ///< Then the only slot takes each cell from its column on.
  bool hasComments = true;
  std::string note{};  ///< What the owner should know of it.
};

/// Finds it from the first rows, and refuses what they leave in doubt. It may find that the table
/// has one column, and then changes its delimiter.
Layout findLayout(Table& table, const InputDeclaration& input,
                  const std::optional<std::string>& column, const ReadOptions& options);

/// Whether a row starts with `#` and cannot be meant as data.
bool isComment(const Table& table, const Row& row);

/// Whether each cell of `row` is sure to stand under its own heading.
bool linesUp(const Table& table, const Row& row, const Row& headings);

[[noreturn]] void refuseTable(const Table& table, size_t line, const InputDeclaration& input,
                              const std::string& cause);

}  // namespace secc::runtime
