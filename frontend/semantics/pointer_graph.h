#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "frontend/semantics/tree.h"

namespace secc::frontend {

/// How the pointers of a program flow, by inclusion, and so which types of object each may lead to.
/// It is blind to the order of statements and to callers.
class PointerGraph {
 public:
  using Id = size_t;

  /// Objects whose elements have one type.
  struct Origin {
    Type element;
    const Variable* variable = nullptr;  ///< If its layout may change.
    BuiltinCall* allocation = nullptr;
    /// Of a block that takes the type which a caller casts it to: where it enters the graph.
    std::optional<Id> adaptsAt{};
  };

  struct Edge {
    enum class Kind {
      Copy,
      Member,  ///< To a field. Objects that are the struct in hand stay behind.
      Result,  ///< A cast of what a function gives as `void *`.
    };
    Id to;
    Kind kind;
    size_t followed = 0;  ///< How many origins of its source have gone along it.
  };

  struct Node {
    Type pointee;
    std::vector<size_t> origins{};
    bool isView = false;   ///< Of a `void *`: it may lead into the middle of an element.
    bool isMoved = false;  ///< It or a copy of it may reach past the element that it leads to.
    std::vector<Edge> edges{};
    std::vector<Id> sources{};
  };

  Id add(const Type& pointer);
  void flow(Id from, Id to, Edge::Kind kind = Edge::Kind::Copy);
  void seed(Id node, const Origin& origin);
  void markView(Id node);
  void markMoved(Id node);
  /// Brings all nodes up to date.
  void solve();

  const std::vector<Node>& nodes() const { return nodes_; }
  const Origin& origin(size_t number) const { return origins_[number]; }
  /// Whether an object of `origin` is no array of what `node` points to.
  bool isForeign(size_t origin, const Node& node) const;

 private:
  size_t numberOf(const Origin& origin);
  void reach(Id node, size_t origin);
  void follow(Id from, Edge& edge);

  std::vector<Node> nodes_;
  std::vector<Origin> origins_;
  std::map<const void*, std::vector<size_t>> originsBySite_;
  std::set<Id> pending_;
  std::set<std::pair<Id, size_t>> reached_;
};

/// Whether `object` is a block that starts with a `header` and goes on with something else.
bool isHeadedBy(const Type& object, const Type& header);

}  // namespace secc::frontend
