#include "frontend/semantics/check_statement.h"

#include <map>
#include <utility>

#include "frontend/semantics/check_declaration.h"
#include "frontend/semantics/check_expression.h"
#include "frontend/semantics/conversions.h"

namespace secc::frontend {
namespace {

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
  explicit StatementChecker(Context& context) : context_(context) {}

  void add(const ast::Statement& statement, Block& block) {
    std::visit([&](const auto& node) { add(node, statement.location, block); }, statement.node);
  }

 private:
  Block checkNested(const ast::Statement* statement) {
    Block block;
    if (statement != nullptr) add(*statement, block);
    return block;
  }

  void add(const ast::Block& node, Location /*location*/, Block& block) {
    const Scope scope(context_);
    for (const ast::Statement& statement : node.statements) add(statement, block);
  }

  void add(const ast::Declaration& node, Location /*location*/, Block& block) {
    for (Statement& definition : checkDeclaration(node, context_)) {
      block.push_back(std::move(definition));
    }
  }

  void add(const ast::FunctionDefinition& node, Location /*location*/, Block& /*block*/) {
    checkFunctionDefinition(node, context_);
  }

  void add(const ast::StaticAssertion& node, Location /*location*/, Block& /*block*/) {
    checkStaticAssertion(node, context_);
  }

  void add(const ast::ExpressionStatement& node, Location location, Block& block) {
    if (refuseUnknownPointerType(*node.value, context_)) return;
    block.push_back({location, checkExpression(*node.value, context_)});
  }

  void add(const ast::If& node, Location location, Block& block) {
    block.push_back(
        {location, If{checkCondition(*node.condition, context_), checkNested(node.then.get()),
                      checkNested(node.otherwise.get())}});
  }

  void add(const ast::Switch& node, Location location, Block& block) {
    Switch result{
        toPromotedInteger(checkValue(*node.value, context_), "the value of a `switch`", context_),
        {},
        {}};
    LabelSet labels((result.value != nullptr ? result.value->type : Type::longType()).format());
    const Scope scope(context_);
    ++switches_;
    result.sections.emplace_back();
    std::vector<const Variable*> sinceLabel;
    for (const ast::Statement& statement : node.body.statements) {
      if (const auto* label = std::get_if<ast::CaseLabel>(&statement.node)) {
        if (!result.sections.back().body.empty()) result.sections.emplace_back();
        labels.add(*label, statement.location, result.sections.back(), context_);
        for (const Variable* local : std::exchange(sinceLabel, {}))
          result.skippable.push_back(local);
      } else if (const auto* declaration = std::get_if<ast::Declaration>(&statement.node)) {
        for (Statement& definition : checkDeclaration(*declaration, context_)) {
          sinceLabel.push_back(std::get<Definition>(definition.node).variable);
          result.sections.back().body.push_back(std::move(definition));
        }
      } else {
        add(statement, result.sections.back().body);
      }
    }
    --switches_;
    block.push_back({location, std::move(result)});
  }

  void add(const ast::CaseLabel& /*node*/, Location location, Block& /*block*/) {
    if (switches_ == 0) {
      context_.fail(kMisplacedStatement, location, "this label is not inside a `switch`");
    } else {
      context_.fail(kUnsupported, location,
                    "a label cannot stand inside a nested statement; put it directly in the braces "
                    "of its `switch`");
    }
  }

  void add(const ast::Loop& node, Location location, Block& block) {
    const Scope scope(context_);
    if (node.setup != nullptr) add(*node.setup, block);
    Loop loop{node.keyword, nullptr, nullptr, nullptr, node.boundLocation, {}};
    if (node.condition != nullptr) loop.condition = checkCondition(*node.condition, context_);
    if (node.step != nullptr) loop.step = checkExpression(*node.step, context_);
    if (node.bound != nullptr) {
      loop.bound = toPromotedInteger(checkValue(*node.bound, context_), "a `bound`", context_);
    }
    ++loops_;
    add(*node.body, loop.body);
    --loops_;
    block.push_back({location, std::move(loop)});
  }

  void add(const ast::Break& /*node*/, Location location, Block& block) {
    if (loops_ + switches_ == 0) {
      context_.fail(kMisplacedStatement, location, "`break` is not inside a loop or a `switch`");
    }
    block.push_back({location, Jump::Break});
  }

  void add(const ast::Continue& /*node*/, Location location, Block& block) {
    if (loops_ == 0) {
      context_.fail(kMisplacedStatement, location, "`continue` is not inside a loop");
    }
    block.push_back({location, Jump::Continue});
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
  size_t loops_ = 0;
  size_t switches_ = 0;
};

}  // namespace

Block checkFunctionBody(const ast::Block& body, Context& context) {
  StatementChecker checker(context);
  Block block;
  for (const ast::Statement& statement : body.statements) checker.add(statement, block);
  return block;
}

}  // namespace secc::frontend
