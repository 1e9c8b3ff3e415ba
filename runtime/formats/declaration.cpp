#include "runtime/formats/declaration.h"

#include <algorithm>
#include <cctype>

#include "support/error.h"
#include "support/numbers.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

void setIntegerType(InputDeclaration& input, const std::string& name) {
  for (const unsigned bits : {1, 8, 16, 32, 64}) {
    for (const bool isSigned : {false, true}) {
      input.bits = bits;
      input.isSigned = isSigned;
      if (typeName(input) == name) return;
    }
  }
  throw InputError(quote(name) + " is not the type of an input");
}

/// Gives the number of values in one element.
uint64_t setType(InputDeclaration& input, const Json& json) {
  const std::string name = json["type"].string();
  if (name == "float" || (name == "double" && !json.has("precision"))) {
    input.bits = name == "float" ? 32 : 64;
    input.isSigned = input.isFloating = true;
  } else if (name == "double") {
    input.fractionBits = json["precision"].natural(kMaxFractionBits);
    if (input.fractionBits < kMinFractionBits) throw InputError("a precision is too low");
    input.bits = 1 + kRealWholeBits + input.fractionBits;
    input.isSigned = true;
  } else if (name == "struct") {
    for (const Json& field : json["fields"].array()) {
      input.fields.push_back(declarationFromJson(field));
    }
    if (input.fields.empty() || std::ranges::any_of(input.fields, hasUnstatedLength)) {
      throw InputError("a struct has no size");
    }
    input.isPrivate = std::ranges::any_of(input.fields, &InputDeclaration::isPrivate);
  } else {
    setIntegerType(input, name);
  }
  return valueCount(input);
}

}  // namespace

uint64_t sizeWithin(const InputDeclaration& input, size_t axes) {
  uint64_t size = input.isStruct() ? 0 : 1;
  for (const InputDeclaration& field : input.fields) size += valueCount(field);
  for (size_t axis = axes; axis < input.shape.size(); ++axis) size *= input.shape[axis];
  return size;
}

const InputDeclaration& typeAt(const InputDeclaration& input, uint64_t index) {
  if (!input.isStruct()) return input;
  index %= sizeWithin(input, input.shape.size());
  const InputDeclaration* field = input.fields.data();
  for (; index >= valueCount(*field); ++field) index -= valueCount(*field);
  return typeAt(*field, index);
}

void checkValueCount(const InputDeclaration& input, uint64_t count) {
  if (count <= kMaxInputValues) return;
  throw InputError("input `" + input.name + "` has more than the limit of " +
                   counted(kMaxInputValues, "value"));
}

void checkOneHot(const InputDeclaration& input, std::span<const port::Number> values,
                 uint64_t row) {
  if (std::ranges::count(values, 1) == 1 && std::ranges::count(values, 0) + 1 == std::ssize(values))
    return;
  throw InputError("input `" + input.name + "` is `one_hot`, so exactly one value of a row is 1 " +
                   "and the rest are 0, but not so in row " + std::to_string(row + 1));
}

void checkOneRow(const InputDeclaration& input, uint64_t count) {
  if (!input.isOneRow || count == rowSize(input)) return;
  throw InputError("input `" + input.name +
                   "` is `one_row`, so each owner gives exactly one row, " + "not " +
                   std::to_string(count / rowSize(input)));
}

port::Number leastOf(const InputDeclaration& type) {
  return type.isSigned ? -mostOf(type) - 1 : 0;
}

port::Number mostOf(const InputDeclaration& type) {
  return (port::Number{1} << (type.bits - type.isSigned)) - 1;
}

port::Number wrapped(port::Number number, unsigned bits, bool isSigned) {
  const port::Number size = port::Number{1} << bits;
  const port::Number low = number & (size - 1);
  return isSigned && low >= size / 2 ? low - size : low;
}

mpz_class widen(port::Number number) {
  if (number == static_cast<int64_t>(number)) return static_cast<int64_t>(number);
  return (mpz_class(static_cast<int64_t>(number >> 64)) << 64) + static_cast<uint64_t>(number);
}

