#include <bit>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "frontend/semantics/allocations.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/pointer_graph.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

using EdgeKind = PointerGraph::Edge::Kind;

/// Whether `op`, with this other operand, keeps only bits that an alignment can decide.
bool keepsLowBits(Operator op, const Expression& operand) {
  const uint64_t value = constantValue(operand).value_or(UINT64_MAX);
  if (op == Operator::BitAnd) return value < kMaxAlignment;
  return op == Operator::Remainder && std::has_single_bit(value) && value <= kMaxAlignment;
}

/// An array of bytes that is a variable of its own may become one of words.
bool mayChangeLayout(const Variable& variable) {
  return variable.type.isArray() && variable.type.innermost().isByte() &&
         variable.type.cells() != 0 && !variable.text && variable.storage != Storage::Input &&
         !variable.isOutput;
}

/// Fills in the flows as it walks the tree.
class FlowFinder : public PointerFlows {
 public:
  explicit FlowFinder(Context& context) : untyped_(graph.add(Type::voidPointer())) {
    for (Variable& variable : context.unit.variables) variables_[&variable] = &variable;
    for (Function& function : context.unit.functions) functions_[&function] = &function;
    for (const Function& function : context.unit.functions) {
      if (function.body && function.reach != nullptr && !function.reach->isLeftOut &&
          !context.reporter.isInLibrary(function.location)) {
        resultOf(function);
      }
    }
    while (!pendingFunctions_.empty()) {
      Function* function = pendingFunctions_.back();
      pendingFunctions_.pop_back();
      walkFunction(*function);
    }
    graph.solve();
    mingleThroughViews();
  }

 private:
  using Found = std::optional<Id>;

  void walkFunction(Function& function) {
    function_ = &function;
    for (const Variable* parameter : function.parameters) {
      for (const Variable* local : parameter->regrouping) slotOf(*local);
    }
    if (function.body) walkBlock(*function.body);
    while (!pendingVariables_.empty()) {
      Variable& variable = *pendingVariables_.back();
      pendingVariables_.pop_back();
      if (variable.initializer)
        walkInitializer(variable.type, *variable.initializer, slotOf(variable));
    }
  }

  void walkBlock(Block& block) {
    for (Statement& statement : block) {
      if (auto* expression = std::get_if<ExpressionPtr>(&statement.node)) {
        walk(*expression);
      } else if (const auto* definition = std::get_if<Definition>(&statement.node)) {
        slotOf(*definition->variable);
      } else if (auto* branch = std::get_if<If>(&statement.node)) {
        walk(branch->condition);
        walkBlock(branch->then);
        walkBlock(branch->otherwise);
      } else if (auto* choice = std::get_if<Switch>(&statement.node)) {
        walk(choice->value);
        walkBlock(choice->body);
      } else if (auto* loop = std::get_if<Loop>(&statement.node)) {
        for (ExpressionPtr* part : {&loop->condition, &loop->step, &loop->bound}) walk(*part);
        walkBlock(loop->body);
      } else if (auto* leaving = std::get_if<Return>(&statement.node)) {
        hand(leaving->value, resultOf(*function_));
      }
    }
  }

  void walkInitializer(const Type& type, Initializer& initializer, Found slot) {
    hand(initializer.value, slot);
    if (type.isUnion()) mingle(type);
    for (auto& [position, part] : initializer.parts) {
      const Type& inner = type.isArray() ? type.element() : type.definition().fields[position].type;
      walkInitializer(inner, part, inner.isPointer() ? Found(inMemory(inner)) : std::nullopt);
    }
  }

  /// Gives the node of a pointer, or of an object that is one.
  Found walk(ExpressionPtr& expression, bool showsLowBits = false) {
    if (expression == nullptr) return std::nullopt;
    const Found found = walkOperands(*expression, showsLowBits);
    if (!expression->type.isPointer()) return std::nullopt;
    return values.emplace_back(expression.get(), found ? *found : graph.add(expression->type))
        .second;
  }

