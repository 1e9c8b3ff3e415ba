#include "frontend/semantics/pointer_graph.h"

#include <utility>

#include "frontend/semantics/allocations.h"

namespace secc::frontend {
namespace {

/// Whether a pointer from a `void *` may read `element` as the other type `wanted`. One struct is
/// not taken for another: the two have mostly just met in a container or a callback.
bool mayBeReadAs(const Type& element, const Type& wanted) {
  if (!wanted.isStruct() || wanted.isUnion() || element.isByte()) return true;
  return element.isStruct() && element.definition().kind != Struct::Kind::Plain;
}

}  // namespace

bool isHeadedBy(const Type& object, const Type& header) {
  return object.isHeaded() && object.definition().fields.front().type.isStoredLike(header);
}

PointerGraph::Id PointerGraph::add(const Type& pointer) {
  nodes_.push_back({pointer.element().innermost()});
  return nodes_.size() - 1;
}

void PointerGraph::flow(Id from, Id to, Edge::Kind kind) {
  nodes_[from].edges.push_back({to, kind});
  if (kind != Edge::Kind::Member) nodes_[to].sources.push_back(from);
  if (nodes_[to].isMoved && kind != Edge::Kind::Member) markMoved(from);
  pending_.insert(from);
}

void PointerGraph::seed(Id node, const Origin& origin) {
  reach(node, numberOf(origin));
}

void PointerGraph::markView(Id node) {
  Node& marked = nodes_[node];
  if (!marked.pointee.isFunction() && !std::exchange(marked.isView, true)) pending_.insert(node);
}

void PointerGraph::markMoved(Id node) {
  for (std::vector<Id> work = {node}; !work.empty();) {
    Node& marked = nodes_[work.back()];
    work.pop_back();
    if (!std::exchange(marked.isMoved, true))
      work.insert(work.end(), marked.sources.begin(), marked.sources.end());
  }
}

void PointerGraph::solve() {
  while (!pending_.empty()) {
    const Id from = pending_.extract(pending_.begin()).value();
    for (Edge& edge : nodes_[from].edges) follow(from, edge);
  }
}

bool PointerGraph::isForeign(size_t origin, const Node& node) const {
  return !node.pointee.isVoid() && !origins_[origin].element.isStoredLike(node.pointee);
}

size_t PointerGraph::numberOf(const Origin& origin) {
  const void* site =
      origin.variable != nullptr ? static_cast<const void*>(origin.variable) : origin.allocation;
  std::vector<size_t>& known = originsBySite_[site];
  for (const size_t number : known) {
    const Origin& other = origins_[number];
    if (other.element.isStoredLike(origin.element) && other.adaptsAt == origin.adaptsAt)
      return number;
  }
  origins_.push_back(origin);
  return known.emplace_back(origins_.size() - 1);
}

void PointerGraph::reach(Id node, size_t origin) {
  Node& reached = nodes_[node];
  if (reached.pointee.isFunction() || !reached_.emplace(node, origin).second) return;
  reached.origins.push_back(origin);
  pending_.insert(node);
  const Type& element = origins_[origin].element;
  const bool isOurs = element.isStruct() && element.definition().kind > Struct::Kind::Union;
  if (isOurs || (isForeign(origin, reached) && mayBeReadAs(element, reached.pointee)))
    markView(node);
}

void PointerGraph::follow(Id from, Edge& edge) {
  if (nodes_[from].isView) markView(edge.to);
  if (edge.kind == Edge::Kind::Member && !nodes_[from].isView) return;
  while (edge.followed < nodes_[from].origins.size()) {
    const size_t number = nodes_[from].origins[edge.followed++];
    Origin origin = origins_[number];
    if (edge.kind == Edge::Kind::Member) {
      const Node& whole = nodes_[from];
      if (isForeign(number, whole) && !isHeadedBy(origin.element, whole.pointee))
        reach(edge.to, number);
    } else if (edge.kind == Edge::Kind::Result && origin.adaptsAt) {
      origin.element = storedElement(*origin.allocation, nodes_[edge.to].pointee.unqualified());
      seed(*origin.adaptsAt, origin);
      origin.adaptsAt.reset();
      seed(edge.to, origin);
    } else {
      reach(edge.to, number);
    }
  }
}

}  // namespace secc::frontend
