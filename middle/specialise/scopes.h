#pragma once

#include <utility>
#include <vector>

namespace secc::middle {

/// The dominator tree of code that is being written. What was learnt in a scope holds wherever
/// that scope encloses the current one.
class Scopes {
 public:
  using Scope = unsigned;
  static constexpr Scope kRoot = 0;

  Scope current() const { return path_.back(); }

  Scope add(Scope parent) {
    nodes_.push_back({parent, nodes_[parent].depth + 1});
    return static_cast<Scope>(nodes_.size() - 1);
  }

  void enter(Scope scope) {
    path_.resize(nodes_[scope].depth + 1, kNone);
    for (; !isActive(scope); scope = nodes_[scope].parent) path_[nodes_[scope].depth] = scope;
  }

  bool isActive(Scope scope) const {
    const unsigned depth = nodes_[scope].depth;
    return depth < path_.size() && path_[depth] == scope;
  }

  Scope commonAncestor(Scope first, Scope second) const {
    while (first != second) {
      if (nodes_[first].depth < nodes_[second].depth) std::swap(first, second);
      first = nodes_[first].parent;
    }
    return first;
  }

 private:
  static constexpr Scope kNone = ~0U;

  struct Node {
    Scope parent;
    unsigned depth;
  };

  std::vector<Node> nodes_ = {{kRoot, 0}};
  std::vector<Scope> path_ = {kRoot};
};

}  // namespace secc::middle
