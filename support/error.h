#pragma once

#include <stdexcept>
#include <string>

namespace secc {

/// What libraries throw. Mistakes in a secure C source go to `Diagnostics` instead.
/// A message is lower case, has no full stop, and names the cause and the place.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad usage, data, key or file.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A run could not go on: a machine fault, a lost oracle, the step limit, an interrupt.
class RunError : public Error {
 public:
  using Error::Error;
};

/// A broken invariant: our bug, never the user's.
class InternalError : public Error {
 public:
  using Error::Error;
};

/// Checks an invariant in every build type.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) throw InternalError(invariant);
}

enum class ExitStatus {
  Success = 0,
  Refused = 1,   ///< The program has an error.
  BadInput = 2,  ///< Bad usage, data, key or file.
  Fault = 3,
  Bug = 70,
};

}  // namespace secc
