#pragma once

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"

namespace secc::middle {

/// An operation that costs nothing on bits, and so is carried out only when its result is needed,
/// in the form that is needed.
struct Wiring {
  enum class Kind {
    None,
    Extend,
    Truncate,
    ShiftLeft,    ///< By `count`; also a product with a power of two.
    ShiftRight,   ///< By `count`.
    KeepLow,      ///< `& (2^count - 1)`.
    Invert,       ///< `~`.
    Concatenate,  ///< `|`, `^` or `+` of `operand`, which fits in `count` bits, and `high`, which
                  ///< is 0 there.
  };

  Kind kind = Kind::None;
  Value* operand = nullptr;
  unsigned count = 0;
  Value* high = nullptr;
};

/// What an output needs: `value` modulo 2^bits. `decrypt` does that reduction, for nothing.
struct Printed {
  Value* value;
  unsigned bits;
  bool isSigned;
};

/// How the bits of each private value are used.
class BitUse {
 public:
  BitUse(Module& module, const PrivateValues& privateValues, const ValueRanges& ranges);

  Wiring wiringOf(const Value* value) const { return wirings_.lookup(value); }
  Printed printedBy(const CallInst& print) const;

  /// How many low bits of `value` matter to its users; at least 1.
  unsigned demandOf(const Value* value) const { return std::max(1U, demands_.lookup(value)); }

  /// Some user takes `value` apart into bits.
  bool wantsBits(const Value* value) const { return wanted_.contains(value); }

  /// `value` is wanted as bits, and on some path it is made of bits.
  bool staysBits(const Value* value) const { return wantsBits(value) && made_.contains(value); }

 private:
  void demandOperands(const Instruction& instruction);
  bool worksOnBits(const Instruction& instruction) const;
  bool passesBits(const Use& use) const;
  bool takesAllBits(const Value& value) const;
  void followBits(ArrayRef<const Instruction*> instructions);

  DenseMap<const Value*, Wiring> wirings_;
  DenseMap<const Value*, unsigned> demands_;
  DenseSet<const Value*> wanted_;
  DenseSet<const Value*> made_;
};

}  // namespace secc::middle
