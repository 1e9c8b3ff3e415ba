#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/inputs.h"
#include "runtime/data/number_text.h"

namespace secc::runtime {

/// Turns the cells of one input into its values, wherever they were written.
class ValueCollector {
 public:
  /// For the input `index`. `inputs` and `source` must outlive the collector.
  ValueCollector(Inputs& inputs, size_t index, const DataFile& source)
      : inputs_(inputs), index_(index), source_(source) {}

  const InputDeclaration& input() const { return inputs_.declaration(index_); }

  /// Where the next value goes.
  size_t position() const { return position_; }
  void seek(size_t position) { position_ = position; }

  /// `type` is the input, or one of its fields. `line` is 0 outside a file.
  void addNumber(std::string_view text, const InputDeclaration& type, NumberStyle style,
                 size_t line);
  /// Fills the last dimension of `type`, as a string literal does in C.
  void addText(std::string_view text, const InputDeclaration& type);
  /// Refuses a missing value, shown as `text`, unless `--missing` says what it becomes.
  void allowMissing(std::string_view text, const InputDeclaration& type) const;

  /// Gives the input its values, which start on `line`.
  void finish(size_t line);

 private:
  void add(port::Number value);
  std::string subject(const InputDeclaration& type) const;
  std::string place(size_t line) const;

  Inputs& inputs_;
  size_t index_;
  const DataFile& source_;
  std::vector<port::Number> values_;
  size_t position_ = 0;
  size_t vanished_ = 0;
  std::string firstVanished_;
  std::string vanishedAdvice_;
  bool hasGuessedText_ = false;
  bool hasFullText_ = false;
};

/// Whether text could fill its last dimension.
inline bool holdsBytes(const InputDeclaration& type) {
  return type.bits == 8 && !type.shape.empty();
}

/// One cell of a record.
struct Slot {
  std::string name;  ///< `age`, `home.zip`, `marks[2]`.
  const InputDeclaration* type;
  bool isText;
};

/// The cells of one struct. An array of plain `char` is one cell of text.
std::vector<Slot> slotsOf(const InputDeclaration& record);

/// The headings of a table's columns, or the names of an object's members.
class Headings {
 public:
  Headings& add(std::string_view heading);
  /// The places of those that name `slot`. The closest spelling wins; then come a heading with a
  /// unit, such as `Price (EUR)`, and the label of the field.
  std::vector<size_t> find(const Slot& slot) const;
  bool has(const Slot& slot) const { return !find(slot).empty(); }

 private:
  std::vector<std::string> headings_;
  std::multimap<std::string, size_t> places_;  ///< By `fieldKey`, with and without a unit.
};

/// The cells of some fields, named to suit the headings that there are: indices may count from 1,
/// and any array of bytes may be a text.
std::vector<Slot> slotsUnder(const Headings& headings, std::span<const InputDeclaration> fields);

/// A name as it is compared with a field's: `Unit Price` and `unit_price` are `unitprice`.
std::string fieldKey(std::string_view name);

}  // namespace secc::runtime
