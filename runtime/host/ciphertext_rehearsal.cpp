#include "runtime/host/ciphertext_rehearsal.h"

#include <algorithm>
#include <utility>

#include "runtime/garbling/transfer.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

constexpr size_t kTransferBytes = kTrees / 8;
constexpr size_t kTermBytes = 3 * sizeof(uint32_t);

size_t circuitBytes(const Circuit& circuit) {
  return circuit.inputBits * kTransferBytes + circuit.andGates() * kAndGateBytes;
}

}  // namespace

CiphertextRehearsal::CiphertextRehearsal(const WorkContext& context, Forecast& forecast)
    : manifest_(context.manifest),
      forecast_(forecast),
      keyBits_(bitLength(context.arithmetic.modulus().n())),
      limits_(windowLimits(context.arithmetic.modulus().n(), 1)),
      tape_(ringFor(0), [this](Memory& memory) { makeRoom(memory); }) {
  tape_.setRoom(static_cast<int64_t>(limits_.blocked));
}

// The bytes leave out that operands may share a slot, and answers a ciphertext.
void CiphertextRehearsal::request(std::span<const BoundedCell> operands, size_t count,
                                  std::vector<Cell>& answers) {
  uint32_t round = 0;
  for (const auto& [cell, bound] : operands) {
    round = std::max(round, tape_.roundOf(cell));
    if (bound != port::Bound::open()) forecast_.bytes += slotBitsOf(bound, keyBits_) / 4;
  }
  for (size_t left = count; left > 0; --left) answers.push_back(tape_.fresh(round + 1));
  trips_ = std::max(trips_, round + 1);
  block(operands.size() + count);
  if ((waitingAnswers_ += count) >= limits_.answers) tape_.setRoom(0);
}

void CiphertextRehearsal::select(std::span<const BoundedCell> operands, size_t positiveCount,
                                 std::vector<Cell>& answers) {
  const size_t count = operands.size() - 1;
  const Circuit circuit =
      Circuit::sign(operands.front().bound, UINT16_MAX, positiveCount != 0, positiveCount != count);
  const size_t replies = circuit.outputBits() + count -
                         std::ranges::count(operands, port::Bound::open(), &BoundedCell::bound);
  forecast_.bytes += circuitBytes(circuit) + replies * keyBits_ / 4;
  ++asked_.signTests;
  asked_.gCalls += count;
  request(operands, count, answers);
}

void CiphertextRehearsal::split(const BoundedCell& x, std::span<const port::Field> fields,
                                std::vector<Cell>& answers) {
  Circuit circuit{Circuit::Kind::Bits, 1};
  for (const auto [first, width] : fields) {
    circuit.inputBits = std::max(circuit.inputBits, first + width);
    forecast_.bytes += width * sizeof(uint64_t) + keyBits_ / 4;
  }
  forecast_.bytes += circuitBytes(circuit);
  ++asked_.splits;
  request({&x, 1}, fields.size(), answers);
}

Cell CiphertextRehearsal::multiply(const BoundedCell& left, const BoundedCell& right) {
  ++asked_.products;
  if (manifest_.defersProducts) return tape_.fresh(0);
  forecast_.bytes += kTermBytes + keyBits_ / 4;
  std::vector<Cell> answers;
  request(std::array{left, right}, 1, answers);
  return answers.front();
}

Cell CiphertextRehearsal::random(unsigned bits) {
  unseals_ = true;
  forecast_.bytes += bits * (kTransferBytes + sizeof(Word256)) + keyBits_ / 4;
  return tape_.fresh(0);
}

// Sums that wait for no answer take no room, so what they took of the tape's comes back.
void CiphertextRehearsal::makeRoom(Memory& memory) {
  for (const Tape::Entries& ready : tape_.takeEntries(0)) tape_.takeRoom(-std::ssize(ready));
  if (tape_.room() <= 0 || waitingAnswers_ >= limits_.answers) settle();
  if (trips_ == 0 && tape_.shouldCollect(memory)) tape_.shares().compact(tape_.collect(&memory));
}

void CiphertextRehearsal::settle() {
  asked_.roundTrips += std::exchange(trips_, 0) + (std::exchange(unseals_, false) ? 1 : 0);
  waitingAnswers_ = 0;
  tape_.beginWindow();
  tape_.setRoom(static_cast<int64_t>(limits_.blocked));
}

}  // namespace secc::runtime
