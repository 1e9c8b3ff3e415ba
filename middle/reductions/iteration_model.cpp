#include "middle/reductions/iteration_model.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "middle/fold.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

using llvm::CmpInst;
using Node = Diagrams::Node;

constexpr unsigned kDeepest = 64;
constexpr size_t kMostLeaves = 6;
/// A condition that does not depend on the state becomes one atom if it has more than these.
constexpr size_t kMostAtoms = 6;

bool isCondition(const Value* value) {
  return value->getType()->isIntegerTy(1);
}

}  // namespace

IterationModel::IterationModel(const LoopFacts& facts, ArrayRef<PHINode*> state,
                               const ValueSet& open)
    : Diagrams(facts.loop.getHeader()->getContext()),
      facts(facts),
      open_(open),
      state_(state.begin(), state.end()),
      dependents_(facts.dependents(state, false)) {}

IterationModel::~IterationModel() {
  for (Instruction* instruction : llvm::reverse(drafts_)) instruction->deleteValue();
}

Value* IterationModel::draft(Instruction* instruction) {
  if (llvm::any_of(instruction->operands(), [&](Value* value) { return dependsOnState(value); }))
    dependents_.insert(instruction);
  return drafts_.emplace_back(instruction);
}

Diagrams::Atom IterationModel::atomOf(Value* condition) {
  const bool isOpen = open_.contains(condition) || edgeTests_.contains(condition);
  const auto [found, isNew] =
      atoms_.try_emplace(condition, atoms_.size() + (isOpen ? 0 : kFirstPrivateAtom));
  atomValues_[found->second] = condition;
  return found->second;
}

Node IterationModel::whole(Value* value) {
  if (isa<llvm::UndefValue>(value)) value = Constant::getNullValue(value->getType());
  return isCondition(value) && !isa<ConstantInt>(value) ? test(atomOf(value)) : leaf(value);
}

Node IterationModel::of(Value* value, unsigned depth) {
  if (const auto known = nodes_.find(value); known != nodes_.end()) return known->second;
  auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !facts.loop.contains(instruction) || depth == kDeepest)
    return whole(value);
  std::optional<Node> node = lookInto(*instruction, depth + 1);
  const bool isAlias = isa<PHINode>(value) && instruction->getNumOperands() == 1;
  if (isAlias) return nodes_[value] = *node;
  if (node && isCondition(value)) {
    if (!dependsOnState(value) && atomsOf(*node).size() > kMostAtoms) node.reset();
  } else if (node && !llvm::all_of(leavesOf(*node), llvm::IsaPred<Constant>)) {
    // A function of the state alone, such as a distance to it, may be what the loop minimises.
    const auto isComputed = [&](const Value* leaf) {
      return dependsOnState(leaf) && !state_.contains(leaf);
    };
    if (!dependsOnState(value) || leavesOf(*node).size() > kMostLeaves ||
        (llvm::any_of(leavesOf(*node), isComputed) && facts.isInvariant(value, state_))) {
      node.reset();
    }
  }
  // A private condition may equal an open one, but a branch cannot test it.
  const bool isDisguised =
      node && isCondition(value) && isOpenCondition(*node) && !open_.contains(value);
  if (node && !dependsOnState(value) && !isDisguised) atHand_.try_emplace(*node, instruction);
  const Node result = node ? *node : whole(value);
  return nodes_[value] = result;
}

