#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "runtime/crypto/shares.h"
#include "runtime/machine/cell.h"

namespace secc::runtime {

class Memory;

/// The machine's arithmetic on cells that are shares. Such a cell names a slot, and a sum only
/// takes a new slot and leaves an entry here. Both parties later work the entries off in *rounds*:
/// those of round i wait for the answers of i round trips.
class Tape {
 public:
  using Entries = std::vector<TapeEntry>;

  /// `onFull` is called between two instructions, once the room is used up.
  Tape(unsigned ringBits, std::function<void(Memory&)> onFull)
      : shares_(ringBits), onFull_(std::move(onFull)) {}

  Shares& shares() { return shares_; }

  /// An entry takes 1 of the room.
  void setRoom(int64_t room) { room_ = room; }
  void takeRoom(int64_t room) { room_ -= room; }
  int64_t room() const { return room_; }
  void makeRoom(Memory& memory) { onFull_(memory); }

  /// The round in which a cell is known.
  uint32_t roundOf(const Cell& cell) const {
    return cell.isShare() ? std::max(cell.round(), firstRound_) - firstRound_ : 0;
  }

  /// The first of some new slots in a row, whose shares are 0 until someone writes them in that
  /// round. A round takes its slots in blocks, so that working it off streams through memory.
  Cell fresh(uint32_t round, uint32_t count = 1) {
    if (round >= rounds_.size() || rounds_[round].endSlot - rounds_[round].nextSlot < count)
        [[unlikely]]
      takeBlock(round, count);
    uint32_t& next = rounds_[round].nextSlot;
    return Cell::share(std::exchange(next, next + count), firstRound_ + round);
  }

  /// An open value as a share: the host's is the value, and the key holder's 0. It takes no entry.
  Cell lift(const Cell& open, uint32_t round = 0);
  /// A share that is not negated, for any share or open cell.
  Cell plain(const Cell& cell) {
    if (!cell.isShare()) return lift(cell);
    return cell.isInverted() ? append(TapeEntry::kSubtract, 0, cell.slot(), roundOf(cell)) : cell;
  }

  /// Both must be shares.
  Cell subtractShares(const Cell& minuend, const Cell& subtrahend) {
    const bool isSum = minuend.isInverted() != subtrahend.isInverted();
    if (!isSum && minuend.slot() == subtrahend.slot()) return {};
    const uint32_t round = std::max({minuend.round(), subtrahend.round(), firstRound_});
    return append(isSum ? TapeEntry::kAdd : TapeEntry::kSubtract, minuend.slot(), subtrahend.slot(),
                  round - firstRound_)
        .invertedIf(minuend.isInverted());
  }
  /// One must be a share, and the other a share or open.
  Cell subtract(const Cell& minuend, const Cell& subtrahend);
  /// The key holder sees the factor.
  Cell multiply(const Cell& share, const mpz_class& factor);

  size_t rounds() const { return rounds_.size(); }
  /// Hands over the entries of a round, in lists that are short enough for one message.
  std::vector<Entries> takeEntries(uint32_t round);
  /// From now on, every cell so far is known in round 0.
  void beginWindow();

  /// `cells` must live until the last `collect`.
  void watch(std::vector<Cell>& cells) { watched_.push_back(&cells); }
  /// Whether `collect` is worth its time, which follows the size of the memory.
  bool shouldCollect(const Memory& memory) const;
  /// Numbers anew the slots that the memory and the watched cells hold, and returns a bit for each
  /// old slot that says whether it is among them. No entry may wait.
  Limbs collect(Memory* memory);

 private:
  struct Round {
    std::vector<Entries> earlier;
    Entries entries;
    uint32_t nextSlot = 0;
    uint32_t endSlot = 0;
    uint32_t takenSlots = 0;
  };

  Cell append(TapeEntry::Operation operation, uint32_t left, uint32_t right, uint32_t round) {
    Cell result = fresh(round);
    record({result.slot(), left, right, operation}, rounds_[round]);
    return result;
  }
  void record(TapeEntry entry, Round& round) {
    if (round.entries.size() == round.entries.capacity()) [[unlikely]]
      beginList(round);
    round.entries.push_back(entry);
    --room_;
  }
  static void beginList(Round& round);
  void takeBlock(uint32_t round, uint32_t count);

  Shares shares_;
  std::function<void(Memory&)> onFull_;
  int64_t room_ = 0;
  std::vector<Round> rounds_{1};
  uint32_t firstRound_ = 0;  ///< Of the window. Cells count their rounds from the last `collect`.
  size_t liveSlots_ = 0;     ///< After that.
  std::vector<std::vector<Cell>*> watched_;
};

}  // namespace secc::runtime
