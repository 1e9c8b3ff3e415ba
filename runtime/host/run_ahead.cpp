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

/// About how much memory the work that needs no answer may take before it is done.
constexpr size_t kReadyBytes = size_t{48} << 20;
constexpr size_t kOverheadBytes = 256;  ///< For each waiting cell, besides its numbers.

/// So many times more work may wait for answers. Doing it costs round trips, and few of its values
/// are ever alive together.
constexpr size_t kBlockedPerReady = 4;

constexpr size_t kInputsAtOnce = 1024;

/// How many go to a thread at a time.
constexpr size_t kSumsInSlice = 16;

size_t readyLimitFor(const mpz_class& modulus) {
  const size_t fractionBytes = 4 * mpz_size(modulus.get_mpz_t()) * sizeof(mp_limb_t);
  return kReadyBytes / (fractionBytes + kOverheadBytes);
}

/// The round and the depth after which a cell is known.
std::pair<uint32_t, uint32_t> readyAt(const Cell& cell) {
  const Ciphertext* ciphertext = cell.get<Ciphertext>();
  if (ciphertext == nullptr || !ciphertext->isPending()) return {0, 0};
  return {ciphertext->round, ciphertext->depth};
}

void count(const Request& request, RequestCounts& counts) {
  if (std::holds_alternative<Selection>(request)) {
    counts.gCalls += answerCount(request);
    ++counts.signTests;
  } else if (const auto* products = std::get_if<ProductSum>(&request)) {
    counts.products += products->terms.size();
  } else {
    ++counts.splits;
  }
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

RunAhead::RunAhead(const CellArithmetic& arithmetic, Oracle* oracle,
                   std::function<void()> afterTrip, const std::atomic<bool>* cancel)
    : arithmetic_(arithmetic),
      oracle_(oracle),
      afterTrip_(std::move(afterTrip)),
      cancel_(cancel),
      readyLimit_(readyLimitFor(arithmetic.modulus().n())),
      blockedLimit_(kBlockedPerReady * readyLimit_),
      answerLimit_(windowAnswers(bitLength(arithmetic.modulus().n()))) {
  if (oracle == nullptr) return;
  blockedLimit_ *= oracle->spread().ranks;
  answerLimit_ *= oracle->spread().ranks;
}

Cell RunAhead::admit(mpz_class x) {
  if (x <= 0 || x >= arithmetic_.modulus().nSquared()) throw NotACiphertext();
  if (skipsWork_) return Cell::boxed(Ciphertext{zero()});
  if (!arithmetic_.defers()) return arithmetic_.fromFraction({arithmetic_.ring().fromX(x), {}});
  if (inputs_.size() == kInputsAtOnce) convertInputs();
  inputs_.push_back(std::move(x));
  return inputCells_.emplace_back(Cell::boxed(Ciphertext{}));
}

void RunAhead::convertInputs() {
  auto cell = inputCells_.begin();
  for (Residue& residue : arithmetic_.ring().fromX(inputs_)) {
    cell++->get<Ciphertext>()->value = {std::move(residue), {}};
  }
  inputs_.clear();
  inputCells_.clear();
}

Round& RunAhead::round(uint32_t index) {
  if (index >= rounds_.size()) rounds_.resize(index + 1);
  return rounds_[index];
}

void RunAhead::makeRoom() {
  if (readyCells_ >= readyLimit_) doReadyWork();
  if (blockedCells_ + actions_.size() >= blockedLimit_ || waitingAnswers_ >= answerLimit_) settle();
}

Cell RunAhead::defer(CipherSum sum) {
  const auto [roundIndex, depth] = std::max({readyAt(sum.ciphertext), readyAt(sum.addend)});
  Cell result =
      Cell::boxed(Ciphertext{{}, roundIndex, depth + 1, products_.add(sum.ciphertext, sum.addend)});
  auto& layers = round(roundIndex).layers;
  if (depth >= layers.size()) layers.resize(depth + 1);
  layers[depth].push_back({std::move(sum), result});
  ++(roundIndex == 0 ? readyCells_ : blockedCells_);
  makeRoom();
  return result;
}

std::vector<Cell> RunAhead::request(Request request, std::span<const BoundedCell> operands) {
  uint32_t roundIndex = 0;
  for (const auto& [cell, bound] : operands) roundIndex = std::max(roundIndex, readyAt(cell).first);
  std::vector<Cell> answers(answerCount(request));
  for (Cell& answer : answers) answer = Cell::boxed(Ciphertext{{}, roundIndex + 1, 0});

  Round& due = round(roundIndex);
  for (uint32_t* value : valuesOf(request)) *value = due.operands.add(operands[*value]);
  due.requests.push_back(std::move(request));
  std::ranges::copy(answers, std::back_inserter(due.answers));
  waitingAnswers_ += answers.size();
  blockedCells_ += operands.size() + answers.size();
  makeRoom();
  return answers;
}

Cell RunAhead::deferProduct(const BoundedCell& left, const BoundedCell& right) {
  ++asked_.products;
  return Cell::boxed(Ciphertext{zero(), 0, 0, products_.multiply(left, right)});
}

void RunAhead::then(std::function<void()> action) {
  if (actions_.empty()) {
    if (!skipsWork_) action();
    return;
  }
  actions_.push_back({{}, [action = std::move(action)](const mpz_class&) { action(); }});
  ++readyCells_;
  makeRoom();
}

void RunAhead::then(Cell cell, std::function<void(const mpz_class&)> action) {
  actions_.push_back({std::move(cell), std::move(action)});
  ++readyCells_;
  makeRoom();
}

void RunAhead::doReadyWork() {
  convertInputs();
  readyCells_ = 0;
  for (auto& layer : std::exchange(round(0).layers, {})) evaluate(std::exchange(layer, {}));
  const auto blocked = std::ranges::find_if(actions_, [](const Action& action) {
    return action.cell && readyAt(*action.cell).first > 0;
  });
  const std::vector<Action> ready(std::make_move_iterator(actions_.begin()),
                                  std::make_move_iterator(blocked));
  actions_.erase(actions_.begin(), blocked);
  act(ready);
}

void RunAhead::settle() {
  convertInputs();
  readyCells_ = blockedCells_ = waitingAnswers_ = 0;
  for (const Cell& merged : mergeAnswers(rounds_)) merged.get<Ciphertext>()->value = zero();
  // Work is dropped as it is done, so that values that nothing else needs are freed early.
  for (Round& round : std::exchange(rounds_, {})) {
    for (std::vector<Addition>& layer : round.layers) evaluate(std::exchange(layer, {}));
    answer(std::move(round));
  }
  act(std::exchange(actions_, {}));
}

Fraction RunAhead::zero() const {
  return {arithmetic_.ring().copy(arithmetic_.ring().one()), {}};
}

void RunAhead::evaluate(std::span<const Addition> layer) const {
  throwIfCancelled(cancel_);
  if (skipsWork_) {
    for (const Addition& addition : layer) addition.result.get<Ciphertext>()->value = zero();
    return;
  }
  std::vector<Ciphertext*> doubled;
  for (const Addition& addition : layer) {
    if (Ciphertext* fraction = addition.sum.doubledFraction()) doubled.push_back(fraction);
  }
  std::ranges::sort(doubled);
  doubled.erase(std::unique(doubled.begin(), doubled.end()), doubled.end());
  divideOutInPlace(arithmetic_.ring(), doubled);

  const auto evaluateOne = [&](size_t index) {
    layer[index].result.get<Ciphertext>()->value = arithmetic_.evaluate(layer[index].sum);
  };
  parallelFor(layer.size(), evaluateOne, kSumsInSlice);
}

void RunAhead::answer(Round round) {
  if (round.requests.empty()) return;
  for (const Request& request : round.requests) count(request, asked_);
  ++asked_.roundTrips;
  if (skipsWork_) {
    for (const Cell& answer : round.answers) answer.get<Ciphertext>()->value = zero();
    return;
  }
  if (oracle_ == nullptr) throw RunError("the program needs an oracle to answer G");
  std::vector<Residue> totals = oracle_->answerInRing(
      arithmetic_.ring(), {valuesIn(round.operands.cells()), round.operands.bounds(),
                           std::move(round.requests), std::move(round.totalOf)});
  for (size_t index = 0; index < totals.size(); ++index) {
    round.answers[index].get<Ciphertext>()->value = {std::move(totals[index]), {}};
  }
  afterTrip_();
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

std::vector<HeldValue> RunAhead::valuesIn(std::span<const Cell> cells) const {
  const Modulus& modulus = arithmetic_.modulus();
  std::vector<HeldValue> values;
  values.reserve(cells.size());
  for (const Cell& cell : cells) {
    if (cell.get<Ciphertext>() != nullptr) {
      values.emplace_back(cell.fraction());
    } else {
      values.emplace_back(mpz_class(modulus.x(arithmetic_.toValue(cell)) % modulus.nSquared()));
    }
  }
  return values;
}

std::vector<mpz_class> RunAhead::toX(std::span<const Cell> cells) const {
  return toXForms(arithmetic_.ring(), valuesIn(cells));
}

}  // namespace secc::runtime
