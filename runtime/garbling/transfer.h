#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/garbling/gates.h"
#include "runtime/garbling/seed_trees.h"

/// Correlated oblivious transfer. For each bit r of the receiver's, the sender gets a label q and
/// the receiver gets q ⊕ r·Δ. The sender learns nothing of r, and the receiver nothing of the
/// offset Δ. So they are the input wires of a circuit that the sender garbles.
///
/// This is SoftSpoken (Roy, 2022) with k = 4, at 4 bytes a bit. Its consistency check, made
/// non-interactive as by Fiat and Shamir, stops a receiver that cheats. Checked by: `Transfers.*`
/// in tests/runtime/garbling.
///
/// Transfers come in *extensions*, which both sides number alike. The number keeps their streams
/// and their gates' tweaks apart, so each must be used once. Several threads may work on
/// extensions.
namespace secc::runtime {

/// What the receiver sends for so many bits.
size_t extensionBytes(size_t bits);

/// A random offset.
Label randomOffset();

class TransferSender {
 public:
  /// `pads` are those that the bits of `offset` chose. `salt` keys the gates' hash.
  TransferSender(Label offset, const ChosenPads& pads, std::string_view trees, Label salt);

  /// The labels for 0. Throws `Malformed` if the receiver's message fails the check.
  Labels extend(uint64_t number, size_t bits, std::string_view message) const;

  Gates garbler(uint64_t number, std::span<char> table) const {
    return Gates::garbler({&hashKey_, {0, number}}, offset_, table);
  }

  /// An extension of `kColumns` bits as base transfers, for transfers in the other direction.
  PadPairs padsOf(uint64_t number, std::span<const Label> labels) const;

 private:
  Label offset_;
  AesKey hashKey_;
  std::vector<AesKey> leaves_;
};

class TransferReceiver {
 public:
  /// `trees` gets what the sender needs.
  TransferReceiver(const PadPairs& pads, std::string& trees, Label salt);

  /// The labels for `choices`. It fills `message`, which has `extensionBytes`.
  Labels extend(uint64_t number, const BitString& choices, std::span<char> message) const;

  /// The two steps of that: the choices are fixed, and then proven to be the same in every column.
  struct Matrix {
    Labels choices;
    Labels columns;
  };
  Matrix correct(uint64_t number, const BitString& choices, std::span<char> message) const;
  void prove(uint64_t number, const Matrix& matrix, std::span<char> message) const;

  Gates evaluator(uint64_t number, std::string_view table) const {
    return Gates::evaluator({&hashKey_, {0, number}}, table);
  }

  ChosenPads padsOf(uint64_t number, std::span<const Label> labels) const;

 private:
  AesKey hashKey_;
  std::vector<AesKey> leaves_;
};

}  // namespace secc::runtime
