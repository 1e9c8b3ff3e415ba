#include "middle/reductions/web.h"

namespace secc::middle {
namespace {

/// The operands that a node hands on.
llvm::iterator_range<Use*> strandsOf(Instruction& node) {
  if (!isChoice(&node)) return node.operands();
  return {node.op_begin() + 1, node.op_begin() + (isa<SelectInst>(node) ? 3 : 4)};
}

/// What each value of `node` has where the first has `strand`.
Web::Tuple along(const Web::Tuple& node, const Use& strand) {
  Web::Tuple values;
  for (Value* value : node) {
    const auto* phi = dyn_cast<PHINode>(value);
    values.push_back(phi != nullptr ? phi->getIncomingValueForBlock(ir::placeOf(strand).getParent())
                                    : cast<Instruction>(value)->getOperand(strand.getOperandNo()));
  }
  return values;
}

bool choosesAlike(const Instruction& first, const Value* value) {
  const auto* second = dyn_cast<Instruction>(value);
  return isMerge(value) && first.getOpcode() == second->getOpcode() &&
         first.getParent() == second->getParent() &&
         (isa<PHINode>(first) || first.getOperand(0) == second->getOperand(0));
}

}  // namespace

Web::Web(const LoopFacts& facts, const PrivateValues& privateValues, const Tuple& root,
         Filter passes, Filter ends)
    : facts(facts), root_(root) {
  const auto isNode = [&](const Tuple& values) {
    const auto* first = dyn_cast<Instruction>(values.front());
    if (first == nullptr || !facts.loop.contains(first) || !privateValues.contains(first))
      return false;
    if (ends && ends(*first)) return false;
    return (passes && passes(*first)) ||
           llvm::all_of(values, [&](const Value* value) { return choosesAlike(*first, value); });
  };
  if (isNode(root)) nodes.push_back(root);
  for (size_t index = 0; index < nodes.size() && index <= kMostNodes; ++index) {
    auto& first = *cast<Instruction>(nodes[index].front());
    for (const Use& strand : strandsOf(first)) {
      const Tuple values = along(nodes[index], strand);
      if (llvm::is_contained(nodes, values)) {
        const auto* phi = dyn_cast<PHINode>(values.front());
        hasCycle_ = hasCycle_ || values == root ||
                    (phi != nullptr && facts.nest.loops.isLoopHeader(phi->getParent()));
      } else if (isNode(values)) {
        nodes.push_back(values);
      } else {
        auto leaf = std::ranges::find(leaves, values, &Leaf::values);
        if (leaf == leaves.end()) leaf = leaves.insert(leaf, {values, {}});
        leaf->takenIn.push_back(ir::placeOf(strand).getParent());
      }
    }
  }
}

Instruction* Web::placeOf(const Leaf& leaf) const {
  Instruction* place = facts.loop.getLoopPreheader()->getTerminator();
  for (Value* value : leaf.values) {
    auto* made = dyn_cast<Instruction>(value);
    if (made != nullptr && !facts.nest.dominators.dominates(made, place))
      place = &**made->getInsertionPointAfterDef();
  }
  return place;
}

Value* Web::carry(Images& images, bool takesEither) const {
  Value* first = images.at(leaves.front().values);
  if (isa<Constant>(first) &&
      llvm::all_of(leaves, [&](const Leaf& leaf) { return images.at(leaf.values) == first; })) {
    for (const Tuple& node : nodes) images[node] = first;
  }
  return imageOf(root_, first->getType(), images, takesEither);
}

Value* Web::imageOf(const Tuple& node, Type* type, Images& images, bool takesEither) const {
  if (const auto known = images.find(node); known != images.end()) return known->second;
  auto& first = *cast<Instruction>(node.front());
  IRBuilder<> builder(&first);
  PHINode* phi = isa<PHINode>(first) ? builder.CreatePHI(type, 2) : nullptr;
  if (phi != nullptr) images[node] = phi;
  Tuple parts;
  for (const Use& strand : strandsOf(first))
    parts.push_back(imageOf(along(node, strand), type, images, takesEither));
  if (phi != nullptr) {
    for (const auto& [part, block] : llvm::zip(parts, cast<PHINode>(first).blocks()))
      phi->addIncoming(part, block);
    return phi;
  }

  // The recursion may have reached this node through the loop's back edge.
  Value*& image = images[node];
  if (image != nullptr) return image;
  if (first.isCast()) return image = parts[0];
  if (takesEither || first.getOpcode() == Instruction::Or)
    return image = builder.CreateOr(parts[0], parts[1]);
  if (first.isBinaryOp()) return image = builder.CreateAnd(parts[0], parts[1]);
  if (isa<SelectInst>(first))
    return image = builder.CreateSelect(first.getOperand(0), parts[0], parts[1]);
  return image = ir::emit(builder, Intrinsic::Update, type,
                          {first.getOperand(0), parts[0], parts[1], parts[2]});
}

}  // namespace secc::middle
