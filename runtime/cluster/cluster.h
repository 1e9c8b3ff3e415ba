#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/cluster/post.h"
#include "runtime/oracle/oracle.h"

/// One host on many machines. Rank 0 runs the program, and every rank takes parts of each large
/// batch to an oracle of its own.
///
/// Between ranks go the public key, the oracle's command, and a host's view of operands and
/// answers. Masks stay on their rank, and the secret key in the oracles. Checked by: tests/cluster.
namespace secc::runtime {

/// Rank 0's hold on the other ranks.
class Cluster {
 public:
  explicit Cluster(Post& post) : post_(post), isOwing_(post.ranks()) {}

  /// Like `connectOracle`, on every rank, of which each then uses `threads` threads. Errors name
  /// their rank.
  std::unique_ptr<Oracle> connect(const std::string& command, const PublicKey& key,
                                  const OracleOptions& options, unsigned threads);

  /// Lets the other ranks return from `serveCluster`. False if one does not listen soon.
  bool dismiss();

 private:
  class SharedOracle;

  void order(unsigned rank, std::string_view message, Post::Patience patience);
  std::string awaitReply(unsigned rank, Post::Patience patience);

  Post& post_;
  std::vector<bool> isOwing_;  ///< For each rank: whether a reply is due.
  bool isTransferOpen_ = false;
  uint64_t bytes_ = 0;
};

/// What every other rank does, until it is dismissed. Failures go to rank 0.
void serveCluster(Post& post, const std::atomic<bool>* cancel);

}  // namespace secc::runtime
