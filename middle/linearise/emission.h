#pragma once

#include <vector>

#include "middle/linearise/layout.h"

namespace secc::middle {

class UndefinedBehaviour;
class Regions;

/// The function that an instance becomes. It takes the parts of its parameters, then the caller's
/// predicate if it needs it, then cells for its result if that is a C pointer.
struct Target {
  Function* function = nullptr;
  bool takesPredicate = false;
  unsigned resultRegion = 0;
};

/// What the functions of one module share while they are emitted.
struct Linearisation {
  using Targets = DenseMap<const Instance*, Target>;

  const Secrecy& secrecy;
  Regions& regions;
  const UndefinedBehaviour& undefined;
  Manifest& manifest;
  Targets targets;
  /// One global for each of `Secrecy::literalTables`.
  std::vector<GlobalVariable*> literalTables = {};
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
  IRBuilder<> builder;
  /// Whether C would run the code that is being emitted.
  Value* predicate = nullptr;
  /// Open: false once undefined behaviour has shown that C would not.
  Value* mayBeLive = nullptr;

  void define(const Value& source, Parts parts) { values_[&source] = std::move(parts); }
  Parts partsOf(const Value* source) const;
  Layout layoutOf(const Value& source) const {
    return middle::layoutOf(module.secrecy, instance, source);
  }
  Value* partOf(const Parts& pointer, unsigned position) const {
    return pointerPart(builder.getContext(), position).in(pointer);
  }
  Value* valueOf(const Value* source) const { return partsOf(source).front(); }
  /// `valueOf`, also where open branches may have passed its definition by; it is then zero.
  Value* lateValueOf(const Value* source);
  /// A copy of `source` on the predicated forms of its operands.
  Instruction* copy(const Instruction& source);
  void placeAt(const Instruction& source);

  BasicBlock* newBlock() { return BasicBlock::Create(builder.getContext()); }
  void start(BasicBlock* block);

  /// A variable that becomes SSA values at the end. It is zero until it is written.
  AllocaInst* newSlot(Type* type);
  Value* read(AllocaInst* slot);
  void write(AllocaInst* slot, Value* value) { builder.CreateStore(value, slot); }
  const std::vector<AllocaInst*>& slots() const { return slots_; }

  AllocaInst* newCells(uint64_t count, const llvm::Twine& name);
  Value* numberOf(Value* address);

  Value* select(Value* condition, Value* ifTrue, Value* ifFalse);
  /// `within` and `condition`; exact if `within` is, whatever `condition` holds where it is false.
  Value* both(Value* condition, Value* within);
  Value* update(Value* condition, Value* value, Value* old, Value* known);

  /// Makes `kIsNull` hold for a pointer whose base is null, so that a choice can forget that base.
  /// An integer stays as it is.
  Parts withNullAsOffset(Parts pointer);
  /// `value` if the private `condition` holds, and else `old`: `choose` makes each private part.
  /// Two such pointers agree on their open parts, unless one is null, stale or leads nowhere.
  Parts merge(const Layout& layout, Value* condition, const Parts& value, const Parts& old,
              llvm::function_ref<Value*(const Part&)> choose);

  /// Faults at `site` if C would, now, find `happens` true.
  void faultIf(Value* happens, bool isPrivate, Value* site);
  void recordFault(Value* happens, Value* site);

 private:
  DenseMap<const Value*, Parts> values_;
  std::vector<AllocaInst*> slots_;
  Instruction* firstCode_;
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
  SmallVector<AllocaInst*, 1> slots_;
};

/// Whether `value` is this constant.
bool isAlways(const Value* value, bool truth);

}  // namespace secc::middle
