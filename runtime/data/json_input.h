#pragma once

#include <string>
#include <string_view>

#include "runtime/data/inputs.h"

namespace secc::runtime {

/// Gives `inputs` the members of the JSON object `text`, which came from the file `name`.
void readJsonInputs(std::string_view text, const std::string& name, Inputs& inputs);

}  // namespace secc::runtime
