#include "runtime/garbling/circuits.h"

#include <algorithm>

namespace secc::runtime {
namespace {

/// Copies of a circuit, which take each gate together.
class Lanes {
 public:
  Lanes(Gates& gates, unsigned bits, std::span<const Label> r, const BitString& z, size_t firstBit)
      : gates_(gates), bits_(bits), count_(r.size() / bits), r_(r), z_(z), firstBit_(firstBit) {}

  /// The bits of z − r − `borrowed` from `lowest` on, each as a column.
  std::vector<Labels> difference(Label borrowed, size_t lowest) {
    std::vector<Labels> bits;
    Labels borrow(count_, borrowed);
    Labels left(count_, Label{});
    Labels right(count_);
    const Label one = gates_.one();
    // The next borrow is the majority of this one, r and not z.
    for (size_t bit = 0; bit < bits_; ++bit) {
      forEachLane(bit, [=, borrow = borrow.data(), left = left.data(), right = right.data()](
                           size_t lane, Label z, Label r) {
        const Label now = borrow[lane] ^ left[lane];
        borrow[lane] = now;
        left[lane] = now ^ z ^ one;
        right[lane] = now ^ r;
      });
      if (bit >= lowest) {
        Labels& column = bits.emplace_back(count_);
        for (size_t lane = 0; lane < count_; ++lane) {
          column[lane] = left[lane] ^ right[lane] ^ borrow[lane] ^ one;
        }
      }
      if (bit + 1 < bits_) gates_.both(left, right, left);
    }
    return bits;
  }

  Labels isEqual() {
    Labels all(count_);
    Labels same(count_);
    const Label one = gates_.one();
    for (size_t bit = 0; bit < bits_; ++bit) {
      forEachLane(bit, [=, wires = (bit == 0 ? all : same).data()](size_t lane, Label z, Label r) {
        wires[lane] = z ^ r ^ one;
      });
      if (bit != 0) gates_.both(all, same, all);
    }
    return all;
  }

  Labels negated(Labels wires) const {
    for (Label& wire : wires) wire = wire ^ gates_.one();
    return wires;
  }

  Labels both(Labels a, const Labels& b) {
    gates_.both(a, b, a);
    return a;
  }

  Labels interleave(const std::vector<Labels>& columns) const {
    Labels wires(count_ * columns.size());
    for (size_t at = 0; at < columns.size(); ++at) {
      for (size_t lane = 0; lane < count_; ++lane) {
        wires[lane * columns.size() + at] = columns[at][lane];
      }
    }
    return wires;
  }

 private:
  /// Calls `visit` with each lane's wires for that bit of z and of r.
  template <typename Visit>
  void forEachLane(size_t bit, const Visit& visit) const {
    const Label one = gates_.one();
    const size_t count = count_;
    const size_t bits = bits_;
    const Label* r = r_.data() + bit;
    if (!gates_.isGarbler()) {
      for (size_t lane = 0; lane < count; ++lane) visit(lane, Label{}, r[lane * bits]);
      return;
    }
    const mp_limb_t* z = z_.limbs().data();
    for (size_t lane = 0, at = firstBit_ + bit; lane < count; ++lane, at += bits) {
      visit(lane, one.times(z[at / GMP_NUMB_BITS] >> at % GMP_NUMB_BITS & 1), r[lane * bits]);
    }
  }

  Gates& gates_;
  size_t bits_;
  size_t count_;
  std::span<const Label> r_;
  const BitString& z_;
  size_t firstBit_;
};

// A value that may not fit can have the low bits 100…0, for which x is negative and x − 1 is not.
// It must have neither sign, so that −x has the opposite one.
Labels testSign(const Circuit& circuit, Lanes& lanes, Label one) {
  const size_t top = circuit.inputBits - 1;
  Labels isPositive;
  Labels isNegative;
  if (circuit.wantsPositive || circuit.mayNotFit) {
    isPositive = lanes.negated(lanes.difference(one, top).front());
  }
  if (circuit.wantsNegative || circuit.mayNotFit) {
    isNegative = lanes.difference({}, top).front();
  }
  std::vector<Labels> signs;
  const auto add = [&](const Labels& wanted, const Labels& other) {
    signs.push_back(circuit.mayNotFit ? lanes.both(lanes.negated(other), wanted) : wanted);
  };
  if (circuit.wantsPositive) add(isPositive, isNegative);
  if (circuit.wantsNegative) add(isNegative, isPositive);
  return lanes.interleave(signs);
}

Labels testRange(const Circuit& circuit, Lanes& lanes) {
  std::vector<Labels> bits = lanes.difference({}, 0);
  Labels isInside = lanes.negated(bits[circuit.rangeBits]);
  for (size_t bit = circuit.rangeBits + 1; bit < circuit.inputBits; ++bit) {
    isInside = lanes.both(lanes.negated(bits[bit]), isInside);
  }
  bits.resize(circuit.rangeBits);
  for (Labels& bit : bits) bit = lanes.both(bit, isInside);
  bits.push_back(isInside);
  return lanes.interleave(bits);
}

}  // namespace

unsigned signedBits(port::Bound bound, unsigned most) {
  return bound.kind == port::Bound::Kind::Bits ? std::min(bound.bits + 1, most) : most;
}

Circuit Circuit::sign(port::Bound bound, unsigned mostBits, bool wantsPositive,
                      bool wantsNegative) {
  const unsigned most = std::min(mostBits, port::kPlaintextBits + 1);
  return {Kind::Sign, signedBits(bound, most), wantsPositive, wantsNegative,
          signedBits(bound, most + 1) > most};
}

// The top bit does not count, since 100…0 has no sign.
Circuit Circuit::nonZero(port::Bound bound, unsigned mostBits) {
  return {Kind::NonZero, std::max(sign(bound, mostBits, true, true).inputBits - 1, 1U)};
}

unsigned Circuit::outputBits() const {
  if (kind == Kind::NonZero) return 1;
  if (kind == Kind::Sign) return (wantsPositive ? 1 : 0) + (wantsNegative ? 1 : 0);
  return kind == Kind::Range ? rangeBits + 1 : inputBits;
}

size_t Circuit::andGates() const {
  const size_t difference = inputBits - 1;
  if (kind == Kind::Sign) {
    return mayNotFit ? 2 * difference + outputBits() : outputBits() * difference;
  }
  if (kind == Kind::Range) return 2 * difference;
  return kind == Kind::Xor ? 0 : difference;
}

Labels Circuit::run(Gates& gates, std::span<const Label> r, const BitString& z,
                    size_t firstBit) const {
  if (kind == Kind::Xor) {
    Labels bits(r.size());
    std::ranges::copy(r, bits.begin());
    gates.flip(bits, z, firstBit);
    return bits;
  }
  Lanes lanes(gates, inputBits, r, z, firstBit);
  if (kind == Kind::Sign) return testSign(*this, lanes, gates.one());
  if (kind == Kind::NonZero) return lanes.negated(lanes.isEqual());
  return kind == Kind::Range ? testRange(*this, lanes) : lanes.interleave(lanes.difference({}, 0));
}

}  // namespace secc::runtime
