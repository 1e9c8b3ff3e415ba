#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "runtime/host/deferred_products.h"
#include "runtime/host/product_results.h"
#include "runtime/host/round.h"
#include "runtime/host/share_work.h"

namespace secc::runtime {

/// A window on ciphertexts is full once it holds so many of either.
struct WindowLimits {
  size_t blocked;  ///< Sums that wait for an answer, the values of requests, and records.
  size_t answers;
};

WindowLimits windowLimits(const mpz_class& modulus, unsigned ranks);

/// Private work on cells that are Paillier ciphertexts. Its sums form a graph, which is worked off
/// layer by layer on all cores. Sealed and random values come by way of shares.
class CiphertextWork final : public PrivateWork, public Deferral {
 public:
  /// Its oracle spreads a batch over so many `ranks`.
  CiphertextWork(WorkContext context, unsigned ranks);

  Cell defer(CipherSum sum) override;

  Cells cells() const override { return Cells::Ciphertexts; }

  Cell admit(mpz_class x, unsigned bits) override;
  void beginSealed(const mpz_class& seed, uint64_t position) override;
  Cell unseal(const Bits256& sealed, unsigned bits, bool isSigned) override;

  void select(std::span<const BoundedCell> operands, size_t positiveCount,
              std::vector<Cell>& answers) override;
  void split(const BoundedCell& x, std::span<const port::Field> fields,
             std::vector<Cell>& answers) override;
  Cell multiply(const BoundedCell& left, const BoundedCell& right) override;
  Cell scale(const BoundedCell& x, const Cell& factor, int width) override;
  Cell lift(const Cell& open) override;
  Cell random(unsigned bits) override;

  Cell ifAny(const Cell& count, const Cell& value) override;
  void beginFile(RecordSink& sink) override;
  void deliver(Record record) override;
  void deliver(Record record, const Cell& value, unsigned bits) override;
  void deliverAsInput(const Cell& value, unsigned bits) override;

  void settle() override;
  void finish() override;

 private:
  struct Delivery {
    ProductResults* file;
    Record record;
    std::optional<Cell> cell;
  };

  Round& round(uint32_t index);
  Cell enqueue(Addition addition, uint32_t remainder);
  void request(Request request, std::span<const BoundedCell> operands, std::vector<Cell>& answers);
  void hold(Delivery delivery);
  ShareWork& unsealer();
  Cell fromShare(Cell share);

  /// Does some of the work, if too much of it waits.
  void makeRoom();
  void doReadyWork();
  void convertInputs();
  void convertUnsealed();
  void evaluate(std::span<const Addition> layer) const;
  void answer(Round round);
  Fraction zero() const;
  void handOver(std::vector<Delivery> deliveries) const;

  WorkContext context_;
  const CellArithmetic& arithmetic_;
  size_t readyLimit_;
  WindowLimits limits_;

  std::vector<Round> rounds_;
  std::deque<ProductResults> files_;
  std::vector<Delivery> deliveries_;
  size_t readyCells_ = 0;  ///< Sums that wait for no answer, and records.
  size_t blockedCells_ = 0;
  size_t waitingAnswers_ = 0;
  std::vector<mpz_class> inputs_;  ///< Those that are not yet in the ring's form.
  std::vector<Cell> inputCells_;
  std::optional<ShareWork> unsealer_;
  std::vector<Cell> unsealed_;  ///< Its shares, and the cells that wait for them.
  std::vector<Cell> unsealedCells_;
  DeferredProducts products_;
};

}  // namespace secc::runtime
