#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/garbling/base_transfer.h"

/// The set-up of SoftSpoken (Roy, 2022). The receiver of the later transfers grows trees of seeds
/// (Goldreich, Goldwasser and Micali, 1986). Of each, the sender learns all leaves but the one that
/// some bits of its offset name, and checks that they belong to one tree.
namespace secc::runtime {

inline constexpr unsigned kTrees = kColumns / kTreeDepth;
inline constexpr size_t kTreesBytes = (2 * kColumns + 4 * kTrees) * sizeof(Label);

/// All leaves, tree by tree. `message` gets what the sender needs.
std::vector<Label> growTrees(const PadPairs& pads, std::string& message);

/// The sender's leaves, where leaf i of a tree is the receiver's leaf i XOR the tree's bits of
/// `offset`. So leaf 0 is the unknown one, and holds no secret. It runs in constant time, and
/// throws `Malformed` if the check fails.
std::vector<Label> climbTrees(const ChosenPads& pads, Label offset, std::string_view message);

}  // namespace secc::runtime
