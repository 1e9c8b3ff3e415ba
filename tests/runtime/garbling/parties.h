#pragma once

#include <functional>
#include <string>
#include <utility>

#include "runtime/garbling/transfer.h"

namespace secc::runtime {

/// Both sides of the transfers, after their set-up.
struct Parties {
  /// It sees each message on its way, and may change it.
  using Wire = std::function<void(std::string&)>;

  explicit Parties(
      Label anyOffset = randomOffset(), Wire anyWire = [](std::string&) {})
      : offset(anyOffset), wire(std::move(anyWire)) {}

  /// The sender's labels for 0, and the receiver's for its choices.
  std::pair<Labels, Labels> transfer(uint64_t number, const BitString& choices) const {
    std::string message(extensionBytes(choices.size()), '\0');
    Labels chosen = receiver.extend(number, choices, message);
    return {sender.extend(number, choices.size(), sent(message)), std::move(chosen)};
  }

  std::string sent(std::string message) const {
    wire(message);
    return message;
  }

  Label offset;
  Wire wire;
  /// What the base transfers would give.
  PadPairs pads = randomPads();
  Label salt = randomOffset();
  std::string trees;
  TransferReceiver receiver{pads, trees, salt};
  TransferSender sender{offset, chosenPads(), sent(trees), salt};

 private:
  static PadPairs randomPads() {
    PadPairs random;
    for (ChosenPads& side : random) {
      for (Label& pad : side) pad = randomOffset();
    }
    return random;
  }

  ChosenPads chosenPads() const {
    ChosenPads chosen;
    for (unsigned at = 0; at < kColumns; ++at) {
      chosen[at] = pads[0][at] ^ (pads[0][at] ^ pads[1][at]).times(offset.bit(at));
    }
    return chosen;
  }
};

}  // namespace secc::runtime
