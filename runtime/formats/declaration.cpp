#include "runtime/formats/declaration.h"

#include <algorithm>
#include <cctype>

#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

void setType(InputDeclaration& input, const std::string& name) {
  for (const unsigned bits : {1, 8, 16, 32, 64}) {
    for (const bool isSigned : {false, true}) {
      input.bits = bits;
      input.isSigned = isSigned;
      if (typeName(input) == name) return;
    }
  }
  throw InputError(quote(name) + " is not the type of an input");
}

}  // namespace

uint64_t rowSize(const InputDeclaration& input) {
  uint64_t size = 1;
  for (size_t axis = 1; axis < input.shape.size(); ++axis) size *= input.shape[axis];
  return size;
}

uint64_t valueCount(const InputDeclaration& input) {
  return input.shape.empty() ? 1 : input.shape.front() * rowSize(input);
}

void checkValueCount(const InputDeclaration& input, uint64_t count) {
  if (count <= kMaxInputValues) return;
  throw InputError("input `" + input.name + "` has more than the limit of " +
                   counted(kMaxInputValues, "value"));
}

std::string typeName(const InputDeclaration& input) {
  if (input.bits == 1) return "bool";
  return (input.isSigned ? "int" : "uint") + std::to_string(input.bits) + "_t";
}

std::string describe(const InputDeclaration& input) {
  std::string text =
      (input.isPrivate ? "`private " : "`open ") + typeName(input) + " " + input.name;
  for (const uint64_t size : input.shape) {
    text += size == 0 ? "[]" : "[" + std::to_string(size) + "]";
  }
  return text + "`";
}

std::string toJson(const InputDeclaration& input) {
  std::vector<std::string> shape(input.shape.size());
  std::ranges::transform(input.shape, shape.begin(), [](uint64_t n) { return std::to_string(n); });
  return jsonObject({{"name", jsonString(input.name)},
                     {"private", input.isPrivate ? "true" : "false"},
                     {"type", jsonString(typeName(input))},
                     {"shape", jsonArray(shape)}});
}

InputDeclaration declarationFromJson(const Json& json) {
  InputDeclaration input;
  input.name = json["name"].bytes();
  if (std::ranges::any_of(input.name, [](unsigned char byte) { return std::iscntrl(byte); })) {
    throw InputError(quote(input.name) + " is not the name of an input");
  }
  input.isPrivate = json["private"].boolean();
  setType(input, json["type"].string());
  uint64_t count = 1;
  for (const Json& dimension : json["shape"].array()) {
    const uint64_t size = dimension.natural(kMaxInputValues);
    if (size == 0 && !input.shape.empty()) throw InputError("an inner dimension is 0");
    input.shape.push_back(size);
    count *= std::max<uint64_t>(size, 1);
    checkValueCount(input, count);
  }
  return input;
}

}  // namespace secc::runtime
