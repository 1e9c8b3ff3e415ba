#include "runtime/host/ciphertext_work.h"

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
/// They take one round trip, and some 50 MB.
constexpr size_t kSealedAtOnce = size_t{1} << 16;
/// Leaves a sealed value exact but for a chance below 2^-120.
constexpr unsigned kUnsealingRingBits = 256;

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

WindowLimits windowLimits(const mpz_class& modulus, unsigned ranks) {
  return {ranks * kBlockedPerReady * readyLimitFor(modulus),
          ranks * windowAnswers(bitLength(modulus))};
}

CiphertextWork::CiphertextWork(WorkContext context, unsigned ranks)
    : context_(std::move(context)),
      arithmetic_(context_.arithmetic),
      readyLimit_(readyLimitFor(arithmetic_.modulus().n())),
      limits_(windowLimits(arithmetic_.modulus().n(), ranks)) {}

Cell CiphertextWork::admit(mpz_class x, unsigned /*bits*/) {
  if (x <= 0 || x >= arithmetic_.modulus().nSquared()) throw NotACiphertext();
  if (!arithmetic_.defers()) return arithmetic_.fromFraction({arithmetic_.ring().fromX(x), {}});
  if (inputs_.size() == kInputsAtOnce) convertInputs();
  inputs_.push_back(std::move(x));
  return inputCells_.emplace_back(Cell::boxed(Ciphertext{}));
}

void CiphertextWork::convertInputs() {
  auto cell = inputCells_.begin();
  for (Residue& residue : arithmetic_.ring().fromX(inputs_)) {
    cell++->get<Ciphertext>()->value = {std::move(residue), {}};
  }
  inputs_.clear();
  inputCells_.clear();
}

ShareWork& CiphertextWork::unsealer() {
  if (!unsealer_) unsealer_.emplace(context_, kUnsealingRingBits);
  if (unsealed_.size() == kSealedAtOnce) convertUnsealed();
  return *unsealer_;
}

void CiphertextWork::beginSealed(const mpz_class& seed, uint64_t position) {
  unsealer().beginSealed(seed, position);
}

Cell CiphertextWork::unseal(const Bits256& sealed, unsigned bits, bool isSigned) {
  return fromShare(unsealer().unseal(sealed, bits, isSigned));
}

Cell CiphertextWork::random(unsigned bits) {
  return fromShare(unsealer().random(bits));
}

Cell CiphertextWork::fromShare(Cell share) {
  unsealed_.push_back(std::move(share));
  Cell cell = unsealedCells_.emplace_back(Cell::boxed(Ciphertext{}));
  if (!arithmetic_.defers()) convertUnsealed();
  return cell;
}

void CiphertextWork::convertUnsealed() {
  if (unsealed_.empty()) return;
  auto cell = unsealedCells_.begin();
  for (Residue& residue : arithmetic_.ring().fromX(unsealer_->toCiphertexts(unsealed_))) {
    cell++->get<Ciphertext>()->value = {std::move(residue), {}};
  }
  ++asked_.roundTrips;
  unsealed_.clear();
  unsealedCells_.clear();
}

Round& CiphertextWork::round(uint32_t index) {
  if (index >= rounds_.size()) rounds_.resize(index + 1);
  return rounds_[index];
}

void CiphertextWork::makeRoom() {
  if (readyCells_ >= readyLimit_) doReadyWork();
  if (blockedCells_ >= limits_.blocked || waitingAnswers_ >= limits_.answers) settle();
}

Cell CiphertextWork::defer(CipherSum sum) {
  const uint32_t remainder = products_.add(sum.ciphertext, sum.addend);
  return enqueue({std::move(sum), {}}, remainder);
}

