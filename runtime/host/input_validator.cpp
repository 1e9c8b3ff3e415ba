#include "runtime/host/input_validator.h"

#include <utility>
#include <vector>

#include "support/numbers.h"

namespace secc::runtime {

void InputValidator::check(const InputDeclaration& input, std::span<mpz_class> values,
                           std::span<const std::string> files) {
  // The oracle tests 0 <= x - least < 2^bits.
  const mpz_class least = input.isSigned ? mpz_class(-powerOfTwo(input.bits - 1)) : 0;
  Batch batch;
  for (mpz_class& shifted : key_.add(values, std::vector(values.size(), key_.unhidden(-least)))) {
    batch.requests.emplace_back(
        RangeTest{static_cast<uint32_t>(batch.operands.size()), input.bits});
    batch.operands.push_back({std::move(shifted), port::Bound::none()});
  }
  const std::vector<mpz_class> answers = oracle_.answer(batch);
  ++roundTrips_;

  std::vector<Combination> wanted;
  for (size_t index = 0; index < values.size(); ++index) {
    const mpz_class* shifted = &answers[2 * index];
    const mpz_class* isInside = shifted + 1;
    wanted.push_back({{{shifted, 1}, {isInside, least}}});
    wanted.push_back({{{isInside, -1}}, 1});
  }
  std::vector<mpz_class> results = combine(key_, wanted);
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = std::move(results[2 * index]);
    sink_.add({.kind = RecordKind::InvalidInput,
               .item = {std::move(results[2 * index + 1]), true},
               .file = files[index]});
  }
}

}  // namespace secc::runtime
