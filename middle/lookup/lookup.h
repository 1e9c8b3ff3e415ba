#pragma once

#include <cstdint>

#include "middle/ir.h"

/// Loads and stores at private indices. They keep a `Subscript` for their address until one of
/// these passes chooses how to reach the cell without showing which it is.
namespace secc::middle {

/// The shortest open table that is read in two levels: 25 calls against 4 + 5.
inline constexpr int64_t kShortestSplitTable = 26;

/// Where a loop reads `a[i + k]`, for an open counter i and an invariant private k, rotates the row
/// by k once, with a barrel shifter: n log n calls for the loop, and not n for each iteration.
bool shiftRows(Module& module);

/// Turns each store into a scan of its array, and a load with several indices into a scan of loads
/// with one. `specialise` can then unroll those scans, and make a `Pick` of each load.
void expandWrites(Module& module);

/// Cuts an open table into rows of w entries, and tests only the start of each row. Sums of those
/// tests give the row of i and its start s, for no G. A scan of that row by i >= s + k then gives
/// the entry: about 2 sqrt(n) calls, in two round trips.
void splitLookups(Module& module);

/// Turns each load and each `Pick` that is left into a scan.
void expandReads(Module& module);

}  // namespace secc::middle