  Found walkOperands(Expression& expression, bool showsLowBits) {
    const Type& type = expression.type;
    const auto inMemoryIfPointer = [&] {
      return type.isPointer() ? Found(inMemory(type)) : std::nullopt;
    };
    if (const auto* use = expression.as<VariableUse>()) return slotOf(*use->variable);
    if (const auto* literal = expression.as<LocalLiteral>()) return slotOf(*literal->variable);
    if (auto* load = expression.as<Load>()) return walk(load->object);
    if (auto* address = expression.as<AddressOf>()) return walkAddress(expression, *address);
    if (auto* flat = expression.as<Flatten>()) return walk(flat->pointer);
    if (auto* cast = expression.as<PointerCast>()) return walkCast(expression, *cast);
    if (auto* cast = expression.as<QualifierCast>()) return walk(cast->operand, showsLowBits);
    if (auto* node = expression.as<Arithmetic>()) return walkArithmetic(*node, showsLowBits);
    if (auto* call = expression.as<BuiltinCall>()) return walkBuiltin(expression, *call, type);
    if (auto* element = expression.as<Subscript>()) {
      const Found base = walk(element->base);
      if (element->index != nullptr && constantValue(*element->index) != uint64_t{0}) moved(base);
      walk(element->index);
      return inMemoryIfPointer();
    }
    if (auto* member = expression.as<Member>()) {
      walk(member->base);
      if (member->base->type.isUnion()) mingle(member->base->type);
      return inMemoryIfPointer();
    }
    if (auto* offset = expression.as<PointerOffset>()) {
      walk(offset->offset);
      const Id result = graph.add(type);
      hand(offset->pointer, result);
      return moved(result);
    }
    if (auto* choice = expression.as<Conditional>()) {
      walk(choice->condition);
      return join(type, choice->ifTrue, choice->ifFalse);
    }
    if (auto* sequence = expression.as<Sequence>()) {
      walk(sequence->first);
      return walk(sequence->second);
    }
    if (auto* assignment = expression.as<Assignment>()) {
      const Found target = walk(assignment->target);
      hand(assignment->value, target);
      return target;
    }
    if (auto* update = expression.as<Update>()) {
      walk(update->operand);
      return moved(walk(update->target));
    }
    if (auto* call = expression.as<Call>()) {
      for (size_t at = 0; at < call->arguments.size(); ++at)
        hand(call->arguments[at], slotOf(*call->callee->parameters[at]));
      return resultOf(*call->callee);
    }
    if (auto* conversion = expression.as<Conversion>()) {
      const bool isExposed =
          walk(conversion->operand, showsLowBits && !type.isBool() && type.isInteger()) &&
          type.isInteger() && !type.isBool();
      usesBytes |= isExposed;
      if (isExposed && !showsLowBits &&
          (function_->reach == nullptr || function_->reach->isReached))
        exposed.push_back(&expression);
    } else if (auto* comparison = expression.as<Comparison>()) {
      join(comparison->left->type, comparison->left, comparison->right);
    } else if (auto* difference = expression.as<PointerDifference>()) {
      moved(join(difference->left->type, difference->left, difference->right));
    } else if (auto* logical = expression.as<Logical>()) {
      walk(logical->left);
      walk(logical->right);
    } else if (auto* negation = expression.as<Not>()) {
      walk(negation->operand);
    } else if (auto* sort = expression.as<Sort>()) {
      const Id elements = walk(sort->elements).value();
      graph.markMoved(elements);
      for (const Variable* element : {sort->left, sort->right})
        graph.flow(elements, slotOf(*element).value());
      for (ExpressionPtr* part :
           {&sort->count, &sort->size, &sort->wantedSize, &sort->setUp, &sort->order})
        walk(*part);
    } else if (auto* print = expression.as<Print>()) {
      for (PrintArgument& argument : print->arguments) {
        if (const Found text = walk(argument.value)) graph.markMoved(*text);
      }
    } else if (auto* statements = expression.as<Statements>()) {
      walkBlock(statements->block);
    }
    return std::nullopt;
  }

  Found walkArithmetic(Arithmetic& node, bool showsLowBits) {
    const Operator op = node.op;
    showsLowBits &= op != Operator::Divide && op != Operator::Remainder && !isShift(op);
    walk(node.left, showsLowBits || keepsLowBits(op, *node.right));
    walk(node.right, showsLowBits || (op == Operator::BitAnd && keepsLowBits(op, *node.left)));
    return std::nullopt;
  }

  Found walkCast(Expression& expression, PointerCast& cast) {
    Expression& operand = *cast.pointer;
    if (isAllocation(operand))
      return walkBuiltin(operand, *operand.as<BuiltinCall>(), expression.type);
    const Id from = walk(cast.pointer).value();
    const Id to = graph.add(expression.type);
    const Type& before = operand.type.element().innermost();
    const Type& after = expression.type.element().innermost();
    const bool typesResult = before.isVoid() && operand.as<Call>() != nullptr && after.isComplete();
    graph.flow(from, to, typesResult ? EdgeKind::Result : EdgeKind::Copy);
    if (!before.isVoid() && !after.isVoid() && !before.isStoredLike(after)) graph.markView(to);
    if (cast.mayStayInField) castsToFields.emplace_back(&expression, to);
    return to;
  }

  /// `result` is the type that an allocation is cast to.
  Found walkBuiltin(Expression& expression, BuiltinCall& call, const Type& result) {
    std::vector<Id> pointers;
    for (ExpressionPtr& argument : call.arguments) {
      if (const Found pointer = walk(argument)) graph.markMoved(pointers.emplace_back(*pointer));
    }
    if (call.isUntyped) untypedCalls.emplace_back(&call, pointers);
    if (!isAllocation(expression)) return pointers.empty() ? std::nullopt : Found(pointers.front());
    const Id block = graph.add(result);
    const Type stated = statedElement(call, result);
    const bool adapts = !stated.isValid() && function_->result.isVoidPointer();
    graph.seed(block, {storedElement(call, stated.isValid() ? stated : guessedElement(call)),
                       nullptr, &call, adapts ? Found(block) : std::nullopt});
    return block;
  }

