#include "runtime/formats/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

bool isDecimal(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, isDigit);
}

/// The digits of `-4` or `(-4)`; empty for any other word.
std::string_view negatedPart(std::string_view word) {
  if (word.starts_with("(-") && word.ends_with(')')) return word.substr(2, word.size() - 3);
  return word.starts_with('-') ? word.substr(1) : std::string_view();
}

}  // namespace

mpz_class parseDecimal(std::string_view digits) {
  if (!isDecimal(digits)) throw InputError(quote(digits) + " is not a number");
  if (digits.size() > Modulus::kMaxDigits) {
    throw InputError("a number exceeds the limit of " + std::to_string(Modulus::kMaxDigits) +
                     " digits");
  }
  return mpz_class(std::string(digits), 10);
}

bool Value::operator==(const Value& other) const {
  if (isSmall() || other.isSmall()) return parts_ == other.parts_ && small_ == other.small_;
  return parts_->t == other.parts_->t && parts_->s == other.parts_->s;
}

size_t Value::hash() const {
  if (isSmall()) return static_cast<size_t>(small_);
  // Remainders, so that every limb counts: many addresses may share their low words.
  constexpr unsigned long kPrime = (1UL << 61) - 1;
  constexpr size_t kOddMultiplier = 0x9e3779b97f4a7c15;
  return mpz_fdiv_ui(parts_->t.get_mpz_t(), kPrime) +
         kOddMultiplier * mpz_fdiv_ui(parts_->s.get_mpz_t(), kPrime);
}

Modulus::Modulus(mpz_class n) : n_(std::move(n)) {
  if (n_ < 0 || n_ == 1) throw InputError("the modulus N must be 0, or at least 2");
  if (bitLength(n_) > kMaxBits) {
    throw InputError("the modulus N exceeds the limit of " + std::to_string(kMaxBits) + " bits");
  }
  nSquared_ = n_ * n_;
  if (n_ <= uint64_t{1} << 63) narrow_ = n_.get_ui();
}

Value Modulus::open(const mpz_class& integer) const {
  if (isZero()) return fromParts(integer, 0);
  mpz_class reduced;
  mpz_mod(reduced.get_mpz_t(), integer.get_mpz_t(), n_.get_mpz_t());
  return fromParts(std::move(reduced), 0);
}

Value Modulus::fromParts(mpz_class t, mpz_class s) const {
  if (!isZero() && s >= n_) {
    t += s / n_;
    s %= n_;
  }
  if (s == 0 && (isZero() || t < n_)) {
    if (narrow_ != 0 || (t > -kSmallLimit && t < kSmallLimit)) return Value(t.get_si());
    if (!isZero()) {
      const mpz_class below = t - n_;
      if (below > -kSmallLimit) return Value(below.get_si());
    }
  }
  Value value;
  value.parts_ = std::make_shared<const Value::Parts>(Value::Parts{std::move(t), std::move(s)});
  return value;
}

Value Modulus::fromX(const mpz_class& x) const {
  if (isZero()) throw InputError("X notation needs a modulus, but N is 0");
  if (x <= 0) throw InputError("the X form " + quote(x.get_str()) + " is not invertible");
  return fromParts(0, x - 1);
}

mpz_class Modulus::t(const Value& value) const {
  if (!value.isSmall()) return value.parts_->t;
  return value.small() < 0 ? mpz_class(n_ + value.small()) : mpz_class(value.small());
}

mpz_class Modulus::s(const Value& value) const {
  return value.isSmall() ? mpz_class() : value.parts_->s;
}

mpz_class Modulus::x(const Value& value) const {
  if (isZero()) throw InputError("X notation needs a modulus, but N is 0");
  return 1 + n_ * t(value) + s(value);
}

void Modulus::requireUnit(const Value& value) const {
  if (value.isOpen() || isZero() || gcd(value.parts_->s + 1, n_) == 1) return;
  throw InputError("the value " + quote(format(value)) + " is not invertible modulo N");
}

Value Modulus::add(const Value& a, const Value& b) const {
  int64_t sum = 0;
  if (a.isSmall() && b.isSmall() && !__builtin_add_overflow(a.small(), b.small(), &sum)) {
    return open(sum);
  }
  if (a.isOpen() && b.isOpen()) return open(t(a) + t(b));
  if (!isZero()) return fromX(x(a) * x(b) % nSquared_);
  if (s(a) != s(b)) {
    throw InputError("with N = 0, " + quote(format(a)) + " and " + quote(format(b)) +
                     " need the same tag after the dot");
  }
  return fromParts(t(a) + t(b), s(a));
}

Value Modulus::subtract(const Value& a, const Value& b) const {
  if (a.isSmall() && b.isSmall()) return open(a.small() - b.small());
  return add(a, negate(b));
}

Value Modulus::negate(const Value& a) const {
  if (a.isSmall()) return open(-a.small());
  if (a.isOpen()) return open(-t(a));
  if (isZero()) return fromParts(-t(a), s(a));
  mpz_class inverse = x(a);
  if (mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), nSquared_.get_mpz_t()) == 0) {
    requireUnit(a);
  }
  return fromX(inverse);
}

Value Modulus::successor(const Value& address, size_t steps) const {
  if (steps == 0) return address;
  if (address.isOpen()) return add(address, open(static_cast<int64_t>(steps)));
  mpz_class moved = t(address) + steps;
  if (!isZero()) moved %= n_;
  return fromParts(std::move(moved), s(address));
}

Value Modulus::parse(std::string_view word, Notation notation) const {
  std::string_view rest = word;
  if (std::optional<Value> small = takeSmall(rest, notation); small && rest.empty()) return *small;
  const std::string_view negated = negatedPart(word);
  const std::string_view body = negated.empty() ? word : negated;
  const bool isTs = notation == Notation::Ts || !negated.empty();

  Value value;
  const size_t dot = isTs ? body.find('.') : std::string_view::npos;
  const std::string_view first = body.substr(0, dot);
  if (!isDecimal(first) || (dot != std::string_view::npos && !isDecimal(body.substr(dot + 1)))) {
    throw InputError(quote(word) + " is not a number");
  }
  if (!isTs) {
    value = fromX(parseDecimal(first));
  } else if (dot != std::string_view::npos) {
    value = fromParts(parseDecimal(first), parseDecimal(body.substr(dot + 1)));
  } else {
    value = negated.empty() ? fromParts(parseDecimal(first), 0) : parse(first, Notation::Ts);
  }
  requireUnit(value);
  return negated.empty() ? value : negate(value);
}

void Modulus::append(std::string& text, const Value& value, Notation notation) const {
  if (notation == Notation::X) {
    text += x(value).get_str();
  } else if (value.isSmall() && (value.small() >= 0 || isZero())) {
    std::array<char, std::numeric_limits<int64_t>::digits10 + 2> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value.small()).ptr);
  } else {
    text += t(value).get_str();
    if (!value.isOpen()) text += '.' + value.parts_->s.get_str();
  }
}

std::string Modulus::format(const Value& value, Notation notation) const {
  std::string text;
  append(text, value, notation);
  return text;
}

}  // namespace secc::runtime
