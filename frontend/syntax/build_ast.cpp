#include "frontend/syntax/build_ast.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "frontend/known_names.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

using Parser = grammar::SecureCParser;
using ast::ExpressionPtr;
using ast::makeExpression;

ast::Step makeStep(const Token& op, bool isPostfix, ExpressionPtr target) {
  return {op.is("++") ? Operator::Add : Operator::Subtract, isPostfix, std::move(target)};
}

/// Has one `build` for each rule of the grammar.
class AstBuilder {
 public:
  AstBuilder(std::span<const Token> tokens, Extensions& extensions, Reporter& reporter)
      : tokens_(tokens), extensions_(extensions), reporter_(reporter) {}

  ast::Statement build(const Parser::DeclarationContext& context) {
    const Location location = locationOf(context);
    if (context.assertion != nullptr) return {location, build(*context.assertion)};
    ast::Declaration declaration{build(*context.base),
                                 buildAll<ast::InitDeclarator>(context.declarators)};
    if (std::ranges::count(declaration.specifiers.modifiers, "typedef", &ast::Spelling::text) != 0)
      declaration.layout = layoutIn(context);
    if (context.body == nullptr) return {location, std::move(declaration)};
    auto& [declarator, initializer] = declaration.declarators.front();
    if (initializer) {
      reporter_.report(kSyntax, locationOf(*context.body), "expected `;` before `{`");
    }
    return {location, ast::FunctionDefinition{std::move(declaration.specifiers),
                                              std::move(declarator), build(*context.body)}};
  }

 private:
  /// Counts levels of nesting while its result lives.
  llvm::SaveAndRestore<size_t> descend(const antlr4::ParserRuleContext& context,
                                       size_t levels = 1) {
    if (depth_ + levels > kMaxNesting) abandonNesting(locationOf(context), reporter_);
    return {depth_, depth_ + levels};
  }

  const Token& tokenOf(const antlr4::Token* token) const { return tokens_[token->getTokenIndex()]; }
  Location locationOf(const antlr4::ParserRuleContext& context) const {
    return tokenOf(context.start).location;
  }
  ast::Spelling wordOf(const antlr4::Token* token) const {
    return {tokenOf(token).text, tokenOf(token).location};
  }

  /// What is asked for before, in or right after `context`, and was not taken by a part of it.
  ast::Layout layoutIn(const antlr4::ParserRuleContext& context, size_t skipped = 0) {
    const size_t last = context.stop->getTokenIndex();
    return extensions_.takeLayout(context.start->getTokenIndex() + skipped,
                                  tokens_[last].is(";") ? last : last + 1);
  }

  /// The name in `context`, or an absent name at the start of `around`.
  ast::Spelling nameOf(const Parser::NameContext* context,
                       const antlr4::ParserRuleContext& around) const {
    return context != nullptr ? wordOf(context->start) : ast::Spelling{{}, locationOf(around)};
  }

  template <typename Context>
  std::vector<ast::Spelling> wordsOf(const std::vector<Context*>& contexts) const {
    std::vector<ast::Spelling> words;
    words.reserve(contexts.size());
    for (const Context* context : contexts) words.push_back(wordOf(context->start));
    return words;
  }

  template <typename Node, typename Context>
  std::vector<Node> buildAll(const std::vector<Context*>& contexts) {
    std::vector<Node> nodes;
    nodes.reserve(contexts.size());
    for (const Context* context : contexts) nodes.push_back(build(*context));
    return nodes;
  }

  template <typename Context>
  ExpressionPtr buildOptional(const Context* context) {
    return context != nullptr ? build(*context) : nullptr;
  }

  // Types and declarations

  ast::StaticAssertion build(const Parser::StaticAssertionContext& context) {
    return {locationOf(context), build(*context.condition),
            context.message != nullptr ? build(*context.message).value_or("") : ""};
  }

  ast::InitDeclarator build(const Parser::InitDeclaratorContext& context) {
    ast::InitDeclarator result{build(*context.declared), std::nullopt};
    if (context.value != nullptr) result.initializer = build(*context.value);
    return result;
  }

  ast::Specifiers build(const Parser::SpecifiersContext& context) {
    const auto descent = descend(context);
    ast::Specifiers result{locationOf(context), wordsOf(context.modifiers), wordsOf(context.words)};
    if (context.typedefName != nullptr) result.type = wordOf(context.typedefName);
    if (context.record != nullptr) result.type = boxed(build(*context.record));
    if (context.enumeration != nullptr) result.type = build(*context.enumeration);
    if (context.model != nullptr) result.type = buildOptional(context.model);
    return result;
  }

