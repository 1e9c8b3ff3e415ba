#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/NoFolder.h>

#include <unordered_map>
#include <utility>
#include <vector>

#include "middle/ir.h"

namespace secc::middle {

/// Where the lowering writes. It visits a function's blocks in a preorder of the dominator tree.
/// The builder does not fold, since LLVM's folder makes poison.
struct Emitter {
  explicit Emitter(Function& function) : builder(function.getContext()), dominators(function) {
    dominators.updateDFSNumbers();
  }

  IRBuilder<llvm::NoFolder> builder;
  llvm::DominatorTree dominators;
};

/// A map whose entries are seen only where the block that made them dominates.
template <typename Key, typename Mapped, typename Hash = std::hash<Key>>
class DominatedMap {
 public:
  explicit DominatedMap(const Emitter& emitter) : emitter_(emitter) {}

  /// The pointer lasts until the next `set` of that key.
  const Mapped* find(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    auto& versions = found->second;
    const BasicBlock* here = emitter_.builder.GetInsertBlock();
    while (!versions.empty() && !emitter_.dominators.dominates(versions.back().first, here)) {
      versions.pop_back();
    }
    return versions.empty() ? nullptr : &versions.back().second;
  }

  const Mapped& set(const Key& key, Mapped mapped) {
    return entries_[key].emplace_back(emitter_.builder.GetInsertBlock(), std::move(mapped)).second;
  }

 private:
  const Emitter& emitter_;
  std::unordered_map<Key, std::vector<std::pair<const BasicBlock*, Mapped>>, Hash> entries_;
};

}  // namespace secc::middle
