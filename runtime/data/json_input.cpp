#include "runtime/data/json_input.h"

#include <algorithm>
#include <utility>

#include "runtime/data/integer_text.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// JSON has no hexadecimal numbers, so `0x1f` becomes the string that means the same. It starts
/// with a zero character, by which it cannot be taken for the text of a `char` array.
std::string quoteHexNumbers(std::string_view text) {
  std::string result;
  bool inString = false;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const std::string_view digits = rest.substr(rest.starts_with('-') ? 1 : 0);
    size_t size = 1;
    if (!inString && (digits.starts_with("0x") || digits.starts_with("0X"))) {
      size = std::min(rest.find_first_not_of("-0123456789abcdefABCDEFxX"), rest.size());
      result += jsonString(std::string(1, '\0').append(rest.substr(0, size)));
    } else {
      if (inString && rest.front() == '\\') size = 2;
      if (rest.front() == '"') inString = !inString;
      result += rest.substr(0, size);
    }
    at += size;
  }
  return result;
}

/// Checks each member against its input's shape as it goes by, and keeps only the values.
class InputListener final : public JsonListener {
 public:
  InputListener(const std::string& file, Inputs& inputs) : file_(file), inputs_(inputs) {}

  void key(std::string name, size_t line) override {
    index_ = inputs_.claim(name);
    given_ = {placeOf(file_, line), {}};
  }

  void value(JsonKind kind, std::string text, size_t) override {
    if (!std::exchange(isInObject_, true)) {
      if (kind == JsonKind::Object) return;
      throw InputError("expected an object from input names to values, such as {\"x\": 1}");
    }
    if (kind == JsonKind::String && text.starts_with('\0') && isInteger(text.substr(1))) {
      kind = JsonKind::Number;
      text.erase(0, 1);
    }
    if (kind == JsonKind::Object) refuseShape("an object cannot be its value");
    if (!lengths_.empty()) ++lengths_.back();
    const size_t axesLeft = input().shape.size() - lengths_.size();
    if (kind == JsonKind::Array) {
      if (axesLeft == 0) refuseShape("an array stands where a number should");
      lengths_.push_back(0);
      return;
    }
    if (kind == JsonKind::String && axesLeft == 1 && input().bits == 8) {
      addString(std::move(text));
    } else if (axesLeft == 0) {
      given_.values.push_back(parseValue(trim(text), input(), styleOf(kind)));
    } else {
      refuseShape("a single value stands where an array should");
    }
    checkValueCount(input(), given_.values.size());
    finishIfComplete();
  }

  void close(size_t) override {
    if (lengths_.empty()) return;
    const uint64_t needed = input().shape[lengths_.size() - 1];
    if (needed != 0 && lengths_.back() != needed) {
      refuseShape("an array has " + counted(lengths_.back(), "element") + ", not " +
                  std::to_string(needed));
    }
    lengths_.pop_back();
    finishIfComplete();
  }

 private:
  static NumberStyle styleOf(JsonKind kind) {
    return kind == JsonKind::Number ? NumberStyle::Json : NumberStyle::Unknown;
  }

  const InputDeclaration& input() const { return inputs_.declaration(index_); }

  /// As a string literal initialises an array in C.
  void addString(std::string text) {
    const uint64_t extent = input().shape.back();
    if (extent != 0 && text.size() > extent) {
      refuseShape("a string of " + counted(text.size(), "byte") + " does not fit");
    }
    checkValueCount(input(), given_.values.size() + text.size());
    text.resize(extent == 0 ? text.size() + 1 : extent, '\0');
    for (const unsigned char byte : text) {
      given_.values.push_back(input().isSigned ? static_cast<int8_t>(byte) : byte);
    }
  }

  void finishIfComplete() {
    if (lengths_.empty()) inputs_.give(index_, std::move(given_));
  }

  [[noreturn]] void refuseShape(const std::string& cause) const {
    throw InputError("input " + describe(input()) + " has the wrong shape: " + cause);
  }

  const std::string& file_;
  Inputs& inputs_;
  bool isInObject_ = false;
  size_t index_ = 0;
  Inputs::Given given_;
  std::vector<uint64_t> lengths_;  ///< So far, of the arrays that are open.
};

}  // namespace

void readJsonInputs(std::string_view text, const std::string& name, Inputs& inputs) {
  if (text.find_first_not_of(" \t\n") == std::string_view::npos) {
    throw InputError(name + " is empty; expected a JSON object from input names to values");
  }
  InputListener listener(name, inputs);
  readJson(quoteHexNumbers(text), name, 1, listener);
}

}  // namespace secc::runtime
