// The last bit that is kept lies 8 c + f places above the lowest that it can have. One round of
// tests on sums of bytes finds c, and one on a single byte finds f. Each also selects the bits that
// the next step needs, so only the first split is wide.

#include "middle/lower/rounding.h"

#include <algorithm>
#include <map>

namespace secc::middle {
namespace {

constexpr int kByteBits = 8;

class Rounder {
 public:
  Rounder(Circuit& circuit, const Number& x, ir::Rounding format)
      : circuit_(circuit),
        arithmetic_(circuit),
        format_(format),
        leadingByte_((format.digits + kByteBits - 1) / kByteBits),
        guardBits_(kByteBits * leadingByte_ - format.digits + 1) {
    cutIntoBytes(arithmetic_.decompose(x, format.width));
  }

  Number run(const Number& least) {
    const int lowest = format_.fewest - format_.digits;
    const Number wanted = shortened(least - Number::constant(lowest));
    // From that place on the result is 0.
    const mpz_class most =
        std::max<mpz_class>(format_.width - format_.fewest,
                            std::min<mpz_class>(wanted.bounds.high, format_.width + 1 - lowest));
    const int steps = static_cast<int>(most.get_si()) / kByteBits;
    const int top = steps * kByteBits + kByteBits - 1;
    const Number slack = atLeastZero(wanted.times(-1));
    const Number floor =
        within(wanted + slack - atLeastZero(wanted - Number::constant(top)), {0, top});
    const Bits floorBits = arithmetic_.decompose(floor, std::max(bitLength(top), 4U));
    const Number floorBytes = arithmetic_.compose({floorBits.begin() + 3, floorBits.end()}, false);

    Window window = selectBytes(floorBytes, steps);
    // In its own byte the floor counts as a set bit.
    const Number gap = powerOf({floorBits.begin(), floorBits.begin() + 3}) - window.lead;
    const AffineExpr floorDecides =
        arithmetic_.isPositive(gap + (floorBytes - window.place).times(powerOfTwo(kByteBits)));
    window.lead = within(window.lead + gated(floorDecides, gap), Interval::ofUnsigned(kByteBits));
    const auto [significand, place] = roundWindow(window);

    const Number field =
        within(place - floor + gated(arithmetic_.isPositive(entry(sumsFrom_, firstByte_)), slack),
               {0, slack.bounds.high + top});
    const mpz_class unit = powerOfTwo(format_.digits - 1);
    const Number infinity = Number::constant(unit * format_.infinity);
    const AffineExpr overflows =
        arithmetic_.isPositive(field - Number::constant(format_.infinity - 2));
    return within(arithmetic_.choose(overflows, infinity, field.times(unit) + significand),
                  {0, infinity.bounds.high});
  }

 private:
  /// By the number of a byte. Byte c has the `guardBits_` below the last kept bit if f is 0.
  using ByByte = std::map<int, Number>;

  /// What the result takes of x, given c.
  struct Window {
    Number place;  ///< c.
    Number below;  ///< The sum of the bytes below c.
    Number whole;  ///< The number that starts with byte c.
    Number high;   ///< The one that starts two bytes later.
    Number lead;   ///< The byte whose highest set bit is bit f.
  };

  static Number entry(const ByByte& numbers, int byte) {
    return numbers.contains(byte) ? numbers.at(byte) : Number();
  }
  Number shortened(const Number& x) { return {circuit_.shortened(x.form, 1), x.bounds}; }
  Number within(const Number& x, const Interval& bounds) {
    return arithmetic_.within(x, x.bounds.clampedTo(bounds));
  }
  Number gated(const AffineExpr& bit, const Number& x) {
    if (bit.isConstant()) return bit == 0 ? Number() : x;
    return {circuit_.gate(bit, x.form), x.bounds.hull({})};
  }
  Number atLeastZero(const Number& x) {
    return within(gated(arithmetic_.isPositive(x), x), {0, std::max<mpz_class>(x.bounds.high, 0)});
  }

  void cutIntoBytes(const Bits& bits) {
    const int origin = format_.fewest - 1 - kByteBits * leadingByte_;
    firstByte_ = -std::max(origin + kByteBits - 1, 0) / kByteBits;
    for (int byte = (format_.width - 1 - origin) / kByteBits; byte >= firstByte_; --byte) {
      Bits some;
      for (int at = origin + kByteBits * byte; some.size() < kByteBits; ++at)
        some.push_back(at >= 0 && at < format_.width ? bits[at] : 0);
      const Number& number = bytes_[byte] = shortened(arithmetic_.compose(some, false));
      sumsFrom_[byte] = shortened(number + entry(sumsFrom_, byte + 1));
      numbersFrom_[byte] =
          shortened(number + entry(numbersFrom_, byte + 1).times(powerOfTwo(kByteBits)));
    }
  }

