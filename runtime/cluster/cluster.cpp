#include "runtime/cluster/cluster.h"

#include "runtime/cluster/orders.h"
#include "runtime/cluster/shares.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

using std::chrono::milliseconds;

/// A rank may be so many times slower than rank 0, on top of the oracle's own timeout.
constexpr int kSlowestRank = 20;
/// A rank that times its oracle out should be heard before it is timed out itself.
constexpr milliseconds kGrace(5000);

std::string onRank(unsigned rank, const std::string& error) {
  return "rank " + std::to_string(rank) + ": " + error;
}

template <typename Action>
auto onRankZero(const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(onRank(0, error.what()));
  } catch (const RunError& error) {
    throw RunError(onRank(0, error.what()));
  }
}

}  // namespace

class Cluster::SharedOracle final : public Oracle {
 public:
  SharedOracle(Cluster& cluster, const orders::Connection& connection, PublicKey key)
      : cluster_(cluster),
        key_(std::move(key)),
        ring_(key_.modulus()),
        timeout_(connection.options.timeout) {
    for (unsigned rank = 1; rank < ranks(); ++rank) {
      cluster_.order(rank, orders::encode(connection), patience({}));
    }
    own_ = onRankZero([&] { return connectOracle(connection.command, key_, connection.options); });
    isBlind_ = own_->isBlind();
    for (unsigned rank = 1; rank < ranks(); ++rank) answersOf(rank, patience({}));
  }

  std::vector<mpz_class> answer(const Batch& batch) override {
    const Shares shares(batch, ranks());
    for (unsigned rank = 1; rank < shares.size(); ++rank) {
      cluster_.order(rank, orders::encode(shares.batchOf(rank)), patience({}));
    }
    const auto begun = std::chrono::steady_clock::now();
    std::vector<std::vector<mpz_class>> answers(shares.size());
    answers[0] = onRankZero([&] { return own_->answer(divided(shares.batchOf(0), ring_)); });
    const Post::Patience forShare = patience(std::chrono::steady_clock::now() - begun);
    for (unsigned rank = 1; rank < shares.size(); ++rank) {
      answers[rank] = answersOf(rank, forShare);
    }
    return shares.join(std::move(answers), key_);
  }

  bool isBlind() const override { return isBlind_; }
  uint64_t bytes() const override { return own_->bytes() + othersBytes_; }
  unsigned ranks() const override { return cluster_.post_.ranks(); }
  uint64_t bytesBetweenRanks() const override { return cluster_.bytes_; }

 private:
  Post::Patience patience(std::chrono::steady_clock::duration ownTime) const {
    if (timeout_.count() == 0) return std::nullopt;
    return timeout_ + kGrace + std::chrono::ceil<milliseconds>(kSlowestRank * ownTime);
  }

  std::vector<mpz_class> answersOf(unsigned rank, Post::Patience patience) {
    using Reply = orders::Reply;
    Reply reply = orders::parseReply(cluster_.awaitReply(rank, patience));
    if (reply.verdict == Reply::kBadInput) throw InputError(onRank(rank, reply.error));
    if (reply.verdict == Reply::kFailed) throw RunError(onRank(rank, reply.error));
    isBlind_ = isBlind_ && reply.verdict == Reply::kBlind;
    othersBytes_ += reply.oracleBytes;
    return std::move(reply.answers);
  }

  Cluster& cluster_;
  PublicKey key_;
  ResidueRing ring_;
  milliseconds timeout_;
  std::unique_ptr<Oracle> own_;
  bool isBlind_ = false;
  uint64_t othersBytes_ = 0;
};

std::unique_ptr<Oracle> Cluster::connect(const std::string& command, const PublicKey& key,
                                         const OracleOptions& options, unsigned threads) {
  return std::make_unique<SharedOracle>(
      *this, orders::Connection{command, key.modulus(), options, threads}, key);
}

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