Cell CiphertextWork::enqueue(Addition addition, uint32_t remainder) {
  const auto [roundIndex, depth] =
      std::max(readyAt(addition.sum.ciphertext), readyAt(addition.sum.addend));
  Cell result = Cell::boxed(Ciphertext{{}, roundIndex, depth + 1, remainder});
  addition.result = result;
  auto& layers = round(roundIndex).layers;
  if (depth >= layers.size()) layers.resize(depth + 1);
  layers[depth].push_back(std::move(addition));
  ++(roundIndex == 0 ? readyCells_ : blockedCells_);
  makeRoom();
  return result;
}

// Only a key holder who answers requests can time the host.
Cell CiphertextWork::scale(const BoundedCell& x, const Cell& factor, int width) {
  const bool isTimed = context_.manifest.protection == Protection::Oracle;
  return enqueue({{x.cell, factor}, {}, isTimed ? width : 0},
                 products_.scale(x.cell, CellArithmetic::integer(factor).value()));
}

Cell CiphertextWork::lift(const Cell& open) {
  const ResidueRing& ring = arithmetic_.ring();
  return Cell::boxed(
      Ciphertext{{ring.addOpen(ring.one(), CellArithmetic::integer(open).value()), {}}});
}

Cell CiphertextWork::ifAny(const Cell& count, const Cell& value) {
  return scale({CellArithmetic::isOpen(count) ? lift(count) : count, {}}, value, 0);
}

void CiphertextWork::select(std::span<const BoundedCell> operands, size_t positiveCount,
                            std::vector<Cell>& answers) {
  Selection selection;
  for (uint32_t index = 1; index < operands.size(); ++index) {
    selection.values[index <= positiveCount ? Selection::kPositive : Selection::kNegative]
        .push_back(index);
  }
  request(std::move(selection), operands, answers);
}

void CiphertextWork::split(const BoundedCell& x, std::span<const port::Field> fields,
                           std::vector<Cell>& answers) {
  request(Split{0, {fields.begin(), fields.end()}}, {&x, 1}, answers);
}

// A product that no oracle is asked for is the remainder of a ciphertext of 0.
Cell CiphertextWork::multiply(const BoundedCell& left, const BoundedCell& right) {
  if (context_.manifest.defersProducts) {
    ++asked_.products;
    return Cell::boxed(Ciphertext{zero(), 0, 0, products_.multiply(left, right)});
  }
  std::vector<Cell> answers;
  request(ProductSum{{{0, 1}}}, std::array{left, right}, answers);
  return answers.front();
}

// Where an open input steers, it may decide whether two operands are one ciphertext.
void CiphertextWork::request(Request request, std::span<const BoundedCell> operands,
                             std::vector<Cell>& answers) {
  uint32_t roundIndex = 0;
  for (const auto& [cell, bound] : operands) roundIndex = std::max(roundIndex, readyAt(cell).first);
  Round& due = round(roundIndex);
  const size_t count = answerCount(request);
  for (size_t left = count; left > 0; --left) {
    answers.push_back(due.answers.emplace_back(Cell::boxed(Ciphertext{{}, roundIndex + 1, 0})));
  }
  for (uint32_t* value : valuesOf(request)) {
    *value = context_.manifest.steering ? due.operands.addApart(operands[*value])
                                        : due.operands.add(operands[*value]);
  }
  due.requests.push_back(std::move(request));
  waitingAnswers_ += count;
  blockedCells_ += operands.size() + count;
  makeRoom();
}

void CiphertextWork::beginFile(RecordSink& sink) {
  files_.emplace_back(context_.manifest, sink);
}

void CiphertextWork::deliver(Record record) {
  hold({&files_.back(), std::move(record), std::nullopt});
}

void CiphertextWork::deliver(Record record, const Cell& value, unsigned /*bits*/) {
  hold({&files_.back(), std::move(record), value});
}

void CiphertextWork::deliverAsInput(const Cell& value, unsigned bits) {
  deliver({}, value, bits);
}

void CiphertextWork::hold(Delivery delivery) {
  deliveries_.push_back(std::move(delivery));
  ++readyCells_;
  ++blockedCells_;
  makeRoom();
}

void CiphertextWork::finish() {
  settle();
  for (ProductResults& file : files_) file.finish(products_, arithmetic_);
}

