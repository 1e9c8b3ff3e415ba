#include "middle/reductions/loop_facts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "middle/analysis/private_access.h"
#include "middle/fold.h"
#include "middle/marks.h"
#include "middle/specialise/addresses.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// How many instructions one question may look at.
constexpr unsigned kMostSteps = 200;

/// A load that is in range wherever it is put.
bool readsFixedCell(const LoadInst& load) {
  const Value* object = load.getPointerOperand();
  if (const auto* offset = dyn_cast<llvm::GetElementPtrInst>(object)) {
    const auto* index = dyn_cast<ConstantInt>(offset->getOperand(1));
    const auto* global = dyn_cast<GlobalVariable>(offset->getPointerOperand());
    return index != nullptr && global != nullptr &&
           index->getValue().ult(global->getValueType()->getArrayNumElements());
  }
  return isa<GlobalVariable>(object);
}

/// Strips the `select` that makes an open load give zero when it is out of range.
Value* unguarded(Value* value) {
  auto* choice = dyn_cast<SelectInst>(value);
  auto* load = choice != nullptr ? dyn_cast<LoadInst>(choice->getFalseValue()) : nullptr;
  if (load == nullptr || undiverted(load->getOperand(0)) == load->getOperand(0)) return value;
  const auto* address = cast<SelectInst>(load->getOperand(0));
  return address->getCondition() == choice->getCondition() ? load : value;
}

}  // namespace

LoopNest::LoopNest(Function& function) {
  llvm::SplitAllCriticalEdges(function);
  dominators.recalculate(function);
  loops.analyze(dominators);
}

void LoopNest::close() {
  for (llvm::Loop* loop : loops) llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

bool forEachLoop(Module& module,
                 llvm::function_ref<void(LoopNest&, llvm::Loop&, const PrivateValues&)> visit) {
  std::optional<PrivateValues> privateValues;
  for (Function& function : llvm::make_filter_range(definitionsIn(module), hasLoop)) {
    if (!privateValues) privateValues.emplace(module);
    LoopNest nest(function);
    for (llvm::Loop* loop : nest.outerFirst()) visit(nest, *loop, *privateValues);
  }
  return privateValues.has_value();
}

std::vector<llvm::Loop*> LoopNest::outerFirst() const {
  std::vector<llvm::Loop*> order;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (loop->isLoopSimplifyForm()) order.push_back(loop);
  }
  return order;
}

SmallVector<std::pair<Value*, bool>> LoopNest::testsBefore(const BasicBlock& block) const {
  SmallVector<std::pair<Value*, bool>> tests;
  const llvm::Loop* outermost = loops.getLoopFor(&block);
  if (outermost == nullptr) return tests;
  outermost = outermost->getOutermostLoop();
  for (const auto* node = dominators[&block]; outermost->contains(node->getBlock());
       node = node->getIDom()) {
    const BasicBlock* before = node->getBlock()->getSinglePredecessor();
    if (before == nullptr) continue;
    const auto& branch = *cast<BranchInst>(before->getTerminator());
    if (branch.isConditional())
      tests.emplace_back(branch.getCondition(), branch.getSuccessor(0) == node->getBlock());
  }
  return tests;
}

bool isPure(const Instruction& instruction) {
  return isa<llvm::BinaryOperator, CastInst, ICmpInst, llvm::FreezeInst, llvm::GetElementPtrInst>(
             instruction) ||
         isChoice(&instruction) || ir::realOperationOf(&instruction) ||
         ir::intrinsicOf(&instruction) == Intrinsic::Subscript;
}

bool recordsRareFault(const BasicBlock& block) {
  const BasicBlock* test = block.getSinglePredecessor();
  const Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && ir::intrinsicOf(last) == Intrinsic::PrivateFault && test != nullptr &&
         test->getTerminator()->getNumSuccessors() == 2 &&
         test->getTerminator()->getSuccessor(0) == &block && block.getSingleSuccessor() != nullptr;
}

bool isMerge(const Value* value) {
  return isa<PHINode>(value) || isChoice(value);
}

llvm::iterator_range<Use*> armsOf(Instruction& merge) {
  if (isa<PHINode>(merge)) return merge.operands();
  return {merge.op_begin() + 1, merge.op_begin() + 3};
}

const Value* unextended(const Value* value) {
  while (isa<llvm::SExtInst, llvm::ZExtInst>(value)) value = cast<User>(value)->getOperand(0);
  return value;
}

