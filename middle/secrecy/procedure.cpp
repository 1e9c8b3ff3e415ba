#include "middle/secrecy/procedure.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "middle/secrecy/flow_graph.h"
#include "middle/secrecy/promote_slots.h"

namespace secc::middle {
namespace {

/// After this many, each loop's `phi` is taken as its own root, so the time stays linear.
constexpr unsigned kMostSweeps = 12;

/// The *root* of a pointer is the value that it was moved from; null has none. A loop's `phi` is
/// first assumed to keep the root that it enters with, and each sweep corrects what that got wrong.
class Roots {
 public:
  explicit Roots(const Procedure& procedure) : procedure_(procedure) {}

  /// The `phi`s of C pointers that give only null, or one earlier pointer with some other index.
  DenseSet<const PHINode*> run() {
    for (unsigned sweeps = 1; !sweep(sweeps >= kMostSweeps); ++sweeps) continue;
    DenseSet<const PHINode*> found;
    for (const auto& [value, root] : roots_) {
      const auto* phi = dyn_cast<PHINode>(value);
      if (phi != nullptr && root != phi) found.insert(phi);
    }
    return found;
  }

 private:
  const Value* rootOf(const Value* pointer) const {
    if (isa<Argument>(pointer)) return pointer;
    return roots_.lookup(pointer);
  }

  const Value* rootOf(const PHINode& phi) const {
    const BlockId before = procedure_.graph[procedure_.blockOf(phi)].dominator;
    const Value* shared = assumed_.lookup(&phi);
    for (const Value* incoming : phi.incoming_values()) {
      const Value* root = rootOf(incoming);
      if (root == nullptr) continue;
      if ((shared != nullptr && root != shared) || !procedure_.isAvailable(root, before)) {
        return &phi;
      }
      shared = root;
    }
    return shared;
  }

  /// Says whether all assumptions held.
  bool sweep(bool givesUp) {
    roots_.clear();
    std::vector<const PHINode*> carried;
    for (const Instruction& step : llvm::instructions(procedure_.function)) {
      if (!step.getType()->isStructTy()) continue;
      const Value* root = &step;
      const auto* insert = dyn_cast<llvm::InsertValueInst>(&step);
      if (const auto* phi = dyn_cast<PHINode>(&step)) {
        if (procedure_.graph.isHeader(procedure_.blockOf(step))) {
          carried.push_back(phi);
          if (givesUp) assumed_[phi] = phi;
        }
        root = rootOf(*phi);
      } else if (isa<llvm::FreezeInst>(step) ||
                 (insert != nullptr && insert->getIndices().front() == ir::kIndex)) {
        root = rootOf(step.getOperand(0));
      }
      roots_[&step] = root;
    }
    bool held = true;
    for (const PHINode* phi : carried) {
      const Value* root = rootOf(*phi);
      if (root == roots_.lookup(phi)) continue;
      assumed_[phi] = root;
      held = false;
    }
    return held;
  }

  const Procedure& procedure_;
  DenseMap<const Value*, const Value*> roots_;
  DenseMap<const PHINode*, const Value*> assumed_;
};

Function& shaped(Function& function) {
  shapeControlFlow(function);
  return function;
}

bool isPromotable(const AllocaInst& object) {
  return !object.getAllocatedType()->isArrayTy() &&
         llvm::all_of(object.users(), [&](const User* user) {
           const auto* store = dyn_cast<StoreInst>(user);
           return store != nullptr ? store->getValueOperand() != &object : isa<LoadInst>(user);
         });
}

Local describeLocal(const AllocaInst& slot) {
  const auto variable = ir::variableOf(slot);
  if (variable && !variable->leaves.empty()) {
    const ir::Leaf& leaf = variable->leaves.front();
    return {leaf.name, leaf.qualifier == ir::Qualifier::Open, false};
  }
  const auto storesOpenResult = [](const User* user) {
    return isa<StoreInst>(user) && isOpenFor(user->getOperand(0), ir::Role::Result);
  };
  return {"", false, llvm::any_of(slot.users(), storesOpenResult)};
}

void findCycles(Module& module, std::deque<Procedure>& procedures) {
  DenseMap<const Function*, Procedure*> procedureOf;
  llvm::CallGraph calls(module);
  for (Procedure& procedure : procedures) {
    procedureOf[&procedure.function] = &procedure;
    // The walk starts at the outside caller, and must also find what nothing calls.
    calls.getExternalCallingNode()->addCalledFunction(nullptr, calls[&procedure.function]);
  }
  unsigned number = 0;
  for (auto cycle = llvm::scc_begin(&calls); !cycle.isAtEnd(); ++cycle, ++number) {
    for (const llvm::CallGraphNode* node : *cycle) {
      if (Procedure* procedure = procedureOf.lookup(node->getFunction())) {
        procedure->cycle = number;
        procedure->isRecursive = cycle.hasCycle();
      }
    }
  }
}

}  // namespace

Procedure::Procedure(Function& source) : function(source), graph(shaped(source)) {
  // In `y = x = 1` only the first store is the one that the promise was made for.
  DenseSet<const Value*> stored;
  for (const Instruction& instruction : llvm::instructions(function)) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr) continue;
    const Value* value = store->getValueOperand();
    const bool isPromised =
        isOpenFor(value, ir::Role::Assignment) || isOpenFor(value, ir::Role::Result);
    if (isPromised && stored.insert(value).second) {
      openAssignments_.insert(store);
    }
  }
  update();
}

