#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "middle/secrecy/procedure.h"
#include "middle/secrecy/secrecy.h"
#include "middle/secrecy/traits.h"
#include "support/ir/annotations.h"

/// The verdicts of the secrecy analysis, each with the reason that first led to it.
namespace secc::middle {

struct Instance;

using FieldId = unsigned;
using FieldSet = SmallVector<FieldId, 2>;  ///< Sorted.

/// Past all real offsets: the field that says whether an object has died.
inline constexpr uint64_t kFreedFlagOffset = UINT64_MAX;

/// A value, a branch or a store in one instance.
struct Site {
  const Instance* instance = nullptr;
  const Value* value = nullptr;

  explicit operator bool() const { return value != nullptr; }
  Site operand(unsigned index) const { return {instance, cast<User>(value)->getOperand(index)}; }
};

/// A global, an input of unstated length, a local of one instance that stays in memory, or all the
/// blocks that one place in an instance takes from the heap.
struct Object {
  const Value* address = nullptr;
  const Instance* owner = nullptr;  ///< Of a local.
  BlockId scope = 0;                ///< Where a local is declared.
  std::optional<ir::Variable> variable;
  std::map<uint64_t, FieldId> fields;  ///< By offset.
  bool holdsPrivate = false;
  /// Another active call of its owner may reach it.
  bool isReentered = false;
  /// The program that runs has it, so a function that nothing calls does not change its facts.
  bool isFinal = false;
  bool isFromMalloc = false;
  /// Of such a block: a pointer to it is stored or returned, so it is judged as a global is.
  bool escapes = false;
  /// Of a local: a pointer may outlive it. See `lifetimes.h`.
  bool mayDangle = false;
  /// Private data chooses among pointers into it, so they all keep their subscripts apart.
  bool isChosenFrom = false;
  /// Of a string literal that is so: its row in one of `Secrecy::literalTables`.
  unsigned table = 0;
  unsigned row = 0;

  bool hasTicket() const { return isFromMalloc || mayDangle; }
};

/// The cells at one offset in an object, in all elements of its arrays: the unit of privacy.
struct Field {
  enum class Reason { Declared, Value, Index, Control };

  Object* object = nullptr;
  uint64_t offset = 0;
  const ir::Leaf* leaf = nullptr;
  FieldSet pointees;
  Traits traits = 0;
  /// Private data decides which pointer it holds.
  bool isChosen = false;

  bool isPrivate = false;
  Reason reason = Reason::Declared;
  Site store;  ///< The one that made it private.

  std::vector<Site> liveStores;  ///< All that a run can reach.

  bool isDeclaredOpen() const { return leaf != nullptr && leaf->qualifier == ir::Qualifier::Open; }
};

/// What is known of one parameter or instruction.
struct Fact {
  /// Of a C pointer: its offset is. Never set for a promised value, or for a pointer under
  /// `--strict`: the leak is reported there, and goes no further.
  bool isPrivate = false;
  /// A `phi`: a private branch decides which value it gives. A store: one decides whether it
  /// happens, within the life of its object.
  bool isControlled = false;
  /// A store that a branch in a caller controls.
  bool isControlledByCaller = false;
  /// The private operand, argument or result that it takes on.
  Site source;
  /// The branch of `isControlled`, unless that is in a caller.
  const BranchInst* branch = nullptr;
  /// The private field that a load reads.
  std::optional<FieldId> field;
  FieldSet pointees;
  Traits traits = 0;
  Instance* callee = nullptr;
};

/// The last private branch that decides whether a block runs.
struct Control {
  const BranchInst* branch = nullptr;
  /// The branch's block. If it decides a later iteration of a loop, the block before that loop.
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
  const BranchInst* privateExit = nullptr;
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
  const BranchInst* callBranch = nullptr;

  std::vector<Site> liveCalls;  ///< All that a run can reach.
  std::vector<Fact> facts;      ///< By item.
  std::vector<BlockFact> blocks;

  const Fact& operator[](const Value& item) const { return facts[procedure.numberOf(&item)]; }
  bool isPrivate(const Value* value) const {
    return !isa<Constant>(value) && (*this)[*value].isPrivate;
  }
  Traits traitsOf(const Value* pointer) const;
  bool hasPrivateBranch(BlockId block) const {
    const BranchInst* branch = procedure.branchOf(block);
    return branch != nullptr && isPrivate(branch->getCondition());
  }
  const Control& controlAt(const Instruction& instruction) const {
    return blocks[procedure.blockOf(instruction)].control;
  }
  bool hasPrivateResult() const { return (*this)[procedure.function.back().back()].isPrivate; }

  /// Whether private data decides on which iteration a loop leaves through its exit `block`.
  bool isPrivateExit(BlockId block) const;
};

struct Secrecy {
  const ir::Program* program = nullptr;
  std::deque<Procedure> procedures;
  std::deque<Object> objects;
  std::deque<Field> fields;
  DenseMap<const Value*, FieldId> firstFieldOfGlobal;
  /// Some of these only served on the way to the fixed point.
  std::deque<Instance> instances;

  /// The instances that a run can reach, the entry first.
  std::vector<const Instance*> live;
  /// Those of functions that nothing calls, taken with open arguments.
  std::vector<const Instance*> uncalled;

  /// The string literals that private data chooses among, in groups that each become one array.
  std::vector<std::vector<const Object*>> literalTables;

  /// The fields that an address or a C pointer may lead to.
  FieldSet pointeesOf(const Instance& instance, const Value* pointer) const;
};

/// Whether a load reads something whose type is declared `open`.
bool isOpenRead(const LoadInst& load);

/// Whether a `phi` belongs to an integer that must not be private.
bool mustBeOpen(const Procedure& procedure, const PHINode& phi);

}  // namespace secc::middle
