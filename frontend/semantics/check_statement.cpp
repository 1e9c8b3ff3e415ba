#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/conversions.h"

namespace secc::frontend {
namespace {

/// The labels and `goto`s of one function, with the loops and locals that they may jump into.
/// Places are the numbers of statements.
class Jumps {
 public:
  explicit Jumps(Context& context) : context_(context) {}

  Label newLabel() { return {labelCount_++}; }
  Label define(const ast::Spelling& name) {
    Target& target = targetNamed(name);
    if (target.place != 0) {
      context_.reportRedeclared(name, target.name.location, "is already a label in this function");
      return target.label;
    }
    target.name = name;
    target.place = context_.statements;
    if (!openLoops_.empty()) target.loop = openLoops_.back();
    defined_.push_back(&target);
    return target.label;
  }

  Label jumpTo(const ast::Spelling& name) {
    Target& target = targetNamed(name);
    target.sources.push_back({context_.statements, name.location});
    context_.function->hasGoto = true;
    return target.label;
  }

  void enterLoop() {
    openLoops_.push_back(loops_.size());
    loops_.push_back({context_.statements});
  }

  void leaveLoop() {
    loops_[openLoops_.back()].last = context_.statements;
    openLoops_.pop_back();
  }

  size_t loopDepth() const { return openLoops_.size(); }

  void addLocal(Variable& local) {
    inScope_.push_back(locals_.size());
    locals_.push_back({&local, {context_.statements}});
  }

  /// The locals in scope are a stack.
  size_t localCount() const { return inScope_.size(); }
  const Variable& local(size_t at) const { return *locals_[inScope_[at]].variable; }
  void keepLocals(size_t count) {
    for (; inScope_.size() > count; inScope_.pop_back()) {
      locals_[inScope_.back()].scope.last = context_.statements;
    }
  }

  /// Checks each `goto`, and tells the function which definitions they may pass.
  void finish() {
    bool jumpsBack = false;
    for (const auto& [name, target] : targets_) {
      checkSources(target);
      jumpsBack |= !target.sources.empty() && target.sources.back().place > target.place;
    }
    for (const Local& local : locals_) {
      const Target* entry = entryInto(local, jumpsBack);
      if (entry == nullptr) continue;
      Variable& variable = *local.variable;
      if (variable.type.isValid() &&
          (!variable.type.isComplete() || variable.type.variableLength() != nullptr)) {
        context_.fail(
            kMisplacedStatement, entry->name.location,
            "a jump to here passes " + code(variable.name) + ", whose length is set there");
      }
      variable.isSkippable = true;
      context_.function->skippable.push_back(&variable);
    }
  }

 private:
  struct Range {
    size_t first = 0;
    size_t last = SIZE_MAX;

    bool contains(size_t place) const { return first <= place && place <= last; }
  };

  struct Source {
    size_t place;
    Location location;
  };

  struct Target {
    Label label;
    ast::Spelling name;
    size_t place = 0;  ///< 0 until it is defined.
    std::optional<size_t> loop = {};
    std::vector<Source> sources = {};
  };

  struct Local {
    Variable* variable;
    Range scope;
  };

  Target& targetNamed(const ast::Spelling& name) {
    if (!targets_.contains(name.text)) targets_.emplace(name.text, Target{newLabel(), name});
    return targets_.at(name.text);
  }

  void checkSources(const Target& target) {
    for (const Source& source : target.sources) {
      if (target.place == 0) {
        context_.fail(kUndeclared, source.location,
                      "this function has no label " + code(target.name.text));
      } else if (target.loop && !loops_[*target.loop].contains(source.place)) {
        reportExcluded(kGoto, code(target.name.text) + " is in the middle of a loop",
                       source.location, context_.reporter);
      }
    }
  }

  /// A label by which a `goto` comes into the scope of a local that may then be used.
  const Target* entryInto(const Local& local, bool jumpsBack) const {
    const auto& [variable, scope] = local;
    const size_t last = jumpsBack ? scope.last : variable->lastUse;
    for (auto at = std::ranges::upper_bound(defined_, scope.first, {}, &Target::place);
         at != defined_.end() && (*at)->place <= last; ++at) {
      const std::vector<Source>& sources = (*at)->sources;
      if (sources.empty()) continue;
      if (!scope.contains(sources.front().place) || !scope.contains(sources.back().place))
        return *at;
    }
    return nullptr;
  }

