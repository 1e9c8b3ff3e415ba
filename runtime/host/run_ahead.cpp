#include "runtime/host/run_ahead.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/parallel.h"
#include "runtime/machine/fault.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// About how much memory the waiting work may take.
constexpr size_t kWindowBytes = size_t{48} << 20;
constexpr size_t kOverheadBytes = 256;  ///< For each waiting cell, besides its numbers.

/// The most answers that may wait, up to a key of `kUsualKeyBits`: a few seconds of work.
constexpr size_t kWindowAnswers = 4096;
constexpr size_t kUsualKeyBits = 2048;

/// How many go to a thread at a time. Fractions in one slice share an inversion.
constexpr size_t kSumsInSlice = 16;
constexpr size_t kFractionsInSlice = 64;

size_t cellLimitFor(const mpz_class& modulus) {
  const size_t fractionBytes = 4 * mpz_size(modulus.get_mpz_t()) * sizeof(mp_limb_t);
  return kWindowBytes / (fractionBytes + kOverheadBytes);
}

size_t answerLimitFor(const mpz_class& modulus) {
  const size_t scale = sliceCount(bitLength(modulus), kUsualKeyBits);
  return kWindowAnswers / (scale * scale);
}

/// The round and the depth after which a cell is known.
std::pair<uint32_t, uint32_t> readyAt(const Cell& cell) {
  const Ciphertext* ciphertext = cell.get<Ciphertext>();
  if (ciphertext == nullptr || !ciphertext->isPending()) return {0, 0};
  return {ciphertext->round, ciphertext->depth};
}

/// Leaves each of these distinct fractions with a numerator only.
void divideOutInPlace(const ResidueRing& ring, std::span<Ciphertext* const> ciphertexts) {
  parallelForSlices(ciphertexts.size(), kFractionsInSlice, [&](Slice slice) {
    std::vector<FractionView> fractions;
    for (const Ciphertext* ciphertext : slice.of(ciphertexts)) {
      fractions.emplace_back(ciphertext->value);
    }
    std::vector<Residue> quotients = divideOut(ring, fractions);
    for (size_t index = 0; index < slice.size; ++index) {
      ciphertexts[slice.first + index]->value = {std::move(quotients[index]), {}};
    }
  });
}

}  // namespace

RunAhead::RunAhead(const CellArithmetic& arithmetic, Ask ask, std::function<void()> afterTrip,
                   const std::atomic<bool>* cancel)
    : arithmetic_(arithmetic),
      ask_(std::move(ask)),
      afterTrip_(std::move(afterTrip)),
      cancel_(cancel),
      cellLimit_(cellLimitFor(arithmetic.modulus().n())),
      answerLimit_(answerLimitFor(arithmetic.modulus().n())) {}

Cell RunAhead::admit(const mpz_class& x) {
  if (x <= 0 || x >= arithmetic_.modulus().nSquared()) throw NotACiphertext();
  const ResidueRing& ring = arithmetic_.ring();
  Residue residue = ring.fromX(x);
  admitted_ = admitted_ ? ring.multiply(admitted_, residue) : ring.copy(residue);
  return arithmetic_.fromFraction({std::move(residue), {}});
}

void RunAhead::checkAdmitted() {
  if (admitted_) arithmetic_.ring().invert(std::exchange(admitted_, {}));
}

RunAhead::Round& RunAhead::round(uint32_t index) {
  if (index >= rounds_.size()) rounds_.resize(index + 1);
  return rounds_[index];
}

void RunAhead::occupy(size_t cells) {
  waitingCells_ += cells;
  if (waitingCells_ >= cellLimit_ || waitingAnswers_ >= answerLimit_) settle();
}

Cell RunAhead::defer(CipherSum sum) {
  const auto [roundIndex, depth] = std::max({readyAt(sum.ciphertext), readyAt(sum.addend)});
  Cell result = Cell::boxed(Ciphertext{{}, roundIndex, depth + 1});
  auto& layers = round(roundIndex).layers;
  if (depth >= layers.size()) layers.resize(depth + 1);
  layers[depth].push_back({std::move(sum), result});
  occupy(1);
  return result;
}

std::vector<Cell> RunAhead::select(std::vector<Cell> operands, size_t positiveCount) {
  uint32_t roundIndex = 0;
  for (const Cell& operand : operands) roundIndex = std::max(roundIndex, readyAt(operand).first);
  std::vector<Cell> answers(operands.size() - 1);
  for (Cell& answer : answers) answer = Cell::boxed(Ciphertext{{}, roundIndex + 1, 0});

  Round& due = round(roundIndex);
  due.requests.push_back({operands.size(), positiveCount});
  std::ranges::move(operands, std::back_inserter(due.operands));
  std::ranges::copy(answers, std::back_inserter(due.answers));
  waitingAnswers_ += answers.size();
  occupy(operands.size() + answers.size());
  return answers;
}

