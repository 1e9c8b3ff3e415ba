#pragma once

namespace secc::ir {

/// From now on this thread allocates from pages of its own, not in the gaps that earlier work left.
/// Call it before a module is written: its instructions then lie in memory in their order, and every
/// later walk of a long program takes about half the time.
void useFreshPages();

}  // namespace secc::ir