  Context& context_;
  size_t labelCount_ = 0;
  std::unordered_map<std::string_view, Target> targets_;
  std::vector<const Target*> defined_;  ///< In source order.
  std::vector<Range> loops_;
  std::vector<size_t> openLoops_;
  std::vector<Local> locals_;
  std::vector<size_t> inScope_;
};

/// The labels that one `switch` has so far.
class LabelSet {
 public:
  explicit LabelSet(IntegerFormat format) : format_(format) {}

  void add(const ast::CaseLabel& label, Location location, Section& section, Context& context) {
    if (label.value == nullptr) {
      if (hasDefault_) {
        context.fail(kDuplicateCase, location, "this `switch` already has a `default`");
      }
      hasDefault_ = section.isDefault = true;
      return;
    }
    const auto first = checkConstant(*label.value, "a `case` label", context);
    const auto last =
        label.last != nullptr ? checkConstant(*label.last, "a `case` label", context) : first;
    if (!first || !last || rank(*first) > rank(*last)) return;
    const auto next = ranges_.lower_bound(rank(*first));
    if (next != ranges_.end() && next->second.first <= rank(*last)) {
      context.reporter.report(kDuplicateCase, location,
                              "this `switch` already has a `case` for this value",
                              {context.reporter.note(next->second.location, "it is here")});
      return;
    }
    ranges_[rank(*last)] = {rank(*first), location};
    section.cases.push_back({format_.convert(*first), format_.convert(*last)});
  }

 private:
  struct Range {
    uint64_t first;
    Location location;
  };

  /// A number that sorts as the value does in the type of the `switch`.
  uint64_t rank(uint64_t value) const {
    return format_.convert(value) ^ (format_.isSigned ? uint64_t{1} << 63 : 0);
  }

  IntegerFormat format_;
  std::map<uint64_t, Range> ranges_;  ///< By the rank of their last values.
  bool hasDefault_ = false;
};

/// If nothing declares `T`, then `T *p = q;` parses as an expression. This reports `T`, and
/// declares `p` as faulty so that its uses pass in silence.
bool refuseUnknownPointerType(const ast::Expression& statement, Context& context) {
  const auto* assignment = std::get_if<ast::Assignment>(&statement.node);
  const auto* product =
      std::get_if<ast::Binary>(&(assignment != nullptr ? *assignment->target : statement).node);
  if (product == nullptr || product->op != Operator::Multiply) return false;
  const auto* type = std::get_if<ast::Identifier>(&product->left->node);
  const auto* pointer = std::get_if<ast::Identifier>(&product->right->node);
  if (type == nullptr || pointer == nullptr || context.symbols.find(type->name) != nullptr) {
    return false;
  }
  context.reportUndeclaredOnce("type", {type->name, product->left->location});
  const Location location = product->right->location;
  context.symbols.add({pointer->name, location},
                      &context.addVariable(pointer->name, location, Type(), Storage::Local));
  return true;
}

/// Each `add` appends to a block what one statement does.
class StatementChecker {
 public:
  explicit StatementChecker(Context& context) : context_(context), jumps_(context) {
    context.checkStatements = std::bind_front(&StatementChecker::checkAsExpression, this);
  }

  Block checkBody(const ast::Block& body) {
    Block block;
    for (const ast::Statement& statement : body.statements) add(statement, block);
    jumps_.finish();
    return block;
  }

 private:
  /// A `switch` whose body is being checked.
  struct OpenSwitch {
    Switch& node;
    LabelSet labels;
    size_t loopDepth;
    size_t knownLocals;  ///< How many of those in scope are outside it, or already skippable.
  };

