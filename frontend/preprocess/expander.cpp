#include <algorithm>
#include <string>
#include <utility>

#include "frontend/editing.h"
#include "frontend/preprocess/macros.h"
#include "frontend/preprocess/token.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result;
}

bool endsInDefined(std::span<const Token> tokens) {
  if (!tokens.empty() && tokens.back().is("(")) tokens = tokens.first(tokens.size() - 1);
  return !tokens.empty() && tokens.back().is("defined");
}

}  // namespace

/// A supply of tokens, with the expansions that are to be read again stacked in front of it.
class Expander::Input {
 public:
  Input(const TokenSupply& supply, std::unordered_set<std::string_view>& active)
      : supply_(supply), active_(active) {}

  std::optional<Token> next() {
    if (unread_) return std::exchange(unread_, std::nullopt);
    for (; !expansions_.empty(); expansions_.pop_back()) {
      Expansion& top = expansions_.back();
      if (top.at < top.tokens.size()) return mark(top.tokens[top.at++]);
      active_.erase(top.macro);
    }
    const std::optional<Token> token = supply_();
    return token ? mark(*token) : token;
  }

  /// Reads the next token only if it is `spelling`.
  bool take(std::string_view spelling) {
    const std::optional<Token> token = next();
    if (token && token->is(spelling)) return true;
    unread_ = token;
    return false;
  }

  void push(std::string_view macro, std::vector<Token> tokens) {
    active_.insert(macro);
    expansions_.push_back({macro, std::move(tokens)});
  }

 private:
  struct Expansion {
    std::string_view macro;
    std::vector<Token> tokens;
    size_t at = 0;
  };

  Token mark(Token token) const {
    if (token.kind == TokenKind::Word && active_.contains(token.text)) token.isExpandable = false;
    return token;
  }

  const TokenSupply& supply_;
  std::unordered_set<std::string_view>& active_;
  std::vector<Expansion> expansions_;
  std::optional<Token> unread_;
};

std::vector<Token> Expander::expand(const TokenSupply& supply) {
  Input input(supply, active_);
  std::vector<Token> output;
  while (std::optional<Token> token = input.next()) {
    if (isInCondition_ && endsInDefined(output)) token->isExpandable = false;
    if (token->kind == TokenKind::Word && token->isExpandable && replace(*token, input)) continue;
    reporter_.checkLimit(output.size() + 1, kMaxTokens, token->location,
                         "after macro expansion, the program is over", "token");
    output.push_back(*token);
  }
  return output;
}

std::vector<Token> Expander::expand(std::span<const Token> tokens) {
  if (tokens.empty()) return {};
  reporter_.checkLimit(++nesting_, kMaxMacroNesting, tokens.front().location,
                       "macro calls are nested beyond", "level");
  size_t at = 0;
  std::vector<Token> output = expand([&]() -> std::optional<Token> {
    if (at == tokens.size()) return std::nullopt;
    return tokens[at++];
  });
  --nesting_;
  return output;
}

std::vector<Token> Expander::expandCondition(std::span<const Token> tokens) {
  isInCondition_ = true;
  std::vector<Token> output = expand(tokens);
  isInCondition_ = false;
  return output;
}

/// If `name` starts a use of a macro, consumes the use and puts its expansion in front of `input`.
bool Expander::replace(Token& name, Input& input) {
  // In an argument it waits until the macro's expansion is read.
  if (name.is("_Pragma") && nesting_ == 0) {
    runPragma(name, input);
    return true;
  }
  const Macro* macro = macros_.find(name.text);
  if (macro != nullptr) noteName(name.text, name.location, macro->location, reporter_);
  if (macro == nullptr) {
    replaceBuiltIn(name);
    return false;
  }
  if (macro->takesArguments) {
    const Macro called = *macro;  // A directive among the arguments may undefine it.
    charge(called.body.size(), name.location);
    if (!input.take("(")) return false;
    if (const std::optional<Arguments> read = readArguments(name, called, input)) {
      input.push(name.text, substitute(name, called, *read));
    }
  } else {
    input.push(name.text, substitute(name, *macro, {}));
  }
  return true;
}

void Expander::replaceBuiltIn(Token& token) {
  const Location location = token.location;
  if (token.is("__LINE__")) {
    token.kind = TokenKind::Number;
    token.text = pool_.keep(std::to_string(location.line + numberingOf(location.file).shift));
  } else if (token.is("__COUNTER__")) {
    token.kind = TokenKind::Number;
    token.text = pool_.keep(std::to_string(counter_++));
  } else if (token.is("__FILE__")) {
    token.kind = TokenKind::String;
    token.text = numberingOf(location.file).name;
    if (token.text.empty()) {
      token.text = pool_.keep('"' + escaped(reporter_.fileName(location.file)) + '"');
    }
  }
}

void Expander::runPragma(const Token& name, Input& input) {
  std::vector<Token> operand;
  if (input.take("(")) {
    const std::optional<Arguments> read =
        readArguments(name, {{}, true, false, {{"", 0}}, {}}, input);
    if (!read) return;
    operand = expand(read->front());
  }
  if (operand.size() != 1 || operand.front().kind != TokenKind::String) {
    reporter_.report(kBadDirective, name.location, "`_Pragma` takes one string in parentheses");
    return;
  }
  charge(operand.front().text.size(), name.location);
  onPragma_(operand.front());
}

