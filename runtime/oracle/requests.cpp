#include "runtime/oracle/requests.h"

#include "runtime/crypto/parallel.h"

namespace secc::runtime {

size_t windowAnswers(size_t keyBits) {
  constexpr size_t kMostAnswers = 8192;
  const size_t scale = sliceCount(keyBits, kUsualKeyBits);
  return kMostAnswers / (scale * scale);
}

size_t answerCount(const Request& request) {
  if (const auto* selection = std::get_if<Selection>(&request)) {
    return selection->values[Selection::kPositive].size() +
           selection->values[Selection::kNegative].size();
  }
  if (const auto* split = std::get_if<Split>(&request)) return split->fields.size();
  return std::holds_alternative<RangeTest>(request) ? 2 : 1;
}

std::vector<uint32_t*> valuesOf(Request& request) {
  if (auto* split = std::get_if<Split>(&request)) return {&split->tested};
  if (auto* test = std::get_if<RangeTest>(&request)) return {&test->tested};
  std::vector<uint32_t*> values;
  if (auto* selection = std::get_if<Selection>(&request)) {
    values.push_back(&selection->tested);
    for (std::vector<uint32_t>& side : selection->values) {
      for (uint32_t& value : side) values.push_back(&value);
    }
    return values;
  }
  for (ProductTerm& term : std::get<ProductSum>(request).terms) {
    values.insert(values.end(), {&term.left, &term.right});
  }
  return values;
}

bool isValid(port::Field field) {
  return field.width != 0 && field.width <= port::kPlaintextBits &&
         field.first <= port::kPlaintextBits - field.width;
}

}  // namespace secc::runtime
