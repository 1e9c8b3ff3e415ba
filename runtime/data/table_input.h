#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/data/inputs.h"

namespace secc::runtime {

/// Gives the input `name` its values from a table: from the column with the heading `column`, from
/// those that are named like its fields, or else from all of it.
void readTableInput(const DataFile& file, std::string_view name,
                    const std::optional<std::string>& column, Inputs& inputs);

}  // namespace secc::runtime
