#pragma once

namespace secc::ir {

/// From now on this thread allocates from pages of its own, not in the gaps that earlier work left.
/// Call it before a module is written: its instructions then lie in memory in their order, which
/// speeds up every later walk of a long program.
void useFreshPages();

}  // namespace secc::ir
