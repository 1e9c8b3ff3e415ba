#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "frontend/semantics/tree.h"

namespace secc::frontend {

struct Context;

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

/// The graph of a checked program's pointers, with the places in its tree that the nodes stand for.
/// Each variable and result has a node. Pointers in memory share one for each type.
struct PointerFlows {
  using Id = PointerGraph::Id;

  PointerGraph graph;
  std::vector<std::pair<Expression*, Id>> values;
  /// Values, with the node that each is handed to.
  std::vector<std::pair<ExpressionPtr*, Id>> handed;
  std::vector<std::pair<Type, Id>> stored;
  std::vector<std::pair<Expression*, Id>> castsToFields;
  std::vector<std::pair<BuiltinCall*, std::vector<Id>>> untypedCalls;
  /// Casts to integers, in reached code, of which more than the low bits are used.
  std::vector<const Expression*> exposed;
  bool usesBytes = false;  ///< Even if no node is a view.
};

/// Walks all the code that will be emitted, and solves the graph.
PointerFlows findPointerFlows(Context& context);

}  // namespace secc::frontend
