#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "runtime/data/table.h"
#include "runtime/formats/declaration.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kHeadRows = 1000;
constexpr size_t kHeadBytes = size_t{1} << 20;

bool hasValue(const Row& row) {
  return row.any(looksLikeValue);
}

bool isRuler(const Row& row) {
  return row.text.find("\u2500\u2500") != row.text.npos ||
         (row.text.find("--") != row.text.npos && row.text.size() > 2 &&
          row.text.find_first_not_of("-+|: ") == row.text.npos);
}

/// Whether the cells are 0, 1, 2 and so on, as pandas heads unnamed columns.
bool countsColumns(const Row& row) {
  for (size_t at = row.margin(); at < row.width(); ++at) {
    if (row[at] != std::to_string(at - row.margin())) return false;
  }
  return row.width() != 0;
}

bool holdsYears(const Row& row) {
  return row.width() != 0 && !row.any([](std::string_view cell) {
    return cell.size() != 4 || !isInteger(cell) || cell < "1950" || cell > "2050";
  });
}

bool countsUp(std::span<const Row> rows) {
  size_t number = 0;
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const Row& row) {
           return row[0] == std::to_string(++number);
         });
}

/// Works on the first rows of a table that are not blank.
class LayoutFinder {
 public:
  LayoutFinder(Table& table, const InputDeclaration& input, const ReadOptions& options)
      : table_(table), input_(input), options_(options) {
    readHead();
  }

  Layout find(const std::optional<std::string>& column) && {
    if (input_.isStruct() && column) {
      refuse(1, "a struct takes a column for each field; leave out `:" + printable(*column) + "`");
    }
    if (head_.empty()) return {};
    if (input_.isStruct()) {
      findFields();
    } else {
      findValues(column);
    }
    if (isRuler(layout_.headings) || (!rows_.empty() && isRuler(rows_[0]))) refuseScreenOutput();
    return std::move(layout_);
  }

 private:
  void readHead() {
    head_.clear();
    size_t bytes = 0;
    table_.walk([&](const Row& row) {
      if (isRuler(row) && row.text.find_first_of("+|\xe2") != row.text.npos) refuseScreenOutput();
      if (row.text.starts_with('(') && (row.text.ends_with(" rows)") || row.text == "(1 row)"))
        refuseScreenOutput();
      if (!row.isBlank()) head_.push_back(row);
      bytes += row.text.size();
      return head_.size() < kHeadRows && (bytes < kHeadBytes || head_.size() < 3);
    });
    takeRowsFrom(0);
  }

  void readAsOneColumn() {
    if (options_.delimiter == 0) table_.delimiter = Table::kOneColumn;
    readHead();
  }

  void takeRowsFrom(size_t first) {
    rows_.assign(head_.begin() + std::ptrdiff_t(first), head_.end());
    std::erase_if(rows_, [&](const Row& row) { return !input_.isText && isComment(table_, row); });
  }

  /// R writes a name before each row, and no heading over it. Gives whether it did so here.
  bool takeHeader(size_t index) {
    const Row& header = head_[index];
    takeRowsFrom(index + 1);
    const bool hasHash = table_.isSpaced() && header[0] == "#";
    const auto isQuoted = [](const Row& row) { return row.text.starts_with('"'); };
    const auto isWider = [&](const Row& row) { return row.size() + hasHash == header.size() + 1; };
    const bool hasRowNames =
        !rows_.empty() && (rows_.size() > 1 || rows_[0][0] == "1" || input_.isText) &&
        std::ranges::all_of(rows_, isWider) &&
        ((isQuoted(header) && std::ranges::all_of(rows_, isQuoted)) ||
         (countsUp(rows_) && table_.delimiter != ',' && !mayBeOneNumber(rows_[0].text)));
    layout_.headings = {header.line, header.text};
    if (hasRowNames) layout_.headings.add("");
    for (size_t at = hasHash; at < header.size(); ++at) layout_.headings.add(header[at]);
    return hasRowNames;
  }

