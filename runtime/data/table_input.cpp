#include "runtime/data/table_input.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>

#include "runtime/data/integer_text.h"
#include "runtime/data/table_rows.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kMaxTitleRows = 1000;

/// What stands in a column of numbers without being one.
constexpr auto kPlaceholders = std::to_array<std::string_view>(
    {"n/a",   "#n/a",     "na",        "nan",    "null", "none",    "inf",
     "-inf",  "infinity", "-infinity", "-",      "?",    "#div/0!", "#value!",
     "#ref!", "#num!",    "#name?",    "#null!", "true", "false"});

constexpr auto kTotalLabels = std::to_array<std::string_view>(
    {"total", "totals", "total:", "grand total", "subtotal", "sum"});

bool isAmong(std::string_view cell, std::span<const std::string_view> words) {
  return std::ranges::find(words, foldCase(cell)) != words.end();
}

/// Whether a cell is meant as a value, be it a bad one (`1.5`, `$3`, `1O`), and not as a heading.
bool looksLikeValue(std::string_view cell) {
  const auto isLetter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto digit = std::ranges::find_if(cell, isDigit);
  const bool startsAsNumber = digit != cell.end() && std::none_of(cell.begin(), digit, isLetter);
  const bool isHex = startsAsNumber && foldCase({digit, cell.end()}).starts_with("0x");
  return isHex || (startsAsNumber && std::ranges::count_if(cell, isLetter) < 3) ||
         isAmong(cell, kPlaceholders);
}

bool hasValue(const Row& row) {
  return std::ranges::any_of(row.cells, looksLikeValue);
}

bool hasOnlyValues(const Row& row) {
  return std::ranges::all_of(
      row.cells, [](std::string_view cell) { return cell.empty() || looksLikeValue(cell); });
}

/// A heading as it is compared: `# Unit  Price` is `unit price`.
std::string headingKey(std::string_view heading) {
  if (heading.starts_with("# ")) heading.remove_prefix(2);
  std::string key;
  const std::string folded = foldCase(heading);
  std::string_view rest = folded;
  for (std::string_view word = takeWord(rest); !word.empty(); word = takeWord(rest)) {
    key.append(key.empty() ? "" : " ").append(word);
  }
  return key;
}

std::string listHeadings(const Row& header) {
  std::vector<std::string> headings;
  for (const std::string_view cell : header.cells) {
    if (!cell.empty()) headings.push_back(quote(cell));
  }
  return listed(headings);
}

/// The number of empty cells at the start of a row.
size_t marginOf(const Row& row) {
  return std::ranges::find_if_not(row.cells, &std::string_view::empty) - row.cells.begin();
}

/// Whether the cells could be the groups of `1 234 567` or `1,234,567`.
bool mayBeOneNumber(const Row& row) {
  const auto groups = std::span(row.cells).first(row.width()).subspan(marginOf(row) + 1);
  return hasOnlyValues(row) &&
         std::ranges::all_of(groups, [](std::string_view cell) { return cell.size() == 3; });
}

/// The widths of a table's rows, as far as they matter.
struct Layout {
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

class TableReader {
 public:
  TableReader(const TableSource& source, const InputDeclaration& input)
      : source_(source), input_(input), rows_(source.text, source.file) {}

  Inputs::Given read() {
    source_.column ? readColumn(*source_.column) : readWhole();
    return {placeOf(source_.file, firstLine_), std::move(values_)};
  }

  std::vector<std::string> takeWarnings() { return std::move(warnings_); }

 private:
  bool isSpaced() const { return rows_.separator() == TableRows::kBlanks; }

  bool isComment(const Row& row) const {
    if (!row.text.starts_with('#') || looksLikeValue(row.cells.front())) return false;
    return isSpaced() || !hasValue(row);
  }

  std::optional<Row> nextData(TableRows& rows) const {
    std::optional<Row> row = rows.next();
    while (row && isComment(*row)) row = rows.next();
    return row;
  }

  [[noreturn]] void refuse(size_t line, const std::string& cause) const {
    throw InputError(placeOf(source_.file, line) + ": input `" + input_.name + "`: " + cause);
  }