  Id walkAddress(Expression& expression, AddressOf& address) {
    const Id result = graph.add(expression.type);
    // The way in, from a variable or through a pointer.
    Expression* root = address.object.get();
    const Struct* outermostUnion = nullptr;
    bool entersField = false;
    for (;;) {
      auto* member = root->as<Member>();
      auto* element = root->as<Subscript>();
      if (member == nullptr && (element == nullptr || !element->base->type.isArray())) break;
      root = (member != nullptr ? member->base : element->base).get();
      entersField |= member != nullptr;
      if (root->type.isUnion()) outermostUnion = &root->type.definition();
    }
    const size_t known = values.size();
    const Found slot = walk(address.object);
    if (slot) {
      graph.flow(*slot, inMemory(address.object->type));
      graph.flow(inMemory(address.object->type), *slot);
    }
    PointerGraph::Origin origin{expression.type.element().innermost().unqualified()};
    if (outermostUnion != nullptr) {
      origin.element = outermostUnion->storage.type.element();
      graph.markView(result);
    }
    if (const auto* use = root->as<VariableUse>();
        use != nullptr && mayChangeLayout(*use->variable)) {
      origin.variable = use->variable;
      if (use->variable->storedAs) origin.element = use->variable->storedAs->element();
    }
    if (const auto* pointee = root->as<Subscript>()) {
      for (size_t at = known; at < values.size(); ++at) {
        if (values[at].first == pointee->base.get())
          graph.flow(values[at].second, result, entersField ? EdgeKind::Member : EdgeKind::Copy);
      }
      if (!entersField) return result;
    }
    graph.seed(result, origin);
    return result;
  }

  /// If the two are pointers, they get one form.
  Found join(const Type& type, ExpressionPtr& left, ExpressionPtr& right) {
    const Found both = type.isPointer() ? Found(graph.add(type)) : std::nullopt;
    hand(left, both);
    hand(right, both);
    return both;
  }

  void hand(ExpressionPtr& value, Found target) {
    const Found source = walk(value);
    if (!source || !target) return;
    graph.flow(*source, *target);
    handed.emplace_back(&value, *target);
  }

  /// Arithmetic on a `void *` counts bytes.
  Found moved(Found pointer) {
    if (!pointer) return pointer;
    graph.markMoved(*pointer);
    if (graph.nodes()[*pointer].pointee.isVoid()) graph.markView(*pointer);
    return pointer;
  }

  Found slotOf(const Variable& variable) {
    const auto [slot, isNew] = slots_.try_emplace(&variable);
    if (isNew && variable.type.isPointer()) slot->second = graph.add(variable.type);
    if (isNew) pendingVariables_.push_back(variables_.at(&variable));
    return slot->second;
  }

  Found resultOf(const Function& function) {
    const auto [slot, isNew] = slots_.try_emplace(&function);
    if (isNew && function.result.isPointer()) slot->second = graph.add(function.result);
    if (isNew) pendingFunctions_.push_back(functions_.at(&function));
    return slot->second;
  }

  Id inMemory(const Type& pointer) {
    for (const auto& [type, node] : stored) {
      if (type.isStoredLike(pointer)) return node;
    }
    return stored.emplace_back(pointer, graph.add(pointer)).second;
  }

  /// Pointers inside `type` may be read as pointers of other types.
  void mingle(const Type& type) {
    const Type& item = type.innermost();
    if (!item.holdsPointer()) return;
    if (item.isStruct()) {
      for (const Field& field : item.definition().fields) mingle(field.type);
    } else if (const Id node = inMemory(item); mingled_.insert(node).second) {
      graph.flow(node, untyped_);
      graph.flow(untyped_, node);
    }
  }

  void mingleThroughViews() {
    for (size_t count = SIZE_MAX; std::exchange(count, mingled_.size()) != mingled_.size();
         graph.solve()) {
      std::vector<Type> mixed;
      for (const PointerGraph::Node& node : graph.nodes()) {
        if (!node.isView || !node.pointee.holdsPointer()) continue;
        for (const size_t origin : node.origins) {
          const Type& element = graph.origin(origin).element;
          if (graph.isForeign(origin, node) && !isHeadedBy(element, node.pointee))
            mixed.insert(mixed.end(), {element, node.pointee});
        }
      }
      for (const Type& type : mixed) mingle(type);
    }
  }

  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Function*, Function*> functions_;
  std::unordered_map<const void*, Found> slots_;
  std::vector<Function*> pendingFunctions_;
  std::vector<Variable*> pendingVariables_;
  std::unordered_set<Id> mingled_;
  Id untyped_;
  const Function* function_ = nullptr;
};

}  // namespace

PointerFlows findPointerFlows(Context& context) {
  return FlowFinder(context);
}

}  // namespace secc::frontend
