#include "frontend/syntax/parse.h"

#include <antlr4-runtime.h>

#include <algorithm>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "SecureCParser.h"
#include "frontend/known_names.h"
#include "frontend/preprocess/token.h"
#include "frontend/source_limits.h"
#include "frontend/syntax/build_ast.h"
#include "frontend/syntax/extensions.h"
#include "frontend/syntax/token_feed.h"

namespace secc::frontend {
namespace {

using Parser = grammar::SecureCParser;

/// What the parser was looking for.
std::string expectation(antlr4::Parser& parser, const antlr4::RecognitionException& error) {
  if (dynamic_cast<const antlr4::InputMismatchException*>(&error) != nullptr) {
    const antlr4::misc::IntervalSet expected = error.getExpectedTokens();
    const std::string quoted(parser.getVocabulary().getLiteralName(expected.getMinElement()));
    if (expected.size() == 1 && !quoted.empty()) return code(quoted.substr(1, quoted.size() - 2));
  }
  const size_t rule = parser.getContext()->getRuleIndex();
  const bool isInList = rule == Parser::RuleInitializerList || rule == Parser::RuleEnumBody;
  if (isInList && parser.getTokenStream()->LT(1) == error.getOffendingToken()) return "`,` or `}`";
  switch (rule) {
    case Parser::RuleExternalDeclaration:
      return "a declaration that starts with a type";
    case Parser::RuleDeclaration:
      return "`;`";
    case Parser::RuleSpecifiers:
    case Parser::RuleParameter:
      return "a type";
    case Parser::RuleRecordSpecifier:
    case Parser::RuleEnumSpecifier:
      return "a name or `{`";
    case Parser::RuleEnumBody:
    case Parser::RuleField:
    case Parser::RuleDeclarator:
    case Parser::RuleDirectDeclarator:
    case Parser::RuleName:
      return "a name";
    case Parser::RuleStatement:
      return "a statement";
    case Parser::RuleStrings:
      return "a string";
    default:
      return "an expression";
  }
}

/// Words syntax errors in the user's terms. After each it skips the statement or declaration that
/// holds it, so that one mistake gives one message.
class SyntaxErrors final : public antlr4::DefaultErrorStrategy {
 public:
  SyntaxErrors(std::span<const Token> tokens, const TokenFeed& feed, Reporter& reporter)
      : tokens_(tokens), feed_(feed), reporter_(reporter) {}

  bool hasFailed() const { return hasFailed_; }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    if (isUnwinding_) return;
    isUnwinding_ = hasFailed_ = true;
    const size_t offender = error.getOffendingToken()->getTokenIndex();
    if (feed_.textAt(offender) == "bound" &&
        error.getOffendingToken()->getType() != Parser::Identifier) {
      reporter_.report(
          kSyntax, tokens_[offender].location,
          "`bound` belongs just before the body of a loop, as in `while (x) bound(8) {`");
    } else if (feed_.textAt(offender) == "else" &&
               parser->getContext()->getRuleIndex() == Parser::RuleBlock) {
      reporter_.report(kSyntax, tokens_[offender].location,
                       "this `else` has no `if`; an `if` takes one statement or a block in braces");
    } else if (leavesOutType(*parser, offender)) {
      hasOldParameters_ = isOldStyleDefinition(offender + 2);
      reporter_.report(kUnsupported, tokens_[offender].location,
                       "implicit `int` is not part of secure C; write the type of " +
                           code(feed_.textAt(offender)) + " before it");
    } else if (isOldStyleDefinition(offender)) {
      hasOldParameters_ = true;
      reporter_.report(
          kUnsupported, tokens_[offender].location,
          "old-style definitions are not part of secure C; give each parameter its type "
          "in the list, as in `int f(int a, int b)`");
    } else if (!reportUnknownName(*parser, offender)) {
      reportExpected(expectation(*parser, error), offender);
    }
  }

  void recover(antlr4::Parser* parser, std::exception_ptr error) override {
    const antlr4::ParserRuleContext& context = *parser->getContext();
    const size_t rule = context.getRuleIndex();
    antlr4::TokenStream& stream = *parser->getTokenStream();
    const bool isItem = rule == Parser::RuleBlockItem && stream.index() < tokens_.size();
    if (!isItem && rule != Parser::RuleExternalDeclaration) std::rethrow_exception(error);
    size_t start = context.start->getTokenIndex();
    if (std::exchange(hasOldParameters_, false)) {  // Their semicolons end nothing.
      for (start = stream.index(); start < tokens_.size() && !tokens_[start].is("{");) ++start;
    }
    const size_t end = endOfItem(start, stream.index());
    while (stream.index() < end) stream.consume();
    isUnwinding_ = false;
  }

  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw antlr4::InputMismatchException(parser);
  }

  void sync(antlr4::Parser* /*parser*/) override {}

 private:
  /// Whether `offender` is the name in `main() {` or `static count = 1;`.
  bool leavesOutType(antlr4::Parser& parser, size_t offender) const {
    static const std::set<std::string_view> kModifiers = {
        "static", "extern", "register", "auto", "const", "volatile", "inline", "typedef"};
    static const std::set<std::string_view> kAfterNames = {"(", ";", "=", ",", "[", ")"};
    if (offender + 2 >= tokens_.size() || !kAfterNames.contains(tokens_[offender + 1].text) ||
        parser.getTokenStream()->get(offender)->getType() != Parser::Identifier) {
      return false;
    }
    const size_t rule = parser.getContext()->getRuleIndex();
    if (rule == Parser::RuleSpecifiers) return kModifiers.contains(feed_.textAt(offender - 1));
    // After a `}` too many, a statement looks much the same.
    const Token& third = tokens_[offender + 2];
    return rule == Parser::RuleExternalDeclaration && !feed_.isDeclared(tokens_[offender].text) &&
           tokens_[offender + 1].is("(") && (third.is(")") || third.kind == TokenKind::Word);
  }

