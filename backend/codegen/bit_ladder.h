#pragma once

#include <functional>

#include "backend/codegen/open_arithmetic.h"

/// Unrolled code that takes open values apart, at two to four instructions a bit.
/// Each function leaves its result in the registers, and returns it as a sum of them.
namespace secc::backend::codegen {

/// A function of integers in two's complement, each bit of whose result depends on at most one bit
/// of its argument: a shift, a truncation, or a bitwise operation with a constant.
struct BitMap {
  Label name;  ///< Tells it from every other.
  std::function<mpz_class(const mpz_class&)> apply;
};

/// The routine that `emitBitMap` calls.
Label routineFor(const BitMap& map, const Operand& operand);

/// Such a function is a constant plus one weight for each bit that is set.
Sum emitBitMap(Assembly& out, const BitMap& map, const Operand& operand);

/// The routine that `emitLongDivision` calls.
Label divisionRoutine(const mpz_class& divisor, const mpz_class& largest);

struct Division {
  Sum quotient;
  Sum remainder;
};

/// Divides a value from 0 to `largest` by a constant > 0: a ladder of the divisor's doublings.
Division emitLongDivision(Assembly& out, const Sum& value, const mpz_class& largest,
                          const mpz_class& divisor);

/// a & b.
Sum emitCommonBits(Assembly& out, const Operand& a, const Operand& b);

/// Adds `ifAtMost` to the cell if it is at most `threshold`, and `ifAbove` otherwise.
void emitStep(Assembly& out, const CellName& cell, const mpz_class& threshold,
              const mpz_class& ifAtMost, const mpz_class& ifAbove);

}  // namespace secc::backend::codegen
