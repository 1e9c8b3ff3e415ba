#include "middle/reductions/diagrams.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace secc::middle {

using Node = Diagrams::Node;

Diagrams::Diagrams(llvm::LLVMContext& context) {
  leaf(ConstantInt::getFalse(context));
  leaf(ConstantInt::getTrue(context));
}

Node Diagrams::leaf(Value* value) {
  const auto [found, isNew] = leaves_.try_emplace(value, nodes_.size());
  if (isNew) nodes_.push_back({.leaf = value});
  return found->second;
}

Node Diagrams::make(Atom atom, Node ifTrue, Node ifFalse) {
  if (ifTrue == ifFalse) return ifTrue;
  const auto [found, isNew] = tests_.try_emplace({atom, ifTrue, ifFalse}, nodes_.size());
  if (isNew) nodes_.push_back({atom, ifTrue, ifFalse});
  return found->second;
}

Node Diagrams::side(Node node, Atom atom, bool holds) const {
  const Parts& parts = nodes_[node];
  if (parts.atom != atom) return node;
  return holds ? parts.ifTrue : parts.ifFalse;
}

std::vector<Node> Diagrams::nodesOf(Node root) const {
  llvm::SetVector<Node, std::vector<Node>> found;
  found.insert(root);
  for (size_t index = 0; index < found.size(); ++index) {
    const Parts& parts = nodes_[found[index]];
    if (parts.leaf != nullptr) continue;
    found.insert(parts.ifTrue);
    found.insert(parts.ifFalse);
  }
  std::vector<Node> nodes = found.takeVector();
  std::ranges::sort(nodes);
  return nodes;
}

llvm::SmallSetVector<Value*, 4> Diagrams::leavesOf(Node node) const {
  llvm::SmallSetVector<Value*, 4> leaves;
  for (const Node part : nodesOf(node)) {
    if (nodes_[part].leaf != nullptr) leaves.insert(nodes_[part].leaf);
  }
  return leaves;
}

llvm::SmallSetVector<Diagrams::Atom, 8> Diagrams::atomsOf(Node node) const {
  llvm::SmallSetVector<Atom, 8> atoms;
  for (const Node part : nodesOf(node)) {
    if (nodes_[part].leaf == nullptr) atoms.insert(nodes_[part].atom);
  }
  return atoms;
}

Node Diagrams::choose(Node condition, Node ifTrue, Node ifFalse) {
  if (condition == kFalse) return ifFalse;
  if (nodes_[condition].leaf != nullptr || ifTrue == ifFalse || isExhausted()) return ifTrue;
  const Triple key = {condition, ifTrue, ifFalse};
  if (const auto known = choices_.find(key); known != choices_.end()) return known->second;
  ++steps_;
  const Atom top = std::min({nodes_[condition].atom, nodes_[ifTrue].atom, nodes_[ifFalse].atom});
  const auto half = [&](bool holds) {
    return choose(side(condition, top, holds), side(ifTrue, top, holds), side(ifFalse, top, holds));
  };
  const Node high = half(true);
  const Node result = make(top, high, half(false));
  return choices_[key] = result;
}

Node Diagrams::replaceLeaves(Node node, llvm::function_ref<Node(Value*)> replacement) {
  llvm::SmallDenseMap<Node, Node, 8> results;
  for (const Node part : nodesOf(node)) {
    const auto [atom, ifTrue, ifFalse, value] = nodes_[part];
    const Node result = value != nullptr
                            ? replacement(value)
                            : choose(test(atom), results.lookup(ifTrue), results.lookup(ifFalse));
    results[part] = result;
  }
  return results[node];
}

Node Diagrams::given(Node node, Atom atom, bool holds) {
  llvm::SmallDenseMap<Node, Node, 8> results;
  for (const Node part : nodesOf(node)) {
    const auto [tested, ifTrue, ifFalse, value] = nodes_[part];
    Node result = part;
    if (tested == atom) {
      result = holds ? ifTrue : ifFalse;
    } else if (tested < atom) {
      result = make(tested, results.lookup(ifTrue), results.lookup(ifFalse));
    }
    results[part] = result;
  }
  return results[node];
}

Node Diagrams::possibly(Node condition, llvm::function_ref<bool(Atom)> isFree) {
  for (const Atom atom : atomsOf(condition)) {
    if (!isFree(atom)) continue;
    const Node high = given(condition, atom, true);
    condition = either(high, given(condition, atom, false));
  }
  return condition;
}

Node Diagrams::within(Node care, Node node) {
  if (nodes_[care].leaf != nullptr || nodes_[node].leaf != nullptr) return node;
  ++steps_;
  if (isExhausted()) return node;
  const Parts top = nodes_[node];
  if (nodes_[care].atom < top.atom)
    return within(either(nodes_[care].ifTrue, nodes_[care].ifFalse), node);
  const Node highCare = side(care, top.atom, true);
  const Node lowCare = side(care, top.atom, false);
  if (highCare == kFalse) return within(lowCare, top.ifFalse);
  const Node high = within(highCare, top.ifTrue);
  return lowCare == kFalse ? high : make(top.atom, high, within(lowCare, top.ifFalse));
}

}  // namespace secc::middle
