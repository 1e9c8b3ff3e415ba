#pragma once

#include <map>
#include <string_view>

#include "support/error.h"

namespace secc::fuzz {

using Target = void (*)(std::string_view bytes);
using Targets = std::map<std::string_view, Target>;

/// Those of the compiler or of the runtime, whichever this program was linked with.
Targets targets();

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

void greeting(std::string_view bytes);
void sharesSession(std::string_view bytes);
void blindRequest(std::string_view bytes);
void blindAnswers(std::string_view bytes);

}  // namespace secc::fuzz
