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
  Interval range;
};

/// Brings a cell that holds an exact result, in `result.range`, into its type's range.
void emitWrap(Assembly& out, const Result& result);
/// `to` = the operand, read as an unsigned number of `bits` bits.
void emitUnsigned(Assembly& out, const CellName& to, const Operand& operand, unsigned bits);

/// `to` = value * factor, exactly. No jump depends on `value`, so it may be a ciphertext.
void emitScale(Assembly& out, const CellName& to, const Sum& value, const Sum& factor);

/// A product, a division, a shift or a bitwise operation, named by LLVM's opcode.
void emitBinary(Assembly& out, unsigned opcode, const Result& result, const Operand& a,
                const Operand& b);

void emitBranchIfEqual(Assembly& out, const Operand& a, const Operand& b, const Targets& targets);
void emitBranchIfLess(Assembly& out, const Operand& a, const Operand& b, bool isSigned,
                      const Targets& targets);

}  // namespace secc::backend::codegen