std::optional<Node> IterationModel::lookInto(Instruction& instruction, unsigned depth) {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index), depth); };
  if (auto* join = dyn_cast<PHINode>(&instruction)) {
    if (join->getNumIncomingValues() == 1) return operand(0);
    if (facts.nest.loops.isLoopHeader(join->getParent()) || !dependsOnState(join)) return {};
    Node node = operand(0);
    for (unsigned edge = 1; edge < join->getNumIncomingValues(); ++edge) {
      const Node isTaken = whole(cameFrom(*join->getParent(), join->getIncomingBlock(edge)));
      node = choose(isTaken, operand(edge), node);
    }
    return node;
  }
  if (!isPure(instruction) || !instruction.getType()->isIntegerTy() ||
      ir::realOperationOf(&instruction)) {
    return {};
  }
  const Node first = operand(0);
  if (isa<llvm::FreezeInst>(instruction)) return first;
  const Node second = instruction.isCast() ? first : operand(1);
  if (isChoice(&instruction)) return choose(first, second, operand(2));
  if (isCondition(&instruction) && instruction.isBinaryOp() &&
      isa<llvm::OverflowingBinaryOperator>(instruction) && instruction.hasNoUnsignedWrap()) {
    if (instruction.getOpcode() == Instruction::Add) return either(first, second);
    if (instruction.getOpcode() == Instruction::Sub) return both(first, negate(second));
  }

  bool hasFailed = false;
  const auto onLeaves = [&](ArrayRef<Value*> leaves) {
    const std::optional<Node> result = apply(instruction, leaves);
    hasFailed = hasFailed || !result;
    return result.value_or(kFalse);
  };
  const Node node = replaceLeaves(first, [&](Value* left) {
    if (instruction.isCast()) return onLeaves(left);
    return replaceLeaves(second, [&](Value* right) { return onLeaves({left, right}); });
  });
  return hasFailed ? std::nullopt : std::optional(node);
}

std::optional<Node> IterationModel::apply(Instruction& operation, ArrayRef<Value*> operands) {
  using namespace llvm::PatternMatch;
  if (Value* folded = fold(operation, operands))
    return isCondition(folded) && !dependsOnState(folded) ? of(folded) : whole(folded);
  if (!dependsOnState(&operation)) return {};
  if (const auto* test = dyn_cast<ICmpInst>(&operation)) {
    if (facts.isSame(operands[0], operands[1])) return test->isTrueWhenEqual() ? kTrue : kFalse;
    // A comparator gives a difference, and its caller tests the sign.
    Value* left = nullptr;
    Value* right = nullptr;
    if (!test->isUnsigned() && match(operands[1], m_Zero()) &&
        match(operands[0], m_NSWSub(m_Value(left), m_Value(right))) &&
        dependsOnState(left) != dependsOnState(right)) {
      return apply(operation, {left, right});
    }
    if (dependsOnState(operands[0]) && !dependsOnState(operands[1]))
      return compare(test->getPredicate(), operands[0], operands[1]);
    if (dependsOnState(operands[1]) && !dependsOnState(operands[0]))
      return compare(test->getSwappedPredicate(), operands[1], operands[0]);
  }
  if (llvm::equal(operation.operand_values(), operands)) return whole(&operation);
  Instruction* copy = operation.clone();
  for (unsigned index = 0; index < operands.size(); ++index)
    copy->setOperand(index, operands[index]);
  return whole(draft(copy));
}

Node IterationModel::compare(CmpInst::Predicate predicate, Value* held, Value* offered) {
  const bool isEquality = CmpInst::isEquality(predicate);
  const bool isSigned = CmpInst::isSigned(predicate);
  const auto newAtom = [&](CmpInst::Predicate relation) {
    return atomOf(draft(new ICmpInst(relation, held, offered)));
  };
  auto pair = std::ranges::find_if(comparisons_, [&](const Comparison& known) {
    return (isEquality || !known.isLess || known.isSigned == isSigned) &&
           facts.isSame(known.held, held) && known.offered == offered;
  });
  if (pair == comparisons_.end())
    pair = comparisons_.insert(pair, {held, offered, newAtom(CmpInst::ICMP_EQ)});
  const Node ifEqual = CmpInst::isTrueWhenEqual(predicate) ? kTrue : kFalse;
  if (isEquality) return choose(test(pair->isEqual), ifEqual, negate(ifEqual));
  if (!pair->isLess) pair->isLess = newAtom(isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT);
  pair->isSigned = isSigned;
  const Node isLess = test(*pair->isLess);
  const bool wantsLess = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  return choose(test(pair->isEqual), ifEqual, wantsLess ? isLess : negate(isLess));
}

Value* IterationModel::cameFrom(BasicBlock& join, BasicBlock* source) {
  Value*& known = edges_[{&join, source}];
  if (known == nullptr) {
    IRBuilder<> builder(&join, join.begin());
    PHINode* test = builder.CreatePHI(builder.getInt1Ty(), 2);
    for (BasicBlock* other : llvm::predecessors(&join))
      test->addIncoming(builder.getInt1(other == source), other);
    edgeTests_.insert(known = test);
  }
  return known;
}

