#pragma once

#include <gmpxx.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>

#include <optional>
#include <span>

#include "backend/codegen/memory_layout.h"
#include "support/ir/big_numbers.h"
#include "support/ir/intrinsics.h"
#include "support/ir/ranges.h"

namespace secc::backend::codegen {

/// A value that gets a cell: a parameter, the result of an instruction, or an answer of a `Select`.
using Temporary = unsigned;
using Temporaries = llvm::SmallVector<Temporary, 4>;
using TemporarySum = SumOf<Temporary>;

/// Decides which of a function's instructions get code of their own. Constants, copies and short
/// sums that cannot wrap are folded into their users, a condition is fused with the one test that
/// uses it, and what nothing needs is left out.
class Folding {
 public:
  /// If it `liftsOnPort`, the host's own values become private by a record, and so are not folded.
  Folding(llvm::Function& function, const MemoryLayout& layout, bool liftsOnPort);

  /// The reachable blocks, each after those that dominate it.
  std::span<const llvm::BasicBlock* const> blocks() const { return blocks_; }
  size_t temporaryCount() const { return definers_.size(); }
  const llvm::Value* definerOf(Temporary temporary) const { return definers_[temporary]; }

  /// What a user of `value` reads. Not for a fused condition.
  TemporarySum of(const llvm::Value* value) const;
  /// What an instruction computes, before any wrap, if that is a sum.
  std::optional<TemporarySum> linearForm(const llvm::Instruction& instruction) const;

  /// Of the signed value of an open integer or address: anywhere, and at one use. They tell which
  /// wraps, signs and tests need no code.
  Interval rangeOf(const llvm::Value* value) const {
    return ir::toInterval(ranges_.of(value), true);
  }
  Interval rangeAt(const llvm::Use& use) const;
  /// Of a `linearForm` of integers.
  Interval unwrappedRangeOf(const llvm::Instruction& instruction) const;

  bool isEmitted(const llvm::Instruction& instruction) const {
    return emitted_.contains(&instruction);
  }
  auto emittedIn(const llvm::BasicBlock& block) const {
    return llvm::make_filter_range(
        block, [this](const llvm::Instruction& each) { return isEmitted(each); });
  }
  bool isFused(const llvm::Value* condition) const { return fusedDepths_.contains(condition); }
  /// Whether a value needs no cell: a load whose readers take it from memory, or an input that its
  /// one store reads from the port.
  bool isDirect(const llvm::Value* value) const { return direct_.contains(value); }
  Temporaries defines(const llvm::Value& value) const;
  /// May name a temporary twice.
  Temporaries reads(const llvm::Instruction& instruction) const;

 private:
  void classify(const llvm::Instruction& instruction);
  bool tryFuse(const llvm::Instruction& condition);
  bool shouldFold(const llvm::Instruction& instruction, const TemporarySum& form) const;
  std::optional<TemporarySum> linearCall(const llvm::Instruction& call) const;
  void addTemporaries(const llvm::Value& value);
  void findEmitted();
  bool isFixed(const llvm::Value* address) const;
  void findDirect();
  bool mayTakeFromMemory(const llvm::Instruction& reader, bool isFixedCell) const;

  const ir::Ranges ranges_;
  const MemoryLayout& layout_;
  bool liftsOnPort_;
  std::vector<const llvm::BasicBlock*> blocks_;
  std::vector<const llvm::Value*> definers_;
  llvm::DenseMap<const llvm::Value*, Temporary> firstTemporaries_;
  std::unordered_map<const llvm::Value*, TemporarySum> folded_;
  llvm::DenseMap<const llvm::Value*, unsigned> fusedDepths_;
  llvm::DenseSet<const llvm::Value*> emitted_;
  llvm::DenseSet<const llvm::Value*> direct_;
};

/// The width of an open value; an address counts as 64 bits.
unsigned bitsOf(const llvm::Type* type);

/// The signed value of a constant other than an address. Null, `undef` and `poison` are zero.
std::optional<mpz_class> numberOf(const llvm::Value* value);

/// The x of `xor x, -1`, or null.
const llvm::Value* complementedIn(const llvm::Instruction& instruction);

/// Whether the instruction reads an input that needs no wrap.
bool isPlainInput(const llvm::Instruction& instruction);

/// Whether the instruction gives an `i1` that is computed by jumps: a comparison, or logic.
bool isCondition(const llvm::Instruction& instruction);

}  // namespace secc::backend::codegen
