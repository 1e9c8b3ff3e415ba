#include "runtime/garbling/circuits.h"

#include <algorithm>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

/// Copies of a circuit, which take each gate together.
class Lanes {
 public:
  Lanes(Gates& gates, unsigned bits, std::span<const Label> r, const BitString& z, size_t firstBit)
      : gates_(gates), bits_(bits), count_(r.size() / bits), r_(r) {
    if (!gates.isGarbler()) return;
    z_.reserve(count_ * sliceCount(bits, GMP_NUMB_BITS));
    for (size_t bit = 0; bit < bits; bit += GMP_NUMB_BITS) {
      for (size_t lane = 0; lane < count_; ++lane) {
        z_.push_back(bitsAt(z.limbs(), firstBit + lane * bits + bit, GMP_NUMB_BITS));
      }
    }
  }

  /// Each lane's bits of z − r − `borrowed`, from `lowest` on.
  Labels difference(Label borrowed, size_t lowest) { return ripple(false, borrowed, lowest); }
  Labels differs() { return ripple(true, {}, bits_ - 1); }

  Labels negated(Labels wires) const {
    for (Label& wire : wires) wire = wire ^ gates_.one();
    return wires;
  }

  Labels both(Labels a, const Labels& b) {
    gates_.both(a, b, a);
    return a;
  }

  Labels column(const Labels& wires, size_t index) const {
    Labels result(count_);
    for (size_t lane = 0; lane < count_; ++lane) result[lane] = wires[lane * bits_ + index];
    return result;
  }

  Labels interleave(std::vector<Labels> columns) const {
    if (columns.size() == 1) return std::move(columns.front());
    Labels wires(count_ * columns.size());
    for (size_t at = 0; at < columns.size(); ++at) {
      for (size_t lane = 0; lane < count_; ++lane) {
        wires[lane * columns.size() + at] = columns[at][lane];
      }
    }
    return wires;
  }

 private:
  Labels ripple(bool isTest, Label borrowed, size_t lowest) {
    Labels out(count_ * (bits_ - lowest));
    gates_.ripple({count_, bits_, r_.data(), z_.data(), isTest, borrowed, lowest, out.data()});
    return out;
  }

  Gates& gates_;
  size_t bits_;
  size_t count_;
  std::span<const Label> r_;
  std::vector<uint64_t> z_;
};

// A value that may not fit can have the low bits 100…0, for which x is negative and x − 1 is not.
// It must have neither sign, so that −x has the opposite one.
Labels testSign(const Circuit& circuit, Lanes& lanes, Label one) {
  const size_t top = circuit.inputBits - 1;
  Labels isPositive;
  Labels isNegative;
  if (circuit.wantsPositive || circuit.mayNotFit) {
    isPositive = lanes.negated(lanes.difference(one, top));
  }
  if (circuit.wantsNegative || circuit.mayNotFit) {
    isNegative = lanes.difference({}, top);
  }
  std::vector<Labels> signs;
  const auto add = [&](const Labels& wanted, const Labels& other) {
    signs.push_back(circuit.mayNotFit ? lanes.both(lanes.negated(other), wanted) : wanted);
  };
  if (circuit.wantsPositive) add(isPositive, isNegative);
  if (circuit.wantsNegative) add(isNegative, isPositive);
  return lanes.interleave(std::move(signs));
}

Labels testRange(const Circuit& circuit, Lanes& lanes) {
  const Labels x = lanes.difference({}, 0);
  Labels isInside = lanes.negated(lanes.column(x, circuit.rangeBits));
  for (size_t bit = circuit.rangeBits + 1; bit < circuit.inputBits; ++bit) {
    isInside = lanes.both(lanes.negated(lanes.column(x, bit)), isInside);
  }
  std::vector<Labels> bits;
  for (size_t bit = 0; bit < circuit.rangeBits; ++bit) {
    bits.push_back(lanes.both(lanes.column(x, bit), isInside));
  }
  bits.push_back(std::move(isInside));
  return lanes.interleave(std::move(bits));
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
  if (kind == Kind::NonZero) return lanes.differs();
  return kind == Kind::Range ? testRange(*this, lanes) : lanes.difference({}, 0);
}

}  // namespace secc::runtime
