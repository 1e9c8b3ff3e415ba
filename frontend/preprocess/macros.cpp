#include "frontend/preprocess/macros.h"

#include <algorithm>
#include <utility>

#include "frontend/known_names.h"

namespace secc::frontend {
namespace {

bool areAlike(const Macro& a, const Macro& b) {
  return a.takesArguments == b.takesArguments && a.parameters == b.parameters &&
         std::ranges::equal(a.body, b.body, {}, &Token::text, &Token::text);
}

}  // namespace

std::optional<size_t> Macro::parameterNamed(const Token& token) const {
  const auto found = parameters.find(token.text);
  if (found == parameters.end()) return std::nullopt;
  return found->second;
}

void MacroTable::define(std::span<const Token> line) {
  const Token& name = line.front();
  if (line.size() == 1 && isSecureWord(name.text) && !name.is("output")) {
    reporter_.report(kReservedWord, name.location,
                     "this would erase the word " + code(name.text) +
                         " of secure C; put a definition that is meant for C compilers inside "
                         "`#ifndef __SECC__`");
    return;
  }
  Macro macro;
  macro.location = name.location;
  std::span<const Token> rest = line.subspan(1);
  macro.takesArguments = !rest.empty() && !rest.front().followsSpace && take(rest, "(");
  if (macro.takesArguments && !readParameters(rest, macro)) {
    reporter_.report(kBadMacro, (rest.empty() ? line.back() : rest.front()).location,
                     "expected distinct parameter names between commas, and then `)`");
    return;
  }
  macro.body.assign(rest.begin(), rest.end());
  if (!checkBody(macro)) return;
  if (const Macro* old = find(name.text); old != nullptr && !areAlike(*old, macro)) {
    reporter_.report(kMacroRedefined, name.location, "macro " + code(name.text) + " is redefined",
                     {reporter_.note(old->location, "its earlier definition is here")});
  }
  macros_[name.text] = std::move(macro);
}

bool MacroTable::readParameters(std::span<const Token>& rest, Macro& macro) {
  if (take(rest, ")")) return true;
  do {
    std::string_view name = "__VA_ARGS__";
    const bool isNamed = !rest.empty() && rest.front().kind == TokenKind::Word;
    if (isNamed) {
      name = rest.front().text;
      rest = rest.subspan(1);
    }
    macro.isVariadic = take(rest, "...");
    if (!isNamed && !macro.isVariadic) return false;
    if (!macro.parameters.emplace(name, macro.parameters.size()).second) return false;
  } while (!macro.isVariadic && take(rest, ","));
  return take(rest, ")");
}

bool MacroTable::checkBody(const Macro& macro) {
  const std::vector<Token>& body = macro.body;
  for (size_t at = 0; at < body.size(); ++at) {
    const bool isLast = at + 1 == body.size();
    if (body[at].is("##") && (at == 0 || isLast)) {
      reporter_.report(kBadMacro, body[at].location, "`##` needs a token on each side");
      return false;
    }
    if (body[at].is("#") && macro.takesArguments &&
        (isLast || !macro.parameterNamed(body[at + 1]))) {
      reporter_.report(kBadMacro, body[at].location, "`#` must stand before a parameter");
      return false;
    }
  }
  return true;
}

const Macro* MacroTable::find(std::string_view name) const {
  const auto found = macros_.find(name);
  return found == macros_.end() ? nullptr : &found->second;
}

bool MacroTable::isDefined(std::string_view name) const {
  return macros_.contains(name) || name == "__LINE__" || name == "__FILE__" ||
         name == "__COUNTER__" || name == "_Pragma" || name == "__has_include";
}

void MacroTable::push(std::string_view name) {
  const Macro* macro = find(name);
  if (macro != nullptr) reporter_.charge(macro->body.size(), macro->location);
  pushed_[name].push_back(macro != nullptr ? std::optional(*macro) : std::nullopt);
}

void MacroTable::pop(std::string_view name) {
  std::vector<std::optional<Macro>>& saved = pushed_[name];
  if (saved.empty()) return;
  undefine(name);
  if (saved.back()) macros_[name] = std::move(*saved.back());
  saved.pop_back();
}

}  // namespace secc::frontend
