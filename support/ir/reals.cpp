#include "support/ir/reals.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "support/ir/lowered.h"
#include "support/ir/real_kind.h"

namespace secc::ir {
namespace {

constexpr const char* kPrecisionFlag = "secc.precision";

llvm::Value* negatedIf(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::Value* value) {
  return builder.CreateSelect(condition, builder.CreateNeg(value), value);
}

/// On magnitudes, since at the highest precision those take all 128 bits.
llvm::Value* multiplyOrDivide(llvm::IRBuilderBase& builder, bool divides, llvm::Value* left,
                              llvm::Value* right, unsigned precision) {
  const auto magnitude = [&](llvm::Value* value) {
    return builder.CreateZExt(negatedIf(builder, builder.CreateIsNeg(value), value),
                              builder.getInt128Ty());
  };
  llvm::Value* first = magnitude(left);
  llvm::Value* second = magnitude(right);
  llvm::Value* result = nullptr;
  if (divides) {
    second = builder.CreateSelect(builder.CreateIsNull(second), builder.getIntN(128, 1), second);
    result = builder.CreateUDiv(builder.CreateShl(first, precision), second);
  } else {
    llvm::Value* half = builder.getIntN(128, uint64_t{1} << (precision - 1));
    result =
        builder.CreateLShr(builder.CreateAdd(builder.CreateMul(first, second), half), precision);
  }
  llvm::Value* isNegative = builder.CreateIsNeg(left);
  isNegative = builder.CreateXor(isNegative, builder.CreateIsNeg(right));
  return negatedIf(builder, isNegative, builder.CreateTrunc(result, left->getType()));
}

llvm::Value* wide(llvm::IRBuilderBase& builder, uint64_t number) {
  return builder.getIntN(kWideBits, number);
}

llvm::Value* lowBits(llvm::IRBuilderBase& builder, llvm::Value* x, unsigned width) {
  return builder.CreateAnd(x, llvm::APInt::getLowBitsSet(kWideBits, width));
}

/// Gives the leading zeros, and x without them, by bisection.
std::pair<llvm::Value*, llvm::Value*> normalise(llvm::IRBuilderBase& builder, llvm::Value* x,
                                                unsigned width) {
  x = builder.CreateSelect(builder.CreateIsNull(x), wide(builder, 1), x);
  llvm::Value* zeros = wide(builder, 0);
  for (unsigned step = std::bit_floor(width - 1); step != 0; step /= 2) {
    llvm::Value* isShort = builder.CreateICmpULT(
        x, builder.getInt(llvm::APInt::getOneBitSet(kWideBits, width - step)));
    // Only a short number is shifted, so that a long one need not wrap.
    llvm::Value* moved =
        builder.CreateShl(builder.CreateSelect(isShort, x, wide(builder, 0)), step);
    x = builder.CreateSelect(isShort, moved, x);
    zeros = builder.CreateSelect(isShort, builder.CreateAdd(zeros, wide(builder, step)), zeros);
  }
  return {zeros, x};
}

/// Heron's method, from a power of two that is at most twice the root. Each step doubles the bits.
llvm::Value* root(llvm::IRBuilderBase& builder, llvm::Value* x, unsigned width) {
  llvm::Value* isZero = builder.CreateIsNull(x);
  llvm::Value* length =
      builder.CreateSub(wide(builder, width + 1), normalise(builder, x, width).first);
  llvm::Value* guess = builder.CreateShl(wide(builder, 1), builder.CreateLShr(length, 1));
  x = builder.CreateSelect(isZero, wide(builder, 1), x);
  for (unsigned bits = 1; bits < width; bits *= 2) {
    llvm::Value* next =
        builder.CreateLShr(builder.CreateAdd(guess, builder.CreateUDiv(x, guess)), 1);
    guess = builder.CreateSelect(builder.CreateICmpULT(next, guess), next, guess);
  }
  return builder.CreateSelect(isZero, wide(builder, 0), guess);
}

llvm::Value* rounded(llvm::IRBuilderBase& builder, llvm::Value* x, llvm::Value* least,
                     Rounding format) {
  const auto number = [&](int value) { return llvm::ConstantInt::getSigned(x->getType(), value); };
  const auto larger = [&](llvm::Value* a, llvm::Value* b) {
    return builder.CreateSelect(builder.CreateICmpSGT(a, b), a, b);
  };
  x = lowBits(builder, x, format.width);
  const auto [zeros, normalised] = normalise(builder, x, format.width);
  llvm::Value* ofNormal = builder.CreateSub(number(format.width - format.digits), zeros);
  llvm::Value* last = larger(larger(ofNormal, number(format.fewest - format.digits)), least);
  // The machine shifts to the right only by constants cheaply. So the digits, one more bit and a
  // sticky bit go to the left by as much as they do not go to the right.
  const int excess = std::max(format.width - format.digits - 1, 0);
  const int far = format.digits + 1;
  llvm::Value* top = builder.CreateLShr(normalised, excess);
  llvm::Value* isInexact = builder.CreateICmpNE(builder.CreateShl(top, excess), normalised);
  llvm::Value* digits =
      builder.CreateAdd(builder.CreateShl(top, format.digits + 2 + excess - format.width),
                        builder.CreateZExt(isInexact, x->getType()));
  llvm::Value* count = builder.CreateAdd(builder.CreateSub(ofNormal, last), number(far));
  llvm::Value* raised = builder.CreateAdd(builder.CreateShl(digits, larger(count, number(0))),
                                          builder.CreateShl(number(1), far + 1));
  llvm::Value* half = builder.CreateLShr(raised, far + 3);
  llvm::Value* staysOdd =
      builder.CreateICmpSGT(builder.CreateSub(raised, builder.CreateShl(half, far + 3)),
                            builder.CreateShl(number(1), far + 2));
  llvm::Value* kept =
      builder.CreateAdd(builder.CreateShl(half, 1), builder.CreateZExt(staysOdd, x->getType()));
  llvm::Value* field = builder.CreateSub(last, least);
  llvm::Value* overflows = builder.CreateICmpSGE(field, number(format.infinity - 1));
  field = builder.CreateSelect(overflows, number(format.infinity), field);
  llvm::Value* size = builder.CreateAdd(builder.CreateShl(field, format.digits - 1),
                                        builder.CreateSelect(overflows, number(0), kept));
  return builder.CreateSelect(builder.CreateIsNull(x), x, size);
}

llvm::Value* expandWide(llvm::IRBuilderBase& builder, const llvm::CallInst& call,
                        std::span<llvm::Value* const> operands) {
  using enum RealOperation;
  const std::optional<RealOperation> operation = realOperationOf(&call);
  const auto size = static_cast<unsigned>(constantArgument(call, call.arg_size() - 2));
  if (operation == Field)
    return lowBits(builder, builder.CreateAShr(operands[0], constantArgument(call, 1)), size);
  if (operation == Shift) {
    llvm::Value* most = wide(builder, size);
    llvm::Value* count =
        builder.CreateSelect(builder.CreateICmpSGT(operands[1], most), most, operands[1]);
    return builder.CreateShl(
        operands[0], builder.CreateSelect(builder.CreateIsNeg(count), wide(builder, 0), count));
  }
  if (operation == Rounded) return rounded(builder, operands[0], operands[1], Rounding(call));
  llvm::Value* x = lowBits(builder, operands[0], size);
  if (operation == Root) return root(builder, x, size);
  const auto [zeros, normalised] = normalise(builder, x, size);
  return operation == Zeros ? zeros : lowBits(builder, normalised, size);
}

}  // namespace

Rounding::Rounding(const llvm::CallInst& call)
    : fewest(static_cast<int>(constantArgument(call, 2))),
      width(static_cast<int>(constantArgument(call, 3))),
      digits(static_cast<int>(constantArgument(call, 4))),
      infinity((2 << (constantArgument(call, 5) - digits)) - 1) {}

bool isRealRoutine(const llvm::Function& function) {
  return function.getName().starts_with("__real_");
}

bool isReal(const llvm::Type* type) {
  return type->isIntegerTy(kRealTypeBits);
}

unsigned precisionOf(const llvm::Module& module) {
  const auto* bits =
      llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(kPrecisionFlag));
  return bits != nullptr ? static_cast<unsigned>(bits->getZExtValue()) : 0;
}

