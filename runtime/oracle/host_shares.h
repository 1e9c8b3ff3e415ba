#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/oracle/jobs.h"
#include "runtime/oracle/session.h"

namespace secc::runtime {

/// The host's side of the protocol on shares. Each call takes a step on the host's own shares, and
/// has the key holder take it too. The results of steps that need an answer are there after `wait`.
///
/// Hides: every value, from both. Each sees only its own shares, labels and padded words.
/// Reveals: to the key holder, the steps and the numbers of their slots.
/// Checked by: tests/driver/test_shares.py, and `HostShares.*` in tests/runtime/oracle.
class HostShares {
 public:
  /// Both must outlive it. So many pieces of a batch are worked on at once; 0 takes half the
  /// threads, as the key holder may be on the same machine.
  HostShares(Session& session, Shares& shares, unsigned piecesAtOnce = 0);

  /// Gives the key holder as many slots as the host has. Later steps may name them.
  void resize();
  void compact(std::span<const mp_limb_t> isLive);
  /// The entries must fit one message.
  void apply(std::span<const TapeEntry> tape);

  /// The key holder fills its side of the slots. `seeds` are ciphertexts.
  void load(std::span<const mpz_class> seeds, std::span<const Load> loads);
  /// Brings ciphertexts into slots, through masks and packs. Each must have a bound.
  void import(std::span<const Operand> operands, std::span<const uint32_t> slots);

  /// No group may need an answer of another.
  void run(std::span<const Group> groups);

  /// The key holder picks the seed of a sealed file, and `ciphertext` gets it.
  void beginFile(mpz_class& ciphertext);
  /// Appends to `sealed` the bits of each value, plus as many of the file's stream.
  void seal(std::span<const Seal> seals, BitString& sealed);
  /// Appends a fresh ciphertext of each slot, which must be an answer of a job. That is exact for a
  /// value of w bits, but for a chance of 2^(w − K).
  void exportSlots(std::span<const uint32_t> slots, std::vector<mpz_class>& ciphertexts);

  void wait() { session_.wait(); }

 private:
  struct Running {
    Piece piece;
    Labels wires;
  };

  void start(std::vector<Piece> pieces);
  void finish(std::span<const Running> running, std::string_view answer);

  Session& session_;
  Shares& shares_;
  unsigned piecesAtOnce_;
  std::optional<TransferSender> turning_;
};

}  // namespace secc::runtime
