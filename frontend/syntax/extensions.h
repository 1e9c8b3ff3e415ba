#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/preprocess/token.h"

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

 private:
  struct Refusal {
    size_t position;
    Token word;
  };

  void readAttributes(std::span<const Token> list, size_t position);

  Reporter& reporter_;
  std::deque<Refusal> refusals_;
};

}  // namespace secc::frontend
