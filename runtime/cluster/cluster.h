#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/cluster/post.h"

/// One host on many machines. Rank 0 runs the program, and every rank takes parts of each large
/// batch to an oracle of its own.
///
/// Between ranks go the public key, the oracle's command, and a host's view of operands and
/// answers. Masks stay on their rank, and the secret key in the oracles. Checked by: tests/cluster.
namespace secc::runtime {

/// Rank 0's hold on the other ranks.
class Cluster {
 public:
  /// A rank that times its oracle out should be heard before it is timed out itself.
  static constexpr std::chrono::milliseconds kGrace{5000};

  explicit Cluster(Post& post) : post_(post), isOwing_(post.ranks()) {}

  Post& post() const { return post_; }

  /// Each order gets one reply.
  void order(unsigned rank, std::string_view message, Post::Patience patience);
  std::string awaitReply(unsigned rank, Post::Patience patience);
  /// Those whose reply is due.
  std::vector<unsigned> owingRanks() const;
  /// Of orders and replies, so far.
  uint64_t bytes() const { return bytes_; }

  /// Lets the other ranks return from `serveCluster`. False if one does not listen soon.
  bool dismiss();

 private:
  Post& post_;
  std::vector<bool> isOwing_;
  bool isTransferOpen_ = false;
  uint64_t bytes_ = 0;
};

/// What every other rank does, until it is dismissed. Failures go to rank 0.
void serveCluster(Post& post, const std::atomic<bool>* cancel);

}  // namespace secc::runtime
