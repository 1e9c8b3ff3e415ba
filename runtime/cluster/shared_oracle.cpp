#include "runtime/cluster/shared_oracle.h"

#include <ctime>
#include <future>
#include <system_error>

#include "runtime/cluster/orders.h"
#include "runtime/cluster/parts.h"
#include "runtime/crypto/parallel.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// A rank may be so many times slower than rank 0, on top of the oracle's own timeout.
constexpr int kSlowestRank = 20;

std::string onRank(unsigned rank, const std::string& error) {
  return "rank " + std::to_string(rank) + ": " + error;
}

template <typename Action>
auto onRankZero(const Action& action) {
  try {
    return withPlace("rank 0", action);
  } catch (const RunError& error) {
    throw RunError(onRank(0, error.what()));
  }
}

/// The result is the processor time that `work` took.
std::future<Clock::duration> inBackground(std::function<void()> work) try {
  return std::async(std::launch::async, [work = std::move(work)]() -> Clock::duration {
    work();
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
  });
} catch (const std::system_error& error) {
  throw RunError(onRank(0, std::string("a thread could not start: ") + error.what()));
}

class SharedOracle final : public Oracle {
 public:
  SharedOracle(Cluster& cluster, const orders::Connection& connection, const PublicKey& key)
      : cluster_(cluster),
        ranks_(cluster.post().ranks()),
        keyBits_(key.bits()),
        ring_(key.modulus()),
        timeout_(connection.options.timeout),
        partAt_(ranks_) {
    for (unsigned rank = 1; rank < ranks_; ++rank) {
      cluster_.order(rank, orders::encode(connection), patience({}));
    }
    own_ = onRankZero([&] { return connectOracle(connection.command, key, connection.options); });
    for (unsigned rank = 1; rank < ranks_; ++rank) totalsFrom(rank, patience({}));
    connected_ = Clock::now();
  }

  std::vector<mpz_class> answer(const Batch& batch) override {
    std::vector<mpz_class> answers;
    for (const Residue& each : answerInRing(ring_, inRing(batch))) {
      answers.push_back(ring_.toX(each));
    }
    return answers;
  }

  std::vector<Residue> answerInRing(const ResidueRing& /*ring*/, RingBatch batch) override {
    Parts parts(std::move(batch), {ranks_, threadCount(), keyBits_});
    partCount_ += parts.size();
    const auto begun = Clock::now();
    workWhileDealing(parts);
    awaitLastParts(parts, patience(Clock::now() - begun));
    shared_ += Clock::now() - begun;
    return parts.join(ring_);
  }

  Session& session() override { return own_->session(); }
  uint64_t bytes() const override { return own_->bytes() + othersBytes_; }
  Spread spread() const override {
    const std::chrono::duration<double> unshared = Clock::now() - connected_ - shared_;
    return {ranks_, partCount_, handedRequests_, cluster_.bytes(), unshared.count()};
  }

 private:
  /// Each rank has the part of its own number. A later one goes to whichever rank is free first:
  /// this thread takes them for rank 0, and a second one deals them to the others.
  void workWhileDealing(Parts& parts) {
    std::atomic<size_t> next = ranks_;
    const auto endingOnFailure = [&](const auto& work) {
      try {
        work();
      } catch (...) {
        next = parts.size();
        throw;
      }
    };
    std::future<Clock::duration> dealer;  // Its destructor waits.
    if (parts.size() > 1) {
      dealer = inBackground([&] { endingOnFailure([&] { deal(parts, next); }); });
    }
    endingOnFailure([&] {
      for (size_t part = 0; part < parts.size(); part = next++) {
        parts.give(part, onRankZero([&] { return own_->answerInRing(ring_, parts.take(part)); }));
      }
    });
    if (dealer.valid()) shared_ -= dealer.get();
  }

  void deal(Parts& parts, std::atomic<size_t>& next) {
    for (unsigned rank = 1; rank < std::min<size_t>(ranks_, parts.size()); ++rank) {
      hand(parts, rank, rank);
    }
    const auto areAnyLeft = [&] { return next < parts.size(); };
    while (areAnyLeft()) {
      const std::optional<unsigned> rank = cluster_.post().sender(areAnyLeft);
      if (!rank) return;
      parts.give(partAt_[*rank], totalsFrom(*rank, patience({})));
      if (const size_t part = next++; part < parts.size()) hand(parts, part, *rank);
    }
  }

  void awaitLastParts(Parts& parts, Post::Patience forPart) {
    const std::vector<unsigned> ranks = cluster_.owingRanks();
    if (ranks.empty()) return;
    own_->setIdle(true);
    for (const unsigned rank : ranks) parts.give(partAt_[rank], totalsFrom(rank, forPart));
    own_->setIdle(false);
  }

  void hand(Parts& parts, size_t part, unsigned rank) {
    partAt_[rank] = part;
    const RingBatch batch = parts.take(part);
    handedRequests_ += batch.requests.size();
    cluster_.order(rank, orders::encode(batch, ring_), patience({}));
  }

  Post::Patience patience(Clock::duration ownTime) const {
    if (timeout_.count() == 0) return std::nullopt;
    return timeout_ + Cluster::kGrace + std::chrono::ceil<milliseconds>(kSlowestRank * ownTime);
  }

  std::vector<Residue> totalsFrom(unsigned rank, Post::Patience patience) {
    using Reply = orders::Reply;
    Reply reply = orders::parseReply(cluster_.awaitReply(rank, patience), ring_);
    if (reply.verdict == Reply::kBadInput) throw InputError(onRank(rank, reply.error));
    if (reply.verdict == Reply::kFailed) throw RunError(onRank(rank, reply.error));
    othersBytes_ += reply.oracleBytes;
    return std::move(reply.totals);
  }

  Cluster& cluster_;
  unsigned ranks_;
  unsigned keyBits_;
  ResidueRing ring_;
  milliseconds timeout_;
  std::unique_ptr<Oracle> own_;
  std::vector<size_t> partAt_;  ///< For each rank: the last that it was handed.
  uint64_t partCount_ = 0;
  uint64_t handedRequests_ = 0;
  uint64_t othersBytes_ = 0;
  Clock::time_point connected_;
  Clock::duration shared_{};  ///< In which all ranks could work, less the dealer's own time.
};

}  // namespace

std::unique_ptr<Oracle> connectOracles(Cluster& cluster, const std::string& command,
                                       const PublicKey& key, const OracleOptions& options,
                                       unsigned threads) {
  return std::make_unique<SharedOracle>(
      cluster, orders::Connection{command, key.modulus(), options, threads}, key);
}

}  // namespace secc::runtime
