#include "runtime/cluster/cluster.h"

#include "runtime/cluster/orders.h"
#include "support/error.h"

namespace secc::runtime {

void Cluster::order(unsigned rank, std::string_view message, Post::Patience patience) {
  isTransferOpen_ = true;
  post_.send(rank, message, patience);
  isTransferOpen_ = false;
  isOwing_[rank] = true;
  bytes_ += message.size();
}

std::string Cluster::awaitReply(unsigned rank, Post::Patience patience) {
  isTransferOpen_ = true;
  std::string message = post_.receive(rank, patience);
  isTransferOpen_ = isOwing_[rank] = false;
  bytes_ += message.size();
  return message;
}

std::vector<unsigned> Cluster::owingRanks() const {
  std::vector<unsigned> ranks;
  for (unsigned rank = 1; rank < post_.ranks(); ++rank) {
    if (isOwing_[rank]) ranks.push_back(rank);
  }
  return ranks;
}

bool Cluster::dismiss() {
  if (isTransferOpen_) return false;
  try {
    for (unsigned rank = 1; rank < post_.ranks(); ++rank) {
      if (isOwing_[rank]) awaitReply(rank, kGrace);
      post_.send(rank, std::string(1, orders::kStop), kGrace);
    }
  } catch (const RunError&) {
    return false;
  }
  return true;
}

}  // namespace secc::runtime