  static Headings headingsOf(const Row& row) {
    Headings headings;
    for (size_t at = 0; at < row.size(); ++at) headings.add(row[at]);
    return headings;
  }

  /// The first row with the most of `slots`. A title may hold a name too, but has other columns.
  std::optional<size_t> findHeader(std::span<const Slot> slots) const {
    std::optional<size_t> best;
    std::pair<int64_t, int> most(1, -1);
    for (size_t at = 0; at < head_.size() && most < std::pair(std::ssize(slots), 2); ++at) {
      const Row& row = head_[at];
      const Headings headings = headingsOf(row);
      const std::pair score(
          std::ranges::count_if(slots, [&](const Slot& slot) { return headings.has(slot); }),
          linesUp(table_, head_[std::min(at + 1, head_.size() - 1)], row) +
              linesUp(table_, head_.back(), row));
      if (score > most) best = at;
      most = std::max(most, score);
    }
    return best;
  }

  /// For a refusal: the widest row that has no values.
  void takeLikelyHeader(const Slot& wanted, const char* advice) {
    const auto likely = std::ranges::max_element(
        head_, {}, [](const Row& row) { return hasValue(row) ? 0 : row.width(); });
    if (hasValue(*likely)) {
      refuse(1, "there is no header with the column " + quote(wanted.name) + advice);
    }
    takeHeader(likely - head_.begin());
  }

  std::string listHeadings() const {
    std::vector<std::string> names;
    layout_.headings.any(
        [&](std::string_view cell) { return names.emplace_back(quote(cell)).empty(); });
    return listed(names);
  }

  void takeColumnsByHeading() {
    const Headings headings = headingsOf(layout_.headings);
    const size_t line = layout_.headings.line;
    std::vector<const Slot*> owners(layout_.headings.size());
    for (const Slot& slot : layout_.slots) {
      const std::vector<size_t> found = headings.find(slot);
      if (found.size() > 1) refuse(line, "more than one column is called " + quote(slot.name));
      if (found.empty()) {
        refuse(line,
               "there is no column " + quote(slot.name) + "; the header has " + listHeadings());
      }
      if (const Slot* other = std::exchange(owners[found[0]], &slot)) {
        refuse(line, "the fields " + quote(other->name) + " and " + quote(slot.name) +
                         " each need a column of exactly their name");
      }
      layout_.columns.push_back(found[0]);
    }
  }

  void takeColumnsInOrder(size_t first) {
    layout_.columns.resize(layout_.slots.size());
    std::iota(layout_.columns.begin(), layout_.columns.end(), first);
    if (layout_.headings.line != 0 && !table_.isSpaced()) return;
    layout_.headings = {layout_.headings.line, layout_.headings.text};
    for (size_t at = 0; at <= layout_.columns.back(); ++at)
      layout_.headings.add(at < first ? "" : "?");
  }

  void findFields() {
    layout_.slots = slotsOf(input_);
    if (options_.hasHeader == false) return takeColumnsInOrder(0);
    if (const std::optional<size_t> header = findHeader(layout_.slots)) {
      takeHeader(*header);
    } else {
      takeLikelyHeader(layout_.slots[0],
                       "; with --header no, the columns are the fields in their order");
    }
    layout_.slots = slotsUnder(headingsOf(layout_.headings), input_.fields);
    takeColumnsByHeading();
  }

  /// The header that has the input's name, unless that row could be something else.
  std::optional<size_t> findOwnHeader() const {
    const std::optional<size_t> found = findHeader(layout_.slots);
    if (!found || options_.hasHeader == false || input_.shape.size() > (input_.isText ? 2 : 1))
      return std::nullopt;
    const size_t width = head_[*found].width();
    const auto mayBeData = [&](const Row& row) {
      return !row.any(std::not_fn(looksLikeValue)) || (input_.isText && row.width() == width);
    };
    const bool isOneRow = width > 1 && width == valueCount(input_) && *found + 2 == head_.size();
    return isOneRow || std::ranges::any_of(std::span(head_).first(*found), mayBeData) ? std::nullopt
                                                                                      : found;
  }

