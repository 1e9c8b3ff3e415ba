#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/crypto/seed_stream.h"
#include "runtime/garbling/transfer.h"
#include "runtime/oracle/jobs.h"

namespace secc::runtime {

/// The key holder's side of the protocol on shares: one function for each message of `HostShares`.
/// Each throws `Malformed` for a message that breaks the protocol, and never because of a secret.
class KeyHolderShares {
 public:
  /// `key`, `transfers` and the count of `extensions` must outlive it. `answer` gets the answer.
  KeyHolderShares(const PrivateKey& key, const TransferSender& transfers, uint64_t& extensions,
                  Label saltToKeyHolder, wire::Reader& reader, std::string& answer);

  void resize(wire::Reader& reader);
  void compact(wire::Reader& reader);
  void apply(wire::Reader& reader);
  void addSeeds(wire::Reader& reader);
  void load(wire::Reader& reader);
  void import(wire::Reader& reader);
  std::string run(wire::Reader& reader);
  void finish(wire::Reader& reader);
  /// The plaintext of the new seed.
  Limbs beginFile();
  std::string seal(wire::Reader& reader);
  /// The plaintexts to encrypt.
  std::vector<Limbs> exportSlots(wire::Reader& reader) const;

  const Shares& shares() const { return shares_; }

 private:
  /// A piece that waits for the host's part.
  struct Waiting {
    Piece piece;
    Labels turned;
  };

  void requireSlots(size_t first, size_t count = 1) const;
  void requireNothingWaits() const;

  const PrivateKey& key_;
  const TransferSender& transfers_;
  uint64_t& extensions_;
  Shares shares_;
  std::optional<TransferReceiver> turning_;
  std::deque<std::vector<Waiting>> waiting_;
  size_t waitingWords_ = 0;
  std::vector<Seed> seeds_;
  SeedStream random_{randomSeed()};
  std::optional<SeedStream> file_;
};

}  // namespace secc::runtime
