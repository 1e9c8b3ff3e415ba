#include "runtime/machine/cell_arithmetic.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "runtime/crypto/fixed_width.h"
#include "runtime/machine/fault.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// The size of an integer when N is 0.
constexpr size_t kMaxPlainBits = 4096;

static_assert(Modulus::kMaxBits <= ResidueRing::kMaxBits);

constexpr size_t kWordBits = 126;
static_assert(kWordLimit == Word{1} << kWordBits);

/// An open cell as GMP's integer, without copying.
class IntegerView {
 public:
  explicit IntegerView(Word word) { view(word); }
  explicit IntegerView(const Cell& cell) {
    if (cell.isWord()) {
      view(cell.word());
    } else {
      integer_ = cell.get<mpz_class>()->get_mpz_t();
    }
  }
  IntegerView(const IntegerView&) = delete;
  IntegerView& operator=(const IntegerView&) = delete;
  ~IntegerView() = default;

  mpz_srcptr get() const { return integer_; }

 private:
  void view(Word word) {
    const Word magnitude = word < 0 ? -word : word;
    limbs_ = {static_cast<mp_limb_t>(magnitude), static_cast<mp_limb_t>(magnitude >> 64)};
    integer_ = mpz_roinit_n(&header_, limbs_.data(), word < 0 ? -2 : 2);
  }

  std::array<mp_limb_t, 2> limbs_{};
  __mpz_struct header_{};
  mpz_srcptr integer_ = nullptr;
};

/// The nearest word.
Word clampToWord(const mpz_class& integer) {
  const mpz_srcptr raw = integer.get_mpz_t();
  const Word magnitude = bitLength(integer) > kWordBits
                             ? kWordLimit - 1
                             : static_cast<Word>(mpz_getlimbn(raw, 1)) << 64 | mpz_getlimbn(raw, 0);
  return integer < 0 ? -magnitude : magnitude;
}

}  // namespace

Ciphertext* CipherSum::doubledFraction() const {
  auto* doubled = ciphertext.get<Ciphertext>();
  return ciphertext.sharesBox(addend) && doubled->value.hasBothParts() ? doubled : nullptr;
}

CellArithmetic::CellArithmetic(const Modulus& modulus) : modulus_(modulus) {
  if (modulus.isZero()) return;
  // Leq takes t for negative from the top power of two below N upwards.
  const mpz_class firstNegative = powerOfTwo(bitLength(modulus.n() - 1) - 1);
  least_ = firstNegative - modulus.n();
  greatest_ = firstNegative - 1;
  words_ = {clampToWord(least_), clampToWord(greatest_)};
  ring_.emplace(modulus.n());
}

Cell CellArithmetic::wrap(Word integer) const {
  return open(mpz_class(IntegerView(integer).get()));
}

Cell CellArithmetic::open(mpz_class integer) const {
  if (modulus_.isZero()) {
    if (bitLength(integer) > kMaxPlainBits) {
      throw MachineFault("an integer exceeds the limit of " + std::to_string(kMaxPlainBits) +
                         " bits");
    }
  } else if (integer < least_ || integer > greatest_) {
    mpz_mod(integer.get_mpz_t(), integer.get_mpz_t(), modulus_.n().get_mpz_t());
    if (integer > greatest_) integer -= modulus_.n();
  }
  if (bitLength(integer) <= kWordBits) return Cell(clampToWord(integer));
  return Cell::boxed(std::move(integer));
}

std::optional<mpz_class> CellArithmetic::integer(const Cell& cell) {
  if (!cell.isWord() && cell.get<mpz_class>() == nullptr) return {};
  return mpz_class(IntegerView(cell).get());
}

Cell CellArithmetic::fromValue(const Value& value) const {
  if (value.isSmall()) return open(Word{value.small()});
  mpz_class t = modulus_.t(value);
  if (modulus_.isZero() ? !value.isOpen() : t >= modulus_.n()) return Cell::boxed(value);
  if (value.isOpen()) return open(std::move(t));
  return fromFraction({ring().fromX(modulus_.x(value)), {}});
}

Cell CellArithmetic::fromFraction(Fraction fraction) const {
  if (std::optional<mpz_class> t = openPart(ring(), FractionView(fraction))) {
    return open(std::move(*t));
  }
  return Cell::boxed(Ciphertext{std::move(fraction)});
}

