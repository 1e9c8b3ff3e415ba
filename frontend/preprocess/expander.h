#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "frontend/preprocess/macros.h"
#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// Expands macros by C's rules. Every token of an expansion is located at the outermost use.
class Expander {
 public:
  /// Gives the next unexpanded token, or nothing at the end.
  using TokenSupply = std::function<std::optional<Token>()>;

  Expander(const MacroTable& macros, TextPool& pool, Reporter& reporter)
      : macros_(macros), pool_(pool), reporter_(reporter) {}

  /// `supply` may define macros and call the expander itself between tokens.
  std::vector<Token> expand(const TokenSupply& supply);
  std::vector<Token> expand(std::span<const Token> tokens);

 private:
  class Input;
  using Arguments = std::vector<std::vector<Token>>;

  bool replace(Token& name, Input& input);
  void replaceBuiltIn(Token& token);
  std::optional<Arguments> readArguments(const Token& name, const Macro& macro, Input& input);
  bool checkCount(const Token& name, const Macro& macro, Arguments& arguments);
  std::vector<Token> substitute(const Token& name, const Macro& macro, const Arguments& arguments);
  Token stringize(std::span<const Token> tokens, Location use);
  void paste(Token& left, const Token& right, Location use);
  void charge(size_t work, Location use);

  const MacroTable& macros_;
  TextPool& pool_;
  Reporter& reporter_;
  std::unordered_set<std::string_view> active_;  ///< Macros whose expansion is being read.
  size_t work_ = 0;
  size_t nesting_ = 0;
};

}  // namespace secc::frontend
