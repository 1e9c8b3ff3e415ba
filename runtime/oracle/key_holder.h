#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/paillier.h"
#include "runtime/oracle/messages.h"
#include "runtime/oracle/transfer.h"
#include "runtime/oracle/zero_stock.h"

namespace secc::runtime {

/// The key holder's side of one session, in either protocol.
class KeyHolder {
 public:
  /// Once `*cancel` is true, `reply` throws soon.
  KeyHolder(PrivateKey key, const std::atomic<bool>* cancel);

  /// Throws `wire::Malformed` for a message that is not a request.
  wire::Message reply(const wire::Message& request);

  /// Makes a little randomness for later answers. False once there is enough for a window.
  bool stockSome();

 private:
  std::vector<Limbs> makeZeros(size_t count) const;
  wire::Answers answerOpenly(const Batch& batch);
  wire::Answers answerBlindly(const wire::BlindRequest& request);

  PrivateKey key_;
  const std::atomic<bool>* cancel_;
  std::optional<TransferSender> transfers_;
  uint64_t tableWords_ = 0;  ///< Of the session so far.
  ZeroStock<Limbs> zeros_;
};

}  // namespace secc::runtime
