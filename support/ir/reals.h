#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>

#include "support/ir/intrinsics.h"

namespace llvm {
class Module;
}  // namespace llvm

/// A floating-point real is an integer that holds its bits, and <__float.h> computes on it.
///
/// Fixed-point reals in the source form, and in the predicated form until `scale-reals`. A real is
/// an `i96`, which nothing else is, and counts units of 2^-precision. It is added, compared, chosen
/// and printed as an integer. The rest are calls of `Intrinsic::Real`, whose last argument is the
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

  // On the `i128` of our headers, until the lowering. Widths and limits are constants. Each gives a
  // result for all operands.
  Field,  ///< `(x, i32 first, i32 width)`: the unsigned number in those bits.
  /// `(x, n, i32 most)`: x 2^n, with n held between 0 and `most`, which is 2^k - 1.
  Shift,
  /// `(x, i32 width)`: the leading zeros among the low `width` bits, where 0 counts as 1.
  Zeros,
  Normalised,  ///< `(x, i32 width)`: those bits, shifted left by so many.
  Root,        ///< `(x, i32 width)`: the square root of those bits, rounded down.
  /// `(x, least, i32 fewest, i32 width, i32 digits, i32 size)`: the `size` bits, all but the sign,
  /// of the floating-point number that is nearest to the low `width` bits of x, where 2^least is
  /// the smallest subnormal. A tie goes to even. Unless it is 0, x counts as at least `fewest`
  /// long.
  Rounded,
};

/// The constants of `Rounded`.
struct Rounding {
  explicit Rounding(const llvm::CallInst& call);

  int fewest;
  int width;
  int digits;
  int infinity;  ///< Its exponent's field.
};

inline constexpr unsigned kWideBits = 128;

inline bool isWide(std::optional<RealOperation> operation) {
  return operation >= RealOperation::Field;
}

/// Whether `function` is one of our headers' routines that the optimiser should leave a call.
bool isRealRoutine(const llvm::Function& function);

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

/// Expands every operation but `Fit`, and those that `stays` names.
void expandReals(llvm::Module& module, const std::function<bool(const llvm::Value*)>& stays = {});

}  // namespace secc::ir
