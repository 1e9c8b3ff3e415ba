#include "runtime/host/input_validator.h"

#include <utility>
#include <vector>

#include "runtime/formats/declaration.h"

namespace secc::runtime {

void InputValidator::check(std::span<const Value> values) {
  // The oracle tests 0 <= x - least < 2^bits.
  Batch batch;
  for (const Value& value : values) {
    const mpz_class shift = key_.unhidden(-widen(leastOf(value.type)));
    batch.requests.emplace_back(
        RangeTest{static_cast<uint32_t>(batch.operands.size()), value.type.bits});
    batch.operands.push_back(
        {value.ciphertext * shift % key_.modulusSquared(), port::Bound::none()});
  }
  const std::vector<mpz_class> answers = oracle_.answer(batch);
  ++roundTrips_;

  std::vector<Combination> wanted;
  for (size_t index = 0; index < values.size(); ++index) {
    const mpz_class* shifted = &answers[2 * index];
    const mpz_class* isInside = shifted + 1;
    wanted.push_back({{{shifted, 1}, {isInside, widen(leastOf(values[index].type))}}});
    wanted.push_back({{{isInside, -1}}, 1});
  }
  std::vector<mpz_class> results = combine(key_, wanted);
  for (size_t index = 0; index < values.size(); ++index) {
    values[index].ciphertext = std::move(results[2 * index]);
    sink_.add({.kind = RecordKind::InvalidInput,
               .item = {std::move(results[2 * index + 1]), true},
               .file = values[index].file});
  }
}

}  // namespace secc::runtime