  void findValues(const std::optional<std::string>& column) {
    layout_.slots = {{column.value_or(input_.name), &input_, false}};
    const auto isHeading = [&](const Row& row) {
      return row.size() > 1 && Headings().add(row.text).has(layout_.slots[0]);
    };
    if (hasDecimalCommas() || (table_.isSpaced() && std::ranges::any_of(head_, isHeading))) {
      readAsOneColumn();
    }
    const std::optional<size_t> named = column ? findHeader(layout_.slots) : findOwnHeader();
    const bool isAlone = named && head_[*named].width() == 1;
    layout_.hasComments = column || !isAlone || !input_.isText;
    if (!column && !named) return holdsText() ? findTexts() : findNumbers(std::nullopt);
    if (!column && isAlone && !holdsBytes(input_)) return findNumbers(named);
    if (!named) {
      takeLikelyHeader(layout_.slots[0], "");
    } else if (!takeHeader(*named) && isAlone && input_.isText && table_.isSpaced()) {
      readAsOneColumn();
      takeHeader(findHeader(layout_.slots).value_or(0));
    }
    takeColumnsByHeading();
    if (rows_.empty() || !holdsBytes(input_)) return;
    const std::string_view first = rows_[0][layout_.columns[0]];
    layout_.slots[0].isText =
        input_.shape.size() > 1
            ? input_.isText || !(first.empty() || looksLikeValue(first))
            : input_.isText && (!isInteger(first) || (rows_.size() == 1 && valueCount(input_) > 1));
  }

  /// Whether each row is one real, such as `0,629`.
  bool hasDecimalCommas() const {
    const auto isOneNumber = [](const Row& row) {
      return row.size() == 1 ||
             (row.size() == 2 && looksLikeValue(row[0]) && sureDecimalMark(row[0]) == 0 &&
              sureDecimalMark("0." + std::string(row[1])) != 0 &&
              row.text.find(' ') == row.text.npos);
    };
    if (!input_.isReal() || input_.shape.size() > 1 || table_.delimiter != ',' || rows_.empty() ||
        options_.delimiter != 0 || options_.decimalMark == '.' ||
        !std::ranges::all_of(rows_, isOneNumber)) {
      return false;
    }
    if (options_.decimalMark == ',' || !hasValue(rows_[0])) return true;
    if (valueCount(input_) == 2 * rows_.size()) return false;
    refuse(rows_[0].line,
           "a comma may be a decimal mark here, or stand between two values; "
           "--decimal , or --decimal . settles it");
  }

  /// A `char` array takes numbers from a table of numbers that is shaped for it.
  bool holdsText() const {
    const auto last = std::find_if(head_.rbegin(), head_.rend() - 1,
                                   [&](const Row& row) { return !isComment(table_, row); });
    return input_.isText && (last->any(std::not_fn(looksLikeValue)) ||
                             (input_.shape.size() > 1 && hasUnstatedLength(input_) &&
                              input_.shape.back() > 1 && last->width() <= 1));
  }

  void findTexts() {
    if (table_.isSpaced() && !takeHeader(0)) readAsOneColumn();
    if (head_.empty()) return;
    const auto wide = std::ranges::find_if(head_, [](const Row& row) { return row.width() > 1; });
    if (wide != head_.end()) {
      refuse(wide->line, "the table has several columns; choose one with --input " + input_.name +
                             "=FILE:COLUMN, or name another --delimiter");
    }
    if (!options_.hasHeader && head_.size() > 1) refuseHeader(head_[0]);
    layout_ = {{}, {{"", &input_, true}}, {}, false, /*hasComments=*/false};
    if (options_.hasHeader == true) takeHeader(0);
    takeColumnsInOrder(0);
  }

