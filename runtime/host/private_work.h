#pragma once

#include <gmpxx.h>

#include <array>
#include <atomic>
#include <functional>
#include <span>
#include <vector>

#include "runtime/formats/record.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

struct BoundedCell {
  Cell cell;
  port::Bound bound;
};

/// A run needs an oracle, and has none.
class NoOracle : public RunError {
 public:
  NoOracle() : RunError("the program needs an oracle to answer G") {}
};

/// What both kinds of work are given.
struct WorkContext {
  CellArithmetic& arithmetic;
  const Manifest& manifest;
  /// Connects at its first call, which comes only once the oracle is needed, or throws `NoOracle`.
  std::function<Oracle&()> oracle;
  std::function<void()> afterTrip;
  const std::atomic<bool>* cancel = nullptr;
};

/// All that a run does with private cells besides subtracting them, for one kind of cell.
///
/// The open machine runs ahead of this work: each call returns *pending* cells at once, and the
/// work queues up until the *window* is full. It is then done in rounds. Each round has every sum
/// that no further answer is needed for, and then all the requests that have become ready, in one
/// round trip. The schedule depends on the shape of the work alone.
class PrivateWork {
 public:
  virtual ~PrivateWork() = default;

  virtual Cells cells() const = 0;
  /// What has been answered.
  const RequestCounts& asked() const { return asked_; }

  /// `cells` hold private values outside the machine's memory, and must outlive the work's last
  /// step.
  virtual void watch(std::vector<Cell>& /*cells*/) {}

  // Values from outside.

  /// The plaintext lies within ±2^bits. Throws `InputError` if the number is out of range.
  virtual Cell admit(mpz_class ciphertext, unsigned bits) = 0;
  /// The next sealed values lie under the stream of that seed, from that bit on.
  virtual void beginSealed(const mpz_class& seed, uint64_t position) = 0;
  virtual Cell unseal(const Bits256& sealed, unsigned bits, bool isSigned) = 0;

  // The records of support/image/port_protocol.h. Those with several answers append them.

  /// `operands` are x, and then the values, of which so many are for x > 0.
  virtual void select(std::span<const BoundedCell> operands, size_t positiveCount,
                      std::vector<Cell>& answers) = 0;
  /// The same, with the values for every x but 0.
  virtual void selectNonZero(std::span<const BoundedCell> operands,
                             const CellArithmetic& arithmetic, std::vector<Cell>& answers) {
    const size_t count = operands.size() - 1;
    std::vector both(operands.begin(), operands.end());
    both.insert(both.end(), operands.begin() + 1, operands.end());
    std::vector<Cell> sides;
    select(both, count, sides);
    for (size_t index = 0; index < count; ++index) {
      answers.push_back(arithmetic.add(sides[index], sides[count + index]));
    }
  }
  virtual void split(const BoundedCell& x, std::span<const port::Field> fields,
                     std::vector<Cell>& answers) = 0;
  virtual Cell multiply(const BoundedCell& left, const BoundedCell& right) = 0;
  /// x is private, and the factor open.
  virtual Cell scale(const BoundedCell& x, const Cell& factor, int width) = 0;
  virtual Cell lift(const Cell& open) = 0;
  virtual Cell random(unsigned bits) = 0;

  // Values that leave. Records reach their sink late, but in order.

  /// 0 if a count is 0. Otherwise the open `value` as a share, or a multiple of it as a ciphertext.
  virtual Cell ifAny(const Cell& count, const Cell& value) = 0;

  /// Later records go to `sink`, which must outlive the work.
  virtual void beginFile(RecordSink& sink) = 0;
  virtual void deliver(Record record) = 0;
  /// With the value as the record's item. Of a share, only the low `bits` leave.
  virtual void deliver(Record record, const Cell& value, unsigned bits) = 0;
  /// As the next value of a file of inputs.
  virtual void deliverAsInput(const Cell& value, unsigned bits) = 0;

  /// Does the work that is pending.
  virtual void settle() = 0;
  /// That, and delivers all records.
  virtual void finish() { settle(); }

 protected:
  RequestCounts asked_;
};

}  // namespace secc::runtime
