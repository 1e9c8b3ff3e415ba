#include <algorithm>
#include <set>

#include "runtime/data/readers.h"
#include "runtime/data/table.h"
#include "runtime/data/totals.h"
#include "runtime/formats/declaration.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// Walks a table more than once: to learn what only all its rows can tell, and to take its values.
class TableReader {
 public:
  TableReader(const DataFile& file, Inputs& inputs, size_t index,
              const std::optional<std::string>& column)
      : options_(file.options),
        inputs_(inputs),
        values_(inputs, index, file),
        input_(values_.input()),
        table_(file.text, file.name, options_.delimiter),
        layout_(findLayout(table_, input_, column, options_)) {}

  void read() {
    checkSize();
    survey();
    Row blank;
    size_t blanks = 0;
    table_.walk([&](const Row& row) {
      if (row.isBlank()) {
        const bool isInside = firstLine_ != 0 || (layout_.headings.line != 0 && isData(row));
        if (isInside && (isOneColumn() || row.size() > 1) && blanks++ == 0) blank = row;
      } else if (isData(row) && !totals_.contains(row.line)) {
        for (; blanks != 0; --blanks, ++blank.line) addBlank(blank);
        checkCells(row);
        add(row);
      } else if (row.line != layout_.headings.line) {
        skip(row);
      }
      return true;
    });
    if (skippedCount_ > skipped_.size()) {
      skipped_.push_back(std::to_string(skippedCount_ - skipped_.size()) + " more");
    }
    if (skippedCount_ != 0) {
      inputs_.warn(table_.name + ": not taken as data: line" + (skippedCount_ > 1 ? "s " : " ") +
                   listed(skipped_));
    }
    if (!layout_.note.empty()) inputs_.warn(table_.name + ": " + layout_.note);
    const size_t line = std::max<size_t>(firstLine_, 1);
    withPlace(placeOf(table_.name, line), [&] { values_.finish(line); });
    if (firstLine_ == 0) inputs_.warn(table_.name + " has no rows for `" + input_.name + "`");
  }

 private:
  static constexpr size_t kMostLinesShown = 19;

  /// `#blue,unknown` is a row like any other.
  bool isData(const Row& row) const {
    if (row.line <= layout_.headings.line || layout_.slots.empty()) return false;
    if (!layout_.hasComments || !isComment(table_, row)) return true;
    return row[0].size() > 1 && row[0][1] != ' ' && !layout_.isList &&
           linesUp(table_, row, layout_.headings) && (row.width() > 1 || layout_.slots[0].isText);
  }

  /// Counts the values of a table that may be over the limit, before any is read.
  void checkSize() const {
    uint64_t rowValues = 0;
    for (const Slot& slot : layout_.slots) rowValues += slot.isText ? slot.type->shape.back() : 1;
    if (table_.text.size() * rowValues <= kMaxInputValues) return;
    uint64_t count = 0;
    table_.walk([&](const Row& row) {
      if (!row.isBlank() && isData(row)) count += layout_.isList ? row.width() : rowValues;
      withPlace([&] { return placeOf(table_.name, row.line); },
                [&] { checkValueCount(input_, count); });
      return true;
    });
  }

  /// Finds the totals and the decimal mark.
  void survey() {
    const bool needsMarks =
        options_.decimalMark != 0 ||
        std::ranges::any_of(layout_.slots, &InputDeclaration::isReal, &Slot::type);
    const bool mayHaveTotals =
        options_.hasTotals.value_or(hasUnstatedLength(input_) && !layout_.isList);
    TotalsFinder totals;
    size_t lastLine = 0;
    table_.walk([&](const Row& row) {
      if (row.isBlank() || !isData(row)) return true;
      lastLine = row.line;
      if (mayHaveTotals) totals.add(row);
      for (size_t at = 0; needsMarks && at < row.size(); ++at)
        marks_.insert(sureDecimalMark(row[at]));
      return true;
    });
    marks_.erase(0);
    totals_ = totals.finish();
    if (options_.hasTotals == true && totals_.empty()) totals_ = {lastLine};
    if (options_.hasTotals || totals_.empty()) return;
    refuse(*totals_.begin(),
           "this row seems to hold totals of other rows; --totals yes leaves it "
           "out, and --totals no takes it as data");
  }

