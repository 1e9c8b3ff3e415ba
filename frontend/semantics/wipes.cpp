#include "frontend/semantics/wipes.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "frontend/semantics/check_operator.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/conversions.h"

namespace secc::frontend {
namespace {

/// The node of an expression that may be null.
template <typename Node>
Node* nodeOf(const ExpressionPtr& expression) {
  return expression != nullptr ? expression->as<Node>() : nullptr;
}

const Variable* localNamedBy(const ExpressionPtr& object) {
  const auto* use = nodeOf<VariableUse>(object);
  return use != nullptr && use->variable->storage == Storage::Local ? use->variable : nullptr;
}

/// The local `void *` that `value` is a cast of, if any.
const Variable* voidPointerUnder(const ExpressionPtr& value) {
  if (const auto* cast = nodeOf<QualifierCast>(value)) return voidPointerUnder(cast->operand);
  const auto* cast = nodeOf<PointerCast>(value);
  const auto* load = cast != nullptr ? nodeOf<Load>(cast->pointer) : nullptr;
  return load != nullptr && load->object->type.isVoidPointer() ? localNamedBy(load->object)
                                                               : nullptr;
}

using Settings = std::map<const Variable*, ExpressionPtr*>;

/// The locals that the last of `statements` set to a constant or to a cast of a `void *`.
Settings lastSettings(std::span<Statement> statements) {
  Settings settings;
  for (Statement& statement : std::views::reverse(statements)) {
    const Variable* local = nullptr;
    ExpressionPtr* value = nullptr;
    if (const auto* definition = std::get_if<Definition>(&statement.node)) {
      if (!definition->variable->initializer) continue;
      local = definition->variable;
      value = &definition->variable->initializer->value;
    } else if (const auto* action = std::get_if<ExpressionPtr>(&statement.node)) {
      auto* assignment = nodeOf<Assignment>(*action);
      if (assignment == nullptr) break;
      local = localNamedBy(assignment->target);
      value = &assignment->value;
    }
    if (local == nullptr ||
        (nodeOf<Constant>(*value) == nullptr && voidPointerUnder(*value) == nullptr)) {
      break;
    }
    settings.try_emplace(local, value);
  }
  return settings;
}

/// Reads a loop as one store of a byte, and locals that go up or down by one in each iteration.
class FillingLoop {
 public:
  explicit FillingLoop(const Settings& settings) : settings_(settings) {}

  bool matches(const Loop& loop) {
    if (loop.keyword == "do" || loop.bound != nullptr || loop.body.empty()) return false;
    const auto readAction = [&](const Statement& statement) {
      const auto* action = std::get_if<ExpressionPtr>(&statement.node);
      return action != nullptr &&
             (&statement == loop.body.data() ? readStore(*action) : readSteps(*action));
    };
    return readTest(loop.condition) && std::ranges::all_of(loop.body, readAction) &&
           (loop.step == nullptr || readSteps(loop.step)) && steps_ == wantedSteps_;
  }

  const Variable* source = nullptr;  ///< The `void *`.
  const Variable* size = nullptr;
  uint64_t fill = 0;
  ExpressionPtr* cast = nullptr;  ///< Where a local is set to point to the bytes, if one is.

 private:
  /// `i < n`, or a test that `n` or `n--` is above 0.
  bool readTest(const ExpressionPtr& test) {
    const auto* comparison = nodeOf<Comparison>(test);
    if (const auto* truth = nodeOf<Conversion>(test)) {
      size = read(truth->operand);
    } else if (comparison == nullptr) {
      return false;
    } else if (comparison->op == Operator::Less) {
      const Variable* counter = read(comparison->left);
      size = read(comparison->right);
      return size != nullptr && size != counter && steps_.empty() && countsFromZero(counter);
    } else if ((comparison->op == Operator::Greater || comparison->op == Operator::NotEqual) &&
               constantValue(*comparison->right) == uint64_t{0}) {
      size = read(comparison->left);
    }
    wantedSteps_[size] = Operator::Subtract;
    return size != nullptr && size->type.isInteger();
  }

