#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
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

}  // namespace secc::frontend
