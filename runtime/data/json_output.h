#pragma once

#include <string>

#include "runtime/formats/record.h"

namespace secc::runtime {

/// `{"text": …, "outputs": {…}}`. Each output is written as an input of its type is read.
std::string resultsToJson(const Outcome& outcome);

}  // namespace secc::runtime
