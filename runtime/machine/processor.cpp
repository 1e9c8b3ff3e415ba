#include "runtime/machine/processor.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/machine/fault.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// Between two polls lie at most this many steps of the tight loop, or of the general code.
constexpr uint64_t kWordStepsInSlice = 1 << 20;
constexpr uint64_t kGeneralStepsInSlice = 1 << 10;

constexpr std::chrono::milliseconds kProgressPeriod(20);

}  // namespace

Processor::Processor(const Image& image, const CellArithmetic& arithmetic, MachineOptions options)
    : arithmetic_(arithmetic),
      tape_(arithmetic.tape()),
      options_(std::move(options)),
      memory_(image, arithmetic, options_.growMemory),
      instruction_(arithmetic.fromValue(image.start())) {
  for (const Value& watched : options_.watch) {
    const Cell address = arithmetic.fromValue(watched);
    if (!memory_.find(address).isAbsent() && address.isIndexBelow(memory_.array().size())) {
      arrayPasses_.resize(std::max(arrayPasses_.size(), address.index() + 1));
    } else {
      otherPasses_[watched] = 0;
    }
  }
}

std::vector<uint64_t> Processor::passCounts() const {
  std::vector<uint64_t> passes;
  for (const Value& watched : options_.watch) {
    const Cell address = arithmetic_.fromValue(watched);
    passes.push_back(address.isIndexBelow(arrayPasses_.size()) ? arrayPasses_[address.index()]
                                                               : otherPasses_.at(watched));
  }
  return passes;
}

void Processor::run(CellPort& port) {
  try {
    while (!hasHalted()) {
      poll();
      runSlice(port);
    }
  } catch (const MachineFault& fault) {
    const std::string address = arithmetic_.modulus().format(arithmetic_.toValue(instruction_));
    throw MachineFault(std::string(fault.what()) + ", in the instruction at " + quote(address));
  }
}

void Processor::poll() {
  throwIfCancelled(options_.cancel);
  if (!options_.progress) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - lastProgress_ < kProgressPeriod) return;
  lastProgress_ = now;
  options_.progress(counts_.total());
}

void Processor::runSlice(CellPort& port) {
  const uint64_t maxSteps = options_.maxSteps.value_or(std::numeric_limits<uint64_t>::max());
  if (counts_.total() == maxSteps) {
    throw MachineFault("the run exceeded the limit of " + std::to_string(maxSteps) + " steps");
  }
  const bool isLean = arrayPasses_.empty() && arithmetic_.words() == WordRange();
  uint64_t left = std::min(kWordStepsInSlice, maxSteps - counts_.total());
  for (uint64_t general = 0; general < kGeneralStepsInSlice && left != 0;) {
    uint64_t taken = 0;
    if (!options_.trace) {
      taken = !isLean ? runWords<false>(left) : transferInArray(port) ? 1 : runWords<true>(left);
    }
    if (taken == 0) {
      ++general;
      step(port);
    }
    left -= std::max<uint64_t>(taken, 1);
    if (tape_ != nullptr && tape_->room() <= 0) tape_->makeRoom(memory_);
    if (instruction_.is(-1)) return;
  }
}

[[gnu::flatten]] bool Processor::subtractShares(uint64_t address, Cell& target,
                                                const Cell& source) {
  if (tape_ == nullptr || tape_->room() <= 0) return false;
  if (!source.isShare()) {
    if (!source.isWord() || !target.isShare()) return false;
    if (!source.is(0)) memory_.set(address, tape_->subtract(target, source));
    ++counts_.mixed;
  } else if (target.isShare()) {
    memory_.set(address, tape_->subtractShares(target, source));
    ++counts_.secure;
  } else {
    if (!target.isWord()) return false;
    memory_.set(address, target.is(0) ? source.inverted() : tape_->subtract(target, source));
    ++counts_.mixed;
  }
  return true;
}

[[gnu::always_inline]] inline bool Processor::transferInArray(CellPort& port) {
  const std::span<Cell> cells = memory_.array();
  if (!instruction_.isIndexBelow(cells.size()) || instruction_.index() + 3 > cells.size()) {
    return false;
  }
  const Cell& a = cells[instruction_.index()];
  const Cell& b = cells[instruction_.index() + 1];
  const Cell& c = cells[instruction_.index() + 2];
  const Cell& address = a.is(-1) ? b : a;
  if ((!a.is(-1) && !b.is(-1)) || !address.isIndexBelow(cells.size()) || !c.isWord() ||
      &cells[address.index()] == &c || cells[address.index()].isAbsent()) {
    return false;
  }
  if (const uint64_t index = address.index(); b.is(-1)) {
    port.write(cells[index]);
  } else {
    memory_.set(index, port.read());
  }
  ++counts_.io;
  instruction_.overwriteWord(c.halves());
  return true;
}