Node IterationModel::changes(PHINode& phi) {
  const Node next = nextOf(phi);
  if (!isCondition(&phi))
    return replaceLeaves(next, [&](const Value* value) { return value != &phi ? kTrue : kFalse; });
  const Node ifSet = given(next, atomOf(&phi), true);
  return either(given(next, atomOf(&phi), false), negate(ifSet));
}

bool IterationModel::isOpenCondition(Node node) const {
  return llvm::all_of(atomsOf(node), isOpen);
}

bool IterationModel::usesState(Node node) const {
  return llvm::any_of(atomsOf(node), [&](Atom atom) { return dependsOnState(valueOf(atom)); }) ||
         llvm::any_of(leavesOf(node), [&](const Value* value) { return dependsOnState(value); });
}

// Writing.

IterationModel::Writer::Writer(IterationModel& model, Instruction& before, ValueMap values)
    : builder(&before), model_(model), values_(std::move(values)) {}

Value* IterationModel::Writer::write(Node node) {
  const auto [atom, ifTrue, ifFalse, leaf] = model_[node];
  if (leaf != nullptr) return write(leaf);
  if (Value* known = nodes_.lookup(node)) return known;
  Instruction* atHand = model_.atHand_.lookup(node);
  if (atHand != nullptr &&
      model_.facts.nest.dominators.dominates(atHand, &*builder.GetInsertPoint())) {
    return atHand;
  }
  Value* result = write(model_.valueOf(atom));
  if (ifTrue == kFalse && ifFalse == kTrue) {
    result = builder.CreateNot(result);
  } else if (ifTrue != kTrue || ifFalse != kFalse) {
    Value* first = write(ifTrue);
    result = builder.CreateSelect(result, first, write(ifFalse));
  }
  return nodes_[node] = result;
}

Value* IterationModel::Writer::write(Value* value) {
  if (Value* known = values_.lookup(value)) return known;
  auto* source = dyn_cast<Instruction>(value);
  if (source == nullptr || model_.state_.contains(value)) return value;
  const LoopFacts& facts = model_.facts;
  const bool isCopied = isPure(*source) || (isa<PHINode>(source) &&
                                            !facts.nest.loops.isLoopHeader(source->getParent()));
  Value* result = nullptr;
  if (source->getParent() != nullptr && !(isCopied && model_.dependsOnState(value))) {
    if (facts.nest.dominators.dominates(source, &*builder.GetInsertPoint())) return value;
    result =
        facts.isInvariant(value) ? facts.recompute(value, builder, values_) : carriedHere(*source);
  } else if (auto* join = dyn_cast<PHINode>(value)) {
    result = chosen(*join);
  } else {
    Instruction* copy = source->clone();
    for (Use& operand : copy->operands()) operand.set(write(operand.get()));
    result = builder.Insert(copy);
    copy->setDebugLoc(source->getDebugLoc());
  }
  return values_[value] = result;
}

Value* IterationModel::Writer::carriedHere(Instruction& value) {
  llvm::SSAUpdater updater;
  updater.Initialize(value.getType(), "");
  updater.AddAvailableValue(model_.facts.loop.getHeader(), Constant::getNullValue(value.getType()));
  updater.AddAvailableValue(value.getParent(), &value);
  return updater.GetValueInMiddleOfBlock(builder.GetInsertBlock());
}

Value* IterationModel::Writer::chosen(PHINode& join) {
  Value* result = write(join.getIncomingValue(0));
  for (unsigned edge = 1; edge < join.getNumIncomingValues(); ++edge) {
    Value* isTaken = write(model_.cameFrom(*join.getParent(), join.getIncomingBlock(edge)));
    result = builder.CreateSelect(isTaken, write(join.getIncomingValue(edge)), result);
  }
  return result;
}

Value* IterationModel::Writer::count(Value* condition, Type* type) {
  if (!isa<Constant>(condition)) condition = builder.CreateFreeze(condition);
  return builder.CreateZExt(condition, type);
}

}  // namespace secc::middle
