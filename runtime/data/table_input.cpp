#include "runtime/data/table_input.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "runtime/data/table_layout.h"
#include "runtime/data/whole_table.h"
#include "runtime/formats/declaration.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The rows of data under `headings`, which is row `header` or else a row of as many cells.
std::vector<uint32_t> recordsBelow(TableReader& reader, std::optional<size_t> header,
                                   const Row& headings, bool readsText) {
  const Table& table = reader.table();
  return reader.rowsBelow(header, [&](const Row& row) {
    if (!isComment(table, row)) return false;
    // `#blue,unknown` is a row like any other.
    const bool isProse = row[0].size() == 1 || row[0][1] == ' ';
    return isProse || !linesUp(table, row, headings) || (headings.width() == 1 && !readsText);
  });
}

void addRecords(TableReader& reader, std::span<const uint32_t> rows, const Row& headings,
                std::span<const Slot> slots, std::span<const size_t> columns) {
  for (const size_t index : rows) {
    const Row row = reader.table()[index];
    if (!linesUp(reader.table(), row, headings)) {
      reader.refuse(row.line,
                    "the row has " + counted(row.width(), "cell") +
                        (headings.line == 0 ? ", but a record has " : ", but the header has ") +
                        std::to_string(headings.width()) +
                        "; if the cells are split wrongly, --delimiter settles it");
    }
    if (holdsTotals(row)) {
      reader.refuse(row.line, "this row seems to hold totals, not data; remove or rename it");
    }
    if (row.width() > 1 && row.cells == headings.cells && !hasValue(row)) {
      reader.refuse(row.line, "this row repeats the header; remove it");
    }
    for (size_t at = 0; at < slots.size(); ++at) reader.add(row, columns[at], slots[at]);
  }
}

size_t columnOf(const TableReader& reader, const Header& header, const std::string& heading) {
  const std::vector<size_t> found = header.find(heading);
  if (found.size() == 1) return found.front();
  reader.refuse(header.row().line, found.empty()
                                       ? "there is no column " + quote(heading) +
                                             "; the header has " + listHeadings(header.row())
                                       : "more than one column is called " + quote(heading));
}

/// Whether the cells of a column that starts with `first` are texts, and not one byte each.
bool isColumnOfText(const InputDeclaration& input, std::string_view first, size_t rows) {
  if (!holdsBytes(input)) return false;
  if (input.shape.size() > 1) return input.isText || !(first.empty() || looksLikeValue(first));
  return input.isText && rows == 1 && (!isInteger(first) || valueCount(input) > 1);
}

void readColumn(TableReader& reader, const std::string& heading) {
  const Table& table = reader.table();
  const InputDeclaration& input = reader.input();
  std::optional<Header> header = findHeaderOfColumn(table, heading);
  if (header && input.isText && table.isSpaced() && header->row().width() == 1) {
    reader.readAsOneColumn();
    header = findHeaderOfColumn(table, heading);
  }
  if (!header) reader.refuse(1, "there is no header with the column " + quote(heading));
  const size_t column = columnOf(reader, *header, heading);
  const std::vector<uint32_t> rows =
      recordsBelow(reader, header->index(), header->row(), input.isText);
  if (rows.empty()) return;
  const Slot slot{"", &input, isColumnOfText(input, table[rows.front()][column], rows.size())};
  if (input.isText && !slot.isText && !looksLikeValue(table[rows.front()][column]) &&
      rows.size() > 1) {
    reader.refuse(header->row().line, describe(input) + " holds one text; for a column of them, " +
                                          "declare it as in `char " + input.name + "[][32]`");
  }
  addRecords(reader, rows, header->row(), {&slot, 1}, {&column, 1});
}

void readRecordsInOrder(TableReader& reader) {
  const std::vector<Slot> slots = slotsOf(reader.input());
  std::vector<size_t> columns(slots.size());
  std::iota(columns.begin(), columns.end(), 0);
  Row headings;
  for (const Slot& slot : slots) headings.cells.emplace_back(slot.name);
  addRecords(reader, recordsBelow(reader, std::nullopt, headings, slots.front().isText), headings,
             slots, columns);
}

void readRecordsByHeading(TableReader& reader) {
  const InputDeclaration& input = reader.input();
  std::vector<std::string> names;
  for (Slot& slot : slotsOf(input)) names.push_back(std::move(slot.name));
  const std::optional<Header> header = findHeaderOfFields(reader.table(), names);
  if (!header) return;
  const auto hasColumn = [&](const std::string& name) { return !header->find(name).empty(); };
  const std::vector<Slot> slots = slotsUnder(hasColumn, input.fields);
  if (std::ranges::none_of(slots, hasColumn, &Slot::name) && hasValue(header->row())) {
    reader.refuse(header->row().line,
                  "there is no header with the column " + quote(slots.front().name) +
                      "; with --header no, the columns are the fields in their order");
  }
  std::vector<size_t> columns;
  const Row& headings = header->row();
  std::vector<const Slot*> owners(headings.cells.size());
  for (const Slot& slot : slots) {
    columns.push_back(columnOf(reader, *header, slot.name));
    if (const Slot* other = std::exchange(owners[columns.back()], &slot)) {
      reader.refuse(headings.line, "the fields " + quote(other->name) + " and " + quote(slot.name) +
                                       " each need a column of exactly their name");
    }
  }
  addRecords(reader, recordsBelow(reader, header->index(), headings, slots.front().isText),
             headings, slots, columns);
}

}  // namespace

void readTableInput(const DataFile& file, std::string_view name,
                    const std::optional<std::string>& column, Inputs& inputs) {
  TableReader reader(file, inputs, withPlace(file.name, [&] { return inputs.claim(name); }));
  if (!reader.input().isStruct()) {
    column ? readColumn(reader, *column) : readWholeTable(reader);
  } else if (column) {
    reader.refuse(
        1, "a struct takes a column for each field; leave out `:" + printable(*column) + "`");
  } else {
    file.options.hasHeader == false ? readRecordsInOrder(reader) : readRecordsByHeading(reader);
  }
  reader.finish();
}

}  // namespace secc::runtime
