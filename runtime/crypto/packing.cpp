#include "runtime/crypto/packing.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "runtime/crypto/trapdoor.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

using port::Bound;

constexpr unsigned kMaskMargin = 41;

unsigned slotBits(Bound bound) {
  return bound.bits + kMaskMargin + 1;
}

/// Every number of so many bits lies below N.
unsigned capacityOf(const PublicKey& key) {
  return key.bits() - 1;
}

/// The operands of each pack. A vector of packs takes the time of its longest, so they are made
/// about equally long, in a number that fills whole vectors.
std::vector<std::vector<uint32_t>> layOut(const PublicKey& key, std::span<const Operand> operands,
                                          std::span<const uint32_t> bounded) {
  const auto fill = [&](size_t enough) {
    std::vector<std::vector<uint32_t>> packs;
    size_t used = 0;
    for (const uint32_t operand : bounded) {
      const unsigned bits = slotBits(operands[operand].bound);
      if (packs.empty() || used >= enough || used + bits > capacityOf(key)) {
        packs.emplace_back();
        used = 0;
      }
      packs.back().push_back(operand);
      used += bits;
    }
    return packs;
  };
  std::vector<std::vector<uint32_t>> fewest = fill(capacityOf(key));
  size_t total = 0;
  for (const uint32_t operand : bounded) total += slotBits(operands[operand].bound);
  // Below this, Horner's rule costs less than one more randomiser and decryption.
  if (total <= capacityOf(key) / 2) return fewest;
  const size_t count = sliceCount(fewest.size(), key.lanes()) * key.lanes();
  std::vector<std::vector<uint32_t>> even = fill(sliceCount(total, count));
  return even.size() <= count ? even : fewest;
}

/// Bits `first` to `first + count` of a number.
Limbs bitsOf(const Limbs& number, size_t first, size_t count) {
  Limbs bits;
  for (size_t done = 0; done < count; done += GMP_NUMB_BITS) {
    bits.push_back(bitsAt(number, first + done, std::min<size_t>(count - done, GMP_NUMB_BITS)));
  }
  return bits;
}

std::vector<Limbs> plaintextsOf(const PrivateKey& key, std::span<const Pack> packs) {
  std::vector<mpz_class> ciphertexts;
  for (const Pack& pack : packs) ciphertexts.push_back(pack.ciphertext);
  std::vector<Limbs> plaintexts(packs.size());
  // The two halves of a decryption share a vector.
  const size_t atOnce = sliceCount(key.trapdoor().lanes(), 2);
  parallelForSlices(packs.size(), atOnce, [&](Slice slice) {
    std::ranges::move(key.trapdoor().plaintexts(slice.of(ciphertexts)),
                      slice.of(plaintexts).begin());
  });
  return plaintexts;
}

std::vector<Limbs> slotsIn(std::span<const Pack> packs, std::span<const Limbs> plaintexts) {
  std::vector<Limbs> slots;
  for (size_t index = 0; index < packs.size(); ++index) {
    size_t offset = 0;
    for (const Bound bound : packs[index].slots) {
      slots.push_back(bound == Bound::none() ? plaintexts[index]
                                             : bitsOf(plaintexts[index], offset, slotBits(bound)));
      offset += slotBits(bound);
    }
  }
  return slots;
}

/// Damage leaves a random plaintext, which passes for each slot and each spare bit half of the
/// time.
bool isIntact(const Pack& pack, mpz_class plaintext) {
  for (const Bound bound : pack.slots) {
    if (bound == Bound::none()) return true;
    const mpz_class limit = powerOfTwo(bound.bits + kMaskMargin) + powerOfTwo(bound.bits + 1);
    if (unsignedValue(plaintext, slotBits(bound)) >= limit) return false;
    plaintext >>= slotBits(bound);
  }
  return plaintext == 0;
}

}  // namespace

unsigned slotBitsOf(Bound bound, unsigned keyBits) {
  return bound == Bound::none() ? keyBits : std::min(slotBits(bound), keyBits);
}

bool isWellFormed(const Pack& pack, const PublicKey& key) {
  if (pack.slots.size() == 1 && pack.slots.front() == Bound::none()) return true;
  size_t bits = 0;
  for (const Bound slot : pack.slots) {
    if (slot.kind != Bound::Kind::Bits) return false;
    bits += slotBits(slot);
  }
  return bits != 0 && bits <= capacityOf(key);
}

