#include "runtime/data/delimiter.h"

#include <algorithm>
#include <array>

#include "runtime/data/number_text.h"
#include "support/text.h"

namespace secc::runtime {
namespace {

/// In order of precedence: a file with semicolons may also have commas, in its numbers.
constexpr std::string_view kDelimiters = "\t;,|";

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

using DelimiterCounts = std::array<size_t, kDelimiters.size()>;

/// How often each delimiter stands outside the quotes of `line`. `inQuotes` lasts over line ends.
void countDelimiters(std::string_view line, bool& inQuotes, DelimiterCounts& counts) {
  char previous = ' ';
  for (const char byte : line) {
    const bool startsCell = previous == ' ' || kDelimiters.find(previous) != kDelimiters.npos;
    if (byte == '"' && (inQuotes || startsCell || previous == '"')) inQuotes = !inQuotes;
    const bool isPadding = byte == '\t' && (previous == ',' || previous == ';');
    if (isPadding) continue;
    const size_t kind = kDelimiters.find(byte);
    if (kind != kDelimiters.npos && !inQuotes) ++counts[kind];
    previous = byte;
  }
}

}  // namespace

// The first that all rows have equally often, or that most have, or that the last has: titles do
// not decide.
char findDelimiter(std::string_view text) {
  DelimiterCounts rowsWith{};
  DelimiterCounts inLast{};
  std::array<bool, kDelimiters.size()> varies{};
  size_t rows = 0;
  bool hasSpacedList = false;
  const auto takeLine = [&] {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trim(line);
  };
  while (!text.empty()) {
    const std::string_view line = takeLine();
    if (line.empty() || line.starts_with("# ")) continue;
    DelimiterCounts counts{};
    bool inQuotes = false;
    countDelimiters(line, inQuotes, counts);
    while (inQuotes && !text.empty()) countDelimiters(takeLine(), inQuotes, counts);
    for (size_t kind = 0; kind < kDelimiters.size(); ++kind) {
      rowsWith[kind] += counts[kind] != 0;
      varies[kind] |= rows != 0 && counts[kind] != inLast[kind];
    }
    ++rows;
    inLast = counts;
    hasSpacedList = hasSpacedList || isSpacedList(line);
  }
  const size_t firstKind = hasSpacedList ? kDelimiters.find('\t') + 1 : 0;
  for (size_t kind = firstKind; kind < kDelimiters.size(); ++kind) {
    if (!varies[kind] && inLast[kind] != 0) return kDelimiters[kind];
  }
  for (size_t kind = firstKind; kind < kDelimiters.size(); ++kind) {
    if (2 * rowsWith[kind] > rows) return kDelimiters[kind];
  }
  for (size_t kind = firstKind; kind < kDelimiters.size(); ++kind) {
    if (inLast[kind] != 0 || (rows != 0 && 2 * rowsWith[kind] == rows)) return kDelimiters[kind];
  }
  return ' ';
}

}  // namespace secc::runtime