Value* divertedIf(IRBuilder<>& builder, Value* isOutside, Value* address, unsigned region) {
  if (isOutside == builder.getFalse()) return address;
  Value* scratch = newBuffer(*builder.GetInsertBlock()->getModule(), 1, kScratchName, {region});
  return builder.CreateSelect(isOutside, scratch, address);
}

Value* LoopFacts::initialOf(const PHINode& phi) const {
  return phi.getIncomingValueForBlock(loop.getLoopPreheader());
}

Value* LoopFacts::nextOf(const PHINode& phi) const {
  return phi.getIncomingValueForBlock(loop.getLoopLatch());
}

bool LoopFacts::isInvariant(const Value* value, const ValueSet& given) const {
  unsigned steps = 0;
  return isInvariant(value, given, steps);
}

bool LoopFacts::isInvariant(const Value* value, const ValueSet& given, unsigned& steps) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || given.contains(value)) return true;
  if (instruction->getParent() != nullptr && !loop.contains(instruction)) return true;
  if (const auto* load = dyn_cast<LoadInst>(value))
    return readsFixedCell(*load) && !writes(regionOf(*load));
  return isPure(*instruction) && ++steps <= kMostSteps &&
         llvm::all_of(instruction->operand_values(),
                      [&](const Value* operand) { return isInvariant(operand, given, steps); });
}

Value* LoopFacts::recompute(Value* value, IRBuilder<>& builder, ValueMap& values) const {
  if (Value* known = values.lookup(value)) return known;
  auto* source = dyn_cast<Instruction>(value);
  if (source == nullptr || (source->getParent() != nullptr && !loop.contains(source))) return value;
  Instruction* copy = source->clone();
  for (Use& operand : copy->operands()) operand.set(recompute(operand, builder, values));
  return values[value] = builder.Insert(copy);
}

bool LoopFacts::isSame(Value* first, Value* second, const ValueMap& values) const {
  unsigned steps = 0;
  return isSame(first, second, values, steps);
}

bool LoopFacts::isSame(Value* first, Value* second, const ValueMap& values, unsigned& steps) const {
  if (Value* replacement = values.lookup(first))
    return isSame(replacement, second, ValueMap(), steps);
  if (first == second && values.empty()) return true;
  auto* left = dyn_cast<Instruction>(first);
  auto* right = dyn_cast<Instruction>(isa<LoadInst>(first) ? unguarded(second) : second);
  if (left == nullptr || ++steps > kMostSteps) return first == second;
  if (Value* operand = left->isCast() ? values.lookup(left->getOperand(0)) : nullptr) {
    if (fold(*left, operand) == second) return true;
  }
  if (right == nullptr || !left->isSameOperationAs(right)) return false;
  if (left->getParent() != nullptr && !loop.contains(left)) return first == second;
  if (isa<LoadInst>(left) && left != right) {
    Addresses addresses;
    const Address one = addresses.of(undiverted(left->getOperand(0)));
    const Address other = addresses.of(undiverted(right->getOperand(0)));
    return loop.contains(right) && !writes(regionOf(*left)) &&
           ((one.base == other.base && one.offset == other.offset) ||
            isSame(undiverted(left->getOperand(0)), undiverted(right->getOperand(0)), ValueMap(),
                   steps));
  }
  if (!isPure(*left)) return left == right;
  return llvm::all_of(llvm::zip(left->operands(), right->operands()), [&](const auto& operands) {
    return isSame(std::get<0>(operands), std::get<1>(operands), values, steps);
  });
}

ValueSet LoopFacts::dependents(ArrayRef<PHINode*> sources, bool acrossIterations) const {
  ValueSet found(sources.begin(), sources.end());
  for (SmallVector<const Value*> pending(sources.begin(), sources.end()); !pending.empty();) {
    const Value* value = pending.pop_back_val();
    for (const User* user : value->users()) {
      const BasicBlock* block = cast<Instruction>(user)->getParent();
      const bool isNextIteration = isa<PHINode>(user) && block == loop.getHeader();
      if (loop.contains(block) && (acrossIterations || !isNextIteration) &&
          found.insert(user).second)
        pending.push_back(user);
    }
  }
  return found;
}

bool LoopFacts::isSum(const PHINode& phi) const {
  const Value* old = nextOf(phi);
  while (ir::intrinsicOf(old) == Intrinsic::Update && cast<User>(old)->getOperand(3) != &phi) {
    old = cast<User>(old)->getOperand(2);
  }
  return old == &phi;
}

