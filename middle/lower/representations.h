#pragma once

#include <array>

#include "middle/lower/analyses.h"
#include "middle/lower/private_arithmetic.h"

namespace secc::middle {

/// A number that is congruent to a value modulo 2^valid; `valid` covers the bits that are demanded.
struct Integer {
  Number number;
  unsigned valid = 0;

  bool isExact(unsigned width, bool isSigned) const {
    return valid >= width && Interval::ofType(width, isSigned).contains(number.bounds);
  }
};

/// The forms in which the integers of one function are at hand: a congruent number, the very value,
/// or bits. Each is made from another when it is first needed, and then kept. Open values and
/// constants come in every form for no G.
class Representations {
 public:
  Representations(const Analyses& analyses, Emitter& emitter, Circuit& circuit);

  void define(const Value* value, Integer integer);
  void define(const Value* value, Bits bits);

  Integer congruent(Value* value);
  Number exact(Value* value, bool isSigned);
  AffineExpr bit(Value* value) { return exact(value, false).form; }
  Bits bits(Value* value, unsigned count);

  /// Congruent, and below 2^mostBits if that is not less than its width.
  Integer bounded(Value* value, unsigned mostBits);

  /// `value` as it enters `receiver`, a sum, a choice or a carrier; see `LateGroup`.
  Integer entering(Value* value, const Value* receiver);

  /// The result of an `add` or a `sub`, or of a concatenation.
  Integer sum(const Instruction& operation);

  /// Applies the promise of `nsw` or `nuw` to the `result` of `left` and `right`.
  Integer withoutOverflow(const Instruction& operation, Integer result, const Integer& left,
                          const Integer& right);

  /// Whether `value` needs no decomposition, or none that has not been started.
  bool hasBits(const Value* value) { return findBits(value, true, 0); }

  /// The most bits that a number may have, so that sums of a few stay within G's reach.
  static constexpr unsigned kMostBits = 187;

 private:
  struct KeptBits {
    Bits bits;
    bool isDecomposed;
  };

  bool isMadeOfBits(const Value* value) { return findBits(value, false, 0); }
  bool findBits(const Value* value, bool countsDecomposed, unsigned depth);
  Integer refined(const Value* value, Integer integer) const;
  [[nodiscard]] MaskBounds::Scope converting(const Value* value);
  Integer composed(Value* value);
  std::optional<Integer> shiftedWhole(Value* value);
  Integer wiredInteger(Value* value, const Wiring& wiring);
  Bits wiredBits(Value* value, const Wiring& wiring, unsigned count);
  Bits decomposed(Value* value, unsigned count);
  Number openNumber(Value* value, bool isSigned);
  Bits openBits(Value* value);

  const Analyses& analyses_;
  Emitter& emitter_;
  Circuit& circuit_;
  MaskBounds& bounds_;
  PrivateArithmetic arithmetic_;
  DominatedMap<const Value*, Integer> integers_;
  DominatedMap<const Value*, KeptBits> bits_;
  std::array<DominatedMap<const Value*, Number>, 2> exact_;  ///< Unsigned, then signed.
};

}  // namespace secc::middle
