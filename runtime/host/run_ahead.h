#pragma once

#include <gmpxx.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/machine/cell.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

/// Lets the open machine run ahead of its ciphertext work.
///
/// The work queues up as a graph until the window is full. Then it is done in rounds: first every
/// sum that no further answer is needed for, layer by layer on all cores, and then all the requests
/// that have become ready, in one round trip. The schedule depends on the graph's shape alone.
class RunAhead final : public Deferral {
 public:
  /// Takes the batch of a round trip, and returns its answers.
  using Ask = std::function<std::vector<mpz_class>(std::span<const Selection>)>;

  /// `afterTrip` is called after each round trip.
  RunAhead(const CellArithmetic& arithmetic, Ask ask, std::function<void()> afterTrip,
           const std::atomic<bool>* cancel);

  /// From now on it keeps its schedule and its counts, but computes and asks nothing.
  void skipWork() { skipsWork_ = true; }
  const RequestCounts& asked() const { return asked_; }

  /// The cell for a ciphertext from outside. `settle` throws `InputError` if it was none.
  Cell admit(const mpz_class& x);

  Cell defer(CipherSum sum) override;

  /// Pending answers. `operands` holds x, `positiveCount` values for x > 0, then those for x < 0.
  std::vector<Cell> select(std::vector<Cell> operands, size_t positiveCount);

  /// These call `action` after all earlier actions; the second with the X form of `cell`.
  void then(std::function<void()> action);
  void then(Cell cell, std::function<void(const mpz_class&)> action);

  void settle() override;

 private:
  struct Operation {
    CipherSum sum;
    Cell result;
  };
  struct Request {
    size_t operandCount = 0;
    size_t positiveCount = 0;
  };
  struct Round {
    std::vector<std::vector<Operation>> layers;  ///< Each needs only those before it.
    std::vector<Request> requests;
    std::vector<Cell> operands;  ///< Of all the requests, like `answers`.
    std::vector<Cell> answers;
  };
  struct Action {
    std::optional<Cell> cell;
    std::function<void(const mpz_class&)> run;
  };

  Round& round(uint32_t index);
  /// Notes that so many more cells wait, and settles if the window is full.
  void occupy(size_t cells);
  void checkAdmitted();
  void evaluate(std::span<const Operation> layer) const;
  void answer(const Round& round);
  void ask(const Round& round) const;
  void fillWithAnything(const Cell& pending) const;
  void act(std::span<const Action> actions) const;
  std::vector<mpz_class> toX(std::span<const Cell> cells) const;

  const CellArithmetic& arithmetic_;
  Ask ask_;
  std::function<void()> afterTrip_;
  const std::atomic<bool>* cancel_;
  size_t cellLimit_;
  size_t answerLimit_;
  bool skipsWork_ = false;
  RequestCounts asked_;

  std::vector<Round> rounds_;
  std::vector<Action> actions_;
  size_t waitingCells_ = 0;
  size_t waitingAnswers_ = 0;
  /// The product of the inputs since the last check, which is a unit only if they all are.
  Residue admitted_;
};

}  // namespace secc::runtime
