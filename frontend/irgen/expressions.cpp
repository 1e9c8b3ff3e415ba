#include "frontend/irgen/code.h"
#include "frontend/irgen/library.h"
#include "frontend/irgen/memory.h"
#include "frontend/irgen/operations.h"
#include "frontend/irgen/views.h"
#include "frontend/known_names.h"
#include "frontend/semantics/allocations.h"
#include "frontend/semantics/constants.h"

namespace secc::frontend {
namespace {

Place emitPlace(Emitter& out, const Expression& expression);

Place emitSubscript(Emitter& out, const Subscript& node, const Expression& expression) {
  const auto emitIndex = [&] {
    const Typed index = node.index != nullptr ? emitExpression(out, *node.index)
                                              : Typed{out.getInt64(0), Type::longType()};
    out.at(expression.location);
    return toIndex(out, index);
  };
  if (node.base->type.isArray()) {
    const Place array = emitPlace(out, *node.base);
    return elementOf(out, array, emitIndex());
  }
  const Typed pointer = emitExpression(out, *node.base);
  Value* index = emitIndex();
  return pointeeOf(out, unpack(out, pointer), index, expression.type, nameOf(expression));
}

/// The object that an expression names, or that holds its struct value.
Place emitPlace(Emitter& out, const Expression& expression) {
  if (const auto* use = expression.as<VariableUse>()) {
    out.at(expression.location);
    return out.placeOf(*use->variable);
  }
  if (const auto* literal = expression.as<LocalLiteral>()) {
    return emitDefinition(out, *literal->variable);
  }
  if (const auto* subscript = expression.as<Subscript>()) {
    return emitSubscript(out, *subscript, expression);
  }
  if (const auto* member = expression.as<Member>()) {
    const Place object = emitPlace(out, *member->base);
    out.at(expression.location);
    Place field = fieldOf(out, object, *member->field);
    field.name = nameOf(expression);
    return field;
  }
  return {emitExpression(out, expression).value, expression.type, nameOf(expression)};
}

/// `pow(x, 2)`, which is exactly a product. Each call of `pow` would get its own copy of that.
bool isSquare(const Call& call) {
  const std::string& name = call.callee->name;
  return (name == "__secc_pow" || name == "__secc_powf") && realValue(*call.arguments.back()) == 2;
}

/// Evaluates one node. Its own instructions come after its operands', at its own location.
class NodeEmitter {
 public:
  NodeEmitter(Emitter& out, const Expression& expression)
      : out_(out), expression_(expression), type_(expression.type) {
    out_.at(expression.location);
  }

  /// The nodes that name an object.
  template <typename Node>
  Value* operator()(const Node& /*node*/) {
    emitPlace(out_, expression_);
    return nullptr;
  }

  Value* operator()(const Constant& node) {
    llvm::Type* type = out_.typeOf(type_);
    if (type_.isPointer()) return llvm::Constant::getNullValue(type);
    return llvm::ConstantInt::get(type, node.value, type_.format().isSigned || type_.isInt128());
  }

  Value* operator()(const Load& node) { return load(out_, place(*node.object)).value; }

  Value* operator()(const AddressOf& node) {
    return pointerTo(out_, place(*node.object), node.isDecay);
  }

  Value* operator()(const Flatten& node) { return flattenPointer(out_, value(*node.pointer)); }

  Value* operator()(const PointerCast& node) {
    const Expression& pointer = *node.pointer;
    if (isAllocation(pointer)) {
      const auto& call = *pointer.as<BuiltinCall>();
      return emitAllocation(out_, call, valuesOf(call), type_);
    }
    // What a function that gives `void *` allocates has the type that its caller wants.
    if (const auto* call = pointer.as<Call>();
        call != nullptr && pointer.type.isVoidPointer() && type_.element().isComplete()) {
      Value* result = NodeEmitter(out_, pointer).emitCall(*call, type_.element().innermost());
      out_.at(expression_.location);
      return emitPointerCast(out_, {result, pointer.type}, type_);
    }
    return emitPointerCast(out_, value(pointer), type_);
  }

  Value* operator()(const RowCount& node) {
    return out_.CreateLoad(out_.getInt64Ty(), out_.module().unstatedInputFor(*node.input).rows);
  }

  Value* operator()(const Conversion& node) {
    const Typed operand = value(*node.operand);
    return type_.isVoid() ? nullptr : emitConversion(out_, operand, type_).value;
  }

  Value* operator()(const QualifierCast& node) {
    return qualify(out_, value(*node.operand), type_, {ir::Role::Cast, "(cast)"});
  }

