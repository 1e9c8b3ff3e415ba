#pragma once

#include <optional>
#include <string>

#include "driver/api/secc.h"

namespace secc::api {

struct FormOptions {
  std::string title;
  std::string instructions;
  std::optional<runtime::Cells> cells;  ///< As for `encrypt`.
};

/// A self-contained HTML page on which a data owner types the inputs of `program` and gets their
/// `.enc` file. Refuses an image that holds the secret key, or has no inputs.
std::string formPage(const runtime::ProgramFile& program, const FormOptions& options,
                     Observer& observer);

}  // namespace secc::api