  /// The last row of words above the values, or the first row if it is said to be the header.
  std::optional<size_t> findHeaderOfNumbers() const {
    const auto isName = [&](std::string_view cell) { return valueNamed(cell, input_).has_value(); };
    // `yes,no` over numbers are headings.
    const bool takesNames = head_.back().any(isName) || head_.back().width() == 1;
    const auto isValue = [&](std::string_view cell) {
      return looksLikeValue(cell) || (takesNames && isName(cell));
    };
    std::optional<size_t> header;
    std::optional<size_t> first;
    for (size_t at = 0; at < head_.size(); ++at) {
      if (isComment(table_, head_[at])) continue;
      first = first.value_or(at);
      if (head_[at].width() == 0) continue;
      if (!head_[at].any(std::not_fn(isValue))) break;
      if (!head_[at].any(isValue)) header = at;
    }
    if (header || !first) return header;
    const Row& row = head_[*first];
    if (options_.hasHeader == true && first != 0 && linesUp(table_, head_[*first - 1], row)) {
      refuse(row.line, "the comment above may be the header; remove it, or leave out --header");
    }
    const bool headsIndex =
        row.margin() == 1 && countsColumns(row) && rows_.size() > 1 && rows_[1].margin() == 0;
    return options_.hasHeader == true || headsIndex ? first : std::nullopt;
  }

  void findNumbers(std::optional<size_t> named) {
    std::optional<size_t> header = named;
    if (!named && options_.hasHeader != false) header = findHeaderOfNumbers();
    const bool hasRowNames = header && takeHeader(*header);
    // A stated length tells whether a row was taken wrongly.
    if (!named && !options_.hasHeader && hasUnstatedLength(input_))
      header ? checkHeader(*header) : checkFirstRow();
    if (rows_.empty()) return takeColumnsInOrder(0);
    const Row& headings = layout_.headings;
    const bool hasColumns = header && (hasRowNames || !table_.isSpaced());
    size_t first = hasColumns ? headings.margin() : rows_[0].margin();
    size_t end = std::max<size_t>(hasColumns ? headings.width() : 0, 1);
    for (const Row& row : rows_) {
      first = std::min(first, row.margin());
      end = std::max(end, row.width());
    }
    const bool isIndexed = hasColumns && headings.margin() > first && headings.width() == end;
    first += isIndexed;
    const size_t width = end - first;
    const bool isFlat = width == 1 || rows_.size() == 1 || input_.shape.size() <= 1;
    layout_.isList = width > 1 && (hasUnstatedLength(input_) ? input_.shape.size() == 1 : isFlat);
    if (isIndexed) leaveOutIndex(first, width);
    if (input_.shape.size() <= 1 && width > 1) checkList(first, width);
    if (layout_.isList) return layout_.columns.push_back(first);
    const bool fits = width == rowSize(input_) || width == input_.shape.back();
    if (!fits && (hasUnstatedLength(input_) || !isFlat)) {
      const Row& widest = *std::ranges::max_element(rows_, {}, &Row::width);
      refuse(widest.line, "the row has " + counted(width, "value") + ", but a row of " +
                              describe(input_) + " has " + std::to_string(rowSize(input_)));
    }
    layout_.slots.resize(width, layout_.slots[0]);
    takeColumnsInOrder(first);
  }

  /// pandas and R write the rows' numbers first, with no heading.
  void leaveOutIndex(size_t column, size_t others) {
    layout_.note = "column " + std::to_string(column) + " has no heading";
    if (input_.shape.size() > 1 && others != rowSize(input_) && others != input_.shape.back()) {
      refuse(layout_.headings.line,
             layout_.note + ", so it may be an index; without it a row has " +
                 counted(others, "value") + "; if it is data, give it a heading");
    }
    layout_.note += ", and is left out as an index";
  }

  /// Doubts a first row of numbers.
  void checkFirstRow() const {
    if (rows_.size() < 2) return;
    const Row& first = rows_[0];
    if (countsColumns(first) ||
        (holdsYears(first) && std::ranges::count_if(rows_, holdsYears) == 1) ||
        (first.text.starts_with('"') && !rows_[1].text.starts_with('"') && first.width() != 0)) {
      refuseHeader(first);
    }
  }

