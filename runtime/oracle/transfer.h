#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/oracle/label.h"

/// Correlated oblivious transfer. For each bit r of the host's, the key holder gets a label q and
/// the host gets q ⊕ r·Δ. The key holder learns nothing of r, and the host nothing of the offset Δ.
///
/// 128 base transfers (Naor and Pinkas, 2001, on ristretto255) seed the extension of Ishai, Kilian,
/// Nissim and Petrank (2003), in which each bit costs 16 bytes and one block of AES. Both assume
/// that the parties follow the protocol.
namespace secc::runtime {

inline constexpr size_t kBaseTransfers = 128;
inline constexpr size_t kPointBytes = 32;
inline constexpr size_t kOfferBytes = kBaseTransfers * kPointBytes;

/// How many words the host sends for so many bits.
size_t matrixWords(size_t bits);

/// The key holder's side.
class TransferSender {
 public:
  TransferSender();

  Label offset() const { return offset_; }
  const std::string& offer() const { return offer_; }

  /// The labels for 0. `point` is the host's, and counts only the first time.
  /// Throws `wire::Malformed` if it is none.
  std::vector<Label> extend(std::string_view point, std::span<const uint64_t> matrix);

 private:
  using Scalar = std::array<unsigned char, kPointBytes>;

  uint64_t offsetBit(size_t index) const;

  Label offset_;
  std::vector<Scalar> secrets_;
  std::string offer_;
  std::vector<Aes> streams_;
};

/// The host's side.
class TransferReceiver {
 public:
  struct Extension {
    std::vector<uint64_t> matrix;  ///< For the key holder.
    std::vector<Label> labels;
  };

  /// Throws `wire::Malformed` unless `offer` is the key holder's.
  explicit TransferReceiver(std::string_view offer);

  const std::string& point() const { return point_; }

  /// `choices` holds 64 bits a word, lowest first.
  Extension extend(std::span<const uint64_t> choices);

 private:
  std::string point_;
  std::vector<Aes> streams_;  ///< Two for each base transfer.
};

}  // namespace secc::runtime
