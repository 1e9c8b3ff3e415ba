#pragma once

#include <memory>
#include <vector>

#include "middle/middle.h"

namespace secc::middle {

/// Which values, cells and branches of a program are private, and why. It points into the program.
struct Secrecy;

using OwnedSecrecy = std::unique_ptr<Secrecy>;

/// Promotes the locals of a program in source form to SSA values, and infers what is private.
OwnedSecrecy inferSecrecy(ir::Program& program, const Options& options);

/// Reports each leak once, with its flow from a private declaration and a way to mend it.
void reportLeaks(const Secrecy& secrecy, const Options& options, Diagnostics& diagnostics);

/// Warns of each comparison of a private input with a constant that the input's type decides. The
/// lowering trusts that type, so the comparison will not catch a value that lies outside it.
void reportRemovedChecks(const Secrecy& secrecy, Diagnostics& diagnostics);

/// The lines that test private elements for equality, where each of the two moves with a loop that
/// leaves the other alone. It only serves the advice of `cost`. Every column is 0.
std::vector<SourceLocation> findPairwiseTests(const Secrecy& secrecy);

}  // namespace secc::middle
