#pragma once

#include <gmpxx.h>
#include <llvm/IR/ConstantRange.h>

#include "support/interval.h"

/// Between LLVM's fixed-width integers and GMP's. A library that includes this links both.
namespace secc::ir {

inline mpz_class toNumber(const llvm::APInt& value, bool isSigned) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), value.getNumWords(), -1, sizeof(uint64_t), 0, 0,
             value.getRawData());
  if (isSigned && value.isNegative()) number -= powerOfTwo(value.getBitWidth());
  return number;
}

/// Modulo 2^width.
inline llvm::APInt toFixedWidth(const mpz_class& number, unsigned width) {
  const mpz_srcptr raw = number.get_mpz_t();
  const llvm::APInt magnitude =
      number == 0 ? llvm::APInt(width, 0)
                  : llvm::APInt(width, llvm::ArrayRef(mpz_limbs_read(raw), mpz_size(raw)));
  return number < 0 ? -magnitude : magnitude;
}

inline Interval toInterval(const llvm::ConstantRange& range, bool isSigned) {
  if (isSigned) return {toNumber(range.getSignedMin(), true), toNumber(range.getSignedMax(), true)};
  return {toNumber(range.getUnsignedMin(), false), toNumber(range.getUnsignedMax(), false)};
}

}  // namespace secc::ir
