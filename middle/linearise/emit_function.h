#pragma once

#include "middle/linearise/emission.h"

namespace secc::middle {

/// Gives the target of `instance` its body, in predicated form.
void emitFunction(Linearisation& module, const Instance& instance);

}  // namespace secc::middle