  /// Over one column, a heading may be a bad value.
  void checkHeader(size_t index) const {
    if (!rows_.empty() && rows_[0].width() > 1) return;
    const Row& header = head_[index];
    for (const Row& title : std::span(head_).first(index)) {
      const bool isAlike = title.line + 1 == header.line && title.width() == header.width();
      if (!isComment(table_, title) && (isAlike || rows_.empty() || isInteger(title[0])))
        refuseHeader(header);
    }
    if (!rows_.empty() && !hasValue(rows_[0]) && valueNamed(rows_[0][0], input_))
      refuseHeader(header);
    if (header.margin() == 0 && header.width() != 0 && isDigit(header[0][0])) refuseHeader(header);
  }

  /// An input of one dimension takes several cells of a row only if they cannot be columns.
  void checkList(size_t first, size_t width) const {
    const Row& headings = layout_.headings;
    if (rows_.size() == 1 && width == valueCount(input_)) return;
    if (table_.isSpaced() ? headings.size() == rows_[0].size() && headings.size() > 1
                          : headings.width() > first + 1) {
      refuse(headings.line, "the table has the columns " + listHeadings() +
                                "; choose one with --input " + input_.name + "=FILE:COLUMN");
    }
    if (!hasUnstatedLength(input_)) return;
    const auto isWide = [&](const Row& row) { return row.width() > first + 1; };
    const auto isOneNumber = [&](const Row& row) {
      return !isWide(row) || mayBeOneNumber(row.text, /*isLikely=*/headings.line != 0);
    };
    const Row& wide = *std::ranges::find_if(rows_, isWide);
    if (options_.delimiter == 0 && std::ranges::all_of(rows_, isOneNumber)) {
      refuse(wide.line, quote(wide.text) + " is ambiguous: it may be one number or several; " +
                            "leave out the thousands separators, or name the --delimiter");
    }
    const bool isEven =
        std::ranges::all_of(rows_, [&](const Row& row) { return row.width() == first + width; });
    const bool mayBeIndexed = isEven && width == 2 && (headings.line != 0 || countsUp(rows_));
    if ((rows_.size() > 1 && !table_.isSpaced()) || (mayBeIndexed && options_.delimiter == 0)) {
      refuse(wide.line,
             std::string("the table has several columns, but the input has one dimension") +
                 (table_.isSpaced() ? "; if they are one list, give --delimiter space" : ""));
    }
  }

  [[noreturn]] void refuseHeader(const Row& row) const {
    refuse(row.line,
           quote(row.text) + " may be a header or data; --header yes or --header no settles it");
  }

  [[noreturn]] void refuseScreenOutput() const {
    refuse(1, "this is a table drawn for the screen, as a SQL shell prints it; export it as CSV");
  }

  [[noreturn]] void refuse(size_t line, const std::string& cause) const {
    refuseTable(table_, line, input_, cause);
  }

  Table& table_;
  const InputDeclaration& input_;
  const ReadOptions& options_;
  std::vector<Row> head_;
  std::vector<Row> rows_;  ///< Those of the head that are data.
  Layout layout_;
};

}  // namespace

Layout findLayout(Table& table, const InputDeclaration& input,
                  const std::optional<std::string>& column, const ReadOptions& options) {
  return LayoutFinder(table, input, options).find(column);
}

bool isComment(const Table& table, const Row& row) {
  return row.text.starts_with('#') && !looksLikeValue(row[0]) &&
         (table.isSpaced() || !hasValue(row));
}

bool linesUp(const Table& table, const Row& row, const Row& headings) {
  if (table.isSpaced()) return row.size() == headings.size();
  return row.width() <= headings.size() && row.size() >= headings.width();
}

void refuseTable(const Table& table, size_t line, const InputDeclaration& input,
                 const std::string& cause) {
  throw InputError(placeOf(table.name, line) + ": input `" + input.name + "`: " + cause);
}

}  // namespace secc::runtime