  Value* operator()(const Arithmetic& node) {
    const Typed left = value(*node.left);
    return emitArithmetic(out_, node.op, left, value(*node.right)).value;
  }

  Value* operator()(const Comparison& node) {
    if (const auto known = node.left->type.isReal() ? constantValue(expression_) : std::nullopt) {
      return out_.getInt1(*known != 0);
    }
    const Typed left = value(*node.left);
    return emitComparison(out_, node.op, left, value(*node.right));
  }

  Value* operator()(const Logical& node) {
    const bool isOr = node.op == Operator::LogicalOr;
    const Place result = newResult();
    store(out_, result, {out_.getInt1(isOr), type_});
    BasicBlock* right = out_.newBlock("logical.right");
    BasicBlock* end = out_.newBlock("logical.end");
    emitBranch(out_, *node.left, isOr ? end : right, isOr ? right : end,
               originOf(spellingOf(node.op)));
    out_.start(right);
    store(out_, result, value(*node.right));
    out_.start(end);
    return load(out_, result).value;
  }

  Value* operator()(const Not& node) { return out_.CreateNot(value(*node.operand).value); }

  Value* operator()(const PointerOffset& node) {
    const Typed pointer = value(*node.pointer);
    return movePointer(out_, pointer, node.op, value(*node.offset));
  }

  Value* operator()(const PointerDifference& node) {
    if (countsBytes(out_, node.left->type)) {
      const Typed left = value(*node.left);
      return subtractViews(out_, left, value(*node.right));
    }
    Value* left = addressOf(out_, value(*node.left));
    Value* cells = out_.CreateSub(left, addressOf(out_, value(*node.right)));
    Value* stride = cellsOf(out_, node.left->type.element());
    out_.faultIf(out_.CreateIsNull(stride), "these pointers lead to empty elements");
    return stride == out_.getInt64(1) ? cells : out_.CreateSDiv(cells, stride);
  }

  Value* operator()(const Conditional& node) {
    const Place result = type_.isVoid() ? Place() : newResult();
    BasicBlock* ifTrue = out_.newBlock("choice.true");
    BasicBlock* ifFalse = out_.newBlock("choice.false");
    BasicBlock* end = out_.newBlock("choice.end");
    emitBranch(out_, *node.condition, ifTrue, ifFalse, originOf("?:"));
    for (const auto& [block, arm] :
         {std::pair(ifTrue, node.ifTrue.get()), std::pair(ifFalse, node.ifFalse.get())}) {
      out_.start(block);
      const Typed chosen = value(*arm);
      if (!type_.isVoid()) store(out_, result, chosen);
      out_.jump(end);
    }
    out_.start(end);
    return type_.isVoid() ? nullptr : load(out_, result).value;
  }

  Value* operator()(const Sequence& node) {
    value(*node.first);
    return value(*node.second).value;
  }

  Value* operator()(const Assignment& node) {
    const Typed assigned = value(*node.value);
    return assign(*node.target, place(*node.target), assigned).value;
  }

  Value* operator()(const Update& node) {
    const Typed operand = value(*node.operand);
    const Place target = place(*node.target);
    const Typed old = load(out_, target);
    const Typed updated =
        type_.isPointer()
            ? Typed{movePointer(out_, {old.value, type_}, node.op, operand), type_}
            : emitConversion(out_,
                             emitArithmetic(out_, node.op,
                                            emitConversion(out_, old, node.computation), operand),
                             type_);
    const Typed stored = assign(*node.target, target, updated);
    return node.givesOldValue ? old.value : stored.value;
  }

  Value* operator()(const Call& node) {
    return emitCall(node, type_.isVoidPointer() ? out_.variant().allocated : Type());
  }

  Value* emitCall(const Call& node, const Type& allocated) {
    if (isSquare(node)) {
      const Typed base = value(*node.arguments.front());
      return emitArithmetic(out_, Operator::Multiply, base, base).value;
    }
    if (const auto& sort = out_.body().sort; sort && node.callee->name == "__secc_order") {
      Value* low = value(*node.arguments.front()).value;
      sort->order(low, value(*node.arguments.back()).value);
      return nullptr;
    }
    Variant callee{node.callee, allocated};
    if (node.callee->name.starts_with(kPreludePrefix)) {
      callee.call = out_.variant().call.value_or(expression_.location);
    }
    std::vector<Value*> arguments;
    if (type_.isStruct()) arguments.push_back(makeTemporary(out_, type_, "result").address);
    for (size_t at = 0; at < node.arguments.size(); ++at) {
      arguments.push_back(emitArgument(*node.arguments[at], *node.callee->parameters[at]));
    }
    out_.at(expression_.location);
    if (node.callee->reach == nullptr) {
      const Typed target{arguments[type_.isStruct() ? 1 : 0], node.arguments.front()->type};
      out_.faultIf(out_.CreateIsNull(addressOf(out_, target)), "call through a null pointer");
    }
    Value* result = callWithinBound(*out_.module().functionFor(callee), arguments);
    if (out_.module().mayExit(*node.callee))
      out_.when(load(out_, out_.placeOf(out_.module().hasExited())).value, "exit",
                out_.body().leave);
    return type_.isStruct() ? arguments.front() : result;
  }

