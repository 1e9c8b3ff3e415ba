#include "runtime/data/table_reader.h"

#include <algorithm>

#include "runtime/data/table_layout.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The first few of some lines, and how many there are.
class LineList {
 public:
  void add(size_t line, std::string_view text) {
    if (count_++ >= kShown) return;
    lines_.push_back(std::to_string(line) + (text.empty() ? "" : " (" + quote(text) + ")"));
  }

  bool isEmpty() const { return count_ == 0; }

  std::string text() const {
    std::vector<std::string> items = lines_;
    if (count_ > kShown) items.push_back(std::to_string(count_ - kShown) + " more");
    return (count_ == 1 ? "line " : "lines ") + listed(items);
  }

 private:
  static constexpr size_t kShown = 19;

  std::vector<std::string> lines_;
  size_t count_ = 0;
};

}  // namespace

TableReader::TableReader(const DataFile& file, Inputs& inputs, size_t index)
    : file_(file),
      inputs_(inputs),
      table_(file.text, file.name, file.options.delimiter),
      values_(inputs, index, file) {
  if (input().isReal() && input().shape.size() <= 1 && isListWithDecimalCommas()) readAsOneColumn();
}

/// One heading over rows such as `0,629`, or any such rows under `--decimal ,`.
bool TableReader::isListWithDecimalCommas() const {
  if (table_.delimiter() != ',' || table_.size() == 0 || options().decimalMark == '.') return false;
  if (options().decimalMark == 0 && (table_[0].cells.size() > 1 || hasValue(table_[0])))
    return false;
  for (size_t index = 0; index < table_.size(); ++index) {
    const Row row = table_[index];
    const bool isDecimal = row.cells.size() == 2 && isInteger(row[0]) && !row[1].empty() &&
                           isDigit(row[1].front()) && row.text.find(", ") == row.text.npos;
    if (row.cells.size() > 1 && !isDecimal) return false;
  }
  return true;
}

void TableReader::readAsOneColumn() {
  if (options().delimiter == 0) table_ = Table(file_.text, file_.name, Table::kOneColumn);
}

std::vector<uint32_t> TableReader::rowsBelow(std::optional<size_t> header,
                                             const std::function<bool(const Row&)>& isNote) {
  std::vector<uint32_t> rows;
  LineList skipped;
  LineList blanks;
  for (size_t index = 0; index < table_.size(); ++index) {
    const Row row = table_[index];
    if (index == header) {
      firstLine_ = row.line;
    } else if ((header && index < *header) || isNote(row)) {
      skipped.add(row.line, row.text);
    } else {
      if (!rows.empty() && table_.followsBlankRow(index)) blanks.add(row.line - 1, "");
      rows.push_back(index);
    }
  }
  if (!skipped.isEmpty()) inputs_.warn(file_.name + ": not taken as data: " + skipped.text());
  if (!blanks.isEmpty() && !options().missing.empty()) {
    inputs_.warn(file_.name +
                 ": blank rows are skipped, not filled by --missing: " + blanks.text());
  }
  return rows;
}

void TableReader::add(const Row& row, size_t column, const Slot& slot) {
  if (values_.position() == 0) firstLine_ = row.line;
  withPlace([&] { return placeOf(file_.name, row.line); },
            [&] {
              slot.isText
                  ? values_.addText(row[column], *slot.type)
                  : values_.addNumber(row[column], *slot.type, styleOf(*slot.type), row.line);
            });
}

void TableReader::finish() {
  withPlace(placeOf(file_.name, firstLine_), [&] { values_.finish(firstLine_); });
}

NumberStyle TableReader::styleOf(const InputDeclaration& type) {
  if (const char stated = options().decimalMark; stated != 0) return {stated, stated == ','};
  if (table_.delimiter() == ',') return {'.'};
  if (!type.isReal()) return {0, !table_.isSpaced()};
  if (!realMark_) realMark_ = decimalMarkOfReals();
  return {*realMark_, true};
}

/// What the table's other numbers show, or else what goes with its delimiter; 0 in doubt.
char TableReader::decimalMarkOfReals() const {
  bool hasPoint = false;
  bool hasComma = false;
  for (size_t index = 0; index < table_.size(); ++index) {
    for (const Row row = table_[index]; const std::string_view cell : row.cells) {
      const char mark = sureDecimalMark(cell);
      hasPoint |= mark == '.';
      hasComma |= mark == ',';
    }
  }
  if (hasPoint != hasComma) return hasPoint ? '.' : ',';
  if (hasPoint) return 0;
  return table_.delimiter() == ';' ? ',' : '.';
}

void TableReader::warn(size_t line, const std::string& doubt) {
  inputs_.warn(placeOf(file_.name, line) + ": input `" + input().name + "`: " + doubt);
}

void TableReader::refuse(size_t line, const std::string& cause) const {
  throw InputError(placeOf(file_.name, line) + ": input `" + input().name + "`: " + cause);
}

}  // namespace secc::runtime
