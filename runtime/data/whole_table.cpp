#include "runtime/data/whole_table.h"

#include <algorithm>
#include <span>

#include "runtime/data/table_layout.h"
#include "runtime/formats/declaration.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr const char* kHeaderAdvice = "; --header yes or --header no settles it";

/// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas heads unnamed columns.
bool countsColumns(const Row& row, size_t first) {
  for (size_t column = first; column < row.width(); ++column) {
    if (row[column] != std::to_string(column - first)) return false;
  }
  return row.width() > first;
}

/// Whether the cells could be the groups of `1 234 567` or `1,234,567`.
bool mayBeOneNumber(const Row& row) {
  const auto groups = std::span(row.cells).first(row.width()).subspan(row.margin() + 1);
  return hasOnlyValues(row) &&
         std::ranges::all_of(groups, [](std::string_view cell) { return cell.size() == 3; });
}

/// The widths of a table's rows, as far as they matter.
struct Widths {
  struct Sample {
    size_t line = 0;
    size_t width = 0;
  };

  void add(Sample row) {
    if (rowCount++ == 0) first = row;
    if (!odd && row.width != first.width) odd = row;
  }

  size_t rowCount = 0;
  Sample first;
  std::optional<Sample> odd;  ///< The first row of another width.
};

class WholeTable {
 public:
  explicit WholeTable(TableReader& reader)
      : reader_(reader), table_(reader.table()), input_(reader.input()) {}

  void read() {
    if (table_.size() != 0) holdsText() ? readTexts() : readNumbers();
  }

 private:
  /// A `char` array takes numbers from a table of numbers that is shaped for it.
  bool holdsText() const {
    if (!input_.isText) return false;
    size_t index = table_.size() - 1;
    while (index > 0 && isComment(table_, table_[index])) --index;
    const Row last = table_[index];
    if (!hasOnlyValues(last)) return true;
    return input_.shape.size() > 1 && hasUnstatedLength(input_) && input_.shape.back() > 1 &&
           last.width() <= 1;
  }

  void readTexts() {
    if (table_.isSpaced()) reader_.readAsOneColumn();
    if (table_.size() == 0) return;
    const Row first = table_[0];
    for (size_t index = 0; index < table_.size(); ++index) {
      if (table_[index].width() <= 1) continue;
      reader_.refuse(table_[index].line, "the table has several columns; choose one with --input " +
                                             input_.name +
                                             "=FILE:COLUMN, or name another --delimiter");
    }
    std::optional<bool> hasHeader = reader_.options().hasHeader;
    if (!hasHeader && table_.size() == 1) hasHeader = false;
    if (!hasHeader && fieldKey(first[0]) == fieldKey(input_.name)) hasHeader = true;
    if (!hasHeader) {
      reader_.refuse(first.line, quote(first[0]) + " may be a heading or text" + kHeaderAdvice);
    }
    const auto header = *hasHeader ? std::optional<size_t>(0) : std::nullopt;
    for (const size_t index : reader_.rowsBelow(header, [](const Row&) { return false; })) {
      reader_.add(table_[index], 0, {"", &input_, true});
    }
  }

  std::optional<size_t> findHeader() const {
    const std::optional<bool> stated = reader_.options().hasHeader;
    if (stated == false) return std::nullopt;
    if (const std::optional<size_t> found = findHeaderOfNumbers(table_)) return found;
    size_t first = 0;
    while (first < table_.size() && isComment(table_, table_[first])) ++first;
    if (first == table_.size()) return std::nullopt;
    const bool headsIndexedColumns = first + 1 < table_.size() && table_[first].margin() == 1 &&
                                     countsColumns(table_[first], 1) && table_[first + 1][0] == "0";
    return stated || headsIndexedColumns ? std::optional(first) : std::nullopt;
  }

  void readNumbers() {
    const std::optional<size_t> headerIndex = findHeader();
    if (headerIndex) header_ = table_[*headerIndex];
    rows_ = reader_.rowsBelow(headerIndex, [&](const Row& row) {
      const bool mayBeRow = !table_.isSpaced() && row.width() > 1 && header_ && row[0].size() > 1 &&
                            row[0][1] != ' ' && linesUp(table_, row, *header_);
      return isComment(table_, row) && !mayBeRow;
    });
    if (rows_.empty()) return;
    if (!reader_.options().hasHeader) {
      headerIndex ? checkHeader(*headerIndex) : checkFirstRow();
    } else if (headerIndex > 0 && hasOnlyValues(*header_)) {
      reader_.warn(header_->line, "taking " + quote(header_->text) +
                                      " as the header; if the comment above it is the header, "
                                      "leave out --header yes");
    }
    findColumns();
    Widths widths;
    for (const size_t index : rows_) {
      const Row row = table_[index];
      const size_t end = std::max({row.width(), std::min(end_, row.cells.size()), margin_ + 1});
      widths.add({row.line, end - margin_});
      if (header_ && input_.shape.size() <= 1) checkListUnderHeader(row, widths.rowCount == 1);
      for (size_t column = margin_; column < end; ++column)
        reader_.add(row, column, {"", &input_, false});
      if (header_ && !table_.isSpaced() && header_->width() > end) {
        reader_.refuse(row.line, "the row has " + counted(end, "cell") + ", but the header has " +
                                     std::to_string(header_->width()));
      }
    }
    checkWidths(widths);
  }

  /// Doubts a first row of numbers.
  void checkFirstRow() {
    const Row first = table_[rows_.front()];
    if (rows_.size() == 1 || !countsColumns(first, 0)) return;
    if (first.width() == 1 && table_[rows_[1]].text.find('.') == std::string_view::npos) return;
    reader_.warn(first.line, "taking " + quote(first.text) +
                                 " as data, though pandas writes such a header" + kHeaderAdvice);
  }

