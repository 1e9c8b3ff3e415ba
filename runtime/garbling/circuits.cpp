#include "runtime/garbling/circuits.h"

#include <algorithm>

namespace secc::runtime {
namespace {

/// Copies of a circuit, which take each gate together.
class Lanes {
 public:
  Lanes(Gates& gates, unsigned bits, std::span<const Label> r, const BitString& z, size_t firstBit)
      : gates_(gates), bits_(bits), count_(r.size() / bits), r_(r), z_(r.size(), Label{}) {
    gates.flip(z_, z, firstBit);
  }

  /// The low bits of z − r − `borrowed`.
  Labels difference(Label borrowed) {
    Labels bits(r_.size());
    Labels rows(3 * count_, borrowed);
    const std::span<Label> borrow = std::span(rows).first(count_);
    const std::span<Label> left = std::span(rows).subspan(count_, count_);
    const std::span<Label> right = std::span(rows).last(count_);
    const Label one = gates_.one();
    // The next borrow is the majority of this one, r and not z.
    for (size_t bit = 0; bit < bits_; ++bit) {
      for (size_t lane = 0; lane < count_; ++lane) {
        const size_t at = lane * bits_ + bit;
        const Label now = bit == 0 ? borrowed : borrow[lane] ^ left[lane];
        const Label z = z_[at];
        const Label r = r_[at];
        borrow[lane] = now;
        left[lane] = now ^ z ^ one;
        right[lane] = now ^ r;
        bits[at] = now ^ r ^ z;
      }
      if (bit + 1 < bits_) gates_.both(left, right, left);
    }
    return bits;
  }

  /// Wire `bit` of each lane, XOR `flip`.
  Labels column(const Labels& wires, size_t bit, Label flip = {}) const {
    Labels result(count_);
    for (size_t lane = 0; lane < count_; ++lane) result[lane] = wires[lane * bits_ + bit] ^ flip;
    return result;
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
  Gates& gates_;
  size_t bits_;
  size_t count_;
  std::span<const Label> r_;
  Labels z_;
};

// A value that may not fit can have the low bits 100…0, for which x is negative and x − 1 is not.
// It must have neither sign, so that −x has the opposite one.
Labels testSign(const Circuit& circuit, Lanes& lanes, Label one) {
  const size_t top = circuit.inputBits - 1;
  Labels isPositive;
  Labels isNegative;
  if (circuit.wantsPositive || circuit.mayNotFit) {
    isPositive = lanes.column(lanes.difference(one), top, one);
  }
  if (circuit.wantsNegative || circuit.mayNotFit) {
    isNegative = lanes.column(lanes.difference({}), top);
  }
  std::vector<Labels> signs;
  const auto add = [&](const Labels& wanted, const Labels& other) {
    signs.push_back(circuit.mayNotFit ? lanes.both(lanes.negated(other), wanted) : wanted);
  };
  if (circuit.wantsPositive) add(isPositive, isNegative);
  if (circuit.wantsNegative) add(isNegative, isPositive);
  return lanes.interleave(signs);
}

Labels testRange(const Circuit& circuit, Lanes& lanes, Label one) {
  const Labels bits = lanes.difference({});
  Labels isInside = lanes.column(bits, circuit.rangeBits, one);
  for (size_t bit = circuit.rangeBits + 1; bit < circuit.inputBits; ++bit) {
    isInside = lanes.both(lanes.column(bits, bit, one), isInside);
  }
  std::vector<Labels> outputs;
  for (size_t bit = 0; bit < circuit.rangeBits; ++bit) {
    outputs.push_back(lanes.both(lanes.column(bits, bit), isInside));
  }
  outputs.push_back(isInside);
  return lanes.interleave(outputs);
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

unsigned Circuit::outputBits() const {
  if (kind == Kind::Sign) return (wantsPositive ? 1 : 0) + (wantsNegative ? 1 : 0);
  return kind == Kind::Range ? rangeBits + 1 : inputBits;
}

size_t Circuit::andGates() const {
  const size_t difference = inputBits - 1;
  if (kind == Kind::Sign) {
    return mayNotFit ? 2 * difference + outputBits() : outputBits() * difference;
  }
  if (kind == Kind::Range) return 2 * difference;
  return kind == Kind::Bits ? difference : 0;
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
  return kind == Kind::Range ? testRange(*this, lanes, gates.one()) : lanes.difference({});
}

}  // namespace secc::runtime
