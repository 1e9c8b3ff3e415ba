#pragma once

#include <optional>
#include <string>

#include "runtime/data/inputs.h"

namespace secc::runtime {

/// Gives `inputs` the members of a JSON object or, with `name`, gives that input the whole value.
void readJsonInputs(const DataFile& file, const std::optional<std::string>& name, Inputs& inputs);

}  // namespace secc::runtime