  /// `bytes[i] = c` or `*bytes = c`, perhaps with `++` after the `i` or the `bytes`.
  bool readStore(const ExpressionPtr& action) {
    const auto* store = nodeOf<Assignment>(action);
    const auto* byte = store != nullptr ? nodeOf<Subscript>(store->target) : nullptr;
    const auto* constant = store != nullptr ? nodeOf<Constant>(store->value) : nullptr;
    if (byte == nullptr || constant == nullptr || !action->type.isStoredLike(Type::charType())) {
      return false;
    }
    fill = constant->value;
    const Variable* bytes = read(byte->base);
    if (settings_.contains(bytes)) cast = settings_.at(bytes);
    source = voidPointerUnder(cast != nullptr ? *cast : byte->base);
    if (source == nullptr || settings_.contains(source)) return false;
    if (byte->index == nullptr) return wantedSteps_.try_emplace(bytes, Operator::Add).second;
    const Variable* index = read(byte->index);
    return index != size && countsFromZero(index);
  }

  bool readSteps(const ExpressionPtr& action) {
    const auto* both = nodeOf<Sequence>(action);
    return both != nullptr ? readSteps(both->first) && readSteps(both->second)
                           : readStep(action) != nullptr;
  }

  const Variable* readStep(const ExpressionPtr& action) {
    const auto* step = nodeOf<Update>(action);
    if (step == nullptr || constantValue(*step->operand) != uint64_t{1}) return nullptr;
    const Variable* local = localNamedBy(step->target);
    return steps_.try_emplace(local, step->op).second ? local : nullptr;
  }

  /// The local whose value this is, perhaps widened, and perhaps stepped afterwards.
  const Variable* read(const ExpressionPtr& value) {
    if (const auto* load = nodeOf<Load>(value)) {
      return value->type.isReal() ? nullptr : localNamedBy(load->object);
    }
    if (const auto* step = nodeOf<Update>(value))
      return step->givesOldValue ? readStep(value) : nullptr;
    const auto* widened = nodeOf<Conversion>(value);
    const bool isExact =
        widened != nullptr && value->type.isInteger() && widened->operand->type.isInteger() &&
        widened->operand->type.bytes() <= value->type.bytes() && !value->type.isBool();
    return isExact ? read(widened->operand) : nullptr;
  }

  bool countsFromZero(const Variable* local) {
    wantedSteps_[local] = Operator::Add;
    return settings_.contains(local) && local->type.bytes() >= Type::intType().bytes() &&
           constantValue(**settings_.at(local)) == uint64_t{0};
  }

  const Settings& settings_;
  std::map<const Variable*, Operator> steps_, wantedSteps_;
};

}  // namespace

void turnWipeIntoMemset(Function& function, Context& context) {
  if (!function.body || function.body->empty()) return;
  Statement& last = function.body->back();
  const auto* loop = std::get_if<Loop>(&last.node);
  if (loop == nullptr) return;
  const Settings settings =
      lastSettings(std::span(*function.body).first(function.body->size() - 1));
  FillingLoop wipe(settings);
  if (!wipe.matches(*loop)) return;

  const Location location = last.location;
  const auto valueOf = [&](const Variable* local) {
    return toValue(makeExpression(location, local->type, VariableUse{local}), context);
  };
  if (wipe.cast != nullptr) *wipe.cast = makeConstant(location, (*wipe.cast)->type, 0);
  BuiltinCall call{Builtin::Memset, {}, "memset", true};
  call.arguments.push_back(valueOf(wipe.source));
  call.arguments.push_back(makeConstant(location, Type::intType(), wipe.fill));
  call.arguments.push_back(convert(valueOf(wipe.size), Type::sizeType()));
  If guarded;
  guarded.condition =
      toCondition(checkBinary(Operator::Greater, valueOf(wipe.size),
                              makeConstant(location, Type::intType(), 0), location, context),
                  context);
  guarded.then.push_back({location, makeExpression(location, wipe.source->type, std::move(call))});
  last.node = std::move(guarded);
}

}  // namespace secc::frontend