  /// The value of a last expression is kept in a local outside the block.
  ExpressionPtr checkAsExpression(const ast::Block& node, Location location) {
    Statements inner;
    const auto scope = context_.enterScope();
    const size_t locals = jumps_.localCount();
    ++depth_;
    jumps_.enterLoop();  // No jump may lead into it.
    Variable* result = nullptr;
    bool isValid = true;
    const auto use = [&] { return makeUse(location, *result); };
    for (const ast::Statement& statement : node.statements) {
      add(statement, inner.block);
      if (&statement != &node.statements.back() || inner.block.empty() ||
          !std::holds_alternative<ast::ExpressionPtr>(statement.node)) {
        continue;
      }
      auto* last = std::get_if<ExpressionPtr>(&inner.block.back().node);
      if (last != nullptr && *last != nullptr && (*last)->type.isVoid()) continue;
      ExpressionPtr value = last != nullptr ? toValue(std::move(*last), context_) : nullptr;
      isValid = value != nullptr;
      if (!isValid) continue;
      result =
          &context_.addVariable("(value)", location, value->type.unqualified(), Storage::Local);
      *last = makeExpression(location, result->type, Assignment{use(), std::move(value)});
    }
    jumps_.leaveLoop();
    leaveScope(locals, inner.block);
    if (!isValid) return nullptr;
    ExpressionPtr statements = makeExpression(location, Type::voidType(), std::move(inner));
    if (result == nullptr) return statements;
    ExpressionPtr rest = makeExpression(location, result->type,
                                        Sequence{std::move(statements), toValue(use(), context_)});
    return makeExpression(
        location, result->type,
        Sequence{makeExpression(location, result->type, LocalLiteral{result}), std::move(rest)});
  }

  /// The bound that a pragma or an option gives the loop at `location`, if it needs one.
  ExpressionPtr givenBound(Location location) const {
    if (context_.options.unboundedLoops.empty()) return nullptr;
    const SourceLocation place = context_.reporter.resolve(location);
    const auto stated = context_.loopBounds.find(place);
    const std::optional<uint64_t> bound =
        stated != context_.loopBounds.end() ? stated->second : context_.options.bound;
    if (!bound || !context_.options.unboundedLoops.contains(place)) return nullptr;
    return makeConstant(location, Type::longType(), *bound);
  }

  void add(const ast::Statement& statement, Block& block) {
    ++context_.statements;
    std::visit([&](const auto& node) { add(node, statement.location, block); }, statement.node);
  }

  /// Ends the scope of all locals but the first `count`, after the last statement of `block`.
  void leaveScope(size_t count, Block& block) {
    --depth_;
    if (count < jumps_.localCount()) block.back().depthAfter = depth_;
    jumps_.keepLocals(count);
    if (switch_ != nullptr) switch_->knownLocals = std::min(switch_->knownLocals, count);
  }

  Block checkNested(const ast::Statement* statement) {
    Block block;
    if (statement != nullptr) add(*statement, block);
    return block;
  }

  void add(const ast::Block& node, Location /*location*/, Block& block) {
    const auto scope = context_.enterScope();
    const size_t locals = jumps_.localCount();
    ++depth_;
    for (const ast::Statement& statement : node.statements) add(statement, block);
    leaveScope(locals, block);
  }

  void add(const ast::Declaration& node, Location /*location*/, Block& block) {
    for (Statement& definition : checkDeclaration(node, context_)) {
      if (const auto* local = std::get_if<Definition>(&definition.node)) {
        local->variable->depth = depth_;
        jumps_.addLocal(*local->variable);
      }
      block.push_back(std::move(definition));
    }
  }

  void add(const ast::FunctionDefinition& node, Location /*location*/, Block& /*block*/) {
    checkFunctionDefinition(node, context_);
  }

  void add(const ast::StaticAssertion& node, Location /*location*/, Block& /*block*/) {
    checkStaticAssertion(node, context_);
  }

  void add(const ast::ExpressionPtr& node, Location location, Block& block) {
    if (refuseUnknownPointerType(*node, context_)) return;
    block.push_back({location, checkExpression(*node, context_)});
  }

  void add(const ast::If& node, Location location, Block& block) {
    block.push_back(
        {location, If{checkCondition(*node.condition, context_), checkNested(node.then.get()),
                      checkNested(node.otherwise.get())}});
  }

  void add(const ast::Switch& node, Location location, Block& block) {
    Switch result;
    result.value =
        toPromotedInteger(checkValue(*node.value, context_), "the value of a `switch`", context_);
    if (result.value != nullptr && result.value->type.isInt128())
      context_.fail(kUnsupported, location, "the value of a `switch` has at most 64 bits");
    OpenSwitch open{
        result,
        LabelSet((result.value != nullptr ? result.value->type : Type::longType()).format()),
        jumps_.loopDepth(), jumps_.localCount()};
    OpenSwitch* outer = std::exchange(switch_, &open);
    add(*node.body, result.body);
    switch_ = outer;
    block.push_back({location, std::move(result)});
  }