Masking maskAndPack(const PublicKey& key, std::span<const Operand> operands,
                    const std::function<std::vector<mpz_class>(size_t)>& freshZeros) {
  std::vector<uint32_t> bounded;
  std::vector<uint32_t> unbounded;
  for (uint32_t index = 0; index < operands.size(); ++index) {
    const Bound bound = operands[index].bound;
    if (bound == Bound::open()) continue;
    const bool fits = bound.kind == Bound::Kind::Bits && slotBits(bound) <= capacityOf(key);
    (fits ? bounded : unbounded).push_back(index);
  }

  Masking masking{
      {}, std::vector(operands.size(), kNoSlot), std::vector<mpz_class>(operands.size())};
  uint32_t slot = 0;
  std::vector<std::vector<PackSlot>> contents;
  std::vector<mpz_class> packedMasks;
  for (const std::vector<uint32_t>& members : layOut(key, operands, bounded)) {
    Pack& pack = masking.packs.emplace_back();
    contents.emplace_back();
    mpz_class masks;
    unsigned offset = 0;
    for (const uint32_t index : members) {
      const auto& [ciphertext, bound] = operands[index];
      masking.slotOf[index] = slot++;
      masking.masks[index] = powerOfTwo(bound.bits) + randomBits(bound.bits + kMaskMargin);
      masks += masking.masks[index] << offset;
      offset += slotBits(bound);
      pack.slots.push_back(bound);
      contents.back().push_back({&ciphertext, slotBits(bound)});
    }
    packedMasks.push_back(key.unhidden(masks));
  }
  // The key holder can read a ciphertext's randomness as well as its plaintext. Long packs get
  // theirs cheaply on the way; the others take a fresh zero.
  const bool areLong = contents.size() > key.lanes();
  std::vector<mpz_class> packed = areLong ? key.freshPacks(contents) : key.pack(contents);
  const size_t freshCount = areLong ? packed.size() : 0;
  for (const uint32_t index : unbounded) {
    masking.slotOf[index] = slot++;
    masking.masks[index] = randomNonZeroBelow(key.modulus() + 1) - 1;
    masking.packs.push_back({{Bound::none()}, {}});
    packed.push_back(operands[index].ciphertext);
    packedMasks.push_back(key.unhidden(masking.masks[index]));
  }

  std::vector<mpz_class> zeros = freshZeros(packed.size() - freshCount);
  zeros.insert(zeros.begin(), freshCount, 1);
  packed = key.add(key.add(packed, packedMasks), zeros);
  for (size_t index = 0; index < packed.size(); ++index) {
    masking.packs[index].ciphertext = std::move(packed[index]);
  }
  return masking;
}

std::vector<Limbs> unpack(const PrivateKey& key, std::span<const Pack> packs) {
  return slotsIn(packs, plaintextsOf(key, packs));
}

std::vector<Limbs> unpackIntact(const PrivateKey& key, std::span<const Pack> packs) {
  const std::vector<Limbs> plaintexts = plaintextsOf(key, packs);
  for (size_t index = 0; index < packs.size(); ++index) {
    if (isIntact(packs[index], toNumber(plaintexts[index]))) continue;
    throw InputError(
        "a factor is far outside what the program can make: a ciphertext was damaged on its way, "
        "or a private input lay outside its type, which `secc exec --validate` would find");
  }
  return slotsIn(packs, plaintexts);
}

Limbs sumOfMaskedProducts(std::span<const ProductTerm> terms, std::span<const Limbs> slots,
                          const FixedModulus& modulus) {
  // A limb for a weight, and one for the number of terms.
  const size_t width = 2 * modulus.width() + 2;
  Limbs gains(width);
  Limbs losses(width);
  for (const auto& [left, right, weight] : terms) {
    const auto size = static_cast<mp_limb_t>(weight);
    Limbs term = product(product(slots[left], slots[right]), Limbs{weight < 0 ? -size : size});
    term.resize(width);
    Limbs& total = weight < 0 ? losses : gains;
    mpn_add_n(total.data(), total.data(), term.data(), std::ssize(total));
  }
  return modulus.reduce(sum(gains, product(losses, lessOne(modulus.limbs()))));
}

Combination productCorrection(std::span<const ProductTerm> terms, std::span<const Operand> operands,
                              std::span<const mpz_class> masks) {
  Combination correction;
  std::map<uint32_t, mpz_class> weights;
  for (const auto& [left, right, weight] : terms) {
    weights[left] -= weight * masks[right];
    weights[right] -= weight * masks[left];
    correction.constant -= weight * masks[left] * masks[right];
  }
  for (auto& [operand, weight] : weights) {
    correction.terms.push_back({&operands[operand].ciphertext, std::move(weight)});
  }
  return correction;
}

}  // namespace secc::runtime
