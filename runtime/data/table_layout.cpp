#include "runtime/data/table_layout.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "runtime/data/collector.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// What stands in a column of numbers without being one, besides the words for a missing value.
constexpr auto kPlaceholders = std::to_array<std::string_view>(
    {"none", "inf", "-inf", "infinity", "-infinity", "-", "?", "true", "false"});

constexpr auto kTotalLabels =
    std::to_array<std::string_view>({"total", "totals", "total:", "subtotal", "sum"});

/// `#REF!`, `#NAME?`.
bool isSpreadsheetError(std::string_view cell) {
  return cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, [](char byte) { return byte >= 'a' || byte == ' '; });
}

/// A heading as it is compared: `# Unit  Price` is `unit price`.
std::string headingKey(std::string_view heading) {
  consumePrefix(heading, "# ");
  std::string key;
  const std::string folded = foldCase(heading);
  std::string_view rest = folded;
  for (std::string_view word = takeWord(rest); !word.empty(); word = takeWord(rest)) {
    key.append(key.empty() ? "" : " ").append(word);
  }
  return key;
}

/// The first row from `index` on that is no comment.
size_t pastComments(const Table& table, size_t index) {
  while (index < table.size() && isComment(table, table[index])) ++index;
  return index;
}

}  // namespace

bool looksLikeValue(std::string_view cell) {
  if (cell.empty()) return false;
  const auto isLetter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto digit = std::ranges::find_if(cell, isDigit);
  const bool startsAsNumber = digit != cell.end() && std::none_of(cell.begin(), digit, isLetter);
  const bool isHex = startsAsNumber && foldCase({digit, cell.end()}).starts_with("0x");
  return isHex || (startsAsNumber && std::ranges::count_if(cell, isLetter) < 3) ||
         isMissing(cell) || isSpreadsheetError(cell) ||
         std::ranges::count(kPlaceholders, foldCase(cell)) != 0;
}

bool hasValue(const Row& row) {
  return std::ranges::any_of(row.cells, looksLikeValue);
}

bool hasOnlyValues(const Row& row) {
  return std::ranges::all_of(
      row.cells, [](std::string_view cell) { return cell.empty() || looksLikeValue(cell); });
}

bool isComment(const Table& table, const Row& row) {
  if (!row.text.starts_with('#') || looksLikeValue(row[0])) return false;
  return table.isSpaced() || !hasValue(row);
}

bool holdsTotals(const Row& row) {
  const auto isLabel = [](std::string_view cell) {
    const std::string label = foldCase(cell);
    return std::ranges::count(kTotalLabels, label) != 0 || label.ends_with(" total") ||
           label.ends_with(" subtotal");
  };
  // A label further right leaves other cells empty.
  const bool hasGap = std::ranges::any_of(row.cells, &std::string_view::empty);
  return row.width() > 1 && (hasGap ? std::ranges::any_of(row.cells, isLabel) : isLabel(row[0]));
}

bool linesUp(const Table& table, const Row& row, const Row& header) {
  if (table.isSpaced()) return row.cells.size() == header.cells.size();
  return row.width() <= header.cells.size() && row.cells.size() >= header.width();
}

std::string listHeadings(const Row& header) {
  std::vector<std::string> headings;
  for (const std::string_view cell : header.cells) {
    if (!cell.empty()) headings.push_back(quote(cell));
  }
  return listed(headings);
}

Header::Header(const Table& table, size_t index, std::string_view wanted)
    : index_(index), row_(table[index]) {
  if (table.isSpaced() && row_[0] == "#") row_.cells.erase(row_.cells.begin());
  if (table.isSpaced() && !wanted.empty() && fieldKey(row_.text) == fieldKey(wanted)) {
    row_.cells = {row_.text};
  }
  for (size_t column = 0; column < row_.cells.size(); ++column) {
    if (!row_[column].empty()) columns_[fieldKey(row_[column])].push_back(column);
  }
}

std::vector<size_t> Header::find(std::string_view heading) const {
  const auto similar = columns_.find(fieldKey(heading));
  if (similar == columns_.end()) return {};
  std::vector<size_t> exact;
  std::vector<size_t> alike;
  for (const size_t column : similar->second) {
    if (row_[column] == heading) exact.push_back(column);
    if (headingKey(row_[column]) == headingKey(heading)) alike.push_back(column);
  }
  if (!exact.empty()) return exact;
  return alike.empty() ? similar->second : alike;
}

// A title may hold the word too, but has no value under it, or other columns.
std::optional<Header> findHeaderOfColumn(const Table& table, const std::string& column) {
  std::optional<Header> best;
  std::optional<Header> likely;
  bool bestLinesUp = false;
  size_t below = 0;
  for (size_t index = 0; index < std::min(table.size(), kMaxTitleRows); ++index) {
    const Header header(table, index, column);
    const Row& row = header.row();
    if (!hasValue(row) && (!likely || row.width() >= likely->row().width())) likely = header;
    const std::vector<size_t> found = header.find(column);
    if (found.empty()) continue;
    below = pastComments(table, std::max(below, index + 1));
    const Row under = below < table.size() ? table[below] : Row{};
    const bool isAligned = linesUp(table, under, row);
    const bool hasValueUnder = looksLikeValue(under[found.front()]);
    if (!best || hasValueUnder || (isAligned && !bestLinesUp)) best = header;
    bestLinesUp |= isAligned;
    if (hasValueUnder || (isAligned && hasValue(under) && !hasValue(row))) break;
  }
  return best ? best : likely;
}

std::optional<Header> findHeaderOfFields(const Table& table,
                                         std::span<const std::string> headings) {
  std::optional<Header> best;
  int64_t most = -1;
  for (size_t index = 0; index < std::min(table.size(), kMaxTitleRows); ++index) {
    Header header(table, index);
    const int64_t count = std::ranges::count_if(
        headings, [&](const std::string& heading) { return !header.find(heading).empty(); });
    if (count <= most) continue;
    most = count;
    best = std::move(header);
    if (most == std::ssize(headings)) break;
  }
  return best;
}

std::optional<size_t> findHeaderOfNumbers(const Table& table) {
  std::vector<size_t> above;
  size_t index = pastComments(table, 0);
  for (; index < table.size() && !hasOnlyValues(table[index]) && above.size() < kMaxTitleRows;
       index = pastComments(table, index + 1)) {
    above.push_back(index);
  }
  const bool foundValues = index < table.size() && hasOnlyValues(table[index]);
  // Rows that mix text and values are a title only if a header follows them.
  while (!above.empty() && hasValue(table[above.back()])) above.pop_back();
  if (!foundValues && above.size() > 1 && hasValue(table[above[1]])) above.resize(1);
  return above.empty() ? std::nullopt : std::optional(above.back());
}

}  // namespace secc::runtime
