#pragma once

#include <memory>
#include <string>

#include "runtime/cluster/cluster.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

/// Like `connectOracle`, on every rank, of which each then uses `threads` threads. The result deals
/// large batches out among the ranks. Errors name their rank.
std::unique_ptr<Oracle> connectOracles(Cluster& cluster, const std::string& command,
                                       const PublicKey& key, const OracleOptions& options,
                                       unsigned threads);

}  // namespace secc::runtime
