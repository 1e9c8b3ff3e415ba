#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/crypto/packing.h"
#include "runtime/oracle/messages.h"
#include "runtime/oracle/transfer.h"

namespace secc::runtime {

/// The host's side of one round trip in protocol 2.
///
/// Hides: every operand, from the key holder; and every outcome, from the host.
/// Reveals: to the key holder, the requests' kinds and bounds, and which share an operand.
/// Checked by: tests/driver/test_blindness.py, and `BlindRound.*` in tests/runtime/oracle.
class BlindRound {
 public:
  /// `batch` must outlive the round. `tableWords` counts those of the session's earlier rounds.
  BlindRound(const Batch& batch, const PublicKey& key, TransferReceiver& transfers,
             const std::function<std::vector<mpz_class>(size_t)>& freshZeros, uint64_t tableWords);

  const wire::BlindRequest& request() const { return request_; }
  wire::AnswersDue due() const { return wire::answersDue(request_.requests, layout_); }

  /// The host's shares of each circuit's outputs: all that it learns from the table.
  std::vector<std::vector<Limbs>> shares(const wire::Answers& answers) const;

  /// The answers to the batch.
  std::vector<mpz_class> finish(const wire::Answers& answers) const;

 private:
  Combination select(uint32_t value, bool isFlipped, const mpz_class& share,
                     const mpz_class*& reply) const;

  const Batch& batch_;
  const PublicKey& key_;
  uint64_t tableWords_;
  Masking masking_;
  wire::BlindRequest request_;
  CircuitLayout layout_;
  std::vector<Label> maskWires_;
};

}  // namespace secc::runtime
