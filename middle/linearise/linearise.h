#pragma once

#include "middle/secrecy/secrecy.h"

namespace secc::middle {

/// Takes a program without leaks from source form to predicated form, with one copy of each
/// function for each way in which it is called, and sets the marks of `marks.h`. This spends
/// `secrecy`.
void linearise(ir::Program& program, OwnedSecrecy secrecy);

}  // namespace secc::middle
