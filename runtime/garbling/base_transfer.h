#pragma once

#include <array>
#include <string>
#include <string_view>

#include "runtime/garbling/kernels/kernel.h"

/// The 128 oblivious transfers of Naor and Pinkas (2001), on ristretto255, with which a connection
/// begins. The host gets two random pads for each, and the key holder the one that it chose. Its
/// choices stay hidden whatever the host sends.
namespace secc::runtime {

inline constexpr size_t kPointBytes = 32;
inline constexpr size_t kOfferBytes = kColumns * kPointBytes;

using ChosenPads = std::array<Label, kColumns>;
using PadPairs = std::array<ChosenPads, 2>;

/// The key holder's side.
class BaseChooser {
 public:
  /// Bit i of `choices` is that of transfer i.
  explicit BaseChooser(Label choices);

  const std::string& offer() const { return offer_; }
  /// Throws `Malformed` unless `point` is one of the group.
  ChosenPads finish(std::string_view point) const;

 private:
  Label choices_;
  std::array<std::array<unsigned char, kPointBytes>, kColumns> secrets_{};
  std::string offer_;
};

/// The host's side.
struct BaseAnswer {
  /// Throws `Malformed` unless `offer` is a key holder's.
  explicit BaseAnswer(std::string_view offer);

  std::string point;
  PadPairs pads{};
};

/// A label that both sides' randomness decides, and that differs for each `purpose`.
Label saltOf(std::string_view offer, std::string_view point, char purpose);

}  // namespace secc::runtime