void CiphertextWork::doReadyWork() {
  convertInputs();
  convertUnsealed();
  readyCells_ = 0;
  for (auto& layer : std::exchange(round(0).layers, {})) evaluate(std::exchange(layer, {}));
  const auto blocked = std::ranges::find_if(deliveries_, [](const Delivery& delivery) {
    return delivery.cell && readyAt(*delivery.cell).first > 0;
  });
  std::vector<Delivery> ready(std::make_move_iterator(deliveries_.begin()),
                              std::make_move_iterator(blocked));
  deliveries_.erase(deliveries_.begin(), blocked);
  handOver(std::move(ready));
}

void CiphertextWork::settle() {
  convertInputs();
  convertUnsealed();
  readyCells_ = blockedCells_ = waitingAnswers_ = 0;
  for (const Cell& merged : mergeAnswers(rounds_)) merged.get<Ciphertext>()->value = zero();
  // Work is dropped as it is done, so that values that nothing else needs are freed early.
  for (Round& round : std::exchange(rounds_, {})) {
    for (std::vector<Addition>& layer : round.layers) evaluate(std::exchange(layer, {}));
    answer(std::move(round));
  }
  handOver(std::exchange(deliveries_, {}));
}

Fraction CiphertextWork::zero() const {
  return {arithmetic_.ring().copy(arithmetic_.ring().one()), {}};
}

void CiphertextWork::evaluate(std::span<const Addition> layer) const {
  throwIfCancelled(context_.cancel);
  std::vector<Ciphertext*> doubled;
  for (const auto& [sum, result, factorWidth] : layer) {
    const CipherSum firstStep{sum.ciphertext, factorWidth ? sum.ciphertext : sum.addend};
    if (Ciphertext* fraction = firstStep.doubledFraction()) doubled.push_back(fraction);
  }
  std::ranges::sort(doubled);
  doubled.erase(std::unique(doubled.begin(), doubled.end()), doubled.end());
  divideOutInPlace(arithmetic_.ring(), doubled);

  const auto evaluateOne = [&](size_t index) {
    const auto& [sum, result, factorWidth] = layer[index];
    Fraction& value = result.get<Ciphertext>()->value;
    if (!factorWidth) {
      value = arithmetic_.evaluate(sum);
      return;
    }
    const mpz_class factor = CellArithmetic::integer(sum.addend).value();
    value = *factorWidth == 0
                ? power(arithmetic_.ring(), sum.ciphertext.fraction(), factor)
                : hiddenPower(arithmetic_.ring(), sum.ciphertext.fraction(), factor, *factorWidth);
  };
  parallelFor(layer.size(), evaluateOne, kSumsInSlice);
}

void CiphertextWork::answer(Round round) {
  if (round.requests.empty()) return;
  for (const Request& request : round.requests) count(request, asked_);
  ++asked_.roundTrips;
  std::vector<Residue> totals = context_.oracle().answerInRing(
      arithmetic_.ring(), {valuesIn(arithmetic_, round.operands.cells()), round.operands.bounds(),
                           std::move(round.requests), std::move(round.totalOf)});
  for (size_t index = 0; index < totals.size(); ++index) {
    round.answers[index].get<Ciphertext>()->value = {std::move(totals[index]), {}};
  }
  context_.afterTrip();
}

void CiphertextWork::handOver(std::vector<Delivery> deliveries) const {
  std::vector<Cell> cells;
  for (const Delivery& delivery : deliveries) {
    if (delivery.cell) cells.push_back(*delivery.cell);
  }
  std::vector<mpz_class> numbers = toXForms(arithmetic_.ring(), valuesIn(arithmetic_, cells));
  auto number = numbers.begin();
  for (auto& [file, record, cell] : deliveries) {
    throwIfCancelled(context_.cancel);
    if (cell) record.item = {std::move(*number++), true};
    file->add(std::move(record), cell ? DeferredProducts::remainderOf(*cell) : 0);
  }
}

}  // namespace secc::runtime