void setPrecision(llvm::Module& module, unsigned bits) {
  if (precisionOf(module) == 0) module.addModuleFlag(llvm::Module::Error, kPrecisionFlag, bits);
}

llvm::Value* emitReal(llvm::IRBuilderBase& builder, RealOperation operation, llvm::Type* result,
                      std::initializer_list<llvm::Value*> operands) {
  llvm::SmallVector<llvm::Value*, 3> arguments(operands);
  arguments.push_back(builder.getInt32(static_cast<unsigned>(operation)));
  return emit(builder, Intrinsic::Real, result, std::span(arguments.data(), arguments.size()));
}

std::optional<RealOperation> realOperationOf(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr || intrinsicOf(call) != Intrinsic::Real) return std::nullopt;
  return static_cast<RealOperation>(constantArgument(*call, call->arg_size() - 1));
}

llvm::Value* expandReal(llvm::IRBuilderBase& builder, const llvm::CallInst& call,
                        std::span<llvm::Value* const> operands) {
  using enum RealOperation;
  const unsigned precision = precisionOf(*call.getCalledFunction()->getParent());
  const std::optional<RealOperation> operation = realOperationOf(&call);
  if (isWide(operation)) return expandWide(builder, call, operands);
  if (operation == Multiply || operation == Divide) {
    return multiplyOrDivide(builder, operation == Divide, operands[0], operands[1], precision);
  }
  if (operation == FromInteger) {
    return builder.CreateShl(builder.CreateSExt(operands[0], call.getType()), precision);
  }
  return builder.CreateSExtOrTrunc(
      operation == Floor ? builder.CreateAShr(operands[0], precision) : operands[0],
      call.getType());
}

void expandReals(llvm::Module& module, const std::function<bool(const llvm::Value*)>& stays) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& call : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (realOperationOf(&call).value_or(RealOperation::Fit) == RealOperation::Fit) continue;
      if (stays && stays(&call)) continue;
      llvm::IRBuilder<> builder(&call);
      const auto operands = llvm::to_vector(call.operand_values());
      call.replaceAllUsesWith(expandReal(builder, llvm::cast<llvm::CallInst>(call),
                                         std::span(operands.data(), operands.size())));
      call.eraseFromParent();
    }
  }
}

unsigned precisionOf(const Program& program) {
  return precisionOf(*program.module);
}

bool usesFloatingPoint(const Program& program) {
  return precisionOf(program) == 0 && llvm::any_of(*program.module, isRealRoutine);
}

}  // namespace secc::ir
