#include "middle/secrecy/pointer_roots.h"

#include <llvm/IR/InstIterator.h>

namespace secc::middle {
namespace {

/// After this many, each loop's `phi` is taken as its own root, so the time stays linear.
constexpr unsigned kMostSweeps = 12;

/// The *root* of a pointer is the value that it was moved from; null has none. A loop's `phi` is
/// first assumed to keep the root that it enters with, and each sweep corrects what that got wrong.
class Roots {
 public:
  explicit Roots(const Procedure& procedure) : procedure_(procedure) {}

  llvm::DenseSet<const llvm::PHINode*> run() {
    for (unsigned sweeps = 1; !sweep(sweeps >= kMostSweeps); ++sweeps) continue;
    llvm::DenseSet<const llvm::PHINode*> found;
    for (const auto& [value, root] : roots_) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
      if (phi != nullptr && root != phi) found.insert(phi);
    }
    return found;
  }

 private:
  const llvm::Value* rootOf(const llvm::Value* pointer) const {
    if (llvm::isa<llvm::Argument>(pointer)) return pointer;
    return roots_.lookup(pointer);
  }

  const llvm::Value* rootOf(const llvm::PHINode& phi) const {
    const BlockId before = procedure_.graph[procedure_.blockOf(phi)].dominator;
    const llvm::Value* shared = assumed_.lookup(&phi);
    for (const llvm::Value* incoming : phi.incoming_values()) {
      const llvm::Value* root = rootOf(incoming);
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
    std::vector<const llvm::PHINode*> carried;
    for (const llvm::Instruction& step : llvm::instructions(procedure_.function)) {
      if (!step.getType()->isStructTy()) continue;
      const llvm::Value* root = &step;
      const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&step);
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&step)) {
        if (procedure_.graph.isHeader(procedure_.blockOf(step))) {
          carried.push_back(phi);
          if (givesUp) assumed_[phi] = phi;
        }
        root = rootOf(*phi);
      } else if (llvm::isa<llvm::FreezeInst>(step) ||
                 (insert != nullptr && insert->getIndices().front() == ir::kIndex)) {
        root = rootOf(step.getOperand(0));
      }
      roots_[&step] = root;
    }
    bool held = true;
    for (const llvm::PHINode* phi : carried) {
      const llvm::Value* root = rootOf(*phi);
      if (root == roots_.lookup(phi)) continue;
      assumed_[phi] = root;
      held = false;
    }
    return held;
  }

  const Procedure& procedure_;
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> roots_;
  llvm::DenseMap<const llvm::PHINode*, const llvm::Value*> assumed_;
};

}  // namespace

llvm::DenseSet<const llvm::PHINode*> findPhisThatKeepBase(const Procedure& procedure) {
  return Roots(procedure).run();
}

}  // namespace secc::middle
