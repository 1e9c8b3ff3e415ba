#include "frontend/syntax/token_feed.h"

#include <algorithm>

#include "SecureCParser.h"
#include "frontend/known_names.h"
#include "frontend/syntax/extensions.h"

namespace secc::frontend {
namespace {

using Parser = grammar::SecureCParser;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

}  // namespace

TokenFeed::TokenFeed(std::span<const Token> tokens) : tokens_(tokens), isLabel_(tokens.size()) {
  for (const std::string_view name : excludedTypeNames()) declare(name, true);
  findLabels();
}

/// A colon follows a label unless it belongs to a `?`, a `case` or a bit-field.
void TokenFeed::findLabels() {
  size_t awaited = 0;
  std::vector<bool> isInRecord = {false};
  for (size_t at = 0; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    if (token.is("?") || token.is("case")) {
      ++awaited;
    } else if (token.is(";")) {
      awaited = 0;
    } else if (token.is("{")) {
      const bool hasTag = isWord(at - 1) && isOneOf(textAt(at - 2), {"struct", "union"});
      isInRecord.push_back(hasTag || isOneOf(textAt(at - 1), {"struct", "union"}));
    } else if (token.is("}") && isInRecord.size() > 1) {
      isInRecord.pop_back();
    } else if (token.is(":") && awaited != 0) {
      --awaited;
    } else if (token.is(":") && !isInRecord.back() && isWord(at - 1)) {
      isLabel_[at - 1] = isOneOf(textAt(at - 2), {";", "{", "}", ")", ":", "else", "do"});
    }
  }
}

void TokenFeed::learn(const antlr4::dfa::Vocabulary& vocabulary) {
  for (size_t type = 1; type <= vocabulary.getMaxTokenType(); ++type) {
    const std::string quoted(vocabulary.getLiteralName(type));
    if (!quoted.empty()) typesBySpelling_[quoted.substr(1, quoted.size() - 2)] = type;
  }
}

std::unique_ptr<antlr4::Token> TokenFeed::nextToken() {
  return std::make_unique<antlr4::CommonToken>(typeAt(next_++));
}

size_t TokenFeed::typeAt(size_t index) {
  if (index >= tokens_.size()) return antlr4::Token::EOF;
  const Token& token = tokens_[index];
  if (token.kind == TokenKind::Number) return Parser::Number;
  if (token.kind == TokenKind::Character) return Parser::Character;
  if (token.kind == TokenKind::String) return Parser::String;
  const auto known = typesBySpelling_.find(std::string(token.text));
  if (known != typesBySpelling_.end() && !(isSecureWord(token.text) && isUsedAsName(index))) {
    return known->second;
  }
  if (token.kind != TokenKind::Word) return Parser::Stray;
  if (isLabel_[index]) return Parser::LabelName;
  return isTypedef(token.text) ? Parser::TypedefName : Parser::Identifier;
}

/// Whether one of secure C's own words, at `index`, stands where C would read a name.
bool TokenFeed::isUsedAsName(size_t index) const {
  const std::string_view word = textAt(index);
  const std::string_view before = textAt(index - 1);
  const std::string_view after = textAt(index + 1);
  if (isOneOf(before, {"struct", "union", "enum"})) return true;
  if (word == "bound") return !startsBound(index);
  if (isTypedef(word)) return !precedesType(index);
  if (isWord(index + 1)) return false;
  // What is left is a qualifier after its type: `int open *p`, `(int private)x`.
  const bool followsType =
      isWord(index - 1) && !isOneOf(before, {"return", "case", "else", "do", "sizeof"});
  if (word == "input" || word == "output" || !followsType) return true;
  if (after == ")") return endsParameter(index);
  return after != "*" && (after != "(" || textAt(index + 2) != "*");
}

bool TokenFeed::startsBound(size_t index) const {
  if (textAt(index + 1) != "(") return false;
  // At the start of a statement it is a misplaced keyword, unless the program has such a name.
  if (!isDeclared("bound")) return isOneOf(textAt(index - 1), {")", "do", ";", "{", "}"});
  if (!isOneOf(textAt(index - 1), {")", "do"})) return false;
  size_t end = index + 2;
  for (size_t depth = 1; depth != 0 && end < tokens_.size(); ++end) {
    if (tokens_[end].is("(")) ++depth;
    if (tokens_[end].is(")")) --depth;
  }
  const bool stepsName = isOneOf(textAt(end), {"++", "--"}) && isWord(end + 1);
  return isWord(end) || textAt(end) == "{" || stepsName;
}

/// Whether a type comes after `index`, perhaps behind a few modifiers.
bool TokenFeed::precedesType(size_t index) const {
  constexpr size_t kMostModifiers = 8;
  for (size_t at = index + 1; at <= index + kMostModifiers && isWord(at); ++at) {
    if (isTypedef(textAt(at)) ||
        isOneOf(textAt(at), {"void", "_Bool", "char", "short", "int", "long", "signed", "unsigned",
                             "float", "double", "struct", "union", "enum", "__int128"})) {
      return true;
    }
  }
  return false;
}

/// Whether the `)` after `index` closes a list of parameters, and not a cast or a `sizeof`.
bool TokenFeed::endsParameter(size_t index) const {
  size_t opening = index;
  while (isWord(opening)) --opening;
  return textAt(opening - 1) != "sizeof" && isOneOf(textAt(index + 2), {"{", ";", ",", ")", "="});
}

bool TokenFeed::isWord(size_t index) const {
  return index < tokens_.size() && tokens_[index].kind == TokenKind::Word;
}

std::string_view TokenFeed::textAt(size_t index) const {
  return index < tokens_.size() ? tokens_[index].text : std::string_view();
}

bool TokenFeed::isDeclared(std::string_view name) const {
  const auto found = meanings_.find(name);
  return found != meanings_.end() && !found->second.empty();
}

bool TokenFeed::isTypedef(std::string_view name) const {
  return isDeclared(name) && meanings_.at(name).back();
}

void TokenFeed::leaveScope() {
  for (const std::string_view name : scopes_.back()) meanings_[name].pop_back();
  scopes_.pop_back();
}

void TokenFeed::declare(std::string_view name, bool isTypedef) {
  meanings_[name].push_back(isTypedef);
  scopes_.back().push_back(name);
}

}  // namespace secc::frontend