  Value* operator()(const Statements& node) {
    out_.body().emit(node.block);
    return nullptr;
  }

  Value* operator()(const Sort& node) {
    emitSort(out_, node);
    return nullptr;
  }

  Value* operator()(const Print& node) {
    std::vector<Typed> values;
    values.reserve(node.arguments.size());
    for (const PrintArgument& argument : node.arguments) values.push_back(value(*argument.value));
    emitPrint(out_, node, values);
    return nullptr;
  }

  Value* operator()(const BuiltinCall& node) {
    const Builtin builtin = node.builtin;
    if (builtin == Builtin::RealOperation || builtin == Builtin::Bits || builtin == Builtin::Like)
      return emitRealBuiltin(out_, builtin, valuesOf(node), type_);
    return emitBuiltin(out_, node, valuesOf(node));
  }

 private:
  Typed assign(const Expression& target, const Place& place, const Typed& value) {
    if (target.as<VariableUse>() != nullptr && type_.isScalar() && !out_.body().sort)
      out_.module().noteAssignment(*value.value, expression_.location, place.name);
    return store(out_, place, value);
  }

  Value* callWithinBound(llvm::Function& callee, std::vector<Value*> arguments) {
    const Options& options = out_.module().options();
    Value* active = out_.body().boundedCalls;
    if (callee.arg_size() == arguments.size()) return out_.CreateCall(&callee, arguments);
    arguments.push_back(active);
    if (!options.unboundedCalls.contains(out_.module().reporter().resolve(expression_.location)))
      return out_.CreateCall(&callee, arguments);
    const Place result = type_.isScalar() ? makeTemporary(out_, type_, "result") : Place();
    Value* isWithin = out_.CreateICmpSLT(active, out_.getInt64(options.bound.value_or(0)));
    out_.faultIf(out_.CreateNot(isWithin), "the recursion is deeper than `--bound`");
    out_.when(isWithin, "bound", [&] {
      arguments.back() = out_.CreateNSWAdd(active, out_.getInt64(1));
      Value* answer = out_.CreateCall(&callee, arguments);
      if (type_.isScalar()) store(out_, result, {answer, type_});
    });
    return type_.isScalar() ? load(out_, result).value : nullptr;
  }

  std::vector<Typed> valuesOf(const BuiltinCall& node) {
    std::vector<Typed> values;
    values.reserve(node.arguments.size());
    for (const ExpressionPtr& argument : node.arguments) values.push_back(value(*argument));
    return values;
  }

  Typed value(const Expression& operand) {
    Typed result = emitExpression(out_, operand);
    out_.at(expression_.location);
    return result;
  }

  Place place(const Expression& operand) {
    Place result = emitPlace(out_, operand);
    out_.at(expression_.location);
    return result;
  }

  /// Where the arms of a branch leave this node's value.
  Place newResult() {
    if (type_.isStruct()) return makeTemporary(out_, type_, "choice");
    return {out_.allocate(type_, "choice"), type_, "choice"};
  }

  BranchOrigin originOf(std::string_view op) const {
    return {{ir::Role::Expression, std::string(op)}, expression_.location};
  }

  /// The caller keeps the promises of open parameters, and the callee marks its private ones.
  Value* emitArgument(const Expression& argument, const Variable& parameter) {
    const Typed passed = value(argument);
    if (parameter.type.isStruct()) {
      const Place copy = makeTemporary(out_, parameter.type, parameter.name);
      out_.module().describe(*copy.address, parameter);
      return store(out_, copy, passed, ir::Role::Argument).value;
    }
    if (parameter.type.secrecy() == Qualifier::Private) return passed.value;
    return qualify(out_, passed, parameter.type, {ir::Role::Argument, parameter.name});
  }

