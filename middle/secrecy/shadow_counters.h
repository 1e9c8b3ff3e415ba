#pragma once

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// A variable in memory is private for the whole run once a private condition decides a write to
/// it. So a global loop counter would give its loop no open exit.
///
/// For each loop with a private exit, this copies what its tests read to a local of the function,
/// which is judged at each point. Says whether it changed anything; the facts are then stale.
bool shadowCounters(Secrecy& secrecy);

}  // namespace secc::middle
