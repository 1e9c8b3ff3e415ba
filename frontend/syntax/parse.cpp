#include "frontend/syntax/parse.h"

#include <algorithm>

#include "SecureCParser.h"
#include "frontend/source_limits.h"
#include "frontend/syntax/build_ast.h"
#include "frontend/syntax/extensions.h"
#include "frontend/syntax/syntax_errors.h"
#include "frontend/syntax/token_feed.h"

namespace secc::frontend {
namespace {

using Parser = grammar::SecureCParser;

/// Follows the parser through the rules: tells the feed what each scope declares, and bounds the
/// parser's recursion. After a syntax error, the rules that it leaves are only partly filled in.
class RuleWatcher final : public antlr4::tree::ParseTreeListener {
 public:
  RuleWatcher(std::span<const Token> tokens, TokenFeed& feed, antlr4::TokenStream& stream,
              Reporter& reporter)
      : tokens_(tokens), feed_(feed), stream_(stream), reporter_(reporter) {}

  void enterEveryRule(antlr4::ParserRuleContext* context) override {
    const size_t rule = context->getRuleIndex();
    if (++depth_ > kRulesPerLevel * kMaxNesting) {
      const size_t index = std::min(context->start->getTokenIndex(), tokens_.size() - 1);
      abandonNesting(tokens_[index].location, reporter_);
    }
    if (rule == Parser::RuleDeclaration) parameters_.clear();
    if (rule == Parser::RuleBlock || rule == Parser::RuleForStatement) feed_.enterScope();
    if (rule == Parser::RuleBlock && parentRule(*context) == Parser::RuleDeclaration) {
      for (const Parser::NameContext* name : parameters_) declare(name, false);
    }
  }

  void exitEveryRule(antlr4::ParserRuleContext* context) override {
    --depth_;
    const size_t rule = context->getRuleIndex();
    if (rule == Parser::RuleBlock || rule == Parser::RuleForStatement) {
      feed_.leaveScope();
      reclassifyLookahead();
    } else if (rule == Parser::RuleEnumerator) {
      declare(static_cast<Parser::EnumeratorContext*>(context)->declared, false);
    } else if (rule == Parser::RuleDeclarator) {
      leaveDeclarator(*static_cast<Parser::DeclaratorContext*>(context));
    }
  }

  void visitTerminal(antlr4::tree::TerminalNode* /*node*/) override {}
  void visitErrorNode(antlr4::tree::ErrorNode* /*node*/) override {}

 private:
  /// The most rules that one level of nesting takes. The AST's builder applies the exact limit.
  static constexpr size_t kRulesPerLevel = 7;

  static size_t parentRule(const antlr4::ParserRuleContext& context) {
    return static_cast<antlr4::ParserRuleContext*>(context.parent)->getRuleIndex();
  }

  static const Parser::NameContext* nameIn(const Parser::DeclaratorContext* declarator) {
    for (; declarator != nullptr && declarator->direct != nullptr;
         declarator = declarator->direct->inner) {
      if (declarator->direct->declared != nullptr) return declarator->direct->declared;
    }
    return nullptr;
  }

  std::string_view textOf(const antlr4::ParserRuleContext& context) const {
    return tokens_[context.start->getTokenIndex()].text;
  }

  void leaveDeclarator(const Parser::DeclaratorContext& declarator) {
    if (parentRule(declarator) == Parser::RuleTypeName) {
      parameters_.push_back(nameIn(&declarator));
    } else if (parentRule(declarator) == Parser::RuleInitDeclarator) {
      const auto* declaration = static_cast<Parser::DeclarationContext*>(declarator.parent->parent);
      declare(nameIn(&declarator),
              std::ranges::any_of(declaration->base->modifiers, [&](const auto* modifier) {
                return textOf(*modifier) == "typedef";
              }));
    }
  }

  void declare(const Parser::NameContext* name, bool isTypedef) {
    if (name != nullptr) feed_.declare(textOf(*name), isTypedef);
  }

  /// The parser has already fetched the token after a scope by the time that it leaves the scope.
  void reclassifyLookahead() {
    auto* token = static_cast<antlr4::CommonToken*>(stream_.LT(1));
    if (token->getType() == Parser::Identifier || token->getType() == Parser::TypedefName) {
      token->setType(feed_.typeAt(token->getTokenIndex()));
    }
  }

  std::span<const Token> tokens_;
  TokenFeed& feed_;
  antlr4::TokenStream& stream_;
  Reporter& reporter_;
  std::vector<const Parser::NameContext*> parameters_;  ///< Of the declaration being parsed.
  size_t depth_ = 0;
};

}  // namespace

std::optional<ast::TranslationUnit> parse(std::vector<Token> tokens, Reporter& reporter) {
  Extensions extensions(tokens, reporter);
  TokenFeed feed(tokens);
  antlr4::BufferedTokenStream stream(&feed);
  Parser parser(&stream);
  feed.learn(parser.getVocabulary());
  RuleWatcher watcher(tokens, feed, stream, reporter);
  const auto errors = std::make_shared<SyntaxErrors>(tokens, feed, reporter);
  parser.addParseListener(&watcher);
  parser.removeErrorListeners();
  parser.setErrorHandler(errors);
  parser.setBuildParseTree(false);  // The grammar's labels link all that the AST needs.
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);

  ast::TranslationUnit unit;
  while (stream.LA(1) != antlr4::Token::EOF) {
    const Parser::DeclarationContext* declaration = parser.externalDeclaration()->declared;
    if (declaration != nullptr && !errors->hasFailed()) {
      ast::ExternalDeclaration& item = unit.emplace_back();
      reporter.holdIn(&item.diagnostics);
      extensions.refuseBefore(stream.index());
      item.statement = buildAst(*declaration, tokens, extensions, reporter);
      reporter.holdIn(nullptr);
    }
    extensions.refuseBefore(stream.index());
    parser.getTreeTracker().reset();  // Frees this declaration's parse tree.
  }
  if (errors->hasFailed()) return std::nullopt;
  return unit;
}

}  // namespace secc::frontend
