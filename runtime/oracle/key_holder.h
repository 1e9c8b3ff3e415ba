#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "runtime/oracle/key_holder_shares.h"
#include "runtime/oracle/zero_stock.h"

namespace secc::runtime {

/// The key holder's side of one session.
///
/// Hides: everything, from a host that cheats too. Each answer is a fresh ciphertext, or is padded
/// by a stream or by the hash of a label, and no refusal depends on a plaintext.
/// Checked by: `CheatingHost.*` in tests/runtime/oracle.
class KeyHolder {
 public:
  /// Once `*cancel` is true, `take` throws soon.
  KeyHolder(PrivateKey key, const std::atomic<bool>* cancel);

  /// What it says first.
  const std::string& offer() const { return base_.offer(); }

  /// The answer, if the kind has one. Throws `Malformed` for a message that breaks the protocol,
  /// after which the session must end.
  std::optional<std::string> take(wire::Kind kind, std::string_view payload);

  /// Makes a little randomness for later answers. False once there is enough for a window.
  bool stockSome();

  /// Once the host has begun with them.
  const Shares& shares() const { return shares_.value().shares(); }

 private:
  std::optional<std::string> dispatch(wire::Kind kind, wire::Reader& reader);
  std::optional<std::string> dispatchOnShares(wire::Kind kind, wire::Reader& reader);
  void begin(wire::Reader& reader);
  std::string answerBatch(wire::Reader& reader);

  ZeroStock<Limbs>& zeros();
  std::vector<Limbs> makeZeros(size_t count) const;
  std::string encrypt(std::span<const Limbs> plaintexts, const std::vector<Limbs>& zeros) const;
  std::string encryptFromStock(std::span<const Limbs> plaintexts);

  PrivateKey key_;
  const std::atomic<bool>* cancel_;
  Label offset_ = randomOffset();
  BaseChooser base_{offset_};
  Label saltToKeyHolder_{};
  std::optional<TransferSender> transfers_;
  uint64_t extensions_ = 0;
  std::optional<KeyHolderShares> shares_;
  std::optional<ZeroStock<Limbs>> zeros_;  ///< From their first use on.
};

}  // namespace secc::runtime
