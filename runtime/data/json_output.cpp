#include "runtime/data/json_output.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <span>
#include <vector>

#include "runtime/formats/declaration.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// The shortest decimal that is read back as the same real. It always has a point.
std::string realToJson(port::Number units, unsigned fractionBits) {
  const mpz_class magnitude = abs(widen(units));
  mpz_class scale = 10;
  for (size_t places = 1;; ++places, scale *= 10) {
    const mpz_class nearest = (magnitude * scale + powerOfTwo(fractionBits - 1)) >> fractionBits;
    if (((nearest << fractionBits) + scale / 2) / scale != magnitude) continue;
    std::string digits = nearest.get_str();
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    return (units < 0 ? "-" : "") + digits.insert(digits.size() - places, ".");
  }
}

/// The same in floating point. What JSON lacks is spelt as Python reads it.
template <typename Float>
std::string floatToJson(Float value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string valueToJson(const OutputDeclaration& type, size_t axis,
                        std::span<const port::Number> values) {
  if (type.isText && axis + 1 == type.shape.size()) {
    std::string text;
    for (size_t at = 0; at < values.size() && values[at] != 0; ++at)
      text += static_cast<char>(values[at]);
    return jsonText(text);
  }
  if (axis < type.shape.size()) {
    const size_t size = sizeWithin(type, axis + 1);
    std::vector<std::string> items;
    for (size_t first = 0; first < values.size(); first += size) {
      items.push_back(valueToJson(type, axis + 1, values.subspan(first, size)));
    }
    return jsonArray(items);
  }
  if (type.isStruct()) {
    JsonMembers members;
    for (const OutputDeclaration& field : type.fields) {
      members.emplace_back(field.name, valueToJson(field, 0, values.first(valueCount(field))));
      values = values.subspan(valueCount(field));
    }
    return jsonObject(members);
  }
  if (type.isFloating) {
    return type.bits == 32
               ? floatToJson(std::bit_cast<float>(static_cast<int32_t>(values.front())))
               : floatToJson(std::bit_cast<double>(static_cast<int64_t>(values.front())));
  }
  if (type.isReal()) return realToJson(values.front(), type.fractionBits);
  return type.bits == 1 ? jsonBoolean(values.front() != 0) : widen(values.front()).get_str();
}

}  // namespace

std::string resultsToJson(const Outcome& outcome) {
  JsonMembers outputs;
  for (const auto& [declaration, values] : outcome.results) {
    outputs.emplace_back(declaration.name, valueToJson(declaration, 0, values));
  }
  return jsonObject({{"text", jsonText(outcome.output)}, {"outputs", jsonObject(outputs)}});
}

}  // namespace secc::runtime
