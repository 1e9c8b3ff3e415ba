#include "runtime/garbling/transfer.h"

#include <openssl/evp.h>
#include <sodium.h>

#include <algorithm>
#include <cstring>

#include "runtime/crypto/declassify.h"
#include "runtime/crypto/parallel.h"
#include "runtime/garbling/malformed.h"

namespace secc::runtime {
namespace {

using Digest = std::array<Label, 2>;

/// What ends the receiver's message: the hash of its choices, and a digest of those of its columns.
struct Proof {
  Label choices;
  Digest columns;
};

/// With one more, whose random choices hide the others in the proof.
size_t blocksFor(size_t bits) {
  return sliceCount(sliceCount(bits, kColumns) + 1, kBlocksAtOnce) * kBlocksAtOnce;
}

Digest sha256(const void* bytes, size_t size) {
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Digest digest;
  ensure(EVP_Digest(bytes, size, reinterpret_cast<unsigned char*>(digest.data()), nullptr, method,
                    nullptr) == 1,
         "OpenSSL has SHA-256");
  return digest;
}

/// The weights of the check's universal hash, which the receiver cannot know before it has fixed
/// its corrections. The last is 1.
Labels challengeOf(Hasher hasher, std::string_view corrections, size_t blocks) {
  const auto [key, start] = sha256(corrections.data(), corrections.size());
  const AesKey expanded = chosenGateKernel().expand(key ^ hasher.key->rounds[0]);
  Labels weights(blocks, start);
  chosenGateKernel().hash({&expanded, hasher.tweak}, weights.data(), {}, blocks, weights.data());
  weights.back() = {1, 0};
  return weights;
}

std::vector<AesKey> expandAll(const std::vector<Label>& seeds) {
  std::vector<AesKey> keys(seeds.size());
  std::ranges::transform(seeds, keys.begin(), chosenGateKernel().expand);
  return keys;
}

Labels rowsOf(const Labels& columns, size_t bits) {
  Labels rows(columns.size());
  chosenGateKernel().transpose(columns.data(), columns.size() / kColumns, rows.data());
  rows.resize(bits);
  return rows;
}

ChosenPads hashAll(Hasher hasher, std::span<const Label> labels, Label offset) {
  ChosenPads pads;
  chosenGateKernel().hash(hasher, labels.data(), offset, pads.size(), pads.data());
  return pads;
}

}  // namespace

size_t extensionBytes(size_t bits) {
  return bits == 0 ? 0 : kTrees * blocksFor(bits) * sizeof(Label) + sizeof(Proof);
}

Label randomOffset() {
  Label offset;
  randombytes_buf(&offset, sizeof(offset));
  offset.low |= 1;
  return offset;
}

TransferSender::TransferSender(Label offset, const ChosenPads& pads, std::string_view trees,
                               Label salt)
    : offset_(offset),
      hashKey_(chosenGateKernel().expand(salt)),
      leaves_(expandAll(climbTrees(pads, offset, trees))) {}

// A tree gives the sender the receiver's column, XOR its total where Δ has a 1. The correction,
// which is that total XOR the choices, puts the choices in its place.
Labels TransferSender::extend(uint64_t number, size_t bits, std::string_view message) const {
  requireOfPeer(message.size() == extensionBytes(bits), "the transfers have a wrong size");
  if (bits == 0) return {};
  const GateKernel& kernel = chosenGateKernel();
  const size_t blocks = blocksFor(bits);
  const std::string_view corrections = message.substr(0, message.size() - sizeof(Proof));
  const Labels weights = challengeOf({&hashKey_, {0, number}}, corrections, blocks);
  Proof proof;
  std::memcpy(&proof, message.data() + corrections.size(), sizeof(proof));

  Labels columns(kColumns * blocks);
  Labels correction(blocks);
  std::array<Label, kColumns> hashes;
  for (size_t tree = 0; tree < kTrees; ++tree) {
    kernel.expandTree(&leaves_[tree * kTreeLeaves], {0, number}, blocks,
                      &columns[tree * kTreeDepth * blocks], correction.data());
    std::memcpy(correction.data(), &corrections[tree * blocks * sizeof(Label)],
                blocks * sizeof(Label));
    for (size_t index = tree * kTreeDepth; index < (tree + 1) * kTreeDepth; ++index) {
      const uint64_t bit = offset_.bit(index);
      Label* column = &columns[index * blocks];
      for (size_t at = 0; at < blocks; ++at) column[at] = column[at] ^ correction[at].times(bit);
      hashes[index] =
          kernel.innerProduct(column, weights.data(), blocks) ^ proof.choices.times(bit);
    }
  }
  int mismatch =
      sodium_memcmp(sha256(&hashes, sizeof(hashes)).data(), &proof.columns, sizeof(Digest));
  declassify(std::span(&mismatch, 1));  // The receiver hears of a refusal.
  requireOfPeer(mismatch == 0, "the transfers fail their consistency check");
  return rowsOf(columns, bits);
}

PadPairs TransferSender::padsOf(uint64_t number, std::span<const Label> labels) const {
  const Hasher hasher{&hashKey_, {0, number}};
  return {hashAll(hasher, labels, {}), hashAll(hasher, labels, offset_)};
}

TransferReceiver::TransferReceiver(const PadPairs& pads, std::string& trees, Label salt)
    : hashKey_(chosenGateKernel().expand(salt)), leaves_(expandAll(growTrees(pads, trees))) {}

Labels TransferReceiver::extend(uint64_t number, const BitString& choices,
                                std::span<char> message) const {
  ensure(message.size() == extensionBytes(choices.size()), "the transfers have their room");
  if (choices.size() == 0) return {};
  const Matrix matrix = correct(number, choices, message);
  prove(number, matrix, message);
  return rowsOf(matrix.columns, choices.size());
}

TransferReceiver::Matrix TransferReceiver::correct(uint64_t number, const BitString& choices,
                                                   std::span<char> message) const {
  const GateKernel& kernel = chosenGateKernel();
  const size_t blocks = blocksFor(choices.size());
  Labels bits(blocks, Label{});
  std::memcpy(bits.data(), choices.bytes().data(), choices.bytes().size());
  randombytes_buf(&bits.back(), sizeof(Label));

  Labels columns(kColumns * blocks);
  Labels total(blocks);
  for (size_t tree = 0; tree < kTrees; ++tree) {
    kernel.expandTree(&leaves_[tree * kTreeLeaves], {0, number}, blocks,
                      &columns[tree * kTreeDepth * blocks], total.data());
    for (size_t at = 0; at < blocks; ++at) total[at] = total[at] ^ bits[at];
    std::memcpy(&message[tree * blocks * sizeof(Label)], total.data(), blocks * sizeof(Label));
  }
  return {std::move(bits), std::move(columns)};
}

void TransferReceiver::prove(uint64_t number, const Matrix& matrix, std::span<char> message) const {
  const GateKernel& kernel = chosenGateKernel();
  const auto& [bits, columns] = matrix;
  const size_t blocks = bits.size();
  const std::string_view corrections(message.data(), message.size() - sizeof(Proof));
  const Labels weights = challengeOf({&hashKey_, {0, number}}, corrections, blocks);
  std::array<Label, kColumns> hashes;
  for (size_t index = 0; index < kColumns; ++index) {
    hashes[index] = kernel.innerProduct(&columns[index * blocks], weights.data(), blocks);
  }
  const Proof proof{kernel.innerProduct(bits.data(), weights.data(), blocks),
                    sha256(&hashes, sizeof(hashes))};
  std::memcpy(&message[corrections.size()], &proof, sizeof(proof));
}

ChosenPads TransferReceiver::padsOf(uint64_t number, std::span<const Label> labels) const {
  return hashAll({&hashKey_, {0, number}}, labels, {});
}

}  // namespace secc::runtime
