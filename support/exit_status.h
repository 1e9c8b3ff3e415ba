#pragma once

namespace secc {

enum class ExitStatus {
  Success = 0,
  Refused = 1,   ///< The program has an error.
  BadInput = 2,  ///< Bad usage, data, key or file.
  Fault = 3,
  Bug = 70,
};

}  // namespace secc
