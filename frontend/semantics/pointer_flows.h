#pragma once

#include <unordered_map>
#include <unordered_set>

#include "frontend/semantics/context.h"
#include "frontend/semantics/pointer_graph.h"

namespace secc::frontend {

/// The graph of a checked program's pointers, with the places in its tree that the nodes stand for.
/// Each variable and result has a node. Pointers in memory share one for each type.
class PointerFlows {
 public:
  using Id = PointerGraph::Id;

  /// Walks all the code that will be emitted, and solves the graph.
  explicit PointerFlows(Context& context);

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

 private:
  using Found = std::optional<Id>;

  void walkFunction(Function& function);
  void walkBlock(Block& block);
  void walkInitializer(const Type& type, Initializer& initializer, Found slot);
  Found walk(ExpressionPtr& expression, bool showsLowBits = false);
  Found walkOperands(Expression& expression, bool showsLowBits);
  Found walkArithmetic(Arithmetic& node, bool showsLowBits);
  Found walkCast(Expression& expression, PointerCast& cast);
  Found walkBuiltin(Expression& expression, BuiltinCall& call, const Type& result);
  Id walkAddress(Expression& expression, AddressOf& address);
  Found join(const Type& type, ExpressionPtr& left, ExpressionPtr& right);
  void hand(ExpressionPtr& value, Found target);
  Found moved(Found pointer);

  Found slotOf(const Variable& variable);
  Found resultOf(const Function& function);
  Id inMemory(const Type& pointer);
  /// Pointers inside `type` may be read as pointers of other types.
  void mingle(const Type& type);
  void mingleThroughViews();

  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Function*, Function*> functions_;
  std::unordered_map<const void*, Found> slots_;
  std::vector<Function*> pendingFunctions_;
  std::vector<Variable*> pendingVariables_;
  std::unordered_set<Id> mingled_;
  Id untyped_;
  const Function* function_ = nullptr;
};

}  // namespace secc::frontend
