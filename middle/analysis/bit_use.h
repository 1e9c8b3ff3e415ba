#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"

namespace llvm {
class CallInst;
}  // namespace llvm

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
  llvm::Value* operand = nullptr;
  unsigned count = 0;
  llvm::Value* high = nullptr;
};

/// What an output needs: `value` modulo 2^bits. `decrypt` does that reduction, for nothing.
struct Printed {
  llvm::Value* value;
  unsigned bits;
  bool isSigned;
};

/// How the bits of each private value are used.
class BitUse {
 public:
  BitUse(llvm::Module& module, const PrivateValues& privateValues, const ValueRanges& ranges);

  Wiring wiringOf(const llvm::Value* value) const { return wirings_.lookup(value); }
  Printed printedBy(const llvm::CallInst& print) const;

  /// How many low bits of `value` matter to its users; at least 1.
  unsigned demandOf(const llvm::Value* value) const { return std::max(1U, demands_.lookup(value)); }

  /// Some user takes `value` apart into bits.
  bool wantsBits(const llvm::Value* value) const { return wanted_.contains(value); }

  /// `value` is wanted as bits, and on some path it is made of bits.
  bool staysBits(const llvm::Value* value) const {
    return wantsBits(value) && made_.contains(value);
  }

 private:
  void demandOperands(const llvm::Instruction& instruction);
  bool worksOnBits(const llvm::Instruction& instruction) const;
  bool passesBits(const llvm::Use& use) const;
  void followBits(llvm::ArrayRef<const llvm::Instruction*> instructions);

  llvm::DenseMap<const llvm::Value*, Wiring> wirings_;
  llvm::DenseMap<const llvm::Value*, unsigned> demands_;
  llvm::DenseSet<const llvm::Value*> wanted_;
  llvm::DenseSet<const llvm::Value*> made_;
};

}  // namespace secc::middle
