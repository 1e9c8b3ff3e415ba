#include "frontend/semantics/views.h"

#include <algorithm>
#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/allocations.h"
#include "frontend/semantics/conversions.h"
#include "frontend/semantics/pointer_graph.h"

namespace secc::frontend {
namespace {

void addOnce(std::vector<Type>& types, const Type& type) {
  const auto isSame = [&](const Type& known) { return known.isStoredLike(type); };
  if (std::ranges::none_of(types, isSame)) types.push_back(type.unqualified());
}

/// A cast to a struct's first number stays in that field, unless it may move on. Says if any does.
bool keepInFields(const PointerFlows& flows, Context& context) {
  for (const auto& [expression, node] : flows.castsToFields) {
    PointerCast& cast = *expression->as<PointerCast>();
    cast.mayStayInField = false;
    if (flows.graph.nodes()[node].isMoved) continue;
    ExpressionPtr field = toLeadingField(std::move(cast.pointer), expression->type, context);
    *expression = std::move(*field);
  }
  return !flows.castsToFields.empty();
}

/// `readAs` has the types, other than bytes, that views read behind the header.
Type headedBlock(const Type& header, const std::vector<Type>& readAs, Context& context) {
  const std::optional<Field>& flexible = header.definition().flexible;
  Type tail = std::ranges::any_of(readAs, &Type::holdsPointer) ? wordType() : Type::byteType();
  if (readAs.size() == 1) tail = readAs.front();
  if (flexible && (readAs.empty() || !flexible->type.innermost().isByte()))
    tail = flexible->type.innermost();
  Struct& block = context.unit.structs.emplace_back();
  block.kind = Struct::Kind::Headed;
  block.name = "(block " + std::to_string(context.unit.structs.size()) + ")";
  block.addField("", header);
  block.addField("", Type::arrayOf(tail, 1));
  block.complete();
  block.fields.back().byteOffset = flexible ? flexible->byteOffset : header.bytes();
  return Type::structType(block);
}

/// Says whether any object got a new layout.
bool chooseLayouts(const PointerGraph& graph, Context& context) {
  std::map<size_t, std::vector<Type>> readAs;
  for (const PointerGraph::Node& node : graph.nodes()) {
    for (const size_t origin : node.origins) {
      if (!node.isView || !node.pointee.isComplete() || !graph.isForeign(origin, node)) continue;
      std::vector<Type>& types = readAs[origin];
      if (!node.pointee.isByte()) addOnce(types, node.pointee);
    }
  }
  bool hasChanged = false;
  std::unordered_set<const Variable*> arenas;
  for (const auto& [number, types] : readAs) {
    const auto& [element, variable, allocation, adaptsAt] = graph.origin(number);
    const bool needsWords = element.isByte() && std::ranges::any_of(types, &Type::holdsPointer);
    if (needsWords && variable != nullptr) arenas.insert(variable);
    if (allocation == nullptr) continue;
    const bool hasTail = element.isStruct() && element.definition().kind == Struct::Kind::Plain &&
                         (element.definition().flexible || asksForTail(*allocation, element));
    if (!needsWords && !hasTail) continue;
    allocation->layouts.emplace_back(element,
                                     hasTail ? headedBlock(element, types, context) : wordType());
    hasChanged = true;
  }
  for (Variable& variable : context.unit.variables) {
    if (!arenas.contains(&variable)) continue;
    const Type word = wordType().withQualifiers(variable.type.qualifiers());
    variable.storedAs =
        Type::arrayOf(word, (variable.type.bytes() + word.bytes() - 1) / word.bytes());
    context.reserveCells(*variable.storedAs, variable.location);
  }
  return hasChanged || !arenas.empty();
}

std::vector<Type> elementsOf(const PointerGraph& graph, const PointerGraph::Node& node) {
  std::vector<Type> elements;
  for (const size_t origin : node.origins) addOnce(elements, graph.origin(origin).element);
  return elements;
}

/// Two `void *` that lead to the same types are taken to agree in each call, which the run checks.
bool mixesTypes(const PointerGraph& graph, const std::vector<PointerGraph::Id>& pointers) {
  const PointerGraph::Node& first = graph.nodes()[pointers.front()];
  const PointerGraph::Node& last = graph.nodes()[pointers.back()];
  return first.isView || last.isView ||
         (!first.origins.empty() && !last.origins.empty() &&
          !std::ranges::is_permutation(elementsOf(graph, first), elementsOf(graph, last),
                                       &Type::isStoredLike));
}

void applyViews(const PointerFlows& flows, Unit& unit) {
  const std::vector<PointerGraph::Node>& nodes = flows.graph.nodes();
  unit.hasViews = flows.usesBytes || std::ranges::any_of(nodes, &PointerGraph::Node::isView);
  for (const auto& [call, pointers] : flows.untypedCalls) {
    call->mixesTypes = mixesTypes(flows.graph, pointers);
    unit.hasViews |= call->mixesTypes;
  }
  std::vector<std::shared_ptr<const Targets>> targets(nodes.size());
  const auto withTargets = [&](const Type& pointer, PointerGraph::Id node) {
    if (targets[node] == nullptr)
      targets[node] = std::make_shared<const Targets>(
          Targets{elementsOf(flows.graph, nodes[node]), nodes[node].isView});
    return pointer.leadingTo(targets[node]);
  };
  if (!unit.hasViews) return;
  for (const auto& [type, node] : flows.stored)
    unit.storedPointers.push_back(withTargets(type, node));
  for (const auto& [expression, node] : flows.values)
    expression->type = withTargets(expression->type, node);
  for (const auto& [slot, node] : flows.handed) {
    ExpressionPtr& value = *slot;
    if (!nodes[node].isView || value->type.isView() || value->type.isVoidPointer()) continue;
    const Location location = value->location;
    const Type type = withTargets(value->type, node);
    value = makeExpression(location, type, PointerCast{std::move(value)});
  }
}

}  // namespace

void findViews(Context& context) {
  for (;;) {
    const PointerFlows flows = findPointerFlows(context);
    if (keepInFields(flows, context) || chooseLayouts(flows.graph, context)) continue;
    for (const Expression* cast : flows.exposed) {
      reportExcluded(kPointerCast,
                     "only the low bits of a pointer can be read, as in `(uintptr_t)p % 8`",
                     cast->location, context.reporter);
    }
    return applyViews(flows, context.unit);
  }
}

}  // namespace secc::frontend