  ast::Record build(const Parser::RecordSpecifierContext& context) {
    ast::Record record{
        wordOf(context.start), nameOf(context.tag, context), context.body != nullptr, {}, {}};
    if (record.hasBody) {
      record.groups = buildAll<ast::FieldGroup>(context.body->members);
      record.assertions = buildAll<ast::StaticAssertion>(context.body->assertions);
      record.layout = layoutIn(context, 1);
    }
    return record;
  }

  ast::FieldGroup build(const Parser::MemberContext& context) {
    ast::FieldGroup group{build(*context.base), {}};
    const ast::Layout shared = layoutIn(*context.base);
    group.fields = buildAll<ast::Field>(context.fields);
    for (ast::Field& field : group.fields) {
      field.layout.isPacked |= shared.isPacked;
      field.layout.alignment = std::max(field.layout.alignment, shared.alignment);
    }
    return group;
  }

  ast::Field build(const Parser::FieldContext& context) {
    return {buildDeclarator(context.declared, context), buildOptional(context.width),
            layoutIn(context)};
  }

  ast::Enumeration build(const Parser::EnumSpecifierContext& context) {
    ast::Enumeration enumeration{nameOf(context.tag, context), {}};
    if (context.body != nullptr) {
      enumeration.enumerators = buildAll<ast::Enumerator>(context.body->enumerators);
      enumeration.layout = layoutIn(context, 1);
    }
    return enumeration;
  }

  ast::Enumerator build(const Parser::EnumeratorContext& context) {
    return {wordOf(context.declared->start), buildOptional(context.value)};
  }

  ast::Declarator buildDeclarator(const Parser::DeclaratorContext* context,
                                  const antlr4::ParserRuleContext& around) {
    return context != nullptr ? build(*context) : ast::Declarator{nameOf(nullptr, around), {}};
  }

  /// In `*(*p)[2][3]` the base type takes the outer `*`, then `[3]`, `[2]` and the inner `*`.
  ast::Declarator build(const Parser::DeclaratorContext& outermost) {
    ast::Declarator result{nameOf(nullptr, outermost), {}};
    for (const auto* context = &outermost; context != nullptr; context = context->direct->inner) {
      for (const auto* pointer : context->pointers) {
        result.derivations.emplace_back(ast::PointerTo{wordsOf(pointer->qualifiers)});
      }
      const Parser::DirectDeclaratorContext* direct = context->direct;
      if (direct == nullptr) break;
      for (const auto* suffix : std::views::reverse(direct->suffixes)) {
        result.derivations.push_back(build(*suffix));
      }
      if (direct->abstract != nullptr) result.derivations.push_back(build(*direct->abstract));
      if (direct->declared != nullptr) result.name = wordOf(direct->declared->start);
    }
    return result;
  }

  ast::Derivation build(const Parser::DeclaratorSuffixContext& context) {
    if (context.array != nullptr) return ast::ArrayOf{buildOptional(context.array->length)};
    const auto descent = descend(context);
    ast::FunctionOf function;
    for (const auto* parameter : context.parameters) {
      if (parameter->type != nullptr) {
        function.parameters.push_back(build(*parameter->type));
      } else {
        function.ellipsis = locationOf(*parameter);
      }
    }
    return function;
  }

  ast::TypeName build(const Parser::TypeNameContext& context) {
    return {build(*context.base), buildDeclarator(context.declared, context)};
  }

  ast::Initializer build(const Parser::InitializerContext& context) {
    if (context.list != nullptr) return build(*context.list);
    return {locationOf(context), {}, build(*context.value), {}};
  }

  ast::Initializer build(const Parser::InitializerListContext& context) {
    const auto descent = descend(context);
    return {locationOf(context), {}, nullptr, buildAll<ast::Initializer>(context.items)};
  }

  ast::Initializer build(const Parser::InitializerItemContext& context) {
    ast::Initializer item = build(*context.value);
    item.designators = buildAll<ast::Designator>(context.designators);
    return item;
  }

  ast::Designator build(const Parser::DesignatorContext& context) {
    return {nameOf(context.fieldName, context), buildOptional(context.index),
            buildOptional(context.last)};
  }

  // Statements

  ast::Block build(const Parser::BlockContext& context) {
    return {buildAll<ast::Statement>(context.items), tokenOf(context.stop).location};
  }

  ast::Statement build(const Parser::BlockItemContext& context) {
    const auto descent = descend(context, context.declared != nullptr ? 1 : 0);
    if (context.mark != nullptr) return build(*context.mark);
    return context.declared != nullptr ? build(*context.declared) : build(*context.action);
  }

  ast::Statement build(const Parser::SubstatementContext& context) {
    if (context.labels.empty()) return build(*context.action);
    ast::Block block{buildAll<ast::Statement>(context.labels), tokenOf(context.stop).location};
    block.statements.push_back(build(*context.action));
    return {locationOf(context), std::move(block)};
  }

