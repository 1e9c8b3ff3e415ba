#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "support/ir/intrinsics.h"

namespace llvm {
class Module;
}  // namespace llvm

/// Reals in the source form, and in the predicated form until `scale-reals`. A real is an `i96`,
/// which nothing else is, and counts units of 2^-precision. It is added, compared, chosen and
/// printed as an integer. The rest are calls of `Intrinsic::Real`, whose last argument is the
/// operation.
namespace secc::ir {

inline constexpr unsigned kRealTypeBits = 96;
/// Native code needs the room. The machine uses only the first.
inline constexpr unsigned kRealCells = 2;

enum class RealOperation {
  Multiply,     ///< `real (real, real)`.
  Divide,       ///< `real (real, real)`.
  FromInteger,  ///< `real (i64)`, signed.
  Floor,        ///< `i64 (real)`.
  Settle,       ///< `real (real, i32 n)`: rounded to the precision, and promised to be below 2^n.
  /// `real (real, i32 digits, i1 scientific, i32 site)`: a real that prints the same with so many
  /// digits after the point, and says no more. It faults there if the real has overflowed.
  Cut,
  /// `iM (iN)`, from `scale-reals` to the lowering: the same signed number, as a private value.
  /// If it does not fit, that is a signed overflow.
  Fit,
};

bool isReal(const llvm::Type* type);

/// The bits after the point; 0 in a module without reals.
unsigned precisionOf(const llvm::Module& module);
void setPrecision(llvm::Module& module, unsigned bits);

llvm::Value* emitReal(llvm::IRBuilderBase& builder, RealOperation operation, llvm::Type* result,
                      std::initializer_list<llvm::Value*> operands);
std::optional<RealOperation> realOperationOf(const llvm::Value* value);

/// The operation on open operands, in integers of at most 128 bits. Constants give a constant.
llvm::Value* expandReal(llvm::IRBuilderBase& builder, const llvm::CallInst& call,
                        std::span<llvm::Value* const> operands);

/// Expands every operation but `Fit`.
void expandReals(llvm::Module& module);

}  // namespace secc::ir
