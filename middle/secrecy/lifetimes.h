#pragma once

#include "middle/secrecy/facts.h"

/// A pointer may outlive a block that is freed, and a local that *may dangle*: one whose address is
/// returned, or assigned to something that may live longer. Each life of such a local takes a
/// ticket, as a block from `malloc` does, and sets the ticket's flag when it ends. Other locals
/// pay nothing.
namespace secc::middle {

/// The `alloca`s and `Borrow`s that may dangle.
using DanglingLocals = DenseSet<const Value*>;

/// Hands out those tickets, and puts an `Alive` before each access that may come too late. Says
/// whether it changed anything; the facts are then stale.
bool checkLifetimes(ir::Program& program, Secrecy& secrecy, DanglingLocals& dangling);

}  // namespace secc::middle
