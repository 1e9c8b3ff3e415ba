#pragma once

#include <string_view>

#include "support/error.h"

namespace secc::fuzz {

/// Runs a parser that may refuse its input by throwing `Refusal`.
template <typename Refusal = InputError, typename Parser>
bool accepts(const Parser& parse) {
  try {
    parse();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

void openProtocol(std::string_view bytes);
void blindRequest(std::string_view bytes);
void blindAnswers(std::string_view bytes);

}  // namespace secc::fuzz
