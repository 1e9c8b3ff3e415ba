#include <optional>
#include <utility>

#include "runtime/cluster/cluster.h"
#include "runtime/cluster/orders.h"
#include "runtime/crypto/parallel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// After a longer wait, rank 0 is taken to be working alone.
constexpr std::chrono::milliseconds kPauseBetweenParts(10);

/// Carries out rank 0's orders with this rank's oracle.
class Deputy {
 public:
  explicit Deputy(const std::atomic<bool>* cancel) : cancel_(cancel) {}

  std::string replyTo(std::string_view order) {
    const orders::Reply reply = obey(order);
    return orders::encode(reply, ring_ ? &*ring_ : nullptr);
  }

  void prepare() {
    if (oracle_) oracle_->prepare();
  }

 private:
  orders::Reply obey(std::string_view order) {
    using Reply = orders::Reply;
    try {
      Reply reply;
      if (order.front() == orders::kConnect) {
        connect(orders::parseConnection(order));
      } else {
        std::deque<Fraction> fractions;
        reply.totals = oracle_->answerInRing(*ring_, orders::parseBatch(order, *ring_, fractions));
      }
      reply.verdict = oracle_->isBlind() ? Reply::kBlind : Reply::kOpen;
      reply.oracleBytes = oracle_->bytes() - std::exchange(reportedBytes_, oracle_->bytes());
      return reply;
    } catch (const InputError& error) {
      return {Reply::kBadInput, error.what()};
    } catch (const RunError& error) {
      return {Reply::kFailed, error.what()};
    }
  }

  void connect(orders::Connection connection) {
    threadLimit_.emplace(connection.threads);
    ring_.emplace(connection.modulus);
    connection.options.cancel = cancel_;
    oracle_ = connectOracle(connection.command, PublicKey(connection.modulus), connection.options);
  }

  const std::atomic<bool>* cancel_;
  std::optional<ThreadLimit> threadLimit_;
  std::optional<ResidueRing> ring_;
  std::unique_ptr<Oracle> oracle_;
  uint64_t reportedBytes_ = 0;
};

}  // namespace

void serveCluster(Post& post, const std::atomic<bool>* cancel) {
  Deputy deputy(cancel);
  while (true) {
    const auto due = std::chrono::steady_clock::now() + kPauseBetweenParts;
    if (!post.sender([&] { return std::chrono::steady_clock::now() < due; })) deputy.prepare();
    const std::string order = post.receive(0, std::nullopt);
    if (order.front() == orders::kStop) return;
    post.send(0, deputy.replyTo(order), std::nullopt);
  }
}

}  // namespace secc::runtime
