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
  const std::string& name = json["type"].string();
  if (name == "double") {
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
  if (input.isReal()) return "double";
  if (input.bits == 1) return "bool";
  return (input.isSigned ? "int" : "uint") + std::to_string(input.bits) + "_t";
}

std::string describe(const InputDeclaration& input) {
  std::string text = input.isStruct() ? "`" : input.isPrivate ? "`private " : "`open ";
  text += (input.isText ? "char" : typeName(input)) + " " + input.name;
  for (const uint64_t size : input.shape) {
    text += size == 0 ? "[]" : "[" + std::to_string(size) + "]";
  }
  return text + (input.isReal() ? "` of precision " + std::to_string(input.fractionBits) : "`");
}

InputDeclaration asStored(InputDeclaration input, uint64_t count) {
  if (hasUnstatedLength(input)) input.shape.front() = count / rowSize(input);
  input.isText = false;
  for (InputDeclaration& field : input.fields) field = asStored(std::move(field), 0);
  return input;
}

std::string toJson(const InputDeclaration& input) {
  std::vector<std::string> shape(input.shape.size());
  std::ranges::transform(input.shape, shape.begin(), [](uint64_t n) { return std::to_string(n); });
  std::vector<std::pair<std::string_view, std::string>> members = {
      {"name", jsonString(input.name)},
      {"private", jsonBoolean(input.isPrivate)},
      {"type", jsonString(typeName(input))},
      {"shape", jsonArray(shape)}};
  if (input.isReal()) members.emplace_back("precision", std::to_string(input.fractionBits));
  if (input.isText) members.emplace_back("text", "true");
  if (input.isStruct()) {
    std::vector<std::string> fields;
    for (const InputDeclaration& field : input.fields) fields.push_back(toJson(field));
    members.emplace_back("fields", jsonArray(fields));
  }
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
  input.isText =
      json.has("text") && json["text"].boolean() && input.bits == 8 && !input.shape.empty();
  return input;
}

}  // namespace secc::runtime
