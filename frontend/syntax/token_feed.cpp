#include "frontend/syntax/token_feed.h"

#include <algorithm>

#include "SecureCParser.h"
#include "frontend/known_names.h"

namespace secc::frontend {
namespace {

using Parser = grammar::SecureCParser;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

}  // namespace

void TokenFeed::learn(const antlr4::dfa::Vocabulary& vocabulary) {
  for (size_t type = 1; type <= vocabulary.getMaxTokenType(); ++type) {
    const std::string quoted = vocabulary.getLiteralName(type);
    if (!quoted.empty()) typesBySpelling_[quoted.substr(1, quoted.size() - 2)] = type;
  }
}

std::unique_ptr<antlr4::Token> TokenFeed::nextToken() {
  return std::make_unique<antlr4::CommonToken>(typeAt(next_++));
}

size_t TokenFeed::typeAt(size_t index) {
  if (index >= tokens_.size()) return antlr4::Token::EOF;
  switch (tokens_[index].kind) {
    case TokenKind::Word:
      return typeOfWord(index);
    case TokenKind::Number:
      return Parser::Number;
    case TokenKind::Character:
      return Parser::Character;
    case TokenKind::String:
      return Parser::String;
    case TokenKind::Punctuator:
    case TokenKind::Stray:
      break;
  }
  const auto found = typesBySpelling_.find(std::string(textAt(index)));
  return found == typesBySpelling_.end() ? size_t{Parser::Stray} : found->second;
}

size_t TokenFeed::typeOfWord(size_t index) {
  const Token& word = tokens_[index];
  if (isReservedWord(word.text) && isUsedAsName(index)) {
    if (misusedWords_.insert(word.text).second) {
      reportReservedWord(word.text, word.location, reporter_);
    }
    return Parser::Identifier;
  }
  const auto keyword = typesBySpelling_.find(std::string(word.text));
  if (keyword != typesBySpelling_.end()) return keyword->second;
  if (isTypedef(word.text)) return Parser::TypedefName;
  const bool isLabel = textAt(index + 1) == ":" && isOneOf(textAt(index - 1), {";", "{", "}"});
  return isLabel ? Parser::LabelName : Parser::Identifier;
}

/// Whether the reserved word at `index` stands where only a name can. It then parses as a name, so
/// that the mistake gets its own message and no other.
bool TokenFeed::isUsedAsName(size_t index) const {
  const std::string_view before = textAt(index - 1);
  const std::string_view after = textAt(index + 1);
  const auto isWord = [&](size_t at) {
    return at < tokens_.size() && tokens_[at].kind == TokenKind::Word;
  };
  if (textAt(index) == "bound") {
    // At the start of a statement it is a misplaced keyword, unless a function has that name.
    const bool mayStartBody = isOneOf(before, {")", "do", ";", "{", "}"});
    return after != "(" || !mayStartBody || misusedWords_.contains("bound");
  }
  if (isOneOf(before, {"struct", "union", "enum"})) return true;
  if (isWord(index + 1)) return false;
  // What is left is a qualifier after its type: `int open *p`, `(int private)x`.
  const bool followsType =
      isWord(index - 1) && !isOneOf(before, {"return", "case", "else", "sizeof"});
  if (textAt(index) == "input" || !followsType) return true;
  if (after == ")") return isOneOf(textAt(index + 2), {"{", ";"});
  return after != "*" && (after != "(" || textAt(index + 2) != "*");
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
