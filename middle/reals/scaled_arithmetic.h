#pragma once

#include <optional>

#include "middle/reals/scale.h"
#include "support/image/port_protocol.h"

namespace secc::middle {

/// Exact arithmetic on scaled integers. Only a product of private numbers, a division by one, a
/// comparison and `rounded` cost G calls. No result is wider than `kMostBits`.
class ScaledArithmetic {
 public:
  static constexpr unsigned kMostBits = port::kPlaintextBits;
  /// Of the divisors of one scale together.
  static constexpr unsigned kMostDivisorBits = 100;

  /// Without a builder it finds only scales and widths.
  ScaledArithmetic(unsigned precision, IRBuilder<>* builder)
      : precision_(precision), builder_(builder) {}

  /// The width that any real needs at this scale.
  static unsigned fullWidth(const Scale& scale);
  /// The width of x at a multiple of its scale.
  static unsigned widthAt(const Scaled& x, const Scale& scale);

  /// From a number of units of the last place.
  Scaled ofUnits(Value* units, bool isOpen) const;

  /// The number of x, as a constant or a private integer of that many bits.
  Value* sized(const Scaled& x, unsigned width);
  Scaled at(const Scaled& x, const Scale& scale);
  /// Brings them to one scale, and gives the width that holds each.
  unsigned align(llvm::MutableArrayRef<Scaled> values);

  Scaled add(const Scaled& x, const Scaled& y, bool subtracts);
  /// If it `mustFit`, the product is rounded so that it can be tested even past the range.
  Scaled multiply(Scaled x, Scaled y, bool mustFit);
  Scaled divide(const Scaled& x, const Scaled& y);
  Scaled divide(Scaled x, const Divisor& divisor);
  Value* compare(llvm::CmpInst::Predicate predicate, const Scaled& x, const Scaled& y);
  Value* floor(Scaled x);

  /// The same, with a private fault at `site` if it has overflowed. C must always run this place.
  Scaled checked(Scaled x, Value* site);

  /// With no divisors, and no more bits after the point than the precision.
  Scaled rounded(Scaled x);
  /// With no divisors; for no G call, if there is room.
  Scaled withoutDivisors(const Scaled& x);

  /// How often it has dropped bits or divided, which is right only inside the range.
  unsigned cuts() const { return cuts_; }

  /// As an open `i64`.
  Value* magnitudeOf(const Divisor& divisor);

 private:
  using Opcode = Instruction::BinaryOps;

  Scaled combine(Opcode opcode, const Scaled& x, const Scaled& y, Scale scale, unsigned width);
  Scaled constant(const APInt& number, unsigned shift) const;
  Scaled shiftedTo(const Scaled& x, unsigned shift, bool toNearest);
  std::optional<unsigned> reciprocalBits(const Scaled& x, bool hasRealDivisor) const;
  Scaled byReciprocal(const Scaled& x, Value* realDivisor);
  Scaled byConstant(Scaled x, const Scaled& y);
  Scaled quotient(const Scaled& x, const Scaled& y);
  bool hasRoomToDivide(const Scaled& x, const Scaled& y) const;

  unsigned precision_;
  unsigned cuts_ = 0;
  IRBuilder<>* builder_;
  DenseMap<Value*, Value*> magnitudes_;
};

}  // namespace secc::middle
