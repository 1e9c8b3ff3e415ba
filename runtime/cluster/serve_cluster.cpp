#include <optional>
#include <utility>

#include "runtime/cluster/cluster.h"
#include "runtime/cluster/orders.h"
#include "runtime/crypto/parallel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// Carries out rank 0's orders with this rank's oracle.
class Deputy {
 public:
  explicit Deputy(const std::atomic<bool>* cancel) : cancel_(cancel) {}

  std::string replyTo(std::string_view order) {
    const orders::Reply reply = obey(order);
    isSound_ = reply.error.empty();
    return orders::encode(reply, ring_ ? &*ring_ : nullptr);
  }

  void setIdle(bool isIdle) {
    if (isSound_) oracle_->setIdle(isIdle);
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
      reply.verdict = Reply::kDone;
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
    oracle_ = connectOracle(connection.command, PublicKey::forHost(connection.modulus),
                            connection.options);
  }

  const std::atomic<bool>* cancel_;
  std::optional<ThreadLimit> threadLimit_;
  std::optional<ResidueRing> ring_;
  std::unique_ptr<Oracle> oracle_;
  bool isSound_ = false;  ///< An oracle that has failed may not even listen.
  uint64_t reportedBytes_ = 0;
};

}  // namespace

void serveCluster(Post& post, const std::atomic<bool>* cancel) {
  Deputy deputy(cancel);
  while (true) {
    const std::string order = post.receive(0, std::nullopt);
    deputy.setIdle(false);
    if (order.front() == orders::kStop) return;
    post.send(0, deputy.replyTo(order), std::nullopt);
    deputy.setIdle(true);  // So the time in which rank 0 works alone is not lost here.
  }
}

}  // namespace secc::runtime