  /// Whether `offender` is the first name in `f(a, b) int a, b; {`.
  bool isOldStyleDefinition(size_t offender) const {
    if (feed_.textAt(offender - 1) != "(" || !feed_.isWord(offender - 2) ||
        !feed_.isAtFileScope()) {
      return false;
    }
    size_t last = offender;
    while (feed_.isWord(last) && feed_.textAt(last + 1) == ",") last += 2;
    return feed_.isWord(last) && feed_.textAt(last + 1) == ")" &&
           (feed_.isWord(last + 2) || feed_.textAt(last + 2) == "{");
  }

  /// Reports an error whose cause is a name that secure C lacks, or a type that is not declared.
  bool reportUnknownName(antlr4::Parser& parser, size_t offender) {
    const auto isUnknown = [&](size_t index) {
      return index < parser.getTokenStream()->size() &&
             parser.getTokenStream()->get(index)->getType() == Parser::Identifier &&
             !feed_.isDeclared(tokens_[index].text) && feed_.textAt(index - 1) != "." &&
             feed_.textAt(index - 1) != "->";
    };
    for (const size_t index : {offender - 2, offender - 1, offender}) {
      if (!isUnknown(index)) continue;
      const Token& name = tokens_[index];
      if (unknownNames_.contains(name.text)) return true;
      if (standsAsType(index)) {
        reportUndeclared("type", name.text, name.location, reporter_);
      } else if (!reportIfExcluded(name.text, name.location, reporter_)) {
        continue;
      }
      unknownNames_.insert(name.text);
      return true;
    }
    return false;
  }

  /// Whether the name at `index` stands as `T` does in `T x`, `T *x` or `(T)x`.
  bool standsAsType(size_t index) const {
    static const std::set<std::string_view> kBeforeTypes = {
        ";",      "{",      "}",       "(",        ",",     "const",  "volatile", "static",
        "extern", "inline", "typedef", "register", "input", "output", "private",  "open"};
    if (index + 1 >= tokens_.size() ||
        (index != 0 && !kBeforeTypes.contains(tokens_[index - 1].text))) {
      return false;
    }
    const Token& next = tokens_[index + 1];
    if (next.is(")")) {
      const bool followsName = feed_.isWord(index - 2) && !tokens_[index - 2].is("return");
      return feed_.textAt(index - 1) == "(" && !followsName && index + 2 < tokens_.size() &&
             tokens_[index + 2].kind != TokenKind::Punctuator;
    }
    return next.location.line == tokens_[index].location.line &&
           (next.kind == TokenKind::Word || next.is("*"));
  }

  void reportExpected(const std::string& expected, size_t offender) {
    const bool isAtEnd = offender >= tokens_.size();
    const std::string message =
        "expected " + expected +
        (isAtEnd ? " at the end of the file" : " before " + code(tokens_[offender].text));
    Location location = tokens_[std::min(offender, tokens_.size() - 1)].location;
    if (offender > 0) {
      // Something missing from the end of a line is shown there, and not on the next.
      const Token& previous = tokens_[offender - 1];
      const bool isPunctuation = expected == "`;`" || expected == "`)`" || expected == "`]`";
      if (isAtEnd || (isPunctuation && previous.location.line != location.line)) {
        location = previous.location;
        location.column += previous.text.size();
      }
    }
    reporter_.report(kSyntax, location, message);
  }

  /// The index after the statement or declaration that starts at `start` and holds `offender`.
  size_t endOfItem(size_t start, size_t offender) const {
    size_t depth = 0;
    size_t headerSemicolons = 0;  // Those still to come between the parentheses of a `for`.
    bool bracesEndItem = false;   // They do in a statement, but not in a struct or an initialiser.
    for (size_t at = start; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      bool isEnd = false;
      if (token.is("{") && depth++ == 0) {
        bracesEndItem =
            at == start || tokens_[at - 1].is(")") || tokens_[at - 1].is("else") || at >= offender;
        bracesEndItem &= at == start || !tokens_[at - 1].is("=");
      } else if (token.is("}")) {
        if (depth == 0) return std::max(at, start + 1);
        isEnd = --depth == 0 && bracesEndItem;
      } else if (depth == 0 && token.is("for")) {
        headerSemicolons = 2;
      } else if (depth == 0 && token.is(";")) {
        isEnd = headerSemicolons == 0;
        if (!isEnd) --headerSemicolons;
      }
      if (isEnd && at >= offender && feed_.textAt(at + 1) != "else") return at + 1;
    }
    return tokens_.size();
  }

  std::span<const Token> tokens_;
  const TokenFeed& feed_;
  Reporter& reporter_;
  std::set<std::string_view> unknownNames_;
  bool isUnwinding_ = false;
  bool hasOldParameters_ = false;
  bool hasFailed_ = false;
};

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
    if (rule == Parser::RuleBlock || rule == Parser::RuleLoopStatement) feed_.enterScope();
    if (rule == Parser::RuleBlock && parentRule(*context) == Parser::RuleDeclaration) {
      for (const Parser::NameContext* name : parameters_) declare(name, false);
    }
  }

  void exitEveryRule(antlr4::ParserRuleContext* context) override {
    --depth_;
    const size_t rule = context->getRuleIndex();
    if (rule == Parser::RuleBlock || rule == Parser::RuleLoopStatement) {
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
