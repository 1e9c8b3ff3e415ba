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
  void lower(llvm::Instruction& operation);

 private:
  struct SignAndMagnitude {
    AffineExpr isNegative;
    Number magnitude;
  };

  struct Choice {
    AffineExpr condition;
    llvm::Value* ifTrue;
    llvm::Value* ifFalse;
  };

  // products.cpp
  Integer multiply(llvm::Instruction& product);
  std::optional<Integer> multiplyByTests(llvm::Instruction& product, llvm::Value* first,
                                         llvm::Value* second);
  Integer multiplyBlindly(llvm::Instruction& product, llvm::Value* first, llvm::Value* second);
  unsigned heldBits(llvm::Value* value);
  double costAsMultiplier(llvm::Value* factor, llvm::Value* other, unsigned count);

  // quotients.cpp
  Integer divide(llvm::Instruction& division);
  std::pair<Number, Number> divideMagnitudes(llvm::Instruction& division, const Number& x,
                                             const Number& d);
  SignAndMagnitude splitSign(llvm::Value* value, bool isSigned);

  // wide_operators.cpp
  Integer wide(llvm::CallInst& call);
  Number bitsIn(const Number& x, unsigned first, unsigned width);
  Number shiftedLeft(Number x, Number count, unsigned most);
  std::pair<Number, Number> normalised(Number x, unsigned width);
  Number rootByBits(const Number& x);

  // bit_operators.cpp
  void shift(llvm::Instruction& shift);
  Bits shiftCount(llvm::Value* count);
  bool maskWhole(llvm::Instruction& operation);
  Bits logic(llvm::Instruction& operation);
  bool masksWhole(const llvm::Value* mask) const;
  bool joinsItsUser(const llvm::Value* value) const;

  // operators.cpp
  AffineExpr isOutOfRange(llvm::Instruction& check);
  void noteComparison(llvm::ICmpInst& test, const Number& difference, bool isShort);
  AffineExpr compare(llvm::ICmpInst& test);
  std::optional<AffineExpr> compareOneBit(llvm::ICmpInst& test);
  void choose(llvm::Instruction& choice);
  Choice flatten(llvm::Instruction& choice);
  Integer arm(llvm::Instruction& choice, llvm::Value* value);

  const Analyses& analyses_;
  const Target& target_;
  Emitter& emitter_;
  Circuit& circuit_;
  PrivateArithmetic arithmetic_;
  Representations& values_;
};

}  // namespace secc::middle
