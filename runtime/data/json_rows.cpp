#include <algorithm>
#include <utility>

#include "runtime/data/number_text.h"
#include "runtime/data/readers.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// What the outer two levels of a text hold.
struct Outline final : JsonListener {
  /// Thrown once it is plain that there are several values.
  struct Several : std::exception {};

  void value(JsonKind kind, std::string_view, size_t) override {
    const bool opens = kind == JsonKind::Array || kind == JsonKind::Object;
    if (depth == 0 && std::exchange(outer, kind)) throw Several();
    hasSingleMember |= depth == 1 && !opens;
    depth += opens;
  }
  void key(std::string name, size_t) override {
    hasNamedMember |= depth == 1 && !isInteger(name);
    hasInnerName |= depth == 2 && !isInteger(name);
  }
  void close(size_t) override { --depth; }

  std::optional<JsonKind> outer;
  size_t depth = 0;
  bool hasNamedMember = false;
  bool hasSingleMember = false;
  bool hasInnerName = false;
};

/// Takes an object of columns, each an array or an object from the numbers of rows to cells.
class Columns final : public JsonListener {
 public:
  void key(std::string name, size_t) override {
    (depth_ == 1 ? columns_.emplace_back().name : row_) = std::move(name);
  }

  void value(JsonKind kind, std::string_view text, size_t line) override {
    const bool opens = kind == JsonKind::Array || kind == JsonKind::Object;
    if (depth_ == 2 && opens) {
      throw InputError(
          "a column holds lists or objects; write an array of objects, as pandas does "
          "with `orient=\"records\"`");
    }
    if (depth_ == 2)
      columns_.back().cells.push_back({std::exchange(row_, {}), std::string(text), kind, line});
    depth_ += opens;
  }

  void close(size_t) override {
    if (--depth_ != 1) return;
    if (std::ranges::equal(columns_.front().cells, columns_.back().cells, {}, &Cell::row,
                           &Cell::row))
      return;
    throw InputError("the columns " + quote(columns_.front().name) + " and " +
                     quote(columns_.back().name) + " do not have the same rows");
  }

  void tellRows(const std::string& file, JsonListener& listener) {
    for (size_t row = 0; row < columns_.front().cells.size(); ++row) {
      size_t line = 1;
      withPlace([&] { return placeOf(file, line) + ": row " + std::to_string(row + 1); },
                [&] {
                  listener.value(JsonKind::Object, "", line);
                  for (Column& column : columns_) {
                    Cell& cell = column.cells[row];
                    listener.key(column.name, line = cell.line);
                    listener.value(cell.kind, cell.text, line);
                  }
                  listener.close(line);
                });
    }
  }

 private:
  struct Cell {
    std::string row;
    std::string text;
    JsonKind kind;
    size_t line;
  };
  struct Column {
    std::string name;
    std::vector<Cell> cells{};
  };

  std::vector<Column> columns_;
  std::string row_;
  size_t depth_ = 0;
};

}  // namespace

void readJsonRows(const DataFile& file, const InputDeclaration& input, JsonListener& listener) {
  const auto read = [&](JsonListener& into) {
    readJson(file.text, file.name, 1, into, JsonDialect::Data);
  };
  Outline outline;
  bool isSeveral = false;
  try {
    read(outline);
  } catch (const Outline::Several&) {
    isSeveral = true;
  }
  const bool isRecord =
      input.isStruct() && outline.outer == JsonKind::Object && outline.hasNamedMember;
  if (input.shape.empty() || !(isSeveral || isRecord)) return read(listener);
  listener.value(JsonKind::Array, "", 1);
  if (isSeveral || outline.hasSingleMember || outline.hasInnerName) {
    read(listener);
  } else {
    Columns columns;
    read(columns);
    columns.tellRows(file.name, listener);
  }
  withPlace(file.name, [&] { listener.close(1); });
}

}  // namespace secc::runtime