  void add(const ast::CaseLabel& node, Location location, Block& block) {
    if (switch_ == nullptr) {
      context_.fail(kMisplacedStatement, location, "this label is not inside a `switch`");
      return;
    }
    if (jumps_.loopDepth() != switch_->loopDepth) {
      reportExcluded(kGoto, "this label is in the middle of a loop", location, context_.reporter);
    }
    std::vector<Section>& sections = switch_->node.sections;
    const Label* last = block.empty() ? nullptr : std::get_if<Label>(&block.back().node);
    if (last == nullptr || sections.empty() || last->number != sections.back().start.number) {
      sections.push_back({{}, false, jumps_.newLabel()});
      block.push_back({location, sections.back().start});
    }
    switch_->labels.add(node, location, sections.back(), context_);
    for (size_t& at = switch_->knownLocals; at < jumps_.localCount(); ++at) {
      const Variable& local = jumps_.local(at);
      if (local.type.variableLength() != nullptr) {
        context_.fail(kMisplacedStatement, local.location,
                      "a later `case` passes " + code(local.name) + ", whose length is set here");
      }
      switch_->node.skippable.push_back(&local);
    }
  }

  void add(const ast::Label& node, Location location, Block& block) {
    block.push_back({location, jumps_.define(node.name)});
  }

  void add(const ast::Goto& node, Location location, Block& block) {
    block.push_back({location, Goto{jumps_.jumpTo(node.label)}});
  }

  void add(const ast::Loop& node, Location location, Block& block) {
    const auto scope = context_.enterScope();
    const size_t locals = jumps_.localCount();
    ++depth_;
    if (node.setup != nullptr) add(*node.setup, block);
    Loop loop{node.keyword, nullptr, nullptr, nullptr, node.boundLocation, {}};
    if (node.condition != nullptr) loop.condition = checkCondition(*node.condition, context_);
    if (node.step != nullptr) loop.step = checkExpression(*node.step, context_);
    if (node.bound != nullptr) {
      loop.bound = toPromotedInteger(checkValue(*node.bound, context_), "a `bound`", context_);
    } else {
      loop.bound = givenBound(location);
      loop.boundLocation = location;
    }
    jumps_.enterLoop();
    ++loops_;
    add(*node.body, loop.body);
    --loops_;
    jumps_.leaveLoop();
    block.push_back({location, std::move(loop)});
    leaveScope(locals, block);
  }

  void add(const ast::Jump& node, Location location, Block& block) {
    if (loops_ == 0 && !(node.isBreak && switch_ != nullptr)) {
      context_.fail(kMisplacedStatement, location,
                    node.isBreak ? "`break` is not inside a loop or a `switch`"
                                 : "`continue` is not inside a loop");
    }
    block.push_back({location, node.isBreak ? Jump::Break : Jump::Continue});
  }

  void add(const ast::Return& node, Location location, Block& block) {
    const Function& function = *context_.function;
    const std::string name = code(function.name);
    ExpressionPtr value = node.value != nullptr ? checkExpression(*node.value, context_) : nullptr;
    if (!function.result.isVoid()) {
      if (node.value == nullptr && function.result.isValid()) {
        context_.fail(kTypeMismatch, location,
                      name + " must return " + function.result.unqualified().shown());
      }
      value = convertForAssignment(toValue(std::move(value), context_), function.result,
                                   "the result of " + name, context_);
    } else if (value != nullptr) {
      if (!value->type.isVoid()) {
        context_.fail(kTypeMismatch, location, name + " is `void`, and cannot return a value");
      }
      block.push_back({location, std::exchange(value, nullptr)});
    }
    block.push_back({location, Return{std::move(value)}});
  }

  Context& context_;
  Jumps jumps_;
  OpenSwitch* switch_ = nullptr;
  unsigned depth_ = 0;
  unsigned loops_ = 0;
};

}  // namespace

Block checkFunctionBody(const ast::Block& body, Context& context) {
  return StatementChecker(context).checkBody(body);
}

}  // namespace secc::frontend
