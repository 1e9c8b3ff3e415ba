#include "middle/analysis/late_wrapping.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <vector>

#include "support/ir/open_loops.h"
#include "support/ir/program.h"

namespace secc::middle {
namespace {

/// A private value or carrier, in the graph of flows that keep a congruence.
struct FlowNode {
  const Value* value = nullptr;
  std::vector<FlowNode*> sources = {};
  std::vector<const Use*> uses = {};
  bool mustBeExact = false;    ///< As a carrier: calls and open loads agree on no other form.
  bool isNeededExact = false;  ///< Something downstream needs the very value.
  bool mayWrap = false;
  double magnitude = 0;  ///< A guess; the lowering reduces what turns out larger.
  unsigned component = 0;
};

}  // namespace
}  // namespace secc::middle

template <>
struct llvm::GraphTraits<secc::middle::FlowNode*> {
  using NodeRef = secc::middle::FlowNode*;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static ChildIteratorType child_begin(NodeRef node) { return node->sources.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->sources.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace secc::middle {
namespace {

using Component = std::vector<FlowNode*>;

constexpr unsigned kSlackBits = 2;
constexpr unsigned kMostHeldBits = 184;

bool isSum(const Value* value) {
  return isa<llvm::AddOperator, llvm::SubOperator>(value);
}

bool isProduct(const Value* value) {
  return isa<llvm::MulOperator, llvm::ShlOperator>(value);
}

bool isHolder(const FlowNode* node) {
  return isa<PHINode, LoadInst, StoreInst>(node->value);
}

class FlowGraph {
 public:
  FlowGraph(Module& module, const PrivateValues& privateValues, const Carriers& carriers,
            const ValueRanges& ranges, const BitUse& bitUse, const Target& target)
      : carriers_(carriers),
        ranges_(ranges),
        bitUse_(bitUse),
        isSparing_(target.hasProductAndSplit) {
    for (Function& function : definitionsIn(module))
      loops_[&function].analyze(llvm::DominatorTree(function));
    for (const Instruction& instruction : instructionsIn(module)) {
      if (isa<LoadInst>(instruction) && !privateValues.contains(&instruction))
        nodeOf(&instruction).mustBeExact = true;
      for (const Use& use : instruction.operands()) {
        if (privateValues.contains(use)) nodeOf(use).uses.push_back(&use);
      }
    }
    link();
  }

  DenseMap<const Value*, LateGroup> findGroups() {
    DenseMap<const Value*, LateGroup> groups;
    FlowNode root;
    llvm::append_range(root.sources, llvm::make_pointer_range(nodes_));
    unsigned count = 0;
    // Components come after all their sources.
    for (auto next = llvm::scc_begin(&root); next->front() != &root; ++next) {
      const Component& component = *next;
      ++count;
      for (FlowNode* node : component) node->component = count;
      if (llvm::none_of(component, isHolder)) {
        estimate(*component.front());
      } else if (const std::optional<LateGroup> group = decide(component)) {
        for (const FlowNode* node : component) groups.try_emplace(node->value, *group);
      }
    }
    return groups;
  }

 private:
  FlowNode& nodeOf(const Value* value) {
    const Value* name = carriers_.nodeOf(value);
    FlowNode*& node = byValue_[name];
    if (node == nullptr) node = &nodes_.emplace_back(FlowNode{name});
    return *node;
  }

  static bool isPrint(const Use& use) {
    return ir::intrinsicOf(use.getUser()) == Intrinsic::PrintValue;
  }

  /// The node that `use` hands a merely congruent number on to, or null if it cannot take one.
  FlowNode* receiverOf(const Use& use) {
    const User* user = use.getUser();
    if (isa<PHINode, StoreInst>(user)) return &nodeOf(carriers_.writtenBy(use));
    const bool passes = isSum(user) || (isChoice(user) && use.getOperandNo() != 0) ||
                        (isa<CastInst>(user) && bitUse_.demandOf(user) <= widthOf(use));
    return passes ? &nodeOf(user) : nullptr;
  }

  void link() {
    SmallVector<FlowNode*> needed;
    // The deque grows during the loop, by nodes without uses.
    for (size_t index = 0; index < nodes_.size(); ++index) {  // NOLINT(modernize-loop-convert)
      FlowNode& node = nodes_[index];
      if (node.mustBeExact) needed.push_back(&node);
      for (const Use* use : node.uses) {
        if (FlowNode* receiver = receiverOf(*use)) {
          receiver->sources.push_back(&node);
        } else if (!isPrint(*use)) {
          needed.push_back(&node);
        }
      }
    }
    while (!needed.empty()) {
      FlowNode* node = needed.pop_back_val();
      if (!std::exchange(node->isNeededExact, true)) llvm::append_range(needed, node->sources);
    }
  }

  bool wrapsItself(const Value* value) const {
    if (!isSum(value) && !isProduct(value) && !isa<llvm::TruncInst>(value)) return false;
    const auto* flags = dyn_cast<llvm::OverflowingBinaryOperator>(value);
    return (flags == nullptr || flags->getNoWrapKind() == 0) &&
           ranges_.of(value).isSizeLargerThan(llvm::maxIntN(std::min(widthOf(value), 64U)));
  }

  static double powerOfTwo(unsigned bits) { return std::ldexp(1.0, static_cast<int>(bits)); }

  /// Of the very value, which is read as signed if it may be negative.
  double magnitudeOf(const Value* value) const {
    const ConstantRange range = ranges_.of(value);
    if (bitUse_.demandOf(value) < widthOf(value) && !isa<Constant>(value))
      return powerOfTwo(widthOf(value) + kSlackBits);
    return powerOfTwo(range.isAllNonNegative() ? range.getActiveBits() : range.getMinSignedBits());
  }

  /// The most that `sum` adds to a member of the component `id`.
  double stepOf(const Value* sum, unsigned id) const {
    double step = 1;
    for (const Value* operand : cast<Instruction>(sum)->operand_values()) {
      const FlowNode* source = byValue_.lookup(carriers_.nodeOf(operand));
      if (source != nullptr && source->component == id) continue;
      const bool mayWrap = source != nullptr && source->mayWrap;
      step = std::max(step, mayWrap ? powerOfTwo(widthOf(sum) + kSlackBits) : magnitudeOf(operand));
    }
    return step;
  }

  void estimate(FlowNode& node) const {
    node.mayWrap = wrapsItself(node.value);
    node.magnitude =
        powerOfTwo(widthOf(node.value) * (node.mayWrap && isProduct(node.value) ? 2 : 1));
    if (isSparing_ && node.mayWrap && isa<llvm::MulOperator>(node.value)) {
      const auto& product = *cast<Instruction>(node.value);
      node.magnitude = magnitudeOf(product.getOperand(0)) * magnitudeOf(product.getOperand(1)) *
                       powerOfTwo(2 * kSlackBits);
    }
    for (const FlowNode* source : node.sources) {
      node.mayWrap = node.mayWrap || source->mayWrap;
      if (!source->mayWrap && !isSum(node.value)) continue;
      node.magnitude = isSum(node.value) ? node.magnitude + source->magnitude
                                         : std::max(node.magnitude, source->magnitude);
    }
  }

  /// Whether the very value is needed about as often as `sum` runs. Then it is cheaper to keep it.
  bool isNeededNear(const Instruction& sum, const Component& component) {
    const Function* function = sum.getFunction();
    const llvm::Loop* loop = loops_.at(function).getLoopFor(sum.getParent());
    if (loop == nullptr && function->getName() == ir::kEntryName) return false;
    if (!searched_
             .insert(
                 {loop != nullptr ? static_cast<const void*>(loop) : function, component.front()})
             .second) {
      return false;
    }
    SmallVector<FlowNode*> pending(component.begin(), component.end());
    DenseSet<const FlowNode*> seen(component.begin(), component.end());
    while (!pending.empty()) {
      const FlowNode* node = pending.pop_back_val();
      for (const Use* use : node->uses) {
        const auto* user = cast<Instruction>(use->getUser());
        if (isPrint(*use) ||
            !(loop != nullptr ? loop->contains(user) : user->getFunction() == function))
          continue;
        FlowNode* receiver = receiverOf(*use);
        if (receiver == nullptr) return true;
        if (!receiver->isNeededExact || !seen.insert(receiver).second) continue;
        if (isHolder(receiver)) return true;
        pending.push_back(receiver);
      }
    }
    return false;
  }

  /// For a component with a carrier in it.
  std::optional<LateGroup> decide(const Component& component) {
    const unsigned id = component.front()->component;
    bool mayWrap = false;
    bool isEligible = true;
    LateGroup group{id};
    for (const FlowNode* node : component) {
      mayWrap = mayWrap || wrapsItself(node->value);
      isEligible = isEligible && !node->mustBeExact;
      double& entering = isSum(node->value) ? group.step : group.start;
      entering = std::max(entering, isSparing_ && isSum(node->value)
                                        ? stepOf(node->value, id)
                                        : powerOfTwo(widthOf(node->value) + kSlackBits));
      unsigned inside = 0;
      for (const FlowNode* source : node->sources) {
        inside += source->component == id ? 1 : 0;
        if (source->component == id || !source->mayWrap) continue;
        mayWrap = true;
        entering = std::max(entering, source->magnitude);
      }
      if (isSum(node->value)) {
        // A sum of two members grows exponentially.
        isEligible =
            isEligible && inside == 1 &&
            !(node->isNeededExact && isNeededNear(*cast<Instruction>(node->value), component));
      }
    }
    group.held = group.start + group.step * ir::kMostIterations;
    const bool isLate = mayWrap && isEligible && group.held <= powerOfTwo(kMostHeldBits) &&
                        (group.step != 0 || !component.front()->isNeededExact);
    for (FlowNode* node : component) {
      node->mayWrap = isLate || (mayWrap && !isHolder(node));
      node->magnitude =
          isLate
              ? group.held
              : powerOfTwo(widthOf(node->value) + (isHolder(node) ? 0 : kSlackBits)) + group.step;
    }
    return isLate ? std::optional(group) : std::nullopt;
  }

  const Carriers& carriers_;
  const ValueRanges& ranges_;
  const BitUse& bitUse_;
  bool isSparing_;  ///< Steps go by ranges, not widths, to leave room for a product of two sums.
  std::map<const Function*, llvm::LoopInfo> loops_;
  std::deque<FlowNode> nodes_;
  DenseMap<const Value*, FlowNode*> byValue_;
  DenseSet<std::pair<const void*, const FlowNode*>> searched_;
};

}  // namespace

LateWrapping::LateWrapping(Module& module, const PrivateValues& privateValues,
                           const Carriers& carriers, const ValueRanges& ranges,
                           const BitUse& bitUse, const Target& target)
    : carriers_(carriers),
      groups_(FlowGraph(module, privateValues, carriers, ranges, bitUse, target).findGroups()) {}

std::optional<LateGroup> LateWrapping::groupOf(const Value* node) const {
  const auto found = groups_.find(carriers_.nodeOf(node));
  return found != groups_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace secc::middle