bool LoopFacts::mayKeep(const PHINode& phi) const {
  const auto* sum = dyn_cast<llvm::AddOperator>(nextOf(phi));
  if (sum != nullptr && sum->getOperand(0) == &phi) return false;
  if (widthOf(&phi) == 1)
    return dependents(const_cast<PHINode*>(&phi), false).contains(nextOf(phi));
  llvm::SmallSetVector<Value*, 8> reached;
  reached.insert(nextOf(phi));
  for (size_t index = 0; index < reached.size(); ++index) {
    auto* made = dyn_cast<Instruction>(reached[index]);
    if (made == &phi) return true;
    if (made == nullptr || !loop.contains(made)) continue;
    if (isa<PHINode>(made) && made->getParent() == loop.getHeader()) continue;
    if (isMerge(made)) {
      reached.insert(armsOf(*made).begin(), armsOf(*made).end());
    } else if (made->isCast() || made->isBinaryOp()) {
      reached.insert(made->op_begin(), made->op_end());
    }
  }
  return false;
}

Invariants::Invariants(const LoopFacts& facts) : facts_(facts) {
  for (const Instruction& step : instructionsIn(facts.loop))
    clears_ |= ir::intrinsicOf(&step) == Intrinsic::Clear;
  for (Instruction& step : instructionsIn(facts.loop)) {
    if (!llvm::all_of(step.operand_values(), [&](const Value* value) { return contains(value); }))
      continue;
    const bool isUnchangedCell =
        isa<LoadInst>(step) && !facts.writes(regionOf(step)) && !mayClear(step.getOperand(0));
    if (isPure(step) || isUnchangedCell) inside_.insert(&step);
    if (ir::intrinsicOf(&step) == Intrinsic::Fault) faults_.push_back(&step);
  }
}

bool Invariants::contains(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction == nullptr || !facts_.loop.contains(instruction) || inside_.contains(value);
}

bool Invariants::mayClear(Value* address) const {
  if (!clears_) return false;
  const std::optional<PrivateAccess> access = PrivateAccess::at(address);
  const Value* object = llvm::getUnderlyingObject(access ? access->base : undiverted(address));
  const auto isCleared = [&](const User* user) {
    return ir::intrinsicOf(user) == Intrinsic::Clear &&
           facts_.loop.contains(cast<Instruction>(user));
  };
  return !ir::isObject(object) || llvm::any_of(object->users(), isCleared);
}

Value* Invariants::hoist(Value* value) {
  if (Value* known = hoisted_.lookup(value)) return known;
  auto* source = dyn_cast<Instruction>(value);
  if (source == nullptr || !facts_.loop.contains(source)) return value;
  IRBuilder<> builder(facts_.loop.getLoopPreheader()->getTerminator());
  Instruction* made = source;
  if (isa<LoadInst>(source)) {
    Value* address = hoist(undiverted(source->getOperand(0)));
    source->setOperand(0, divertedIf(builder, isBarred(*source), address, regionOf(*source)));
    source->removeFromParent();
  } else {
    made = source->clone();
    for (Use& operand : made->operands()) operand.set(hoist(operand));
  }
  made->insertBefore(&*builder.GetInsertPoint());
  return hoisted_[value] = made;
}

Value* Invariants::isBarred(Instruction& access) {
  llvm::SmallSetVector<std::pair<Value*, unsigned>, 4> tests;  // Each with the outcome that bars.
  Value* address = llvm::getLoadStorePointerOperand(&access);
  if (address != undiverted(address)) tests.insert({cast<Instruction>(address)->getOperand(0), 1});
  auto branches = facts_.nest.testsBefore(*access.getParent());
  branches.pop_back_n(facts_.nest.testsBefore(*facts_.loop.getHeader()).size());
  for (const auto& [test, holds] : branches) tests.insert({test, holds ? 0 : 1});
  for (Instruction* fault : faults_) {
    if (facts_.nest.dominators.dominates(fault, &access)) tests.insert({fault->getOperand(0), 1});
  }
  IRBuilder<> builder(facts_.loop.getLoopPreheader()->getTerminator());
  Value* barred = builder.getFalse();
  for (const auto& [test, outcome] : tests) {
    if (!contains(test)) continue;
    barred = builder.CreateOr(outcome == 1 ? hoist(test) : builder.CreateNot(hoist(test)), barred);
  }
  return barred;
}

}  // namespace secc::middle
