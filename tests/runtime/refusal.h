#pragma once

#include <gmock/gmock.h>

#include <string>

#include "support/error.h"

namespace secc {

/// Matches a function that throws an `InputError` with `text` in its message.
inline auto refuses(const std::string& text) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

}  // namespace secc
