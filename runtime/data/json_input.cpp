#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/data/collector.h"
#include "runtime/data/readers.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// Checks each value against its input's shape as it goes by, and keeps only the numbers.
class InputListener final : public JsonListener {
 public:
  InputListener(const DataFile& file, Inputs& inputs) : file_(file), inputs_(inputs) {}

  void key(std::string name, size_t line) override {
    if (ignoredDepth_ != 0) return;
    if (!open_.empty() && open_.back().innerAxis != 0) {
      if (!isInteger(name)) refuseKind("an object", *open_.back().type, open_.back().innerAxis - 1);
      return;
    }
    if (!open_.empty()) return findField(member_ = std::move(name));
    values_.emplace(inputs_, index_ = inputs_.claim(name), file_);
    firstLine_ = line;
  }

  void value(JsonKind kind, std::string_view text, size_t line) override {
    const bool opens = kind == JsonKind::Array || kind == JsonKind::Object;
    if (open_.empty() && values_ && inputs_.given(index_)) values_.reset();
    if (!values_) {
      if (kind == JsonKind::Object) return;
      throw InputError(
          "expected an object from input names to values, such as {\"x\": 1}; " +
          std::string("for the value or the rows of one input, write --input NAME=FILE"));
    }
    if (ignoredDepth_ != 0 || (!open_.empty() && open_.back().inner == nullptr)) {
      if (ignoredDepth_ == 0 && !opens) {
        open_.back().otherNames.add(member_);
        open_.back().others.emplace_back(kind, text);
      }
      ignoredDepth_ += opens;
      return;
    }
    const InputDeclaration& type = open_.empty() ? values_->input() : *open_.back().inner;
    const size_t axis = open_.empty() ? 0 : open_.back().innerAxis;
    const size_t axesLeft = type.shape.size() - axis;
    if (!open_.empty()) ++open_.back().length;
    // pandas writes a list as an object from the numbers of its rows to their values.
    if (kind == JsonKind::Array || (kind == JsonKind::Object && axesLeft != 0)) {
      if (axesLeft == 0) refuseKind("an array", type, axis);
      open_.push_back({&type, &type, axis + 1});
    } else if (kind == JsonKind::Object) {
      if (!type.isStruct()) refuseKind("an object", type, axis);
      open_.push_back(
          {&type, nullptr, 0, 0, values_->position(), std::vector<bool>(type.fields.size())});
    } else {
      addSingle(kind, text, type, axis, line);
      finishIfComplete();
    }
  }

  void close(size_t line) override {
    if (ignoredDepth_ != 0) {
      --ignoredDepth_;
    } else if (!open_.empty()) {
      open_.back().innerAxis == 0 ? closeObject(line) : closeArray();
      open_.pop_back();
      finishIfComplete();
    }
  }

 private:
  /// An array or an object that has begun.
  struct Container {
    const InputDeclaration* type;
    const InputDeclaration* inner;  ///< Of the next value; null for a member that is no field.
    size_t innerAxis;               ///< 0 in an object.
    uint64_t length = 0;
    size_t start = 0;            ///< The position of an object's first value.
    std::vector<bool> isSeen{};  ///< For each field.
    Headings otherNames{};       ///< Of the members that are no field.
    std::vector<std::pair<JsonKind, std::string>> others{};
  };

  static std::string dueAt(const InputDeclaration& type, size_t axis) {
    if (type.isText && axis + 1 == type.shape.size()) return "a string";
    if (axis < type.shape.size()) return "an array";
    return type.isStruct() ? "an object" : "a number";
  }

  void addSingle(JsonKind kind, std::string_view text, const InputDeclaration& type, size_t axis,
                 size_t line) {
    const bool takesText = holdsBytes(type) && axis + 1 == type.shape.size();
    if (takesText && kind == JsonKind::String) {
      values_->addText(text, type);
    } else if (takesText && type.isText && kind == JsonKind::Null) {
      values_->allowMissing(text, type);
      values_->addText("", type);
    } else if (axis == type.shape.size() && !type.isStruct()) {
      const NumberStyle inQuotes{
          type.isReal() && file_.options.decimalMark == 0 ? '.' : file_.options.decimalMark,
          file_.options.decimalMark == ','};
      values_->addNumber(trim(text), type,
                         kind == JsonKind::Number ? NumberStyle{'.', false, true} : inQuotes, line);
    } else if (kind == JsonKind::Null && axis < type.shape.size() && type.shape[axis] != 0) {
      for (uint64_t at = 0; at < type.shape[axis]; ++at)
        addSingle(kind, text, type, axis + 1, line);
    } else if (kind == JsonKind::Null && axis == type.shape.size()) {
      for (const InputDeclaration& field : type.fields) addSingle(kind, text, field, 0, line);
    } else {
      refuseKind("a single value", type, axis);
    }
  }