  ast::Statement build(const Parser::StatementContext& context) {
    const auto descent = descend(context);
    return {locationOf(context), buildNode(context)};
  }

  ast::Statement::Node buildNode(const Parser::StatementContext& context) {
    if (context.value != nullptr) return build(*context.value);
    if (context.compound != nullptr) return build(*context.compound);
    if (context.branch != nullptr) return build(*context.branch);
    if (context.selection != nullptr) {
      return ast::Switch{build(*context.selection->value), boxed(build(*context.selection->body))};
    }
    if (context.loop != nullptr) return build(*context.loop);
    if (context.jump != nullptr) return build(*context.jump);
    return ast::Block{};
  }

  ast::If build(const Parser::IfStatementContext& context) {
    return {build(*context.condition), boxed(build(*context.then)),
            context.otherwise != nullptr ? boxed(build(*context.otherwise)) : nullptr};
  }

  ast::Loop build(const Parser::LoopStatementContext& context) {
    ast::Loop loop{.keyword = tokenOf(context.start).text,
                   .condition = buildOptional(context.condition),
                   .step = buildOptional(context.step),
                   .bound = buildOptional(context.body->limit),
                   .boundLocation = locationOf(*context.body),
                   .body = boxed(build(*context.body->action))};
    if (context.declared != nullptr) loop.setup = boxed(build(*context.declared));
    if (context.setup != nullptr) {
      loop.setup = boxed(ast::Statement{locationOf(*context.setup), build(*context.setup)});
    }
    return loop;
  }

  ast::Statement::Node build(const Parser::JumpStatementContext& context) {
    const Token& keyword = tokenOf(context.start);
    if (keyword.is("return")) return ast::Return{buildOptional(context.value)};
    if (!keyword.is("goto")) return ast::Jump{keyword.is("break")};
    if (context.target != nullptr) return ast::Goto{wordOf(context.target->start)};
    reportExcluded(kGoto, "cannot use `goto *`", keyword.location, reporter_);
    return ast::Block{};
  }

  ast::Statement build(const Parser::LabelContext& context) {
    const Location location = locationOf(context);
    if (context.start->getType() == Parser::LabelName) {
      return {location, ast::Label{wordOf(context.start)}};
    }
    return {location, ast::CaseLabel{buildOptional(context.value), buildOptional(context.last)}};
  }

  // Expressions

  ExpressionPtr build(const Parser::ExpressionContext& context) {
    const auto descent = descend(context, context.operands.size());
    ExpressionPtr result = build(*context.operands.front());
    for (size_t at = 0; at < context.commas.size(); ++at) {
      result = makeExpression(tokenOf(context.commas[at]).location,
                              ast::Comma{std::move(result), build(*context.operands[at + 1])});
    }
    return result;
  }

  ExpressionPtr build(const Parser::AssignmentContext& context) {
    if (context.op == nullptr) return build(*context.target);
    const auto descent = descend(context);
    const Token& op = tokenOf(context.op);
    return makeExpression(op.location,
                          ast::Assignment{operatorSpelled(op.text.substr(0, op.text.size() - 1)),
                                          build(*context.target), build(*context.value)});
  }

  ExpressionPtr build(const Parser::ConditionalContext& context) {
    const auto descent =
        descend(context, context.operators.size() + (context.question != nullptr ? 1 : 0));
    size_t next = 0;
    ExpressionPtr result = buildBinary(context, next, 1);
    if (context.question == nullptr) return result;
    const Location location = tokenOf(context.question).location;
    if (context.ifTrue == nullptr) {
      reporter_.report(kUnsupported, location,
                       "`?:` without a middle operand is not part of secure C; write `a ? a : b`");
      return makeExpression(location, ast::Invalid{});
    }
    return makeExpression(location, ast::Conditional{std::move(result), build(*context.ifTrue),
                                                     build(*context.ifFalse)});
  }

  /// Precedence climbing over the flat list, from operand `next`.
  ExpressionPtr buildBinary(const Parser::ConditionalContext& context, size_t& next,
                            int lowestPrecedence) {
    ExpressionPtr left = build(*context.operands[next]);
    while (next < context.operators.size()) {
      const Token& token = tokenOf(context.operators[next]);
      const std::optional<Operator> op = operatorSpelled(token.text);
      if (!op || precedenceOf(*op) < lowestPrecedence) break;
      ExpressionPtr right = buildBinary(context, ++next, precedenceOf(*op) + 1);
      left = makeExpression(token.location, ast::Binary{*op, std::move(left), std::move(right)});
    }
    return left;
  }

