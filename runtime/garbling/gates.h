#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/crypto/shares.h"
#include "runtime/garbling/kernels/kernel.h"

/// Garbled circuits with half gates (Zahur, Rosulek and Evans, 2015). The garbler holds each wire's
/// label for 0. The evaluator holds the label for the wire's value, which it cannot tell. XOR of
/// wires is `^` for both, and `Label{}` is the constant 0.
namespace secc::runtime {

inline constexpr size_t kAndGateBytes = 2 * sizeof(Label);

/// A run of wires that spell a number, lowest bit first, and how many values it multiplies.
struct Factor {
  unsigned bits = 1;
  bool isSigned = false;
  size_t values = 1;
};

/// The gates that are not free, on many wires at once. One description of a circuit serves both
/// sides, and both run in constant time. Each gate takes the next tweaks and the next bytes of the
/// table, so no tweak is used twice.
class Gates {
 public:
  static Gates garbler(Hasher hasher, Label offset, std::span<char> table) {
    return {true, hasher, offset, table.data(), {table.data(), table.size()}};
  }
  static Gates evaluator(Hasher hasher, std::string_view table) {
    return {false, hasher, Label{}, nullptr, table};
  }

  bool isGarbler() const { return isGarbler_; }
  bool isTableUsedUp() const { return position_ == table_.size(); }

  /// The constant 1.
  Label one() const { return offset_; }

  /// XORs the bits from `first` on into the wires. Only the garbler's bits count.
  void flip(std::span<Label> wires, const BitString& bits, size_t first) const;

  /// out[i] = a[i] AND b[i]. `out` may be one of the two.
  void both(std::span<const Label> a, std::span<const Label> b, std::span<Label> out);

  void ripple(const Ripple& ripple);

  /// Multiplies numbers on wires by values that the garbler knows (Gilboa, 1999). Number i takes
  /// the values from i·`factor.values` on, and each is replaced by this side's share of its
  /// product. The evaluator's values do not count. It takes a word of the table for each bit and
  /// value.
  template <typename Word>
  void multiply(std::span<const Label> wires, Factor factor, std::span<Word> values);

 private:
  Gates(bool isGarbler, Hasher hasher, Label offset, char* written, std::string_view table)
      : hasher_(hasher), offset_(offset), isGarbler_(isGarbler), written_(written), table_(table) {}

  /// Where the next `bytes` of the table begin.
  size_t advance(size_t bytes);
  /// `copies` hashes of each wire, and for the garbler then those of its labels for 1.
  const char* padsOf(std::span<const Label> wires, size_t copies);

  const GateKernel& kernel_ = chosenGateKernel();
  Hasher hasher_;
  Label offset_;
  bool isGarbler_;
  char* written_;
  std::string_view table_;
  size_t position_ = 0;
  Labels pads_;
};

}  // namespace secc::runtime