  /// The exact spelling wins over the others.
  void findField(const std::string& name) {
    Container& object = open_.back();
    const std::vector<InputDeclaration>& fields = object.type->fields;
    auto field = std::ranges::find(fields, name, &InputDeclaration::name);
    if (field == fields.end()) {
      field = std::ranges::find(fields, fieldKey(name),
                                [](const InputDeclaration& each) { return fieldKey(each.name); });
    }
    object.inner = nullptr;
    if (field == fields.end()) return;
    named_.insert(&*field);
    enterField(field - fields.begin());
  }

  void enterField(size_t index) {
    Container& object = open_.back();
    const std::vector<InputDeclaration>& fields = object.type->fields;
    if (object.isSeen[index]) refuseShape("an object has " + quote(fields[index].name) + " twice");
    object.isSeen[index] = true;
    object.inner = &fields[index];
    size_t position = object.start;
    for (size_t before = 0; before < index; ++before) position += valueCount(fields[before]);
    values_->seek(position);
  }

  /// A field may come in cells, as in a table: `home.zip`, `marks0`. One that is left out counts as
  /// `null`.
  void closeObject(size_t line) {
    const Container& object = open_.back();
    const InputDeclaration& record = *object.type;
    for (size_t index = 0; index < record.fields.size(); ++index) {
      if (object.isSeen[index]) continue;
      enterField(index);
      addCells(*object.inner, line);
    }
    values_->seek(object.start + sizeWithin(record, record.shape.size()));
  }

  void addCells(const InputDeclaration& field, size_t line) {
    const Headings& names = open_.back().otherNames;
    checkValueCount(values_->input(), valueCount(field));
    const std::vector<Slot> slots = slotsUnder(names, {&field, 1});
    const bool isInCells =
        std::ranges::any_of(slots, [&](const Slot& slot) { return names.has(slot); });
    for (const Slot& slot : slots) {
      const size_t axis = slot.type->shape.size() - (slot.isText ? 1 : 0);
      if (const std::vector<size_t> found = names.find(slot); !found.empty()) {
        if (found.size() > 1) refuseShape("an object has " + quote(slot.name) + " twice");
        named_.insert(slot.type);
        const auto& [kind, text] = open_.back().others[found[0]];
        addSingle(kind, text, *slot.type, axis, line);
        continue;
      }
      if (file_.options.missing.empty()) {
        refuseShape("an object lacks " + quote(isInCells ? slot.name : field.name) +
                    "; --missing VALUE says what it becomes");
      }
      leftOut_.try_emplace(slot.name, slot.type);
      addSingle(JsonKind::Null, "null", *slot.type, axis, line);
    }
  }

  void closeArray() const {
    const Container& array = open_.back();
    const uint64_t needed = array.type->shape[array.innerAxis - 1];
    if (needed == 0 || array.length == needed) return;
    refuseShape("an array has " + counted(array.length, "element") + ", not " +
                std::to_string(needed));
  }

  void finishIfComplete() {
    if (!open_.empty()) return;
    std::vector<std::string> unnamed;
    for (const auto& [name, type] : std::exchange(leftOut_, {})) {
      if (!named_.contains(type)) unnamed.push_back(quote(name));
    }
    if (!unnamed.empty()) {
      refuseShape("no object has " + listed(unnamed) +
                  "; check the spelling, or give it as `null` for --missing to fill every row");
    }
    values_->finish(firstLine_);
  }

  [[noreturn]] void refuseKind(const std::string& found, const InputDeclaration& type,
                               size_t axis) const {
    refuseShape(found + " stands where " + dueAt(type, axis) + " should" +
                (&type == &values_->input() ? "" : ", in the field " + quote(type.name)));
  }

  [[noreturn]] void refuseShape(const std::string& cause) const {
    throw InputError("input " + describe(values_->input()) + " has the wrong shape: " + cause);
  }

  const DataFile& file_;
  Inputs& inputs_;
  std::optional<ValueCollector> values_;
  size_t index_ = 0;
  size_t firstLine_ = 1;
  std::vector<Container> open_;
  size_t ignoredDepth_ = 0;
  std::string member_;                       ///< The name of the next value in an object.
  std::set<const InputDeclaration*> named_;  ///< The fields that some object has.
  std::map<std::string, const InputDeclaration*> leftOut_;  ///< The cells that some object lacks.
};

}  // namespace

void readJsonInputs(const DataFile& file, const std::optional<std::string>& name, Inputs& inputs) {
  if (file.text.find_first_not_of(" \t\n") == std::string_view::npos) {
    throw InputError(file.name + " is empty; expected a JSON object from input names to values");
  }
  InputListener listener(file, inputs);
  if (!name) return readJson(file.text, file.name, 1, listener, JsonDialect::Data);
  const size_t index = withPlace(file.name, [&] { return inputs.claim(*name); });
  listener.key(*name, 1);
  readJsonRows(file, inputs.declaration(index), listener);
}

}  // namespace secc::runtime