port::Number narrow(const mpz_class& number) {
  if (number.fits_slong_p()) return number.get_si();
  return port::Number{signedValue(number >> 64, 64).get_si()} << 64 |
         unsignedValue(number, 64).get_ui();
}

std::string typeName(const InputDeclaration& input) {
  if (input.isStruct()) return "struct";
  if (input.isReal()) return input.bits == 32 ? "float" : "double";
  if (input.bits == 1) return "bool";
  return (input.isSigned ? "int" : "uint") + std::to_string(input.bits) + "_t";
}

std::string describe(const InputDeclaration& input) {
  std::string text = input.isStruct() ? "`" : input.isPrivate ? "`private " : "`open ";
  text += (input.isText ? "char" : typeName(input)) + " " + input.name;
  for (const uint64_t size : input.shape) {
    text += size == 0 ? "[]" : "[" + std::to_string(size) + "]";
  }
  return text +
         (input.isFixedPoint() ? "` of precision " + std::to_string(input.fractionBits) : "`");
}

InputDeclaration asStored(InputDeclaration input, uint64_t count) {
  if (hasUnstatedLength(input)) input.shape.front() = count / rowSize(input);
  input.isText = input.isOneRow = input.isOneHot = false;
  input.label.clear();
  input.choices.clear();
  for (InputDeclaration& field : input.fields) field = asStored(std::move(field), 0);
  return input;
}

std::string toJson(const InputDeclaration& input) {
  JsonMembers members = {
      {"name", jsonString(input.name)},
      {"private", jsonBoolean(input.isPrivate)},
      {"type", jsonString(typeName(input))},
      {"shape", jsonArray(input.shape, [](uint64_t n) { return std::to_string(n); })}};
  if (input.isFixedPoint()) members.emplace_back("precision", std::to_string(input.fractionBits));
  if (input.isText) members.emplace_back("text", "true");
  if (!input.label.empty()) members.emplace_back("label", jsonString(input.label));
  if (input.isOneRow) members.emplace_back("one_row", "true");
  if (input.isOneHot) members.emplace_back("one_hot", "true");
  const auto choiceToJson = [](const Choice& choice) {
    return jsonObject({{"name", jsonString(choice.name)},
                       {"value", std::to_string(choice.value)},
                       {"label", jsonString(choice.label)}});
  };
  if (!input.choices.empty())
    members.emplace_back("choices", jsonArray(input.choices, choiceToJson));
  if (input.isStruct()) members.emplace_back("fields", jsonArray(input.fields, toJson));
  return jsonObject(members);
}

InputDeclaration declarationFromJson(const Json& json) {
  InputDeclaration input;
  input.name = json["name"].bytes();
  if (std::ranges::any_of(input.name, [](unsigned char byte) { return std::iscntrl(byte); })) {
    throw InputError(quote(input.name) + " is not the name of an input");
  }
  input.isPrivate = json["private"].boolean();
  uint64_t count = setType(input, json);
  checkValueCount(input, count);
  for (const Json& dimension : json["shape"].array()) {
    const uint64_t size = dimension.natural(kMaxInputValues);
    if (size == 0 && !input.shape.empty()) throw InputError("an inner dimension is 0");
    input.shape.push_back(size);
    count *= std::max<uint64_t>(size, 1);
    checkValueCount(input, count);
  }
  input.isText = json.says("text") && input.bits == 8 && !input.shape.empty();
  input.isOneRow = json.says("one_row") && hasUnstatedLength(input);
  input.isOneHot = json.says("one_hot") && hotWidth(input) != 0;
  if (json.has("label")) input.label = json["label"].bytes();
  for (const Json& choice : json.has("choices") ? json["choices"].array() : std::vector<Json>()) {
    input.choices.push_back(
        {choice["name"].bytes(), choice["value"].integer(), choice["label"].bytes()});
  }
  return input;
}

}  // namespace secc::runtime
