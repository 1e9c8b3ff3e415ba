#include "frontend/syntax/syntax_errors.h"

#include <utility>

#include "SecureCParser.h"
#include "frontend/known_names.h"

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

}  // namespace

antlr4::Token* SyntaxErrors::recoverInline(antlr4::Parser* parser) {
  throw antlr4::InputMismatchException(parser);
}

void SyntaxErrors::reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) {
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
    reporter_.report(kUnsupported, tokens_[offender].location,
                     "old-style definitions are not part of secure C; give each parameter its type "
                     "in the list, as in `int f(int a, int b)`");
  } else if (!reportUnknownName(*parser, offender)) {
    reportExpected(expectation(*parser, error), offender);
  }
}

/// Whether `offender` is the name in `main() {` or `static count = 1;`.
bool SyntaxErrors::leavesOutType(antlr4::Parser& parser, size_t offender) const {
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
bool SyntaxErrors::isOldStyleDefinition(size_t offender) const {
  const auto isWord = [&](size_t at) {
    return at < tokens_.size() && tokens_[at].kind == TokenKind::Word;
  };
  if (feed_.textAt(offender - 1) != "(" || !isWord(offender - 2) || !feed_.isAtFileScope()) {
    return false;
  }
  size_t last = offender;
  while (isWord(last) && feed_.textAt(last + 1) == ",") last += 2;
  return isWord(last) && feed_.textAt(last + 1) == ")" &&
         (isWord(last + 2) || feed_.textAt(last + 2) == "{");
}

/// Reports an error whose cause is a name that secure C lacks, or a type that is not declared.
bool SyntaxErrors::reportUnknownName(antlr4::Parser& parser, size_t offender) {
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
bool SyntaxErrors::standsAsType(size_t index) const {
  static const std::set<std::string_view> kBeforeTypes = {
      ";",      "{",      "}",       "(",        ",",     "const",  "volatile", "static",
      "extern", "inline", "typedef", "register", "input", "output", "private",  "open"};
  if (index + 1 >= tokens_.size() ||
      (index != 0 && !kBeforeTypes.contains(tokens_[index - 1].text))) {
    return false;
  }
  const Token& next = tokens_[index + 1];
  if (next.is(")")) {
    const bool followsName = index >= 2 && tokens_[index - 2].kind == TokenKind::Word &&
                             !tokens_[index - 2].is("return");
    return feed_.textAt(index - 1) == "(" && !followsName && index + 2 < tokens_.size() &&
           tokens_[index + 2].kind != TokenKind::Punctuator;
  }
  return next.location.line == tokens_[index].location.line &&
         (next.kind == TokenKind::Word || next.is("*"));
}

void SyntaxErrors::reportExpected(const std::string& expected, size_t offender) {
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

void SyntaxErrors::recover(antlr4::Parser* parser, std::exception_ptr error) {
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

/// The index after the statement or declaration that starts at `start` and holds `offender`.
size_t SyntaxErrors::endOfItem(size_t start, size_t offender) const {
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
    const bool continues = at + 1 < tokens_.size() && tokens_[at + 1].is("else");
    if (isEnd && at >= offender && !continues) return at + 1;
  }
  return tokens_.size();
}

}  // namespace secc::frontend