void RunAhead::then(std::function<void()> action) {
  if (actions_.empty()) {
    action();
    return;
  }
  actions_.push_back({{}, [action = std::move(action)](const mpz_class&) { action(); }});
  occupy(1);
}

void RunAhead::then(Cell cell, std::function<void(const mpz_class&)> action) {
  actions_.push_back({std::move(cell), std::move(action)});
  occupy(1);
}

void RunAhead::settle() {
  checkAdmitted();
  waitingCells_ = 0;
  waitingAnswers_ = 0;
  // Work is dropped as it is done, so that values that nothing else needs are freed early.
  for (Round& round : std::exchange(rounds_, {})) {
    for (std::vector<Operation>& layer : round.layers) evaluate(std::exchange(layer, {}));
    answer(std::exchange(round, {}));
  }
  act(std::exchange(actions_, {}));
}

void RunAhead::evaluate(std::span<const Operation> layer) const {
  throwIfCancelled(cancel_);
  if (skipsWork_) {
    for (const Operation& operation : layer) fillWithAnything(operation.result);
    return;
  }
  std::vector<Ciphertext*> doubled;
  for (const Operation& operation : layer) {
    if (Ciphertext* fraction = operation.sum.doubledFraction()) doubled.push_back(fraction);
  }
  std::ranges::sort(doubled);
  doubled.erase(std::unique(doubled.begin(), doubled.end()), doubled.end());
  divideOutInPlace(arithmetic_.ring(), doubled);

  const auto evaluateOne = [&](size_t index) {
    layer[index].result.get<Ciphertext>()->value = arithmetic_.evaluate(layer[index].sum);
  };
  parallelFor(layer.size(), evaluateOne, kSumsInSlice);
}

void RunAhead::fillWithAnything(const Cell& pending) const {
  pending.get<Ciphertext>()->value = {arithmetic_.ring().copy(arithmetic_.ring().one()), {}};
}

void RunAhead::answer(const Round& round) {
  if (round.requests.empty()) return;
  if (skipsWork_) {
    for (const Cell& answer : round.answers) fillWithAnything(answer);
  } else {
    ask(round);
  }
  asked_.gCalls += round.answers.size();
  asked_.signTests += round.requests.size();
  ++asked_.roundTrips;
  afterTrip_();
}

void RunAhead::ask(const Round& round) const {
  std::vector<mpz_class> numbers = toX(round.operands);
  std::vector<Selection> batch;
  auto next = std::make_move_iterator(numbers.begin());
  for (const Request& request : round.requests) {
    const auto negatives = next + static_cast<ptrdiff_t>(1 + request.positiveCount);
    const auto end = next + static_cast<ptrdiff_t>(request.operandCount);
    batch.push_back({*next, {next + 1, negatives}, {negatives, end}});
    next = end;
  }

  const std::vector<mpz_class> answers = ask_(batch);
  ensure(answers.size() == round.answers.size(), "an oracle gives the answers that are due");
  const auto fill = [&](size_t index) {
    round.answers[index].get<Ciphertext>()->value = {arithmetic_.ring().fromX(answers[index]), {}};
  };
  parallelFor(answers.size(), fill, kSumsInSlice);
}

void RunAhead::act(std::span<const Action> actions) const {
  if (skipsWork_) return;
  std::vector<Cell> cells;
  for (const Action& action : actions) {
    if (action.cell) cells.push_back(*action.cell);
  }
  const std::vector<mpz_class> numbers = toX(cells);
  auto number = numbers.begin();
  const mpz_class none;
  for (const Action& action : actions) {
    throwIfCancelled(cancel_);
    action.run(action.cell ? *number++ : none);
  }
}

std::vector<mpz_class> RunAhead::toX(std::span<const Cell> cells) const {
  const ResidueRing& ring = arithmetic_.ring();
  std::vector<mpz_class> numbers(cells.size());
  std::vector<FractionView> fractions;
  std::vector<mpz_class*> destinations;
  for (size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].get<Ciphertext>() != nullptr) {
      fractions.push_back(cells[index].fraction());
      destinations.push_back(&numbers[index]);
    } else {
      const Modulus& modulus = arithmetic_.modulus();
      numbers[index] = modulus.x(arithmetic_.toValue(cells[index])) % modulus.nSquared();
    }
  }
  parallelForSlices(fractions.size(), kFractionsInSlice, [&](Slice slice) {
    const std::vector<Residue> quotients = divideOut(ring, slice.of(fractions));
    for (size_t index = 0; index < slice.size; ++index) {
      *destinations[slice.first + index] = ring.toX(quotients[index]);
    }
  });
  return numbers;
}

}  // namespace secc::runtime
