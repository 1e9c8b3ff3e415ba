#include "frontend/syntax/extensions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <set>

#include "frontend/known_names.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

using WordSet = std::set<std::string_view>;

constexpr auto kExcludedTypes = std::to_array<std::string_view>(
    {"FILE", "fpos_t", "va_list", "__builtin_va_list", "jmp_buf", "time_t", "clock_t", "wint_t",
     "_BitInt", "__auto_type", "typeof", "__typeof", "__typeof__"});

/// The index after the brackets that open at `start`; or the end, if they never close.
size_t pastBrackets(std::span<const Token> tokens, size_t start) {
  size_t depth = 0;
  for (size_t at = start; at < tokens.size(); ++at) {
    if (tokens[at].is("(") || tokens[at].is("[")) ++depth;
    if ((tokens[at].is(")") || tokens[at].is("]")) && --depth == 0) return at + 1;
  }
  return tokens.size();
}

void replaceDigraph(Token& token) {
  if (token.is("<:")) token.text = "[";
  if (token.is(":>")) token.text = "]";
  if (token.is("<%")) token.text = "{";
  if (token.is("%>")) token.text = "}";
}

std::string_view withoutUnderscores(std::string_view name) {
  const bool isWrapped = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return isWrapped ? name.substr(2, name.size() - 4) : name;
}

void refuseAttribute(const Token& name, Reporter& reporter) {
  reporter.report(kUnsupported, name.location,
                  "the attribute " + code(name.text) + " is not part of secure C; leave it out");
}

}  // namespace

std::span<const std::string_view> excludedTypeNames() {
  return kExcludedTypes;
}

Extensions::Extensions(std::vector<Token>& tokens, Reporter& reporter) : reporter_(reporter) {
  // These lose their operands, and are then refused as the name of a type or a value.
  static const WordSet kOperators = {"typeof", "__typeof",         "__typeof__",        "_BitInt",
                                     "va_arg", "__builtin_va_arg", "__builtin_offsetof"};
  static const WordSet kAssembly = {"asm", "__asm", "__asm__"};
  static const WordSet kModifiers = {"_Atomic", "_Thread_local", "__thread"};
  static const WordSet kResults = {"void", "bool", "char", "short", "int", "long"};
  const auto textAt = [&](size_t at) { return at < tokens.size() ? tokens[at].text : ""; };

  std::ranges::for_each(tokens, replaceDigraph);
  WordSet ownFunctions;
  size_t kept = 0;
  for (size_t at = 0; at < tokens.size();) {
    const Token token = tokens[at++];
    const std::string_view before = textAt(kept - 1);
    if (!token.text.starts_with('_') && textAt(at) == "(" && kResults.contains(before)) {
      ownFunctions.insert(token.text);
    }
    if (kAssembly.contains(token.text) && (textAt(at) == "volatile" || textAt(at) == "goto")) ++at;
    const bool hasOperands = textAt(at) == "(" && !ownFunctions.contains(token.text);
    const bool isAttribute =
        token.is("[") ? textAt(at) == "["
                      : hasOperands && (token.is("__attribute__") || token.is("__attribute"));
    if (isAttribute) {
      const size_t start = token.is("[") ? at - 1 : at;
      at = pastBrackets(tokens, start);
      readAttributes(std::span(tokens).subspan(start, at - start), kept);
    } else if (hasOperands && token.is("_Alignas")) {
      requestAlignment(std::span(tokens).subspan(at - 1), kept);
      at = pastBrackets(tokens, at);
    } else if (hasOperands && kAssembly.contains(token.text)) {
      at = pastBrackets(tokens, at);
      refusals_.push_back({kept, token});
    } else if (kModifiers.contains(token.text)) {
      refusals_.push_back({kept, token});
      if (hasOperands && token.is("_Atomic")) {
        at = pastBrackets(tokens, at);
        tokens[kept++] = {"int", token.location, TokenKind::Word};
      }
    } else {
      if (hasOperands && kOperators.contains(token.text)) at = pastBrackets(tokens, at);
      if (token.is("_BitInt") && (before == "signed" || before == "unsigned")) --kept;
      tokens[kept++] = token;
    }
  }
  tokens.resize(kept);
}

/// Attributes that would change what a program does are refused, but for those of layout.
void Extensions::readAttributes(std::span<const Token> list, size_t position) {
  static const WordSet kMeaningful = {"cleanup", "mode",      "vector_size",         "alias",
                                      "ifunc",   "ms_struct", "scalar_storage_order"};
  size_t depth = 0;
  for (const Token& token : list) {
    if (token.is("(") || token.is("[")) ++depth;
    if (token.is(")") || token.is("]")) --depth;
    if (depth != 2) continue;
    const std::string_view name = withoutUnderscores(token.text);
    if (kMeaningful.contains(name)) refusals_.push_back({position, token});
    if (name == "packed") requests_.emplace(position, Request{token, 0});
    if (name == "aligned") requestAlignment(list.subspan(&token - list.data()), position);
    // These run though nothing calls them.
    if (name == "constructor" || name == "destructor") refuseAttribute(token, reporter_);
  }
}

/// `rest` starts with the word that asks.
void Extensions::requestAlignment(std::span<const Token> rest, size_t position) {
  constexpr uint64_t kDefault = 16;
  Request request{rest.front(), kDefault};
  if (rest.size() > 1 && rest[1].is("(")) {
    std::span<const Token> operand = rest.subspan(1, pastBrackets(rest, 1) - 1);
    while (operand.size() > 2 && operand.front().is("("))
      operand = operand.subspan(1, operand.size() - 2);
    const std::string_view digits = operand.front().text;
    uint64_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    const bool isKnown =
        operand.size() == 1 && std::has_single_bit(number) && number <= kMaxAlignment;
    request.alignment = isKnown ? std::optional(number) : std::nullopt;
  }
  requests_.emplace(position, request);
}

ast::Layout Extensions::takeLayout(size_t first, size_t last) {
  ast::Layout layout;
  for (auto at = requests_.lower_bound(first); at != requests_.end() && at->first <= last;
       at = requests_.erase(at)) {
    const auto& [word, alignment] = at->second;
    if (!alignment) {
      reporter_.report(kUnsupported, word.location,
                       "in a type, " + code(word.text) + " takes a power of two up to " +
                           std::to_string(kMaxAlignment) + ", written as a number");
    }
    layout.isPacked |= alignment == uint64_t{0};
    layout.alignment = std::max(layout.alignment, alignment.value_or(0));
  }
  return layout;
}

void Extensions::refuseBefore(size_t end) {
  for (; !refusals_.empty() && refusals_.front().position < end; refusals_.pop_front()) {
    const Token& word = refusals_.front().word;
    if (!reportIfExcluded(word.text, word.location, reporter_)) refuseAttribute(word, reporter_);
  }
}

}  // namespace secc::frontend
