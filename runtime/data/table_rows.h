#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace secc::runtime {

/// The cells of one row, without their quotes and blanks.
struct Row {
  size_t line = 0;
  std::string_view text;
  std::vector<std::string_view> cells;

  /// The number of cells up to the last that is not empty.
  size_t width() const;
};

/// Splits a table into rows, and finds out by itself what separates their cells.
/// A copy goes on from the same place.
class TableRows {
 public:
  static constexpr char kBlanks = ' ';

  /// `text` is decoded text from the file `name`, and must outlive the rows.
  TableRows(std::string_view text, std::string name);

  /// A comma, a semicolon, a tab, a bar or `kBlanks`.
  char separator() const { return separator_; }

  /// The next row that is not blank.
  std::optional<Row> next();

 private:
  std::string_view takeCell();
  std::optional<std::string_view> takeQuotedCell();
  bool endsCell(char byte) const;
  void skipPadding();

  std::string name_;
  std::string_view rest_;
  size_t line_ = 1;
  char separator_ = kBlanks;
};

}  // namespace secc::runtime