  bool isOneColumn() const {
    return !layout_.isList && layout_.headings.width() == layout_.headings.margin() + 1;
  }

  /// A spreadsheet saves an empty cell as a blank line, and a row of them as its delimiters. A
  /// stated length tells whether a cell was meant.
  void addBlank(const Row& row) {
    if (options_.keepsBlankRows == false) return;
    const bool fills = !options_.missing.empty();
    if (options_.keepsBlankRows == true || (isOneColumn() && fills)) return add(row);
    if (!fills && !(isOneColumn() && hasUnstatedLength(input_))) return skip(row);
    refuse(row.line,
           "this row is blank; --blank-rows skip leaves it out, and --blank-rows keep "
           "takes it as empty cells, which --missing VALUE fills");
  }

  void checkCells(const Row& row) const {
    const Row& headings = layout_.headings;
    if (layout_.isList) return;
    const bool isWhole = layout_.slots[0].type == &input_ && headings.line == 0;
    if (!linesUp(table_, row, headings) || (isWhole && row.margin() < layout_.columns[0])) {
      refuse(row.line, "the row has " + counted(row.width(), "cell") +
                           (headings.line == 0 ? ", but needs " : ", but the header has ") +
                           std::to_string(headings.width()) +
                           "; if the cells are split wrongly, --delimiter settles it");
    }
    if (row.width() > 1 && row.text == headings.text && !row.any(looksLikeValue)) {
      refuse(row.line, "this row repeats the header; remove it");
    }
  }

  void add(const Row& row) try {
    if (firstLine_ == 0) firstLine_ = row.line;
    const size_t first = layout_.columns[0];
    const size_t count =
        layout_.isList ? std::max(row.width(), first) - first : layout_.slots.size();
    for (size_t at = 0; at < count; ++at) {
      const Slot& slot = layout_.slots[layout_.isList ? 0 : at];
      const std::string_view cell = row[layout_.isList ? first + at : layout_.columns[at]];
      if (slot.isText && cell == "\\N") values_.allowMissing(cell, *slot.type);
      slot.isText ? values_.addText(cell == "\\N" ? "" : cell, *slot.type)
                  : values_.addNumber(cell, *slot.type, styleOf(*slot.type), row.line);
    }
  } catch (const InputError& error) {
    const bool mayBeHeader =
        row.line == firstLine_ && layout_.headings.line == 0 && !options_.hasHeader;
    throw InputError(placeOf(table_.name, row.line) + ": " + error.what() +
                     (mayBeHeader ? "; if this row holds headings, give --header yes" : ""));
  }

  /// A real follows the table's other numbers. Only semicolons tell a decimal mark by themselves.
  NumberStyle styleOf(const InputDeclaration& type) const {
    if (const char stated = options_.decimalMark; stated != 0) {
      return {stated, stated == ',', false, !marks_.contains(stated == ',' ? '.' : ',')};
    }
    if (table_.delimiter == ',') return {'.'};
    if (!type.isReal()) return {0, !table_.isSpaced()};
    if (marks_.size() == 1) return {*marks_.begin(), true};
    return {marks_.empty() && table_.delimiter == ';' ? ',' : '\0', true};
  }

  void skip(const Row& row) {
    if (skippedCount_++ >= kMostLinesShown) return;
    skipped_.push_back(std::to_string(row.line) + " (" +
                       (row.isBlank() ? "blank" : quote(row.text)) + ")");
  }

  [[noreturn]] void refuse(size_t line, const std::string& cause) const {
    refuseTable(table_, line, input_, cause);
  }

  const ReadOptions& options_;
  Inputs& inputs_;
  ValueCollector values_;
  const InputDeclaration& input_;
  Table table_;
  Layout layout_;
  std::set<size_t> totals_;  ///< By line.
  std::set<char> marks_;
  size_t firstLine_ = 0;
  std::vector<std::string> skipped_;
  size_t skippedCount_ = 0;
};

}  // namespace

void readTableInput(const DataFile& file, std::string_view name,
                    const std::optional<std::string>& column, Inputs& inputs) {
  TableReader(file, inputs, withPlace(file.name, [&] { return inputs.claim(name); }), column)
      .read();
}

}  // namespace secc::runtime
