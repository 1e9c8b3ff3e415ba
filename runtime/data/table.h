#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace secc::runtime