template <bool kIsLean>
uint64_t Processor::runWords(uint64_t limit) {
  Cell* const cells = memory_.array().data();
  const uint64_t size = memory_.array().size();
  if (!instruction_.isIndexBelow(size)) return 0;

  const Cell* at = cells + instruction_.index();
  const Cell* const last = cells + size - std::min<uint64_t>(size, 3);
  uint64_t left = limit;
  const uint64_t privateBefore = counts_.secure + counts_.mixed;
  for (; left != 0 && at < last; --left) {
    const uint64_t a = at[0].index();
    const uint64_t b = at[1].index();
    const uint64_t c = at[2].index();
    if ((at[0].halves().high | at[1].halves().high | at[2].halves().high) != 0) [[unlikely]]
      break;
    if (a >= size || b >= size || c >= size || cells + b == at + 2) [[unlikely]]
      break;
    const Cell& source = cells[a];
    Cell& target = cells[b];
    // A third of all steps clear a cell. The next need not wait for what it held.
    if (kIsLean && a == b && (target.isWord() || target.isShare())) {
      counts_.secure += target.isShare() ? 1 : 0;
      target.overwriteWord({});
      at = cells + c;
      continue;
    }
    if (!Cell::areInnerWords(source, target)) [[unlikely]] {
      if (!kIsLean || cells + c != at + 3 || !subtractShares(b, target, source)) break;
      at += 3;
      continue;
    }
    const Halves difference = target.halves() - source.halves();
    if (!kIsLean && !arithmetic_.words().contains(difference.word())) [[unlikely]]
      break;
    target.overwriteWord(difference);
    if (!kIsLean && std::cmp_less(at - cells, arrayPasses_.size())) ++arrayPasses_[at - cells];
    at += 3;
    // Most instructions go on to the next either way. Testing for that first keeps the host's own
    // branches predictable, and lets it start on the next step before this one has a result.
    if (cells + c != at) [[unlikely]] {
      if (difference.word() <= 0) at = cells + c;
    }
  }
  instruction_ = Cell(at - cells);
  counts_.open += limit - left - (counts_.secure + counts_.mixed - privateBefore);
  return limit - left;
}

void Processor::step(CellPort& port) {
  const Cell addressOfB = arithmetic_.successor(instruction_);
  const Cell addressOfC = arithmetic_.successor(addressOfB);
  const Cell a = fetch(instruction_);
  const Cell b = fetch(addressOfB);
  observe(a, b);

  if (a.is(-1) || b.is(-1)) {
    transfer(port, a, b);
    instruction_ = fetch(addressOfC);
    return;
  }

  const Cell difference = subtract(a, b);
  Cell next = arithmetic_.successor(addressOfC);
  // Where C is the next instruction anyway, a ciphertext need not be worked out for Leq.
  const bool mayJump = !next.isWord() || !memory_.find(addressOfC).is(next.word());
  if (mayJump && options_.traceTest) {
    if (const auto open = CellArithmetic::integer(difference)) options_.traceTest(*open);
  }
  instruction_ = mayJump && arithmetic_.isLeq(difference) ? fetch(addressOfC) : std::move(next);
}

void Processor::observe(const Cell& a, const Cell& b) {
  if (instruction_.isIndexBelow(arrayPasses_.size())) {
    ++arrayPasses_[instruction_.index()];
  } else if (!otherPasses_.empty()) {
    const auto watched = otherPasses_.find(arithmetic_.toValue(instruction_));
    if (watched != otherPasses_.end()) ++watched->second;
  }
  if (options_.trace) {
    options_.trace(arithmetic_.toValue(instruction_), arithmetic_.toValue(a),
                   arithmetic_.toValue(b));
  }
}

void Processor::transfer(CellPort& port, const Cell& a, const Cell& b) {
  if (!a.is(-1)) {
    port.write(memory_.load(a));
  } else if (b.is(-1)) {
    port.echo();
  } else {
    memory_.load(b);
    memory_.put(b, port.read());
  }
  ++counts_.io;
}

Cell Processor::subtract(const Cell& a, const Cell& b) {
  const Cell source = memory_.load(a);
  const Cell target = memory_.load(b);
  Cell difference = arithmetic_.subtract(target, source);
  memory_.put(b, difference);

  if (CellArithmetic::isOpen(source) != CellArithmetic::isOpen(target)) {
    ++counts_.mixed;
  } else {
    ++(CellArithmetic::isOpen(source) ? counts_.open : counts_.secure);
  }
  return difference;
}

}  // namespace secc::runtime
