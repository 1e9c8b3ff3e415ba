#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.h"

namespace secc::runtime {

/// How a value is written: as `t.s`, or as the one number x = 1 + N·t + s.
enum class Notation { Ts, X };

/// The content or the address of a cell. It has a meaning only beside the `Modulus` that made it,
/// which gives each value one form, so equal values compare equal. The default is open zero.
class Value {
 public:
  Value() = default;

  /// A small value is open and congruent to `small()` modulo N, and holds no big number.
  /// For 0 < N ≤ 2^63, every open value below N is small and `small()` is its t.
  /// Otherwise the small values are those with |`small()`| < 2^62; -1 stands for N - 1.
  bool isSmall() const { return parts_ == nullptr; }
  int64_t small() const { return small_; }

  bool isOpen() const { return isSmall() || parts_->s == 0; }

  bool operator==(const Value& other) const;
  size_t hash() const;

 private:
  friend class Modulus;
  friend class Image;

  struct Parts {
    mpz_class t;
    mpz_class s;
  };

  explicit Value(int64_t small) : small_(small) {}

  int64_t small_ = 0;
  std::shared_ptr<const Parts> parts_;
};

struct ValueHash {
  size_t operator()(const Value& value) const { return value.hash(); }
};

/// The modulus N, and the arithmetic of values under it. N = 0 is plain Subleq on signed integers,
/// where s is a mere tag and there is no X form. What cannot be done throws `InputError`.
class Modulus {
 public:
  static constexpr int64_t kSmallLimit = int64_t{1} << 62;
  static constexpr size_t kMaxBits = 16384;     ///< Of N.
  static constexpr size_t kMaxDigits = 20'000;  ///< Of any number that is read.

  Modulus() = default;
  explicit Modulus(mpz_class n);

  const mpz_class& n() const { return n_; }
  const mpz_class& nSquared() const { return nSquared_; }
  bool isZero() const { return n_ == 0; }

  /// The open value congruent to `integer`.
  Value open(int64_t integer) const {
    return isSmall(integer) ? Value(integer) : open(mpz_class(integer));
  }
  Value open(const mpz_class& integer) const;

  /// The literal `t.s`. It is not reduced: t may be N or more. Invertibility is not checked.
  Value fromParts(mpz_class t, mpz_class s) const;
  /// The value whose X form is `x`, likewise unreduced and unchecked.
  Value fromX(const mpz_class& x) const;

  mpz_class t(const Value& value) const;
  mpz_class s(const Value& value) const;
  mpz_class x(const Value& value) const;

  /// Refuses a value that has no inverse modulo N².
  void requireUnit(const Value& value) const;

  /// The machine's arithmetic: a·b, a·b⁻¹ and a⁻¹ modulo N².
  Value add(const Value& a, const Value& b) const;
  Value subtract(const Value& a, const Value& b) const;
  Value negate(const Value& a) const;

  /// The address `steps` cells after `address`: t + `steps` modulo N, with the same s.
  Value successor(const Value& address, size_t steps = 1) const;

  /// Reads one word: a value in `notation`, or `-4` or `(-4)`. Refuses what is not invertible.
  Value parse(std::string_view word, Notation notation) const;
  /// The quick part of that, for what nearly every word is. If `text` starts with a word that is a
  /// small value in plain decimal, this removes and returns it.
  std::optional<Value> takeSmall(std::string_view& text, Notation notation) const {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    const bool isWord = error == std::errc() && (end == text.end() || isSpace(*end));
    if (notation != Notation::Ts || !isWord || !isSmall(number)) return {};
    text = {end, text.end()};
    return Value(number);
  }

  void append(std::string& text, const Value& value, Notation notation) const;
  std::string format(const Value& value, Notation notation = Notation::Ts) const;

 private:
  bool isSmall(int64_t integer) const {
    return narrow_ == 0 ? integer > -kSmallLimit && integer < kSmallLimit
                        : static_cast<uint64_t>(integer) < narrow_;
  }

  mpz_class n_;
  mpz_class nSquared_;
  uint64_t narrow_ = 0;  ///< N if it is at most 2^63, or else 0.
};

/// Reads unsigned decimal digits, at most `Modulus::kMaxDigits` of them.
mpz_class parseDecimal(std::string_view digits);

}  // namespace secc::runtime
