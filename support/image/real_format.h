#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "support/image/port_protocol.h"
#include "support/numbers.h"

/// A private real leaves the machine unrounded, since rounding it there would take an oracle. Its
/// reader divides. A library that includes this links GMP.
namespace secc::port {

/// The part of a `Value` record's code above its `ValueFormat`. It is 0 for a plain value.
struct ValueScale {
  unsigned shift = 0;      ///< Divide by 2^shift, and by the divisors just before.
  bool isDivisor = false;  ///< Open, positive, and no value of its own.

  static constexpr int64_t kUnit = 2048;

  constexpr int64_t encode() const { return (int64_t{shift} * 2 + (isDivisor ? 1 : 0)) * kUnit; }
  static constexpr ValueScale decode(int64_t code) {
    return {static_cast<uint8_t>(code / kUnit / 2), (code & kUnit) != 0};
  }
  static constexpr ValueFormat formatIn(int64_t code) { return ValueFormat::decode(code); }
};

/// Follows the `Value` records of a run.
class Descaler {
 public:
  /// What the value must be divided by; nothing if it is itself a divisor.
  std::optional<mpz_class> divisorOf(ValueScale scale, const mpz_class& value) {
    if (!scale.isDivisor) return mpz_class(std::exchange(divisor_, 1) << scale.shift);
    if (value > 0) divisor_ *= value;
    return std::nullopt;
  }

  /// The C value, to the nearest; nothing for a divisor.
  std::optional<mpz_class> take(ValueScale scale, const mpz_class& value) {
    const std::optional<mpz_class> divisor = divisorOf(scale, value);
    if (!divisor) return std::nullopt;
    return mpz_class((abs(value) + *divisor / 2) / *divisor * sgn(value));
  }

  bool hasDivisor() const { return divisor_ != 1; }

 private:
  mpz_class divisor_ = 1;
};

}  // namespace secc::port
