#include "runtime/machine/memory.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "runtime/machine/fault.h"
#include "runtime/machine/machine.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The least step by which memory grows.
constexpr uint64_t kGrowthCells = 4096;

/// Where the array should end for a fixed memory: after the last low segment, unless that would
/// leave it mostly empty.
uint64_t packedEnd(const Image& image, const CellArithmetic& arithmetic) {
  const uint64_t bound = 4 * image.size() + kGrowthCells;
  uint64_t end = 0;
  for (const Image::Segment& segment : image.segments()) {
    const Cell address = arithmetic.fromValue(segment.address);
    if (address.isIndexBelow(bound)) end = std::max(end, address.index() + segment.size);
  }
  return end;
}

}  // namespace

CellArray::~CellArray() {
  for (size_t block = 0; block < blockHeldBox_.size(); ++block) {
    if (!blockHeldBox_[block]) continue;
    const std::span<Cell> rest = cells().subspan(block * kBlockCells);
    std::destroy_n(rest.begin(), std::min(kBlockCells, rest.size()));
  }
}

void CellArray::growTo(size_t size) {
  if (size <= cells().size()) return;
  cells_.growTo(size * sizeof(Cell));
  lastSlots_.growTo(size * sizeof(uint32_t));
  blockHeldBox_.resize(size / kBlockCells + 1);
}

Memory::Memory(const Image& image, const CellArithmetic& arithmetic, bool grows)
    : arithmetic_(arithmetic), grows_(grows) {
  const uint64_t packed = packedEnd(image, arithmetic);
  // Addresses that the machine takes for negative stay out of the array.
  arrayLimit_ = static_cast<uint64_t>(
      std::min<Word>(grows ? kMaxMemoryCells : packed, arithmetic.words().greatest + 1));
  array_.growTo(std::min(packed, arrayLimit_));
  if (!grows) std::ranges::fill(array(), Cell::absent());
  const size_t size = array().size();

  for (const Image::Segment& segment : image.segments()) {
    Cell address = arithmetic.fromValue(segment.address);
    for (size_t index = segment.first; index < segment.first + segment.size; ++index) {
      const Value value = image.cell(index);
      if (value.isSmall() && address.isIndexBelow(size) && address.index() + 1 < size &&
          arithmetic.words().contains(value.small())) {
        array()[address.index()].overwriteWord(Halves::of(value.small()));
        address.overwriteWord({address.index() + 1, 0});
      } else {
        put(address, arithmetic.fromValue(value));
        address = arithmetic.successor(address);
      }
    }
  }
}

Cell Memory::find(const Cell& address) {
  if (address.isIndexBelow(arrayLimit_)) {
    reach(address.index());
    return array()[address.index()];
  }
  const auto found = scattered_.find(arithmetic_.toValue(address));
  return found == scattered_.end() ? Cell::absent() : found->second;
}

Cell Memory::loadElsewhere(const Cell& address) {
  Cell cell = find(address);
  if (!cell.isAbsent()) return cell;
  const std::string name = quote(arithmetic_.modulus().format(arithmetic_.toValue(address)));
  if (grows_ && address.isWord() && address.word() >= kMaxMemoryCells) {
    throw MachineFault("address " + name + " exceeds the limit of " +
                       std::to_string(kMaxMemoryCells) + " cells");
  }
  throw MachineFault("there is no cell at address " + name);
}

void Memory::put(const Cell& address, Cell cell) {
  if (address.isIndexBelow(arrayLimit_)) {
    reach(address.index());
    array_.set(address.index(), std::move(cell));
  } else if (cell.isShare()) {
    throw MachineFault("a share is stored outside the memory's array");
  } else {
    scattered_.insert_or_assign(arithmetic_.toValue(address), std::move(cell));
  }
}

void Memory::reach(uint64_t index) {
  if (index < array().size()) return;
  array_.growTo(std::min(arrayLimit_, index + index / 4 + kGrowthCells));
}

}  // namespace secc::runtime
