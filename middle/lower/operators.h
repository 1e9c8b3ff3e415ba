#pragma once

#include "middle/lower/representations.h"

namespace secc::middle {

/// C's operators on private integers.
class Operators {
 public:
  Operators(const Analyses& analyses, Emitter& emitter, Circuit& circuit, Representations& values)
      : analyses_(analyses),
        target_(analyses.target),
        emitter_(emitter),
        circuit_(circuit),
        arithmetic_(circuit),
        values_(values) {}

  /// Defines the result of a private arithmetic instruction, comparison or choice.
  void lower(Instruction& operation);

 private:
  struct SignAndMagnitude {
    AffineExpr isNegative;
    Number magnitude;
  };

  struct Choice {
    AffineExpr condition;
    Value* ifTrue;
    Value* ifFalse;
  };

  // products.cpp
  Integer multiply(Instruction& product);
  std::optional<Integer> multiplyByTests(Instruction& product, Value* first, Value* second);
  Integer multiplyBlindly(Instruction& product, Value* first, Value* second);
  unsigned heldBits(Value* value);
  double costAsMultiplier(Value* factor, Value* other, unsigned count);

  // quotients.cpp
  Integer divide(Instruction& division);
  std::pair<Number, Number> divideMagnitudes(Instruction& division, const Number& x,
                                             const Number& d);
  SignAndMagnitude splitSign(Value* value, bool isSigned);

  // wide_operators.cpp
  Integer wide(CallInst& call);
  Number bitsIn(const Number& x, unsigned first, unsigned width);
  Number shiftedLeft(Number x, Number count, unsigned most);
  std::pair<Number, Number> normalised(Number x, unsigned width);
  Number rootByBits(const Number& x);

  // bit_operators.cpp
  void shift(Instruction& shift);
  Bits shiftCount(Value* count);
  bool maskWhole(Instruction& operation);
  Bits logic(Instruction& operation);
  bool masksWhole(const Value* mask) const;
  bool joinsItsUser(const Value* value) const;

  // operators.cpp
  AffineExpr isOutOfRange(Instruction& check);
  void noteComparison(ICmpInst& test, const Number& difference, bool isShort);
  AffineExpr compare(ICmpInst& test);
  std::optional<AffineExpr> compareOneBit(ICmpInst& test);
  void choose(Instruction& choice);
  Choice flatten(Instruction& choice);
  Integer arm(Instruction& choice, Value* value);

  const Analyses& analyses_;
  const Target& target_;
  Emitter& emitter_;
  Circuit& circuit_;
  PrivateArithmetic arithmetic_;
  Representations& values_;
};

}  // namespace secc::middle