  void add(const Row& row, std::string_view cell) {
    const NumberStyle style = rows_.separator() == ',' ? NumberStyle::DecimalPoint
                              : isSpaced()             ? NumberStyle::Unknown
                                                       : NumberStyle::Regional;
    if (values_.empty()) firstLine_ = row.line;
    withPlace([&] { return placeOf(source_.file, row.line); },
              [&] {
                values_.push_back(parseValue(cell, input_, style));
                checkValueCount(input_, values_.size());
              });
  }

  /// Where `row` has the heading `column`. The exact spelling wins over the others.
  std::vector<size_t> findHeading(const Row& row, const std::string& column) const {
    std::vector<size_t> exact;
    std::vector<size_t> alike;
    const std::string key = headingKey(column);
    for (size_t index = 0; index < row.cells.size(); ++index) {
      if (row.cells[index] == column) exact.push_back(index);
      if (headingKey(row.cells[index]) == key) alike.push_back(index);
    }
    return exact.empty() ? alike : exact;
  }

  /// Moves past the header that has `column`. A title may hold that word too, but has no value
  /// under it.
  Row skipToHeader(const std::string& column) {
    std::optional<std::pair<Row, TableRows>> best;
    std::optional<Row> likelyHeader;
    TableRows rows = rows_;
    for (size_t count = 0; count < kMaxTitleRows; ++count) {
      std::optional<Row> row = rows.next();
      if (!row) break;
      if (isSpaced() && row->cells.front() == "#") row->cells.erase(row->cells.begin());
      if (isSpaced() && headingKey(row->text) == headingKey(column)) row->cells = {row->text};
      if (!hasValue(*row) && (!likelyHeader || row->width() >= likelyHeader->width())) {
        likelyHeader = row;
      }
      const std::vector<size_t> found = findHeading(*row, column);
      if (found.empty()) continue;
      TableRows ahead = rows;
      const std::optional<Row> under = nextData(ahead);
      const bool hasValueUnder =
          under && found.front() < under->width() && looksLikeValue(under->cells[found.front()]);
      if (!best || hasValueUnder) best.emplace(*row, rows);
      const bool isOverData = under && hasValue(*under) && linesUp(*under, *row);
      if (hasValueUnder || (isOverData && !hasValue(*row))) break;
    }
    if (!best && !likelyHeader) refuse(1, "there is no header with the column " + quote(column));
    if (!best) {
      refuse(likelyHeader->line, "there is no column " + quote(column) + "; the header has " +
                                     listHeadings(*likelyHeader));
    }
    rows_ = best->second;
    return best->first;
  }

  void readColumn(const std::string& column) {
    const Row header = skipToHeader(column);
    const std::vector<size_t> found = findHeading(header, column);
    if (found.size() > 1) refuse(header.line, "more than one column is called " + quote(column));
    firstLine_ = header.line;
    while (const std::optional<Row> row = nextData(rows_)) {
      if (!linesUp(*row, header)) {
        refuse(row->line, "the row has " + counted(row->width(), "cell") + ", but the header has " +
                              std::to_string(header.width()));
      }
      if (isAmong(row->cells[marginOf(*row)], kTotalLabels)) {
        refuse(row->line, "this row seems to hold totals, not data; remove or rename it");
      }
      add(*row, row->cells[found.front()]);
    }
  }

  /// Whether each cell of `row` is sure to stand under its own heading.
  bool linesUp(const Row& row, const Row& header) const {
    if (isSpaced()) return row.width() == header.width();
    return row.width() <= header.cells.size() && row.cells.size() >= header.width();
  }

  /// Moves to the first row of values, and gives the header above it, if there is one.
  std::optional<Row> skipTitleAndHeader() {
    std::vector<Row> above;
    TableRows rows = rows_;
    std::optional<Row> row = nextData(rows);
    for (; row && !hasOnlyValues(*row) && above.size() < kMaxTitleRows; row = nextData(rows)) {
      above.push_back(std::move(*row));
    }
    const bool foundValues = row && hasOnlyValues(*row);
    // Rows that mix text and values are a title only if a header follows them.
    while (!above.empty() && hasValue(above.back())) above.pop_back();
    if (!foundValues && above.size() > 1 && hasValue(above[1])) above.resize(1);
    for (size_t count = 0; count < above.size(); ++count) nextData(rows_);
    if (above.empty()) return std::nullopt;
    if (foundValues && above.size() > 1 && above.back().width() == row->width()) {
      warnIfHeaderMayBeData(above[above.size() - 2], above.back());
    }
    return above.back();
  }

