#include "runtime/machine/tape.h"

#include <bit>
#include <string>

#include "runtime/crypto/parallel.h"
#include "runtime/machine/fault.h"
#include "runtime/machine/memory.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// So many dead slots are not worth collecting.
constexpr size_t kSpareSlots = size_t{1} << 21;
constexpr uint32_t kMostSlotsInBlock = 4096;
constexpr size_t kMostEntriesInList = 8192;

}  // namespace

// Blocks grow with the round, so that few slots stay unused.
void Tape::takeBlock(uint32_t round, uint32_t count) {
  if (round >= rounds_.size()) rounds_.resize(round + 1);
  auto& [earlier, entries, next, end, taken] = rounds_[round];
  const size_t size = std::max(count, std::min(taken / 8, kMostSlotsInBlock));
  if (shares_.size() + size > TapeEntry::kLimit) {
    throw MachineFault("the run holds more than the limit of " + std::to_string(TapeEntry::kLimit) +
                       " private values");
  }
  next = shares_.size();
  end = next + size;
  taken += size;
  shares_.growTo(end);
}

// A list that grew in place would copy its entries, and touch twice the memory.
void Tape::beginList(Round& round) {
  const size_t size = std::clamp<size_t>(4 * round.entries.size(), 8, kMostEntriesInList);
  if (round.entries.size() == kMostEntriesInList)
    round.earlier.push_back(std::exchange(round.entries, {}));
  round.entries.reserve(size);
}

std::vector<Tape::Entries> Tape::takeEntries(uint32_t round) {
  Round& taken = rounds_[round];
  if (!taken.entries.empty()) taken.earlier.push_back(std::exchange(taken.entries, {}));
  return std::exchange(taken.earlier, {});
}

Cell Tape::lift(const Cell& open, uint32_t round) {
  const mpz_class* wide = open.get<mpz_class>();
  if (!open.isWord() && wide == nullptr) throw MachineFault("a ciphertext meets a share");
  Cell share = fresh(round);
  shares_.set(share.slot(), wide != nullptr ? toBits256(*wide) : toBits256(open.word()));
  return share;
}

Cell Tape::subtract(const Cell& minuend, const Cell& subtrahend) {
  if (subtrahend.is(0)) return minuend;
  if (minuend.is(0)) return subtrahend.inverted();
  if (minuend.isShare() && subtrahend.isShare()) return subtractShares(minuend, subtrahend);
  // The slot of the open value takes the result too.
  const Cell& share = minuend.isShare() ? minuend : subtrahend;
  const uint32_t round = roundOf(share);
  const Cell result = lift(minuend.isShare() ? subtrahend : minuend, round);
  record({result.slot(), result.slot(), share.slot(),
          share.isInverted() ? TapeEntry::kAdd : TapeEntry::kSubtract},
         rounds_[round]);
  return result.invertedIf(minuend.isShare());
}

// By Horner's rule, on digits that fit an entry.
Cell Tape::multiply(const Cell& share, const mpz_class& factor) {
  constexpr unsigned kDigitBits = std::bit_width(TapeEntry::kLimit) - 2;
  const std::span<const mp_limb_t> magnitude(mpz_limbs_read(factor.get_mpz_t()),
                                             mpz_size(factor.get_mpz_t()));
  const uint32_t round = roundOf(share);
  const auto times = [&](const Cell& cell, uint32_t digit) {
    return append(TapeEntry::kMultiply, cell.slot(), digit, round);
  };
  size_t first = (std::max(bitLength(factor), 1U) - 1) / kDigitBits * kDigitBits;
  Cell product = times(share, bitsAt(magnitude, first, kDigitBits));
  while (first != 0) {
    product = times(product, 1U << kDigitBits);
    const uint32_t digit = bitsAt(magnitude, first -= kDigitBits, kDigitBits);
    if (digit != 0) product = subtractShares(product, times(share, digit).inverted());
  }
  return product.invertedIf(share.isInverted() != (factor < 0));
}

void Tape::beginWindow() {
  firstRound_ += rounds_.size() - 1;
  rounds_.assign(1, {});
}

bool Tape::shouldCollect(const Memory& memory) const {
  return shares_.size() >
         liveSlots_ + std::max(liveSlots_, memory.lastSlots().size()) / 2 + kSpareSlots;
}

// A cell keeps its last slot alive even after an open value has replaced it. Open work could
// otherwise show the key holder which way it went.
Limbs Tape::collect(Memory* memory) {
  const std::span<uint32_t> held = memory != nullptr ? memory->lastSlots() : std::span<uint32_t>();
  Limbs isLive(sliceCount(shares_.size(), GMP_NUMB_BITS));
  const auto mark = [&](uint32_t slot) {
    isLive[slot / GMP_NUMB_BITS] |= mp_limb_t{1} << slot % GMP_NUMB_BITS;
  };
  const auto forEachWatched = [&](const auto& visit) {
    for (std::vector<Cell>* cells : watched_) {
      for (Cell& cell : *cells) {
        if (cell.isShare()) visit(cell);
      }
    }
  };
  mark(0);
  for (const uint32_t slot : held) mark(slot);
  forEachWatched([&](const Cell& cell) { mark(cell.slot()); });

  std::vector<uint32_t> liveBefore;
  liveSlots_ = 0;
  for (const mp_limb_t bits : isLive) {
    liveBefore.push_back(liveSlots_);
    liveSlots_ += std::popcount(bits);
  }
  const auto renumbered = [&](uint32_t slot) {
    const mp_limb_t lower = (mp_limb_t{1} << slot % GMP_NUMB_BITS) - 1;
    return liveBefore[slot / GMP_NUMB_BITS] + std::popcount(isLive[slot / GMP_NUMB_BITS] & lower);
  };
  const auto renumber = [&](Cell& cell) {
    cell = Cell::share(renumbered(cell.slot()), 0).invertedIf(cell.isInverted());
  };
  for (size_t address = 0; address < held.size(); ++address) {
    if (held[address] == 0) continue;
    held[address] = renumbered(held[address]);
    if (Cell& cell = memory->array()[address]; cell.isShare()) renumber(cell);
  }
  forEachWatched(renumber);
  firstRound_ = 0;
  rounds_.assign(1, {});
  return isLive;
}

}  // namespace secc::runtime