void Procedure::update() {
  promoteLocals();
  findRedundantPhis();
  phisThatKeepBase_ = Roots(*this).run();
  numberItems();
}

void Procedure::promoteLocals() {
  const size_t firstLocal = locals_.size();
  std::vector<AllocaInst*> slots;
  for (Instruction& instruction : llvm::instructions(function)) {
    auto* slot = dyn_cast<AllocaInst>(&instruction);
    if (slot != nullptr && isPromotable(*slot)) slots.push_back(slot);
  }
  for (AllocaInst* slot : slots) {
    Local& local = locals_.emplace_back(describeLocal(*slot));
    local.scope = scopeOf(graph, *slot);
    local.depth = ir::depthOf(*slot);
    for (User* user : slot->users()) {
      auto* store = dyn_cast<StoreInst>(user);
      if (store == nullptr) continue;
      auto* assignment = new llvm::FreezeInst(store->getValueOperand(), "", store->getIterator());
      assignment->setDebugLoc(store->getDebugLoc());
      store->setOperand(0, assignment);
      localOf_[assignment] = &local;
      openAssignments_.erase(store);
    }
  }
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (!isa<llvm::FreezeInst>(instruction)) continue;
    if (Local* local = localOf_.lookup(&instruction)) local->lastAssignment = &instruction;
  }
  for (const SlotPhi& placed : promoteSlots(graph, slots)) {
    localOf_[placed.phi] = &locals_[firstLocal + placed.slot];
  }
}

void Procedure::findRedundantPhis() {
  redundantPhis_.clear();
  for (BlockId block = 0; block < graph.size(); ++block) {
    for (const PHINode& phi : graph[block].block->phis()) {
      const Value* first = identityOf(phi.getIncomingValue(0));
      const auto isFirst = [&](const Value* value) { return identityOf(value) == first; };
      if (isAvailable(first, graph[block].dominator) && llvm::all_of(phi.operands(), isFirst)) {
        redundantPhis_[&phi] = first;
      }
    }
  }
}

const Value* Procedure::identityOf(const Value* value) const {
  value = originOf(value);
  const Value* earlier = redundantPhis_.lookup(value);
  return earlier != nullptr ? earlier : value;
}

void Procedure::numberItems() {
  items_.clear();
  numbers_.clear();
  const auto add = [&](const Value& item) {
    numbers_[&item] = items_.size();
    items_.push_back(&item);
  };
  for (const Argument& parameter : function.args()) add(parameter);
  for (const BasicBlock& block : function) {
    add(block);
    for (const Instruction& instruction : block) add(instruction);
  }
}

const BranchInst* Procedure::branchOf(BlockId block) const {
  const auto* branch = dyn_cast<BranchInst>(graph[block].block->getTerminator());
  return branch != nullptr && branch->isConditional() ? branch : nullptr;
}

bool Procedure::testsBound(BlockId block) const {
  const BranchInst* branch = branchOf(block);
  return branch != nullptr && llvm::any_of(branch->getCondition()->users(), [](const auto* user) {
           return isIntrinsic(user, Intrinsic::Bound);
         });
}

const Local& Procedure::localOf(const Instruction& definition) const {
  static const Local kTemporary;
  const Local* local = localOf_.lookup(&definition);
  return local != nullptr ? *local : kTemporary;
}

bool Procedure::isAvailable(const Value* value, BlockId block) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction == nullptr || graph.dominates(blockOf(*instruction), block);
}

std::deque<Procedure> prepareProcedures(Module& module) {
  std::deque<Procedure> procedures;
  for (Function& function : definitionsIn(module)) procedures.emplace_back(function);
  findCycles(module, procedures);
  return procedures;
}

bool isOpenFor(const Value* value, ir::Role role) {
  if (!isIntrinsic(value, Intrinsic::Open)) return false;
  const auto purpose = ir::purposeOf(*cast<Instruction>(value));
  return purpose && purpose->role == role;
}

const Value* addressRoot(const Value* address) {
  while (isIntrinsic(address, Intrinsic::Element) || isIntrinsic(address, Intrinsic::Field)) {
    address = cast<User>(address)->getOperand(0);
  }
  return address;
}

const Value* originOf(const Value* value) {
  while (isa<llvm::FreezeInst>(value) || isIntrinsic(value, Intrinsic::Open) ||
         isIntrinsic(value, Intrinsic::Private)) {
    value = cast<User>(value)->getOperand(0);
  }
  return value;
}

}  // namespace secc::middle
