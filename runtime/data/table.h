#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace secc::runtime {

/// The cells of one row, without their quotes and blanks.
struct Row {
  size_t line = 0;
  std::string_view text;  ///< Its first line, as it was written.
  std::vector<std::string_view> cells;

  /// The number of cells up to the last that is not empty.
  size_t width() const;
  /// The number of empty cells before the first that is not.
  size_t margin() const;
  std::string_view operator[](size_t index) const {
    return index < cells.size() ? cells[index] : "";
  }
};

/// The rows of a table that are not blank.
class Table {
 public:
  static constexpr char kBlanks = ' ';
  static constexpr char kOneColumn = '\x1f';

  /// `text` is decoded text from the file `name`, below 4 GiB, and must outlive the table. If
  /// `delimiter` is 0, a first line such as `sep=;` states it, or else the content shows it.
  Table(std::string_view text, const std::string& name, char delimiter);

  char delimiter() const { return delimiter_; }
  bool isSpaced() const { return delimiter_ == kBlanks; }
  size_t size() const { return rows_.size(); }
  Row operator[](size_t index) const;
  bool followsBlankRow(size_t index) const { return rows_[index].followsBlank; }

 private:
  class Parser;

  struct RowStart {
    uint32_t line;
    uint32_t offset;  ///< In the text.
    uint32_t cell;
    bool followsBlank;
  };

  std::string_view text_;
  char delimiter_;
  std::string cells_;
  std::vector<uint32_t> cellStarts_{0};  ///< And the end of the last.
  std::vector<RowStart> rows_;
};

}  // namespace secc::runtime