Value CellArithmetic::toValue(const Cell& cell) const {
  if (cell.isWord() && cell.is(static_cast<int64_t>(cell.word()))) {
    return modulus_.open(static_cast<int64_t>(cell.word()));
  }
  if (const std::optional<mpz_class> t = integer(cell)) return modulus_.open(*t);
  if (const Value* literal = cell.get<Value>()) return *literal;
  if (cell.isShare()) throw MachineFault("a share is used as an address or in a jump");
  if (cell.get<Ciphertext>()->isPending()) deferral_->settle();
  return modulus_.fromX(ring().toX(divideOut(ring(), cell.fraction())));
}

Cell CellArithmetic::settled(Cell cell) const {
  if (deferral_ == nullptr || cell.get<Ciphertext>() == nullptr) return cell;
  return fromValue(toValue(cell));
}

bool CellArithmetic::isOpen(const Cell& cell) {
  if (const Value* literal = cell.get<Value>()) return literal->isOpen();
  return !cell.isShare() && cell.get<Ciphertext>() == nullptr;
}

bool CellArithmetic::isLeq(const Cell& difference) const {
  if (difference.isWord()) return difference.word() <= 0;
  if (const mpz_class* wide = difference.get<mpz_class>()) return *wide < 0;
  const mpz_class t = modulus_.t(toValue(difference));
  return t <= 0 || (!modulus_.isZero() && t > greatest_);
}

Cell CellArithmetic::successor(const Cell& address) const {
  if (address.isWord()) return open(address.word() + 1);
  return fromValue(modulus_.successor(toValue(address)));
}

Cell CellArithmetic::subtract(const Cell& minuend, const Cell& subtrahend) const {
  if (minuend.isWord() && subtrahend.isWord()) return open(minuend.word() - subtrahend.word());
  if (minuend.isShare() || subtrahend.isShare()) return tape_->subtract(minuend, subtrahend);
  if (minuend.get<Value>() != nullptr || subtrahend.get<Value>() != nullptr) {
    return subtractLiterals(minuend, subtrahend);
  }
  if (subtrahend.is(0)) return minuend;
  if (minuend.sharesBox(subtrahend) && minuend.isInverted() == subtrahend.isInverted()) return {};
  if (!isOpen(minuend) || !isOpen(subtrahend)) return subtractCiphertexts(minuend, subtrahend);

  mpz_class difference;
  mpz_sub(difference.get_mpz_t(), IntegerView(minuend).get(), IntegerView(subtrahend).get());
  return open(std::move(difference));
}

Cell CellArithmetic::reduced(const Cell& cell) const {
  const Value* literal = cell.get<Value>();
  if (literal == nullptr) return cell;
  return fromValue(modulus_.fromParts(modulus_.t(*literal) % modulus_.n(), modulus_.s(*literal)));
}

Cell CellArithmetic::subtractLiterals(const Cell& minuend, const Cell& subtrahend) const {
  if (!modulus_.isZero()) return subtract(reduced(minuend), reduced(subtrahend));
  const Value left = toValue(minuend);
  const Value right = toValue(subtrahend);
  if (modulus_.s(left) != modulus_.s(right)) {
    throw MachineFault("with N = 0, a subtraction needs the same tag after both dots");
  }
  const Cell t = open(modulus_.t(left) - modulus_.t(right));
  return fromValue(modulus_.fromParts(modulus_.t(toValue(t)), modulus_.s(left)));
}

Cell CellArithmetic::subtractCiphertexts(const Cell& minuend, const Cell& subtrahend) const {
  if (isOpen(subtrahend)) return addCiphertexts({minuend, subtract(Cell(), subtrahend)});
  if (minuend.is(0)) return subtrahend.inverted();
  return addCiphertexts({subtrahend.inverted(), minuend});
}

Cell CellArithmetic::addCiphertexts(CipherSum sum) const {
  if (deferral_ != nullptr) return deferral_->defer(std::move(sum));
  if (Ciphertext* doubled = sum.doubledFraction()) {
    doubled->value = {divideOut(ring(), FractionView(doubled->value)), {}};
  }
  return fromFraction(evaluate(sum));
}

Fraction CellArithmetic::evaluate(const CipherSum& sum) const {
  if (const std::optional<mpz_class> m = integer(sum.addend)) {
    return addOpen(ring(), sum.ciphertext.fraction(), *m);
  }
  return multiply(ring(), sum.ciphertext.fraction(), sum.addend.fraction());
}

}  // namespace secc::runtime
