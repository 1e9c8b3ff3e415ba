#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/crypto/packing.h"
#include "runtime/garbling/transfer.h"
#include "runtime/oracle/batch_circuits.h"
#include "runtime/oracle/messages.h"

namespace secc::runtime {

/// The host's side of one round trip on ciphertexts.
///
/// Hides: every operand, from the key holder; and every outcome, from the host.
/// Reveals: to the key holder, the requests' kinds and bounds, and which share an operand.
/// Checked by: tests/driver/test_blindness.py, and `BlindRound.*` in tests/runtime/oracle.
class BlindRound {
 public:
  using Combine = std::function<decltype(combine)>;

  /// `batch` and `transfers` must outlive the round.
  BlindRound(const Batch& batch, const PublicKey& key, const TransferReceiver& transfers,
             uint64_t extension, const std::function<std::vector<mpz_class>(size_t)>& freshZeros);

  const std::string& message() const { return message_; }
  /// The key holder's decryptions and encryptions.
  size_t operations() const { return request_.packs.size() + replies_; }
  size_t answerBytes() const { return circuits_.tableBytes() + replies_ * wire::numberBytes(key_); }

  /// The host's shares of each circuit's outputs: all that it learns from the table.
  std::vector<std::vector<Limbs>> shares(std::string_view answer) const;

  /// The answers to the batch. The key holder can time this, and knows its own share of each sign.
  /// So the arithmetic, which all goes through `arithmetic`, is the same for both of the host's.
  std::vector<mpz_class> finish(std::string_view answer, const Combine& arithmetic = combine) const;

 private:
  Combination timesShare(uint32_t value, const mpz_class& share, const mpz_class*& reply) const;

  const Batch& batch_;
  const PublicKey& key_;
  const TransferReceiver& transfers_;
  uint64_t extension_;
  Masking masking_;
  wire::BlindRequest request_;
  BatchCircuits circuits_;
  size_t replies_;
  std::string message_;
  Labels maskWires_;
};

}  // namespace secc::runtime
