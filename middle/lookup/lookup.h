#pragma once

#include <cstdint>

namespace llvm {
class Module;
}  // namespace llvm

/// Reads of an open table at a private index i, in linear form. The scan that linearisation leaves
/// tests i >= j for each entry j. These passes cut the table into rows of w entries, and test only
/// the start of each row. Sums of those tests then give the row of i and its start s, for no G, and
/// a scan of that row by i >= s + k gives the entry: about 2 sqrt(n) calls, in two round trips.
namespace secc::middle {

/// What the second round trip must save.
inline constexpr int64_t kFewestCallsSaved = 16;

/// For the scans that were unrolled. Those may be cheap already, by the index's range, by equal
/// neighbours or by tests that they share, and are then left alone.
void splitUnrolledLookups(llvm::Module& module);

/// For the scans that are still loops.
void splitLookupLoops(llvm::Module& module);

}  // namespace secc::middle