  /// Doubts a header that may be a bad value under the real one.
  void checkHeader(size_t index) {
    const Row& header = *header_;
    if (fieldKey(header.text) == fieldKey(input_.name)) return;
    const size_t width = table_[rows_.front()].width();
    const Row title = index > 0 ? table_[index - 1] : Row{};
    const bool followsTitle =
        index > 0 && title.line + 1 == header.line && !isComment(table_, title);
    if (followsTitle && title.width() == width && header.width() == width &&
        fieldKey(title.text) == fieldKey(input_.name)) {
      reader_.refuse(header.line, quote(header.text) + " is not " +
                                      (input_.isReal() ? "a number" : "an integer"));
    }
    for (size_t above = 1; above < index && width == 1; ++above) {
      const Row row = table_[above];
      if (row.width() != 2 || !table_.isSpaced() || !isInteger(row[0]) || hasOnlyValues(row))
        continue;
      reader_.refuse(row.line,
                     "lines " + std::to_string(row.line) + " to " + std::to_string(header.line) +
                         " are no numbers, but " + quote(row.text) +
                         " looks like data; correct them, or skip them with --header yes");
    }
    if ((followsTitle && title.width() == width && header.width() == width) ||
        (width == 1 && isDigit(header.text.front()))) {
      reader_.warn(header.line, "taking " + quote(header.text) + " as the header" + kHeaderAdvice);
    }
  }

  /// Leaves out the empty columns at the sides.
  void findColumns() {
    margin_ = header_ ? header_->margin() : kMaxInputValues;
    size_t widest = 0;
    for (const size_t index : rows_) {
      const Row row = table_[index];
      margin_ = std::min(margin_, row.margin());
      widest = std::max(widest, row.width());
    }
    if (table_.isSpaced()) return;
    if (input_.shape.size() > 1 && !reader_.options().missing.empty()) end_ = widest;
    if (!header_) return;
    end_ = std::max(end_, header_->width());
    if (header_->margin() > margin_ && header_->width() == widest) dealWithUnheadedColumn(widest);
  }

  /// pandas and R write the rows' numbers first, with no heading.
  void dealWithUnheadedColumn(size_t widest) {
    const std::string subject = "column " + std::to_string(margin_ + 1) + " has no heading";
    const size_t others = widest - margin_ - 1;
    const bool isSurplus =
        input_.shape.size() > 1
            ? others == rowSize(input_) || others == input_.shape.back()
            : others == (rows_.size() == 1 && !hasUnstatedLength(input_) ? valueCount(input_) : 1);
    if (isSurplus) {
      ++margin_;
      return reader_.warn(header_->line, subject + ", and is left out as an index");
    }
    size_t number = table_[rows_.front()][margin_] == "1" ? 1 : 0;
    const bool countsRows = std::ranges::all_of(
        rows_, [&](size_t index) { return table_[index][margin_] == std::to_string(number++); });
    if (countsRows) {
      reader_.refuse(header_->line, subject + " and counts the rows, so it seems to be an index; " +
                                        "without it a row has " + counted(others, "value") +
                                        "; if it is data, give it a heading");
    }
    reader_.warn(header_->line, subject + ", and is taken as data");
  }

  /// An input of one dimension takes several cells of a row under a header only if that row is all
  /// of it, or if the header is no more than a title.
  void checkListUnderHeader(const Row& row, bool isFirst) const {
    const Row& header = *header_;
    const size_t width = std::max(row.width(), table_.isSpaced() ? 0 : header.width());
    if (width <= margin_ + 1) return;
    if (isFirst && width - margin_ == valueCount(input_) && hasOnlyValues(row)) return;
    if (header.width() == row.width() || (!table_.isSpaced() && header.width() > margin_ + 1)) {
      reader_.refuse(header.line, "the table has the columns " + listHeadings(header) +
                                      "; choose one with --input " + input_.name + "=FILE:COLUMN");
    }
    if (header.width() == margin_ + 1 && hasUnstatedLength(input_) && row.width() > row.margin() &&
        mayBeOneNumber(row)) {
      reader_.refuse(row.line, quote(row.text) +
                                   " is ambiguous: it may be one number or several; "
                                   "without thousands separators it would be clear");
    }
  }

  /// Refuses rows whose widths say that the table was not made for this input.
  void checkWidths(const Widths& widths) const {
    const bool isFlat = !widths.odd && (widths.rowCount == 1 || widths.first.width == 1);
    if (input_.shape.size() <= 1) {
      if (isFlat || table_.isSpaced() || !hasUnstatedLength(input_)) return;
      reader_.refuse(
          widths.odd.value_or(widths.first).line,
          std::string("the table has several rows and columns, but the input has one dimension") +
              (input_.isReal() ? "; if its commas are decimal marks, give --decimal ," : ""));
    }
    if (isFlat && !hasUnstatedLength(input_)) return;
    const uint64_t needed =
        widths.first.width == input_.shape.back() ? input_.shape.back() : rowSize(input_);
    if (widths.first.width == needed && !widths.odd) return;
    const auto [line, width] = widths.first.width == needed ? *widths.odd : widths.first;
    reader_.refuse(line, "the row has " + counted(width, "value") + ", but a row of " +
                             describe(input_) + " has " + std::to_string(needed));
  }

  TableReader& reader_;
  const Table& table_;
  const InputDeclaration& input_;
  std::optional<Row> header_;
  std::vector<uint32_t> rows_;
  size_t margin_ = 0;
  size_t end_ = 0;  ///< Before this column, an empty cell is a missing value.
};

}  // namespace

void readWholeTable(TableReader& reader) {
  WholeTable(reader).read();
}

}  // namespace secc::runtime
