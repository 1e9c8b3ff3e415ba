#include "runtime/host/input_validator.h"

#include <bit>
#include <utility>
#include <vector>

#include "runtime/formats/declaration.h"

namespace secc::runtime {

void InputValidator::check(std::span<const Value> values, RecordKind kind, InputSink& sink) {
  if (values.empty()) return;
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
  std::vector<Combination> flags;
  std::vector<const std::string*> files;
  for (size_t index = 0; index < values.size(); ++index) {
    const mpz_class* shifted = &answers[2 * index];
    const mpz_class* isInside = shifted + 1;
    wanted.push_back({{{shifted, 1}, {isInside, widen(leastOf(values[index].type))}}});
    if (files.empty() || *files.back() != values[index].file) {
      files.push_back(&values[index].file);
      flags.emplace_back();
    }
    flags.back().terms.push_back({isInside, -1});
    ++flags.back().constant;
  }
  auto value = values.begin();
  for (mpz_class& result : combine(key_, wanted)) value++->ciphertext = std::move(result);
  auto file = files.begin();
  for (mpz_class& flag : combine(key_, flags)) {
    sink.addCiphertext(std::move(flag), std::bit_width(kBatchSize));
    sink.takeAsFlag(kind, **file++);
  }
}

}  // namespace secc::runtime
