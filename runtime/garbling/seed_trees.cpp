#include "runtime/garbling/seed_trees.h"

#include <sodium.h>

#include <cstring>
#include <span>

#include "runtime/crypto/declassify.h"
#include "runtime/garbling/malformed.h"

namespace secc::runtime {
namespace {

using Nodes = std::array<Label, kTreeLeaves>;

/// What the receiver sends of one tree.
struct TreeMessage {
  /// For each level and choice, the XOR of the nodes on the other side, under that choice's pad.
  std::array<std::array<Label, 2>, kTreeDepth> levels;
  std::array<Label, 2> proofSum;
  std::array<Label, 2> proofHash;
};
static_assert(kTrees * sizeof(TreeMessage) == kTreesBytes);

/// BLAKE2b. Each length of result makes a hash of its own.
template <size_t kCount>
std::array<Label, kCount> digest(std::span<const Label> input) {
  std::array<Label, kCount> result;
  crypto_generichash(reinterpret_cast<unsigned char*>(result.data()), sizeof(result),
                     reinterpret_cast<const unsigned char*>(input.data()), input.size_bytes(),
                     nullptr, 0);
  return result;
}

void swapIf(uint64_t condition, Label& a, Label& b) {
  const Label difference = (a ^ b).times(condition);
  a = a ^ difference;
  b = b ^ difference;
}

/// Gives node i of a level the children i and i + 2^level.
void branch(Nodes& nodes, unsigned level) {
  for (unsigned node = 0; node < 1U << level; ++node) {
    const auto [left, right] = digest<2>({&nodes[node], 1});
    nodes[node] = left;
    nodes[node + (1U << level)] = right;
  }
}

Label xorOf(std::span<const Label> labels) {
  Label sum{};
  for (const Label label : labels) sum = sum ^ label;
  return sum;
}

/// The two halves of a hash of each leaf, which bind the receiver to it.
using Proofs = std::array<Label, size_t{2} * kTreeLeaves>;

std::span<Label> halfOf(Proofs& proofs, size_t half) {
  return std::span(proofs).subspan(half * kTreeLeaves, kTreeLeaves);
}

/// Appends the seed of each leaf.
Proofs harvest(const Nodes& nodes, std::vector<Label>& seeds) {
  Proofs proofs;
  for (unsigned leaf = 0; leaf < kTreeLeaves; ++leaf) {
    const auto [seed, first, second] = digest<3>({&nodes[leaf], 1});
    seeds.push_back(seed);
    proofs[leaf] = first;
    proofs[kTreeLeaves + leaf] = second;
  }
  return proofs;
}

}  // namespace

std::vector<Label> growTrees(const PadPairs& pads, std::string& message) {
  std::vector<Label> seeds;
  for (unsigned tree = 0; tree < kTrees; ++tree) {
    TreeMessage sent;
    Nodes nodes;
    randombytes_buf(nodes.data(), sizeof(Label));
    for (unsigned level = 0; level < kTreeDepth; ++level) {
      branch(nodes, level);
      for (unsigned choice = 0; choice < 2; ++choice) {
        const auto others = std::span(nodes).subspan((1 - choice) << level, 1U << level);
        sent.levels[level][choice] = xorOf(others) ^ pads[choice][tree * kTreeDepth + level];
      }
    }
    Proofs proofs = harvest(nodes, seeds);
    sent.proofSum = {xorOf(halfOf(proofs, 0)), xorOf(halfOf(proofs, 1))};
    sent.proofHash = digest<2>(proofs);
    message.append(reinterpret_cast<const char*>(&sent), sizeof(sent));
  }
  return seeds;
}

std::vector<Label> climbTrees(const ChosenPads& pads, Label offset, std::string_view message) {
  requireOfPeer(message.size() == kTreesBytes, "the seeds of the transfers have a wrong size");
  std::vector<Label> seeds;
  int mismatch = 0;
  for (unsigned tree = 0; tree < kTrees; ++tree) {
    TreeMessage sent;
    std::memcpy(&sent, message.data() + tree * sizeof(sent), sizeof(sent));
    Nodes nodes{};
    for (unsigned level = 0; level < kTreeDepth; ++level) {
      const unsigned column = tree * kTreeDepth + level;
      const unsigned half = 1U << level;
      branch(nodes, level);
      for (unsigned node = 0; node < half; ++node) {
        swapIf(offset.bit(column), nodes[node], nodes[node + half]);
      }
      auto& [chosen, other] = sent.levels[level];
      swapIf(offset.bit(column), chosen, other);
      nodes[half] = chosen ^ pads[column] ^ xorOf(std::span(nodes).subspan(half + 1, half - 1));
      nodes[0] = {};
    }
    Proofs proofs = harvest(nodes, seeds);
    for (size_t half = 0; half < 2; ++half) {
      halfOf(proofs, half)[0] = sent.proofSum[half] ^ xorOf(halfOf(proofs, half).subspan(1));
    }
    // Back into the receiver's order.
    for (unsigned level = 0; level < kTreeDepth; ++level) {
      for (unsigned at = 0; at < proofs.size(); ++at) {
        if ((at >> level & 1) != 0) continue;
        swapIf(offset.bit(tree * kTreeDepth + level), proofs[at], proofs[at + (1U << level)]);
      }
    }
    mismatch |= sodium_memcmp(digest<2>(proofs).data(), &sent.proofHash, sizeof(sent.proofHash));
  }
  declassify(std::span(&mismatch, 1));  // The receiver hears of a refusal.
  requireOfPeer(mismatch == 0, "the seeds of the transfers fail their consistency check");
  return seeds;
}

}  // namespace secc::runtime
