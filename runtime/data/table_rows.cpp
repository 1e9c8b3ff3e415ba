#include "runtime/data/table_rows.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/data/integer_text.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// In order of precedence: a file with semicolons may also have commas, in its numbers.
constexpr std::string_view kSeparators = "\t;,|";

/// Whether `line` holds integers with spaces between them that cannot be groups of thousands.
bool isSpacedList(std::string_view line) {
  bool hasSpace = false;
  const char* previousEnd = nullptr;
  for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
    if (!isInteger(word)) return false;
    const bool followsSpace =
        previousEnd != nullptr && std::find(previousEnd, word.data(), '\t') == word.data();
    hasSpace = hasSpace || (followsSpace && word.substr(0, word.find_first_of(".,")).size() != 3);
    previousEnd = line.data();
  }
  return hasSpace;
}

/// Which of `kSeparators` stand between the cells of `line`. `inQuotes` lasts over line ends.
std::array<bool, kSeparators.size()> separatorsOf(std::string_view line, bool& inQuotes) {
  std::array<bool, kSeparators.size()> found{};
  char previous = ' ';
  for (const char byte : line) {
    const bool startsCell = previous == ' ' || kSeparators.find(previous) != kSeparators.npos;
    if (byte == '"' && (inQuotes || startsCell || previous == '"')) inQuotes = !inQuotes;
    const bool isPadding = byte == '\t' && (previous == ',' || previous == ';');
    if (isPadding) continue;
    const size_t kind = kSeparators.find(byte);
    if (kind != kSeparators.npos && !inQuotes) found[kind] = true;
    previous = byte;
  }
  return found;
}

/// The first separator that most lines have, or that the last has: titles do not decide.
char findSeparator(std::string_view text) {
  std::array<size_t, kSeparators.size()> linesWith{};
  std::array<bool, kSeparators.size()> inLast{};
  size_t lines = 0;
  bool inQuotes = false;
  bool hasSpacedList = false;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.empty() || line.starts_with("# ")) continue;
    ++lines;
    inLast = separatorsOf(line, inQuotes);
    for (size_t kind = 0; kind < kSeparators.size(); ++kind) linesWith[kind] += inLast[kind];
    hasSpacedList = hasSpacedList || isSpacedList(line);
  }
  const size_t firstKind = hasSpacedList ? kSeparators.find('\t') + 1 : 0;
  for (size_t kind = firstKind; kind < kSeparators.size(); ++kind) {
    if (2 * linesWith[kind] > lines) return kSeparators[kind];
  }
  for (size_t kind = firstKind; kind < kSeparators.size(); ++kind) {
    if (inLast[kind] || (lines != 0 && 2 * linesWith[kind] == lines)) return kSeparators[kind];
  }
  return TableRows::kBlanks;
}

}  // namespace

size_t Row::width() const {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

TableRows::TableRows(std::string_view text, std::string name)
    : name_(std::move(name)), rest_(text) {
  const bool statesSeparator = text.starts_with("sep=") && text.size() > 5 && text[5] == '\n';
  if (statesSeparator) {
    separator_ = text[4];
    rest_.remove_prefix(5);
  } else {
    separator_ = findSeparator(text);
  }
}

std::optional<Row> TableRows::next() {
  while (!rest_.empty()) {
    Row row{line_, rest_, {}};
    for (bool more = true; more;) {
      if (row.cells.size() > kMaxInputValues) {
        throw InputError(placeOf(name_, line_) + ": the row has more than the limit of " +
                         counted(kMaxInputValues, "cell"));
      }
      row.cells.push_back(takeCell());
      more = !rest_.empty() && rest_.front() != '\n';
      if (!rest_.empty()) rest_.remove_prefix(1);
    }
    row.text.remove_suffix(rest_.size());
    line_ += std::ranges::count(row.text, '\n');
    row.text = trim(row.text.substr(0, row.text.find('\n')));
    if (row.width() != 0) return row;
  }
  return std::nullopt;
}

bool TableRows::endsCell(char byte) const {
  return byte == '\n' || byte == separator_ || (separator_ == kBlanks && byte == '\t');
}

void TableRows::skipPadding() {
  const std::string_view padding = separator_ == '\t' ? " " : " \t";
  rest_.remove_prefix(std::min(rest_.find_first_not_of(padding), rest_.size()));
}

std::string_view TableRows::takeCell() {
  skipPadding();
  if (const std::optional<std::string_view> quoted = takeQuotedCell()) return trim(*quoted);
  const std::string_view cell(rest_.begin(),
                              std::ranges::find_if(rest_, [&](char b) { return endsCell(b); }));
  rest_.remove_prefix(cell.size());
  return trim(cell);
}

std::optional<std::string_view> TableRows::takeQuotedCell() {
  if (!rest_.starts_with('"')) return std::nullopt;
  size_t close = rest_.find('"', 1);
  while (close != rest_.npos && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == rest_.npos) throw InputError(placeOf(name_, line_) + ": a quote is never closed");
  const std::string_view cell = rest_.substr(1, close - 1);
  const std::string_view start = std::exchange(rest_, rest_.substr(close + 1));
  if (separator_ != kBlanks) skipPadding();
  if (rest_.empty() || endsCell(rest_.front())) return cell;
  // Text goes on after the quotes, so they were part of it.
  rest_ = start;
  return std::nullopt;
}

}  // namespace secc::runtime
