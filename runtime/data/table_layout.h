#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/data/table.h"

/// Telling a table's titles, header, comments and totals from its data.
namespace secc::runtime {

inline constexpr size_t kMaxTitleRows = 1000;

/// Whether a cell is meant as a number, be it a bad one (`$3`, `1O`, `N/A`), and not as a heading.
bool looksLikeValue(std::string_view cell);
bool hasValue(const Row& row);
bool hasOnlyValues(const Row& row);

/// Whether a row starts with `#` and cannot be meant as data.
bool isComment(const Table& table, const Row& row);

/// Whether a row has a label such as `Total` or `red Total`.
bool holdsTotals(const Row& row);

/// Whether each cell of `row` is sure to stand under its own heading.
bool linesUp(const Table& table, const Row& row, const Row& header);

/// `a`, `b` and `c`.
std::string listHeadings(const Row& header);

class Header {
 public:
  /// Row `index` of `table`. With only white space between cells, `wanted` may be all of it.
  Header(const Table& table, size_t index, std::string_view wanted = "");

  size_t index() const { return index_; }
  const Row& row() const { return row_; }
  /// The columns with that heading. The closest spelling wins over the others.
  std::vector<size_t> find(std::string_view heading) const;

 private:
  size_t index_;
  Row row_;
  std::unordered_map<std::string, std::vector<size_t>> columns_;
};

/// The header with the heading `column`, or else the row that is most like a header, if any.
std::optional<Header> findHeaderOfColumn(const Table& table, const std::string& column);

/// The first of the rows that have the most of `headings`.
std::optional<Header> findHeaderOfFields(const Table& table, std::span<const std::string> headings);

/// The last row of text above the numbers.
std::optional<size_t> findHeaderOfNumbers(const Table& table);

}  // namespace secc::runtime
