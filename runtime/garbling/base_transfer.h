#pragma once

#include <array>
#include <string>
#include <string_view>

#include "runtime/garbling/kernels/kernel.h"

/// The 128 oblivious transfers of Naor and Pinkas (2001), on ristretto255, with which a connection
/// begins. The host gets two random pads for each, and the key holder the one that it chose. Its
/// choices stay hidden whatever the host sends. As in their trade of bytes for exponentiations, one
/// transfer of 1 in 16 carries a *group* of four of 1 in 2.
namespace secc::runtime {

inline constexpr size_t kPointBytes = 32;
inline constexpr size_t kGroupBits = 4;
inline constexpr size_t kGroups = kColumns / kGroupBits;
inline constexpr size_t kGroupChoices = size_t{1} << kGroupBits;
inline constexpr size_t kOfferBytes = kGroups * kPointBytes;
/// A point, and for each choice of each group its encrypted pads.
inline constexpr size_t kReplyBytes = kPointBytes + kColumns * kGroupChoices * sizeof(Label);

using ChosenPads = std::array<Label, kColumns>;
using PadPairs = std::array<ChosenPads, 2>;

/// The key holder's side.
class BaseChooser {
 public:
  /// Bit i of `choices` is that of transfer i.
  explicit BaseChooser(Label choices);

  const std::string& offer() const { return offer_; }
  /// Throws `Malformed` unless `reply`, of `kReplyBytes`, starts with a point of the group.
  ChosenPads finish(std::string_view reply) const;

 private:
  Label choices_;
  std::array<std::array<unsigned char, 64>, kGroups> secrets_{};  ///< Each reduces to a scalar.
  std::string offer_;
};

/// The host's side.
struct BaseAnswer {
  /// Throws `Malformed` unless `offer` is a key holder's.
  explicit BaseAnswer(std::string_view offer);

  std::string reply;
  PadPairs pads{};
};

/// A label that both sides' randomness decides, and that differs for each `purpose`.
Label saltOf(std::string_view offer, std::string_view reply, char purpose);

}  // namespace secc::runtime
