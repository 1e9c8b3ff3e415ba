#pragma once

#include <unordered_map>

#include "support/interval.h"

namespace llvm {
class Function;
class Instruction;
class PHINode;
class Use;
class Value;
}  // namespace llvm

namespace secc::backend::codegen {

/// Sound intervals for the signed values of a function's open integers. They are narrowed by the
/// branches and fault checks that lead to each use, and a counter that only rises or only falls
/// keeps the bound that it starts with. They tell which wraps, signs and tests need no code.
class Ranges {
 public:
  explicit Ranges(llvm::Function& function);

  /// Wherever the value is used.
  Interval of(const llvm::Value* value) const;
  Interval at(const llvm::Use& use) const;
  /// The result of an instruction before it wraps.
  Interval exact(const llvm::Instruction& instruction) const;

 private:
  class Walk;

  Interval ofPhi(const llvm::PHINode& phi) const;
  /// `next - phi`, if `next` is one addition or subtraction away and does not wrap.
  std::optional<Interval> stepOf(const llvm::PHINode& phi, const llvm::Value* next) const;

  std::unordered_map<const llvm::Value*, Interval> values_;
  std::unordered_map<const llvm::Use*, Interval> narrowedUses_;
};

}  // namespace secc::backend::codegen
