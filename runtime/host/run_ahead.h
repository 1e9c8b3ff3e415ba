#pragma once

#include <gmpxx.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/host/deferred_products.h"
#include "runtime/host/round.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

/// Lets the open machine run ahead of its ciphertext work.
///
/// The work queues up as a graph until the window is full. Then it is done in rounds: first every
/// sum that no further answer is needed for, layer by layer on all cores, and then all the requests
/// that have become ready, in one round trip. The schedule depends on the graph's shape alone.
class RunAhead final : public Deferral {
 public:
  /// `oracle` may be null if nothing is asked of it. `afterTrip` is called after each round trip.
  RunAhead(const CellArithmetic& arithmetic, Oracle* oracle, std::function<void()> afterTrip,
           const std::atomic<bool>* cancel);

  /// From now on it keeps its schedule and its counts, but computes and asks nothing.
  void skipWork() { skipsWork_ = true; }
  const RequestCounts& asked() const { return asked_; }

  /// The cell for a ciphertext from outside. Throws `InputError` if it is out of range.
  Cell admit(mpz_class x);

  Cell defer(CipherSum sum) override;

  /// Pending answers to a request on `operands`.
  std::vector<Cell> request(Request request, std::span<const BoundedCell> operands);

  /// A product that no oracle is asked for. It is the remainder of a ciphertext of 0.
  Cell deferProduct(const BoundedCell& left, const BoundedCell& right);
  const DeferredProducts& products() const { return products_; }

  /// These call `action` after all earlier actions; the second with the X form of `cell`.
  void then(std::function<void()> action);
  void then(Cell cell, std::function<void(const mpz_class&)> action);

  void settle() override;

  /// The X forms of cells that are not pending.
  std::vector<mpz_class> toX(std::span<const Cell> cells) const;

 private:
  struct Action {
    std::optional<Cell> cell;
    std::function<void(const mpz_class&)> run;
  };

  Round& round(uint32_t index);
  /// Does some of the work, if too much of it waits.
  void makeRoom();
  void doReadyWork();
  void convertInputs();
  void evaluate(std::span<const Addition> layer) const;
  void answer(Round round);
  Fraction zero() const;
  std::vector<HeldValue> valuesIn(std::span<const Cell> cells) const;
  void act(std::span<const Action> actions) const;

  const CellArithmetic& arithmetic_;
  Oracle* oracle_;
  std::function<void()> afterTrip_;
  const std::atomic<bool>* cancel_;
  size_t readyLimit_;
  size_t blockedLimit_;
  size_t answerLimit_;
  bool skipsWork_ = false;
  RequestCounts asked_;

  std::vector<Round> rounds_;
  std::vector<Action> actions_;
  size_t readyCells_ = 0;    ///< Additions that wait for no answer, and actions.
  size_t blockedCells_ = 0;  ///< The other additions, and the requests' values.
  size_t waitingAnswers_ = 0;
  std::vector<mpz_class> inputs_;  ///< Those that are not yet in the ring's form.
  std::vector<Cell> inputCells_;
  DeferredProducts products_;
};

}  // namespace secc::runtime
