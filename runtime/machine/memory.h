#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/formats/image.h"
#include "runtime/machine/cell.h"
#include "runtime/machine/cell_arithmetic.h"
#include "support/zeroed_pages.h"

namespace secc::runtime {

/// An array of cells, at first all open 0, in which only the pages that are touched cost memory.
class CellArray {
 public:
  CellArray() = default;
  ~CellArray();
  CellArray(const CellArray&) = delete;
  CellArray& operator=(const CellArray&) = delete;

  /// Through this, only a word may be written, and only over a word or a share.
  std::span<Cell> cells() const { return cells_.as<Cell>(); }
  void set(size_t index, Cell cell) {
    if (cell.isShare()) {
      lastSlots_.as<uint32_t>()[index] = cell.slot();
      sharesEnd_ = std::max(sharesEnd_, index + 1);
    } else if (cell.isBoxed()) {
      blockHeldBox_[index / kBlockCells] = true;
    }
    cells()[index] = std::move(cell);
  }
  /// For each cell up to the last that ever held a share: the slot of its last share, or 0.
  std::span<uint32_t> lastSlots() const { return lastSlots_.as<uint32_t>().first(sharesEnd_); }
  /// May move the cells. Throws `RunError` if the system has no room.
  void growTo(size_t size);

 private:
  static constexpr size_t kBlockCells = 256;

  ZeroedPages cells_;
  ZeroedPages lastSlots_;
  size_t sharesEnd_ = 0;
  std::vector<bool> blockHeldBox_;  ///< Spares the destructor from touching every page.
};

/// The machine's memory. Low open addresses index an array, and all others go through a hash map.
class Memory {
 public:
  /// With `grows`, every open address up to `kMaxMemoryCells` that the image leaves out holds 0.
  Memory(const Image& image, const CellArithmetic& arithmetic, bool grows);

  /// The cells at the open addresses from 0; some may be absent. Any other call may move them.
  std::span<Cell> array() const { return array_.cells(); }
  /// For an index within the array.
  void set(size_t index, Cell cell) { array_.set(index, std::move(cell)); }
  std::span<uint32_t> lastSlots() const { return array_.lastSlots(); }

  /// The cell, which is absent if there is none.
  Cell find(const Cell& address);

  /// Throws `MachineFault` if there is no such cell.
  Cell load(const Cell& address) {
    if (address.isIndexBelow(array().size()) && !array()[address.index()].isAbsent()) {
      return array()[address.index()];
    }
    return loadElsewhere(address);
  }

  /// Makes the cell if there is none, so a running program must `load` it first.
  void put(const Cell& address, Cell cell);

 private:
  Cell loadElsewhere(const Cell& address);
  void reach(uint64_t index);

  const CellArithmetic& arithmetic_;
  uint64_t arrayLimit_ = 0;  ///< The size that the array may reach.
  bool grows_;
  CellArray array_;
  std::unordered_map<Value, Cell, ValueHash> scattered_;
};

}  // namespace secc::runtime