  Number powerOf(const Bits& exponent) {
    Number power = Number::constant(1);
    for (const auto& [index, bit] : llvm::enumerate(exponent))
      power = shortened(power + gated(bit, power).times(powerOfTwo(1U << index) - 1));
    return power;
  }

  // A test for each byte but the first says whether c reaches it, and adds what then changes.
  Window selectBytes(const Number& floorBytes, int steps) {
    Window window{
        {}, {}, entry(numbersFrom_, 0), entry(numbersFrom_, 2), entry(bytes_, leadingByte_)};
    for (int byte = firstByte_; byte < 0; ++byte) window.below = window.below + bytes_[byte];
    for (int byte = 1; byte <= steps; ++byte) {
      const AffineExpr reaches =
          arithmetic_.isPositive(entry(sumsFrom_, leadingByte_ + byte).times(byte) + floorBytes -
                                 Number::constant(byte - 1));
      const auto advance = [&](Number& number, const ByByte& numbers, int offset) {
        const Number change = entry(numbers, byte + offset) - entry(numbers, byte + offset - 1);
        number = number + gated(reaches, shortened(change));
      };
      window.place = window.place + Number::bit(reaches);
      window.below = window.below + gated(reaches, entry(bytes_, byte - 1));
      advance(window.whole, numbersFrom_, 0);
      advance(window.high, numbersFrom_, 2);
      advance(window.lead, bytes_, leadingByte_);
    }
    window.place = within(window.place, {0, steps});
    window.below = within(window.below, {0, window.below.bounds.high});
    window.high = within(window.high, Interval::ofUnsigned(kByteBits * (leadingByte_ - 1)));
    window.lead = within(window.lead, Interval::ofUnsigned(kByteBits));
    return window;
  }

  /// The significand, and 8 c + f. Of the window, only the low two bytes need rounding.
  std::pair<Number, Number> roundWindow(const Window& window) {
    const Number twoBytes = window.whole - window.high.times(powerOfTwo(2 * kByteBits));
    const Number low = within(twoBytes.times(2) + Number::bit(arithmetic_.isPositive(window.below)),
                              Interval::ofUnsigned(2 * kByteBits + 1));
    // By Horner's rule, each becomes 2^(7 - f) times as large.
    Number place = window.place.times(kByteBits);
    Number movedLow = low;
    Number movedHigh = window.high;
    for (unsigned bit = 1; bit < kByteBits; ++bit) {
      const AffineExpr reaches =
          arithmetic_.isPositive(window.lead - Number::constant(powerOfTwo(bit) - 1));
      place = place + Number::bit(reaches);
      movedLow = shortened(movedLow.times(2) - gated(reaches, low));
      movedHigh = shortened(movedHigh.times(2) - gated(reaches, window.high));
    }
    const unsigned last = kByteBits + guardBits_;
    const Number raised = within(movedLow, Interval::ofUnsigned(3 * kByteBits)) +
                          Number::constant(powerOfTwo(last - 1));
    const Bits bits = arithmetic_.decompose(raised, 3 * kByteBits + 1);
    // An odd result stays so unless it was a tie.
    const Number tail = arithmetic_.reduce(raised, last + 1, false);
    const AffineExpr staysOdd = arithmetic_.isPositive(tail - Number::constant(powerOfTwo(last)));
    const Number significand =
        movedHigh.times(powerOfTwo(kByteBits + 1 - guardBits_)) + Number::bit(staysOdd) +
        arithmetic_.compose({bits.begin() + last + 1, bits.end()}, false).times(2);
    return {within(significand, {0, powerOfTwo(format_.digits)}), place};
  }

  Circuit& circuit_;
  PrivateArithmetic arithmetic_;
  ir::Rounding format_;
  int leadingByte_;  ///< For c = 0.
  int guardBits_;
  int firstByte_ = 0;
  ByByte bytes_;
  ByByte sumsFrom_;
  ByByte numbersFrom_;
};

}  // namespace

Number roundToFormat(Circuit& circuit, const Number& x, const Number& least, ir::Rounding format) {
  return Rounder(circuit, x, format).run(least);
}

}  // namespace secc::middle
