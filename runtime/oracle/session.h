#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "runtime/garbling/transfer.h"
#include "runtime/oracle/oracle.h"
#include "runtime/oracle/wire.h"
#include "runtime/oracle/zero_stock.h"

namespace secc::runtime {

/// What carries a host's messages to a key holder, once the two have greeted each other.
class Link {
 public:
  virtual ~Link() = default;

  /// The message asks for so many decryptions and encryptions. It may wait for `flush`.
  virtual void send(wire::Kind kind, std::string_view payload, size_t operations) = 0;
  virtual void flush(bool expectsAnswer) = 0;

  /// Whether the next answer, of that size, has arrived.
  virtual bool hasAnswer(size_t bytes) = 0;
  /// It lasts until the next call. Throws `Malformed` unless it has that size.
  virtual std::string_view receive(size_t bytes) = 0;
};

/// Transfers go from the key holder to the host, and on shares the other way too.
enum Direction : char { kToHost, kToKeyHolder };

/// The host's side of a connection. It need not wait for an answer before it sends more.
class Session final : public Oracle {
 public:
  /// The answer's bytes last until it sends a message itself.
  using OnAnswer = std::function<void(std::string_view)>;

  /// Makes the base transfers. Throws `Malformed`.
  Session(std::unique_ptr<Link> link, PublicKey key);

  std::vector<mpz_class> answer(const Batch& batch) override;
  void setIdle(bool isIdle) override;
  Session& session() override { return *this; }
  uint64_t bytes() const override { return bytes_; }

  void tell(wire::Kind kind, std::string_view payload, size_t operations = 0);
  /// Sends a message, and deals with the answers that have arrived.
  void ask(wire::Kind kind, std::string_view payload, size_t operations, size_t answerBytes,
           OnAnswer onAnswer);
  /// Deals with all answers that are due.
  void wait();

  const PublicKey& key() const { return key_; }
  std::vector<mpz_class> freshZeros(size_t count);

  const TransferReceiver& transfers() const { return *transfers_; }
  uint64_t nextExtension() { return extensions_++; }
  Label saltToKeyHolder() const { return saltToKeyHolder_; }

 private:
  struct Due {
    size_t bytes;
    OnAnswer onAnswer;
  };

  void takeAnswer();

  std::unique_ptr<Link> link_;
  PublicKey key_;
  uint64_t bytes_ = 2 * (wire::kPreambleBytes + wire::kFingerprintBytes);
  std::deque<Due> due_;
  std::optional<TransferReceiver> transfers_;
  uint64_t extensions_ = 0;
  Label saltToKeyHolder_{};
  std::optional<ZeroStock<mpz_class>> zeros_;  ///< From their first use on.
};

/// Calls `action`, and blames the oracle for what it finds malformed.
template <typename Action>
auto blamingTheOracle(const Action& action) {
  try {
    return action();
  } catch (const Malformed& error) {
    throw RunError(std::string("the oracle sent nonsense: ") + error.what());
  }
}

}  // namespace secc::runtime