  void warnIfHeaderMayBeData(const Row& title, const Row& header) {
    if (title.width() != header.width() || title.line + 1 != header.line) return;
    if (headingKey(header.text) == headingKey(input_.name)) return;
    if (headingKey(title.text) == headingKey(input_.name)) {
      refuse(header.line, quote(header.text) + " is not an integer");
    }
    warnings_.push_back(placeOf(source_.file, header.line) + ": input `" + input_.name +
                        "`: taking " + quote(header.text) + " as the header, under a title");
  }

  /// The number of columns at the left that are empty from the header down.
  size_t emptyMargin(const std::optional<Row>& header) const {
    size_t margin = header ? marginOf(*header) : kMaxInputValues;
    TableRows rows = rows_;
    for (auto row = nextData(rows); row && margin > 0; row = nextData(rows)) {
      margin = std::min(margin, marginOf(*row));
    }
    return margin;
  }

  void readWhole() {
    const std::optional<Row> header = skipTitleAndHeader();
    const size_t margin = emptyMargin(header);
    Layout layout;
    while (const std::optional<Row> row = nextData(rows_)) {
      layout.add({row->line, row->width() - margin});
      if (header && input_.shape.size() <= 1) checkListUnderHeader(*header, *row, margin);
      for (size_t index = margin; index < row->width(); ++index) add(*row, row->cells[index]);
      if (header && !isSpaced() && header->width() > row->width()) add(*row, "");
    }
    if (layout.rowCount > 0) checkLayout(layout);
  }

  /// An input of one dimension takes several cells of a row under a header only if that row is all
  /// of it, or if the header is no more than a title.
  void checkListUnderHeader(const Row& header, const Row& row, size_t margin) const {
    const size_t width = row.width() - margin;
    if (width == 1 || (values_.empty() && width == valueCount(input_) && hasOnlyValues(row)))
      return;
    if (header.width() == row.width() || (!isSpaced() && header.width() > margin + 1)) {
      refuse(header.line, "the table has the columns " + listHeadings(header) +
                              "; choose one with --input " + input_.name + "=FILE:COLUMN");
    }
    if (header.width() == margin + 1 && hasUnstatedLength(input_) && mayBeOneNumber(row)) {
      refuse(row.line, quote(row.text) + " is ambiguous: it may be one number or several");
    }
  }

  /// Refuses rows whose widths say that the table was not made for this input.
  void checkLayout(const Layout& layout) const {
    const bool isFlat = !layout.odd && (layout.rowCount == 1 || layout.first.width == 1);
    if (input_.shape.size() <= 1) {
      if (isFlat || isSpaced() || !hasUnstatedLength(input_)) return;
      refuse(layout.odd.value_or(layout.first).line,
             "the table has several rows and columns, but the input has one dimension");
    }
    if (isFlat && !hasUnstatedLength(input_)) return;
    const uint64_t needed =
        layout.first.width == input_.shape.back() ? input_.shape.back() : rowSize(input_);
    if (layout.first.width == needed && !layout.odd) return;
    const auto [line, width] = layout.first.width == needed ? *layout.odd : layout.first;
    refuse(line, "the row has " + counted(width, "value") + ", but a row of " + describe(input_) +
                     " has " + std::to_string(needed));
  }

  const TableSource& source_;
  const InputDeclaration& input_;
  TableRows rows_;
  std::vector<int64_t> values_;
  size_t firstLine_ = 1;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> readTableInput(const TableSource& source, std::string_view name,
                                        Inputs& inputs) {
  const size_t index = withPlace(source.file, [&] { return inputs.claim(name); });
  TableReader reader(source, inputs.declaration(index));
  Inputs::Given given = reader.read();
  const std::string place = given.origin;
  withPlace(place, [&] { inputs.give(index, std::move(given)); });
  return reader.takeWarnings();
}

}  // namespace secc::runtime
