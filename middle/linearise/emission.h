#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "middle/linearise/layout.h"

namespace secc::middle {

class UndefinedBehaviour;
class Regions;

/// The function that an instance becomes. It takes the parts of its parameters, then the caller's
/// predicate if it needs it, then cells for its result if that is a C pointer.
struct Target {
  llvm::Function* function = nullptr;
  bool takesPredicate = false;
  unsigned resultRegion = 0;
};

/// What the functions of one module share while they are emitted.
struct Linearisation {
  using Targets = llvm::DenseMap<const Instance*, Target>;

  const Secrecy& secrecy;
  Regions& regions;
  const UndefinedBehaviour& undefined;
  Manifest& manifest;
  Targets targets;
  /// One global for each of `Secrecy::literalTables`.
  std::vector<llvm::GlobalVariable*> literalTables = {};
  /// The region of the cell that hands `Emission::mayBeLive` to a callee, and back.
  unsigned mayBeLiveRegion = 0;
  unsigned pools = 0;
};

/// Gives the target of `instance` its body, in predicated form.
void emitFunction(Linearisation& module, const Instance& instance);

/// The predicated form of one instance while it is built. Blocks are laid out as they are started.
class Emission {
 public:
  Emission(Linearisation& module, const Instance& instance);

  Linearisation& module;
  const Instance& instance;
  const Target target;
  llvm::IRBuilder<> builder;
  /// Whether C would run the code that is being emitted.
  llvm::Value* predicate = nullptr;
  /// Open: false once undefined behaviour has shown that C would not.
  llvm::Value* mayBeLive = nullptr;

  void define(const llvm::Value& source, Parts parts) { values_[&source] = std::move(parts); }
  Parts partsOf(const llvm::Value* source) const;
  Layout layoutOf(const llvm::Value& source) const {
    return middle::layoutOf(module.secrecy, instance, source);
  }
  llvm::Value* partOf(const Parts& pointer, unsigned position) const {
    return pointerPart(builder.getContext(), position).in(pointer);
  }
  llvm::Value* valueOf(const llvm::Value* source) const { return partsOf(source).front(); }
  /// `valueOf`, also where open branches may have passed its definition by; it is then zero.
  llvm::Value* lateValueOf(const llvm::Value* source);
  /// A copy of `source` on the predicated forms of its operands.
  llvm::Instruction* copy(const llvm::Instruction& source);
  void placeAt(const llvm::Instruction& source);

  llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(builder.getContext()); }
  void start(llvm::BasicBlock* block);

  /// A variable that becomes SSA values at the end. It is zero until it is written.
  llvm::AllocaInst* newSlot(llvm::Type* type);
  llvm::Value* read(llvm::AllocaInst* slot);
  void write(llvm::AllocaInst* slot, llvm::Value* value) { builder.CreateStore(value, slot); }
  const std::vector<llvm::AllocaInst*>& slots() const { return slots_; }

  llvm::AllocaInst* newCells(uint64_t count, const llvm::Twine& name);
  llvm::Value* numberOf(llvm::Value* address);

  llvm::Value* select(llvm::Value* condition, llvm::Value* ifTrue, llvm::Value* ifFalse);
  /// `within` and `condition`; exact if `within` is, whatever `condition` holds where it is false.
  llvm::Value* both(llvm::Value* condition, llvm::Value* within);
  llvm::Value* update(llvm::Value* condition, llvm::Value* value, llvm::Value* old,
                      llvm::Value* known);

  /// Makes `kIsNull` hold for a pointer whose base is null, so that a choice can forget that base.
  /// An integer stays as it is.
  Parts withNullAsOffset(Parts pointer);
  /// `value` if the private `condition` holds, and else `old`: `choose` makes each private part.
  /// Two such pointers agree on their open parts, unless one is null, stale or leads nowhere.
  Parts merge(const Layout& layout, llvm::Value* condition, const Parts& value, const Parts& old,
              llvm::function_ref<llvm::Value*(const Part&)> choose);

  /// Faults at `site` if C would, now, find `happens` true.
  void faultIf(llvm::Value* happens, bool isPrivate, llvm::Value* site);
  void recordFault(llvm::Value* happens, llvm::Value* site);

 private:
  llvm::DenseMap<const llvm::Value*, Parts> values_;
  std::vector<llvm::AllocaInst*> slots_;
  llvm::Instruction* firstCode_;
};

/// A slot for each part of a value.
class PartSlots {
 public:
  PartSlots(Emission& out, Layout layout);

  const Layout& layout() const { return layout_; }
  Parts read() const;
  void write(const Parts& parts) const;

 private:
  Emission* out_;
  Layout layout_;
  llvm::SmallVector<llvm::AllocaInst*, 1> slots_;
};

/// Whether `value` is this constant.
bool isAlways(const llvm::Value* value, bool truth);

}  // namespace secc::middle