std::optional<Expander::Arguments> Expander::readArguments(const Token& name, const Macro& macro,
                                                           Input& input) {
  Arguments arguments(1);
  size_t depth = 0;
  while (std::optional<Token> token = input.next()) {
    charge(1, name.location);
    if (token->is(")") && depth == 0) {
      if (!checkCount(name, macro, arguments)) return std::nullopt;
      return arguments;
    }
    const bool takesCommas = macro.isVariadic && arguments.size() == macro.parameters.size();
    if (token->is(",") && depth == 0 && !takesCommas) {
      arguments.emplace_back();
      continue;
    }
    if (token->is("(")) ++depth;
    if (token->is(")")) --depth;
    arguments.back().push_back(*token);
  }
  return reporter_.refuse(kBadMacro, name.location,
                          "this use of " + code(name.text) + " has no closing `)`");
}

bool Expander::checkCount(const Token& name, const Macro& macro, Arguments& arguments) {
  const size_t wanted = macro.parameters.size();
  if (wanted == 0 && arguments.size() == 1 && arguments.front().empty()) return true;
  if (macro.isVariadic && arguments.size() + 1 == wanted) arguments.emplace_back();
  if (arguments.size() == wanted) return true;
  reporter_.report(kBadMacro, name.location,
                   "macro " + code(name.text) + " takes " +
                       (macro.isVariadic ? "at least " + counted(wanted - 1, "argument")
                                         : counted(wanted, "argument")) +
                       ", but is given " + std::to_string(arguments.size()));
  return false;
}

/// The body of a variadic macro, with each `__VA_OPT__(...)` replaced by its operand or by nothing.
std::vector<Token> Expander::resolveOptions(const Macro& macro, const Arguments& arguments) {
  const std::vector<Token>& body = macro.body;
  const bool isWanted = !expand(arguments.back()).empty();
  std::vector<Token> result;
  size_t depth = 0;  // Of parentheses, inside a `__VA_OPT__`.
  for (size_t at = 0; at < body.size(); ++at) {
    const Token& token = body[at];
    if (depth == 0 && token.is("__VA_OPT__") && at + 1 < body.size() && body[at + 1].is("(")) {
      depth = 1;
      ++at;
      continue;
    }
    if (depth != 0 && token.is("(")) ++depth;
    const bool closes = depth != 0 && token.is(")") && --depth == 0;
    if (closes && (!isWanted || body[at - 1].is("(") || body[at - 1].is("##"))) {
      result.emplace_back();  // Empty, as an empty argument is.
    } else if (!closes && (depth == 0 || isWanted)) {
      result.push_back(token);
    }
  }
  if (depth != 0) result.emplace_back();
  return result;
}

std::vector<Token> Expander::substitute(const Token& name, const Macro& macro,
                                        const Arguments& arguments) {
  const bool hasOptions =
      macro.isVariadic && std::ranges::count(macro.body, "__VA_OPT__", &Token::text) != 0;
  const std::vector<Token> resolved =
      hasOptions ? resolveOptions(macro, arguments) : std::vector<Token>();
  const std::vector<Token>& body = hasOptions ? resolved : macro.body;
  std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
  std::vector<Token> result;
  size_t operandStart = 0;  // Where the left operand of a `##` would start in `result`.
  for (size_t at = 0; at < body.size(); ++at) {
    const bool isPasted = body[at].is("##");
    if (isPasted) ++at;
    if (!isPasted) operandStart = result.size();
    const Token& first = body[at];
    const std::optional<size_t> parameter = macro.parameterNamed(first);

    Token string;
    std::span<const Token> piece(&first, first.text.empty() ? 0 : 1);
    if (macro.takesArguments && first.is("#")) {
      string = stringize(arguments[macro.parameters.at(body[++at].text)], name.location);
      piece = {&string, 1};
    } else if (parameter && (isPasted || (at + 1 < body.size() && body[at + 1].is("##")))) {
      piece = arguments[*parameter];
    } else if (parameter) {
      std::optional<std::vector<Token>>& argument = expanded[*parameter];
      if (!argument) argument = expand(arguments[*parameter]);
      piece = *argument;
    }
    charge(piece.size() + 1, name.location);

    const bool hasLeftOperand = isPasted && result.size() > operandStart;
    if (hasLeftOperand && result.back().is(",") && macro.isLastOfVariadic(first)) {
      if (piece.empty()) result.pop_back();  // GNU C's `, ## __VA_ARGS__`.
    } else if (hasLeftOperand && !piece.empty()) {
      paste(result.back(), piece.front(), name.location);
      result.insert(result.end(), piece.begin() + 1, piece.end());
      continue;
    }
    if (piece.empty()) continue;
    result.insert(result.end(), piece.begin(), piece.end())->followsSpace = first.followsSpace;
  }
  for (Token& token : result) token.location = name.location;
  if (!result.empty()) result.front().followsSpace = name.followsSpace;
  return result;
}

Token Expander::stringize(std::span<const Token> tokens, Location use) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.followsSpace && !text.empty()) text += ' ';
    const bool isQuoted = token.kind == TokenKind::String || token.kind == TokenKind::Character;
    text += isQuoted ? escaped(token.text) : std::string(token.text);
    charge(token.text.size(), use);
  }
  return {pool_.keep('"' + text + '"'), use, TokenKind::String};
}

void Expander::paste(Token& left, const Token& right, Location use) {
  charge(left.text.size() + right.text.size(), use);
  const std::string_view text = pool_.keep(std::string(left.text).append(right.text));
  if (const std::optional<TokenKind> kind = kindOfSingleToken(text)) {
    left = {text, use, *kind, false, left.followsSpace};
  } else {
    reporter_.report(kBadMacro, use, "`##` makes " + code(text) + ", which is not one token");
  }
}

void Expander::charge(size_t work, Location use) {
  work_ += work;
  reporter_.checkLimit(work_, kMaxExpansionWork, use, "macro expansion is over", "step");
}

}  // namespace secc::frontend
