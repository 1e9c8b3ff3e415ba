#pragma once

#include "backend/codegen/assembly.h"
#include "support/interval.h"

/// Integer arithmetic in terms of subtraction. An open integer is held as its signed value.
/// A result's cell may be among the operands' terms, but neither is one of the registers.
namespace secc::backend::codegen {

struct Operand {
  Sum value;
  Interval range;
};

struct Result {
  CellName cell;
  unsigned bits = 0;
  Interval exact;  ///< Holds the result before it is wrapped to `bits`.
};

enum class Signedness { Signed, Unsigned };
enum class Bitwise { And, Or, Xor };

/// Brings a cell that holds an exact result into its type's range.
void emitWrap(Assembly& out, const Result& result);
/// `to` = the operand, read as an unsigned number of `bits` bits.
void emitUnsigned(Assembly& out, const CellName& to, const Operand& operand, unsigned bits);

/// `to` = value * factor, exactly. No jump depends on `value`, so it may be a ciphertext.
void emitScale(Assembly& out, const CellName& to, const Sum& value, const Sum& factor);

void emitMultiply(Assembly& out, const Result& result, const Operand& a, const Operand& b);
void emitQuotient(Assembly& out, const Result& result, const Operand& a, const Operand& b,
                  Signedness signedness);
void emitRemainder(Assembly& out, const Result& result, const Operand& a, const Operand& b,
                   Signedness signedness);
void emitShiftLeft(Assembly& out, const Result& result, const Operand& a, const Operand& count);
void emitShiftRight(Assembly& out, const Result& result, const Operand& a, const Operand& count,
                    Signedness signedness);
void emitBitwise(Assembly& out, const Result& result, const Operand& a, const Operand& b,
                 Bitwise operation);

void emitBranchIfEqual(Assembly& out, const Operand& a, const Operand& b, const Targets& targets);
void emitBranchIfLess(Assembly& out, const Operand& a, const Operand& b, Signedness signedness,
                      const Targets& targets);

}  // namespace secc::backend::codegen
