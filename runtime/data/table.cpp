#include "runtime/data/table.h"

#include <csv.h>

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "runtime/data/number_text.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// Feeds libcsv up to each delimiter, so that it is known where each cell began.
class RowParser {
 public:
  explicit RowParser(const Table& table) : table_(table) { start(); }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  /// The row at `offset`, which moves past it.
  const Row& parse(size_t& offset, size_t line) {
    const std::string_view text = table_.text;
    const auto endsCell = [&](char byte) {
      return byte == '\n' || byte == table_.delimiter || (byte == '\t' && table_.isSpaced());
    };
    row_.line = line;
    row_.text = trim(text.substr(offset, text.find('\n', offset) - offset));
    row_.bytes.clear();
    row_.starts.resize(1);
    for (isRowDone_ = false; !isRowDone_; csv_set_quote(&parser_, '"')) {
      const size_t cellStart = offset;
      for (isCellDone_ = false; !isCellDone_ && !isRowDone_;) {
        if (offset > text.size()) refuse("a quote is never closed");
        const size_t stop = std::ranges::find_if(text.substr(offset), endsCell) - text.begin();
        const char ending = stop < text.size() ? text[stop] : '\n';
        if (ending != '\n') csv_set_delim(&parser_, ending);
        const bool isValid = feed(text.substr(offset, stop - offset)) && feed({&ending, 1});
        offset = isValid ? stop + 1 : cellStart;
        if (!isValid) takeQuotesAsText();
      }
    }
    return row_;
  }

 private:
  static constexpr size_t kBufferStep = size_t{1} << 14;

  void start() {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, table_.delimiter);
    csv_set_blk_size(&parser_, kBufferStep);
  }

  /// As in `5" disk` and `"big" box`.
  void takeQuotesAsText() {
    csv_free(&parser_);
    start();
    csv_set_quote(&parser_, '\0');
  }

  bool feed(std::string_view piece) {
    const auto onCell = [](void* bytes, size_t size, void* self) {
      static_cast<RowParser*>(self)->addCell(static_cast<const char*>(bytes), size);
    };
    const auto onRow = [](int, void* self) { static_cast<RowParser*>(self)->isRowDone_ = true; };
    csv_parse(&parser_, piece.data(), piece.size(), onCell, onRow, this);
    if (failure_) std::rethrow_exception(failure_);
    if (csv_error(&parser_) > CSV_EPARSE) throw std::bad_alloc();
    return csv_error(&parser_) == CSV_SUCCESS;
  }

  /// `bytes` is null for an empty cell without quotes. No exception may pass through libcsv.
  void addCell(const char* bytes, size_t size) noexcept try {
    isCellDone_ = true;
    if (bytes == nullptr && table_.isSpaced()) return;
    if (row_.size() == kMaxInputValues) {
      refuse("the row has more than the limit of " + counted(kMaxInputValues, "cell"));
    }
    row_.add(trim({bytes, size}));
  } catch (...) {
    failure_ = std::current_exception();
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(placeOf(table_.name, row_.line) + ": " + cause);
  }

  const Table& table_;
  csv_parser parser_{};
  Row row_;
  bool isCellDone_ = false;
  bool isRowDone_ = false;
  std::exception_ptr failure_;
};

/// Whether `line` holds integers with spaces between them that cannot be groups of thousands.
bool isSpacedList(std::string_view line) {
  const std::string_view cell = trim(line.substr(0, line.find('\t')));
  return line.find_first_not_of("-0123456789 \t") == line.npos && cell.find(' ') != cell.npos &&
         !mayBeOneNumber(cell, /*isLikely=*/true);
}

/// How often `delimiter` stands outside quotes in each row that is neither blank nor a comment.
std::vector<size_t> countInRows(std::string_view text, char delimiter) {
  std::vector<size_t> counts;
  for (bool inQuotes = false; !text.empty();) {
    const size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (!inQuotes && (line.empty() || line.starts_with("# "))) continue;
    if (delimiter == '\t' && isSpacedList(line)) return {};
    if (!inQuotes) counts.push_back(0);
    char previous = ' ';
    for (const char byte : line) {
      const bool startsCell = std::string_view(" \t;,|\"").find(previous) != line.npos;
      if (byte == '"' && (inQuotes || startsCell)) inQuotes = !inQuotes;
      if (byte == '\t' && (previous == ',' || previous == ';')) continue;
      counts.back() += byte == delimiter && !inQuotes;
      previous = byte;
    }
  }
  return counts;
}

/// The one that the first rows all have equally often, or that most have, or that the last has:
/// titles do not decide. A file with semicolons may also have commas, in its numbers.
char findDelimiter(std::string_view text) {
  std::pair best(0, Table::kBlanks);
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const auto counts = countInRows(text.substr(0, text.find('\n', size_t{1} << 20)), delimiter);
    const int64_t rows = std::ssize(counts);
    const int64_t with = rows - std::ranges::count(counts, 0U);
    if (with == 0) continue;
    const int rank = std::ranges::count(counts, counts[0]) == rows ? 3
                     : 2 * with > rows                             ? 2
                                       : counts.back() != 0 || 2 * with == rows;
    if (rank > best.first) best = {rank, delimiter};
  }
  return best.second;
}

bool statesDelimiter(std::string_view text) {
  return text.starts_with("sep=") && text.find_first_of("\"\n") == 5 && text[5] == '\n';
}

}  // namespace

std::string_view Row::operator[](size_t index) const {
  if (index >= size()) return "";
  return {bytes.data() + starts[index], starts[index + 1] - starts[index]};
}

void Row::add(std::string_view cell) {
  starts.push_back(bytes.append(cell).size());
}

size_t Row::width() const {
  return std::ranges::lower_bound(starts, bytes.size()) - starts.begin();
}

size_t Row::margin() const {
  return bytes.empty() ? 0 : std::ranges::upper_bound(starts, 0U) - starts.begin() - 1;
}

bool Row::any(const std::function<bool(std::string_view)>& holds) const {
  for (size_t index = 0; index < size(); ++index) {
    if (!(*this)[index].empty() && holds((*this)[index])) return true;
  }
  return false;
}

Table::Table(std::string_view text, std::string name, char delimiter)
    : text(text), name(std::move(name)), delimiter(delimiter) {
  if (delimiter == 0) this->delimiter = statesDelimiter(text) ? text[4] : findDelimiter(text);
}

void Table::walk(const std::function<bool(const Row&)>& visit) const {
  RowParser parser(*this);
  for (size_t offset = statesDelimiter(text) ? 5 : 0, line = 1; offset < text.size();) {
    const size_t start = offset;
    if (!visit(parser.parse(offset, line))) return;
    line += std::ranges::count(text.substr(start, offset - start), '\n');
  }
}

}  // namespace secc::runtime
