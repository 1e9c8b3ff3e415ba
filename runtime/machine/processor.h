#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/formats/image.h"
#include "runtime/machine/cell.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/machine/machine.h"
#include "runtime/machine/memory.h"

namespace secc::runtime {

/// A `Port` on cells, which may be pending.
class CellPort {
 public:
  virtual ~CellPort() = default;
  virtual Cell read() = 0;
  virtual void write(const Cell& cell) = 0;
  virtual void echo() = 0;
};

/// Fetches and executes instructions. A tight loop takes the steps that involve only words and
/// shares in the memory's array, and hands each other step to the general code.
class Processor {
 public:
  Processor(const Image& image, const CellArithmetic& arithmetic, MachineOptions options);

  /// Runs until the program halts. Throws `MachineFault`, or `RunError` when cancelled.
  void run(CellPort& port);

  const InstructionCounts& counts() const { return counts_; }
  std::vector<uint64_t> passCounts() const;
  Memory& memory() { return memory_; }

 private:
  void runSlice(CellPort& port);
  /// Takes at most `limit` steps, and returns how many. The lean loop counts no passes, and relies
  /// on an N so large that no word wraps around.
  template <bool kIsLean>
  uint64_t runWords(uint64_t limit);
  /// For an operand that is no inner word. False if the general code must take the step.
  bool subtractShares(uint64_t address, Cell& target, const Cell& source);
  /// Takes the next step if it is on the port and within the array, and says whether it did.
  bool transferInArray(CellPort& port);
  void step(CellPort& port);
  void observe(const Cell& a, const Cell& b);
  void transfer(CellPort& port, const Cell& a, const Cell& b);
  Cell subtract(const Cell& a, const Cell& b);
  Cell fetch(const Cell& address) { return arithmetic_.settled(memory_.load(address)); }
  bool hasHalted() const { return counts_.total() != 0 && instruction_.is(-1); }
  void poll();

  const CellArithmetic& arithmetic_;
  Tape* tape_;
  MachineOptions options_;
  Memory memory_;
  Cell instruction_;  ///< The address of the next one.
  InstructionCounts counts_;
  /// Passes of the watched addresses: by index for those in the array, else by value.
  std::vector<uint64_t> arrayPasses_;
  std::unordered_map<Value, uint64_t, ValueHash> otherPasses_;
  std::chrono::steady_clock::time_point lastProgress_;
};

}  // namespace secc::runtime
