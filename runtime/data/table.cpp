#include "runtime/data/table.h"

#include <csv.h>

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "runtime/data/delimiter.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {

/// Feeds libcsv up to each delimiter, so that it is known where each cell began.
class Table::Parser {
 public:
  Parser(Table& table, const std::string& name) : table_(table), name_(name) { start(); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  void parse(size_t offset) {
    const std::string_view text = table_.text_;
    const std::string stops = table_.isSpaced() ? " \t\n" : std::string{table_.delimiter_, '\n'};
    row_.offset = offset;
    while (offset < text.size() || table_.cellStarts_.size() - 1 > row_.cell) {
      const size_t cellStart = offset;
      for (isCellDone_ = isRowDone_ = false; !isCellDone_ && !isRowDone_;) {
        if (offset > text.size()) refuse("a quote is never closed");
        const size_t stop = std::min(text.find_first_of(stops, offset), text.size());
        const char ending = stop < text.size() ? text[stop] : '\n';
        if (ending != '\n') csv_set_delim(&parser_, ending);
        const bool isValid = feed(text.substr(offset, stop - offset)) && feed({&ending, 1});
        offset = isValid ? stop + 1 : cellStart;
        if (!isValid) takeQuotesAsText();
      }
      csv_set_quote(&parser_, '"');
      if (isRowDone_) finishRow(std::min(offset, text.size()));
    }
  }

 private:
  static constexpr size_t kBufferStep = size_t{1} << 14;

  void start() {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, table_.delimiter_);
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
      static_cast<Parser*>(self)->addCell(static_cast<const char*>(bytes), size);
    };
    const auto onRow = [](int, void* self) { static_cast<Parser*>(self)->isRowDone_ = true; };
    csv_parse(&parser_, piece.data(), piece.size(), onCell, onRow, this);
    if (failure_) std::rethrow_exception(failure_);
    if (csv_error(&parser_) > CSV_EPARSE) throw std::bad_alloc();
    return csv_error(&parser_) == CSV_SUCCESS;
  }

  /// `bytes` is null for an empty cell without quotes. No exception may pass through libcsv.
  void addCell(const char* bytes, size_t size) noexcept try {
    isCellDone_ = true;
    if (bytes == nullptr && table_.isSpaced()) return;
    if (table_.cellStarts_.size() - row_.cell > kMaxInputValues) {
      refuse("the row has more than the limit of " + counted(kMaxInputValues, "cell"));
    }
    table_.cells_ += trim({bytes, size});
    table_.cellStarts_.push_back(table_.cells_.size());
  } catch (...) {
    failure_ = std::current_exception();
  }

  /// In a table of one column, `""` is how pandas writes a missing value, and so is not blank.
  void finishRow(size_t end) {
    const std::string_view text = table_.text_.substr(row_.offset, end - row_.offset);
    const bool followsOneCell = table_.rows_.empty() || table_.rows_.back().cell + 1 == row_.cell;
    const bool isMissingValue = followsOneCell && text.substr(0, text.find('\n')) == "\"\"";
    const bool isBlank = table_.cellStarts_[row_.cell] == table_.cells_.size() && !isMissingValue;
    if (isBlank) {
      table_.cellStarts_.resize(row_.cell + 1);
    } else {
      table_.rows_.push_back(row_);
    }
    row_ = {static_cast<uint32_t>(row_.line + std::ranges::count(text, '\n')),
            static_cast<uint32_t>(end), static_cast<uint32_t>(table_.cellStarts_.size() - 1),
            isBlank};
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(placeOf(name_, row_.line) + ": " + cause);
  }

  Table& table_;
  const std::string& name_;
  csv_parser parser_{};
  RowStart row_{1, 0, 0, false};
  bool isCellDone_ = false;
  bool isRowDone_ = false;
  std::exception_ptr failure_;
};

size_t Row::width() const {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

size_t Row::margin() const {
  if (width() == 0) return 0;
  return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
}

Table::Table(std::string_view text, const std::string& name, char delimiter)
    : text_(text), delimiter_(delimiter) {
  const bool isStated = text.starts_with("sep=") && text.size() > 5 && text[5] == '\n' &&
                        text[4] != '"' && text[4] != '\n';
  if (delimiter_ == 0) delimiter_ = isStated ? text[4] : findDelimiter(text);
  Parser(*this, name).parse(isStated ? 5 : 0);
}

Row Table::operator[](size_t index) const {
  const RowStart& start = rows_[index];
  const std::string_view rest = text_.substr(start.offset);
  Row row{start.line, trim(rest.substr(0, rest.find('\n'))), {}};
  const size_t end = index + 1 < size() ? rows_[index + 1].cell : cellStarts_.size() - 1;
  row.cells.reserve(end - start.cell);
  for (size_t cell = start.cell; cell < end; ++cell) {
    row.cells.emplace_back(cells_.data() + cellStarts_[cell],
                           cellStarts_[cell + 1] - cellStarts_[cell]);
  }
  return row;
}

}  // namespace secc::runtime