  Emitter& out_;
  const Expression& expression_;
  const Type& type_;
};

/// What an object holds before its initialiser is stored.
struct Contents {
  bool hasOpenNumbers = false;
  bool hasPrivateNumbers = false;
  bool isZero = true;  ///< Where it has neither.
};

void emitInitializer(Emitter& out, const Place& place, const Initializer& initializer,
                     Contents contents) {
  const Type& type = place.type;
  const bool hasSecret = !contents.hasPrivateNumbers && hasPrivateConstant(type, initializer);
  if (hasSecret && (contents.isZero || type.isNumber()))
    contents.hasPrivateNumbers = storePrivateConstants(out, place, initializer);
  if (type.isNumber() && type.secrecy() == Qualifier::Private && contents.hasPrivateNumbers &&
      !type.isInt128())
    return;
  if (initializer.value != nullptr) {
    const Location location = out.location();
    const Typed value = emitExpression(out, *initializer.value);
    if (llvm::isa_and_present<llvm::AllocaInst>(place.address)) out.at(location);
    if (llvm::isa_and_present<llvm::AllocaInst>(place.address) && type.isScalar() &&
        !out.body().sort)
      out.module().noteAssignment(*value.value, location, place.name);
    store(out, place, value);
    contents.isZero = false;
  }
  if (contents.hasPrivateNumbers && type.isArray() && type.innermost().isNumber() &&
      type.innermost().secrecy() == Qualifier::Private) {
    return;
  }
  for (const auto& [position, part] : initializer.parts) {
    const Field* field = type.isStruct() ? &type.definition().fields[position] : nullptr;
    if (contents.hasOpenNumbers && !(field != nullptr ? field->type : type).holdsPointer())
      continue;
    const Constant* constant = part.value != nullptr ? part.value->as<Constant>() : nullptr;
    if (constant != nullptr && constant->value == 0 && contents.isZero) continue;
    emitInitializer(out,
                    field != nullptr ? fieldOf(out, place, *field)
                                     : elementOf(out, place, out.getInt64(position)),
                    part, contents);
  }
}

}  // namespace

Typed emitExpression(Emitter& out, const Expression& expression) {
  if (const auto real = expression.type.isReal() ? realValue(expression) : std::nullopt) {
    out.at(expression.location);
    return {out.module().realConstant(*real, expression.type, expression.location),
            expression.type};
  }
  return {std::visit(NodeEmitter(out, expression), expression.node), expression.type};
}

void emitBranch(Emitter& out, const Expression& condition, BasicBlock* ifTrue, BasicBlock* ifFalse,
                const BranchOrigin& origin) {
  if (const auto* negation = condition.as<Not>()) {
    emitBranch(out, *negation->operand, ifFalse, ifTrue, origin);
  } else if (const auto* logical = condition.as<Logical>()) {
    const bool isOr = logical->op == Operator::LogicalOr;
    BasicBlock* right = out.newBlock(isOr ? "or" : "and");
    emitBranch(out, *logical->left, isOr ? ifTrue : right, isOr ? right : ifFalse, origin);
    out.start(right);
    emitBranch(out, *logical->right, ifTrue, ifFalse, origin);
  } else if (const auto* sequence = condition.as<Sequence>()) {
    emitExpression(out, *sequence->first);
    emitBranch(out, *sequence->second, ifTrue, ifFalse, origin);
  } else {
    Value* holds = emitExpression(out, condition).value;
    out.at(origin.location);
    out.branch(holds, ifTrue, ifFalse, origin.purpose);
  }
}

Place emitDefinition(Emitter& out, const Variable& local) {
  out.at(local.location);
  if (local.type.variableLength() != nullptr) {
    emitVariableArray(out, local);
    return out.placeOf(local);
  }
  Place place = out.placeOf(local);
  const bool hasWholeValue = local.initializer && local.initializer->value != nullptr;
  if (local.isSkippable && !local.type.isScalar()) {
    // `Clear` also acts in switched-off code, where the old value may still be wanted.
    forEachLeaf(out, storageOf(place), [&](const Place& leaf) { clear(out, leaf); });
  } else if (!hasWholeValue || !local.type.isScalar() || local.isReadByInitializer) {
    clear(out, place);
  }
  if (local.initializer) emitInitializer(out, place, *local.initializer, {});
  return place;
}

void emitPendingGlobal(Emitter& out, PendingGlobal global) {
  const Variable& variable = *global.variable;
  out.at(variable.location);
  // The compiler must not know its zeros either.
  if (variable.type.qualifiers().conceals) {
    forEachLeaf(out, storageOf(out.placeOf(variable)), [&](const Place& leaf) {
      if (leaf.type.isNumber()) clear(out, leaf);
    });
  }
  if (variable.initializer) {
    emitInitializer(out, out.placeOf(variable), *variable.initializer, {global.hasOpenNumbers});
  }
}

}  // namespace secc::frontend
