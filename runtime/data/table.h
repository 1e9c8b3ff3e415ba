#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/collector.h"

namespace secc::runtime {

/// The cells of one row, without their quotes and blanks.
struct Row {
  size_t line = 0;
  std::string_view text;  ///< Its first line, as it was written.
  std::string bytes{};
  std::vector<uint32_t> starts{0};  ///< Of each cell in `bytes`, and the end of the last.

  size_t size() const { return starts.size() - 1; }
  /// Empty beyond the last cell.
  std::string_view operator[](size_t index) const;
  void add(std::string_view cell);

  /// The number of cells up to the last that is not empty.
  size_t width() const;
  /// The number of empty cells before the first that is not.
  size_t margin() const;
  /// `""` is how pandas writes a missing value, and so is not blank.
  bool isBlank() const { return bytes.empty() && text != R"("")"; }
  /// Whether `holds` is true of any cell that is not empty.
  bool any(const std::function<bool(std::string_view)>& holds) const;
};

/// A text of rows, which is parsed anew each time that it is walked.
struct Table {
  static constexpr char kBlanks = ' ';
  static constexpr char kOneColumn = '\x1f';

  /// `text` is decoded text from the file `name`, below 4 GiB. If `delimiter` is 0, a first line
  /// such as `sep=;` states it, or else the content shows it.
  Table(std::string_view text, std::string name, char delimiter);

  bool isSpaced() const { return delimiter == kBlanks; }
  /// Shows `visit` each row, blank ones too, until it gives false.
  void walk(const std::function<bool(const Row&)>& visit) const;

  std::string_view text;
  std::string name;
  char delimiter;
};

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
