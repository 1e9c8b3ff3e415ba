#include "middle/steering/forks.h"

#include <llvm/ADT/SetVector.h>

namespace secc::middle {
namespace {

void connect(BasicBlock* node, ArrayRef<BasicBlock*> targets) {
  IRBuilder<> builder(node);
  if (targets.empty()) {
    builder.CreateRetVoid();
    return;
  }
  llvm::SwitchInst* fork = builder.CreateSwitch(builder.getInt32(0), targets.front());
  for (BasicBlock* target : targets.drop_front())
    fork->addCase(builder.getInt32(fork->getNumCases()), target);
}

}  // namespace

Forks::Forks(Function& function, const PrivateWork& work)
    : loops_(loopsOf(function)),
      graph_(
          Function::Create(llvm::FunctionType::get(Type::getVoidTy(function.getContext()), false),
                           Function::ExternalLinkage)) {
  for (const BasicBlock& block : function) nodes_[&block] = addNode(&block);
  DenseMap<const BasicBlock*, Node> entrances = nodes_;
  DenseMap<Node, llvm::SmallSetVector<Node, 2>> edges;
  for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) {
    if (llvm::none_of(loop->blocks(), [&](const BasicBlock* block) { return work.isIn(*block); }))
      continue;
    const BasicBlock* header = loop->getHeader();
    Node entrance = entrances[header] = addNode(header);
    edges[entrance].insert(nodes_[header]);
    edges[entrance].insert(exitNodes_[loop] = addNode(nullptr));
  }
  for (const BasicBlock& block : function) {
    if (endsRun(block)) continue;
    for (const BasicBlock* to : llvm::successors(&block)) {
      if (!work.mayFollow(*to)) continue;
      Node source = nodes_[&block];
      for (const llvm::Loop* loop = loops_.getLoopFor(&block);
           exitNodes_.contains(loop) && !loop->contains(to); loop = loop->getParentLoop()) {
        source = exitNodes_[loop];
        loopsLeft_[&block] = loop;
      }
      edges[source].insert(entrances[to]);
    }
  }
  for (BasicBlock& node : *graph_) connect(&node, edges[&node].getArrayRef());
  postDominators_.recalculate(*graph_);
}

Forks::Node Forks::addNode(const BasicBlock* origin) {
  Node node = BasicBlock::Create(graph_->getContext(), "", graph_.get());
  origins_[node] = origin;
  return node;
}

Forks::Fork Forks::ofBranch(const BasicBlock& block) const {
  return from(nodes_.at(&block));
}

Forks::Fork Forks::from(Node node) const {
  if (llvm::succ_size(node) < 2) return {};
  Node join = postDominators_.getNode(node)->getIDom()->getBlock();
  Fork fork;
  llvm::SetVector<Node> reached(llvm::succ_begin(node), llvm::succ_end(node));
  for (size_t index = 0; index < reached.size(); ++index) {
    Node next = reached[index];
    const BasicBlock* origin = origins_.at(next);
    if (next == join) {
      fork.join = origin;
      continue;
    }
    if (origin != nullptr) fork.decided.push_back(origin);
    reached.insert(llvm::succ_begin(next), llvm::succ_end(next));
  }
  return fork;
}

}  // namespace secc::middle
