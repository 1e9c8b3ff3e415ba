#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "middle/secrecy/procedure.h"
#include "middle/secrecy/secrecy.h"
#include "support/ir/annotations.h"

/// The verdicts of the secrecy analysis, each with the reason that first led to it.
namespace secc::middle {

struct Instance;

using FieldId = unsigned;
using FieldSet = llvm::SmallVector<FieldId, 2>;  ///< Sorted.

/// A value, a branch or a store in one instance.
struct Site {
  const Instance* instance = nullptr;
  const llvm::Value* value = nullptr;

  explicit operator bool() const { return value != nullptr; }
};

/// A global, an input of unstated length, or a local of one instance that stays in memory.
struct Object {
  const llvm::Value* address = nullptr;
  const Instance* owner = nullptr;  ///< Of a local.
  BlockId scope = 0;                ///< Where a local is declared.
  std::optional<ir::Variable> variable;
  std::map<uint64_t, FieldId> fields;  ///< By offset.
  bool holdsPrivate = false;
  /// Another active call of its owner may reach it.
  bool isReentered = false;
};

/// The cells at one offset in an object, in all elements of its arrays: the unit of privacy.
struct Field {
  enum class Reason { Declared, Value, Index, Control };

  Object* object = nullptr;
  uint64_t offset = 0;
  const ir::Leaf* leaf = nullptr;
  FieldSet pointees;

  bool isPrivate = false;
  Reason reason = Reason::Declared;
  Site store;  ///< The one that made it private.

  bool isDeclaredOpen() const { return leaf != nullptr && leaf->qualifier == ir::Qualifier::Open; }
};

/// What is known of one parameter or instruction.
struct Fact {
  /// Never set for a C pointer or a promised value: the leak is reported there, and goes no
  /// further.
  bool isPrivate = false;
  /// A `phi`: a private branch decides which value it gives. A store: one decides whether it
  /// happens, within the life of its object.
  bool isControlled = false;
  /// A store that a branch in a caller controls.
  bool isControlledByCaller = false;
  /// The private operand, argument or result that it takes on.
  Site source;
  /// The branch of `isControlled`, unless that is in a caller.
  const llvm::BranchInst* branch = nullptr;
  /// The private field that a load reads.
  std::optional<FieldId> field;
  FieldSet pointees;
  Instance* callee = nullptr;
};

/// The last private branch that decides whether a block runs.
struct Control {
  const llvm::BranchInst* branch = nullptr;
  /// The branch's block. If it decides a later pass of a loop, the block before that loop.
  BlockId since = 0;

  explicit operator bool() const { return branch != nullptr; }
  /// Whether it comes after the start of `block`.
  bool isWithin(BlockId block) const { return branch != nullptr && since >= block; }
};

struct BlockFact {
  Control control;
  /// Private data may keep it from running when its dominator has run.
  bool isArm = false;
  /// Of a loop's header: a private branch that may end the loop.
  const llvm::BranchInst* privateExit = nullptr;
};

/// A procedure, as it is called with one signature.
struct Instance {
  Instance(const Procedure& procedure, unsigned id)
      : procedure(procedure),
        id(id),
        facts(procedure.items().size()),
        blocks(procedure.graph.size()) {}

  const Procedure& procedure;
  const unsigned id;
  /// It is called under a private condition.
  bool isPredicated = false;
  /// The first call, and the private branch around that call in the same function, if any.
  Site call;
  const llvm::BranchInst* callBranch = nullptr;

  std::vector<Fact> facts;  ///< By item.
  std::vector<BlockFact> blocks;

  const Fact& operator[](const llvm::Value& item) const { return facts[procedure.numberOf(&item)]; }
  bool isPrivate(const llvm::Value* value) const {
    return !llvm::isa<llvm::Constant>(value) && (*this)[*value].isPrivate;
  }
  bool hasPrivateBranch(BlockId block) const {
    const llvm::BranchInst* branch = procedure.branchOf(block);
    return branch != nullptr && isPrivate(branch->getCondition());
  }
  const Control& controlAt(const llvm::Instruction& instruction) const {
    return blocks[procedure.blockOf(instruction)].control;
  }
  bool hasPrivateResult() const { return (*this)[procedure.function.back().back()].isPrivate; }

  /// Whether private data decides on which pass a loop leaves through its exit `block`.
  bool isPrivateExit(BlockId block) const;
};

struct Secrecy {
  const ir::Program* program = nullptr;
  std::deque<Procedure> procedures;
  std::deque<Object> objects;
  std::deque<Field> fields;
  llvm::DenseMap<const llvm::Value*, FieldId> firstFieldOfGlobal;
  /// Some of these only served on the way to the fixed point.
  std::deque<Instance> instances;

  /// The instances that a run can reach, the entry first.
  std::vector<const Instance*> live;
  /// Those of functions that nothing calls, taken with open arguments.
  std::vector<const Instance*> uncalled;

  /// The fields that an address or a C pointer may lead to.
  FieldSet pointeesOf(const Instance& instance, const llvm::Value* pointer) const;
};

/// Whether a load reads something whose type is declared `open`.
bool isOpenRead(const llvm::LoadInst& load);

/// Whether a `phi` belongs to something that must not be private.
bool mustBeOpen(const Procedure& procedure, const llvm::PHINode& phi);

}  // namespace secc::middle
