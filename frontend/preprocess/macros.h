#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/preprocess/token.h"

namespace secc::frontend {

struct Macro {
  Location location;
  bool takesArguments = false;
  bool isVariadic = false;  ///< Its last parameter takes all remaining arguments.
  std::unordered_map<std::string_view, size_t> parameters;  ///< With their positions.
  std::vector<Token> body;

  std::optional<size_t> parameterNamed(const Token& token) const;
  bool isLastOfVariadic(const Token& token) const {
    return isVariadic && parameterNamed(token) == parameters.size() - 1;
  }
};

/// The macros that are defined at a point of the program.
class MacroTable {
 public:
  explicit MacroTable(Reporter& reporter) : reporter_(reporter) {}

  /// `line` is what follows `#define`, and starts with a word.
  void define(std::span<const Token> line);
  void undefine(std::string_view name) { macros_.erase(name); }

  /// `#pragma push_macro` and `#pragma pop_macro`.
  void push(std::string_view name);
  void pop(std::string_view name);

  const Macro* find(std::string_view name) const;
  bool isDefined(std::string_view name) const;

 private:
  bool readParameters(std::span<const Token>& rest, Macro& macro);
  bool checkBody(const Macro& macro);

  Reporter& reporter_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::unordered_map<std::string_view, std::vector<std::optional<Macro>>> pushed_;
};

/// Expands macros by C's rules. Every token of an expansion is located at the outermost use.
class Expander {
 public:
  /// Gives the next unexpanded token, or nothing at the end.
  using TokenSupply = std::function<std::optional<Token>()>;

  /// Takes the string of a `_Pragma`.
  using PragmaHandler = std::function<void(const Token&)>;

  /// What `#line` has made of a file. Only `__LINE__` and `__FILE__` follow it.
  struct Numbering {
    int64_t shift = 0;
    std::string_view name;  ///< A string literal, or empty for the real name.
  };

  Expander(const MacroTable& macros, PragmaHandler onPragma, TextPool& pool, Reporter& reporter)
      : macros_(macros), onPragma_(std::move(onPragma)), pool_(pool), reporter_(reporter) {}

  Numbering& numberingOf(uint32_t file) { return numberings_[file]; }

  /// `supply` may define macros and call the expander itself between tokens.
  std::vector<Token> expand(const TokenSupply& supply);
  std::vector<Token> expand(std::span<const Token> tokens);
  /// The same, but what follows `defined` stays as it is.
  std::vector<Token> expandCondition(std::span<const Token> tokens);

 private:
  class Input;
  using Arguments = std::vector<std::vector<Token>>;

  bool replace(Token& name, Input& input);
  void replaceBuiltIn(Token& token);
  void runPragma(const Token& name, Input& input);
  std::optional<Arguments> readArguments(const Token& name, const Macro& macro, Input& input);
  bool checkCount(const Token& name, const Macro& macro, Arguments& arguments);
  std::vector<Token> substitute(const Token& name, const Macro& macro, const Arguments& arguments);
  std::vector<Token> resolveOptions(const Macro& macro, const Arguments& arguments);
  Token stringize(std::span<const Token> tokens, Location use);
  void paste(Token& left, const Token& right, Location use);
  void charge(size_t work, Location use);

  const MacroTable& macros_;
  PragmaHandler onPragma_;
  TextPool& pool_;
  Reporter& reporter_;
  std::unordered_set<std::string_view> active_;  ///< Macros whose expansion is being read.
  std::unordered_map<uint32_t, Numbering> numberings_;
  bool isInCondition_ = false;
  size_t counter_ = 0;
  size_t work_ = 0;
  size_t nesting_ = 0;
};

}  // namespace secc::frontend