  ExpressionPtr build(const Parser::OperandContext& context) {
    if (context.plain != nullptr) return build(*context.plain);
    const auto descent = descend(context, 1 + context.suffixes.size());
    auto type = boxed(build(*context.type));
    if (context.converted != nullptr) {
      return makeExpression(locationOf(context),
                            ast::Cast{std::move(type), build(*context.converted)});
    }
    return applySuffixes(
        makeExpression(locationOf(context),
                       ast::CompoundLiteral{std::move(type), boxed(build(*context.list))}),
        context.suffixes);
  }

  ExpressionPtr build(const Parser::UnaryContext& context) {
    const auto descent = descend(context, context.base != nullptr ? context.suffixes.size() : 1);
    if (context.base != nullptr) return applySuffixes(build(*context.base), context.suffixes);
    return makeExpression(locationOf(context), buildNode(context));
  }

  ast::Expression::Node buildNode(const Parser::UnaryContext& context) {
    const Token& op = tokenOf(context.start);
    if (op.is("&&")) {
      reportExcluded(kGoto, "cannot take the address of a label", op.location, reporter_);
      return ast::Invalid{};
    }
    if (op.is("++") || op.is("--")) return makeStep(op, false, build(*context.prefixed));
    if (context.prefixed != nullptr)
      return ast::Unary{ast::UnaryOperator{op.text.front()}, build(*context.prefixed)};
    auto type = context.type != nullptr ? boxed(build(*context.type)) : nullptr;
    if (context.list == nullptr)
      return ast::Measure{op.is("_Alignof"), std::move(type), buildOptional(context.measured)};
    ast::CompoundLiteral literal{std::move(type), boxed(build(*context.list))};
    return ast::Measure{op.is("_Alignof"), nullptr,
                        makeExpression(op.location, std::move(literal))};
  }

  ExpressionPtr applySuffixes(ExpressionPtr base,
                              const std::vector<Parser::PostfixContext*>& suffixes) {
    for (const Parser::PostfixContext* suffix : suffixes) {
      const Token& op = tokenOf(suffix->start);
      if (op.is("[")) {
        base = makeExpression(op.location, ast::Subscript{std::move(base), build(*suffix->index)});
      } else if (op.is("(")) {
        const Location callee = base->location;
        base = makeExpression(
            callee, ast::Call{std::move(base), buildAll<ExpressionPtr>(suffix->arguments)});
      } else if (suffix->fieldName != nullptr) {
        base = makeExpression(
            op.location,
            ast::Member{std::move(base), wordOf(suffix->fieldName->start), op.is("->")});
      } else {
        base = makeExpression(op.location, makeStep(op, true, std::move(base)));
      }
    }
    return base;
  }

  ExpressionPtr build(const Parser::PrimaryContext& context) {
    if (context.inner != nullptr) return build(*context.inner);
    return makeExpression(locationOf(context), buildNode(context));
  }

  ast::Expression::Node buildNode(const Parser::PrimaryContext& context) {
    const Token& token = tokenOf(context.start);
    if (context.control != nullptr) {
      return ast::Selection{build(*context.control),
                            buildAll<ast::Selection::Association>(context.associations)};
    }
    if (token.kind == TokenKind::Word) return ast::Identifier{token.text};
    if (context.statements != nullptr)
      return ast::StatementExpression{boxed(build(*context.statements))};
    if (context.text != nullptr) {
      if (auto bytes = build(*context.text)) {
        auto wide = token.text.starts_with('L') ? widened(*bytes, token, reporter_) : std::nullopt;
        return ast::StringLiteral{std::move(*bytes), std::move(wide)};
      }
    } else if (isRealLiteral(token)) {
      if (const auto real = readReal(token, reporter_)) return *real;
    } else if (const auto integer = readInteger(token, reporter_)) {
      return *integer;
    }
    return ast::Invalid{};
  }

  ast::Selection::Association build(const Parser::AssociationContext& context) {
    const auto descent = descend(context);
    return {context.type != nullptr ? boxed(build(*context.type)) : nullptr, build(*context.value)};
  }

  std::optional<std::string> build(const Parser::StringsContext& context) {
    std::string joined;
    for (const antlr4::Token* piece : context.pieces) {
      const std::optional<std::string> bytes = readQuoted(tokenOf(piece), reporter_);
      if (!bytes) return std::nullopt;
      joined += *bytes;
    }
    return joined;
  }

  std::span<const Token> tokens_;
  Extensions& extensions_;
  Reporter& reporter_;
  size_t depth_ = 0;
};

}  // namespace

ast::Statement buildAst(const Parser::DeclarationContext& declaration,
                        std::span<const Token> tokens, Extensions& extensions, Reporter& reporter) {
  return AstBuilder(tokens, extensions, reporter).build(declaration);
}

}  // namespace secc::frontend
