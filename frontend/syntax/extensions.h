#pragma once

#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// The types that secure C leaves out, which parse as if a `typedef` had declared them.
std::span<const std::string_view> excludedTypeNames();

/// Keeps from the grammar the forms that may stand almost anywhere or hold almost anything, such as
/// attributes, `asm` and `va_arg`, so that each can be refused by name in its declaration.
class Extensions {
 public:
  /// Takes them out of `tokens`.
  Extensions(std::vector<Token>& tokens, Reporter& reporter);

  /// Reports those that stood before the remaining token at `end`, and are not yet reported.
  void refuseBefore(size_t end);

  /// The layout that was asked for right before the remaining tokens from `first` to `last`.
  /// Each request is given out once. One that nothing takes is a variable's, and has no effect.
  ast::Layout takeLayout(size_t first, size_t last);

 private:
  struct Refusal {
    size_t position;
    Token word;
  };

  /// An alignment is known only if it is spelt as a number.
  struct Request {
    Token word;
    std::optional<uint64_t> alignment;
  };

  void requestAlignment(std::span<const Token> rest, size_t position);
  void readAttributes(std::span<const Token> list, size_t position);

  Reporter& reporter_;
  std::deque<Refusal> refusals_;
  std::multimap<size_t, Request> requests_;
};

}  // namespace secc::frontend
