#include "backend/evaluate/evaluate.h"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <random>
#include <ranges>

#include "backend/evaluate/bytecode.h"
#include "backend/evaluate/chain_finder.h"
#include "backend/evaluate/plaintexts.h"
#include "support/error.h"
#include "support/image/real_format.h"

namespace secc::backend {
namespace {

using evaluator::Bytecode;
using evaluator::CallSite;
using evaluator::Int128;
using evaluator::Int256;
using evaluator::Opcode;
using evaluator::Operation;
using evaluator::Uint128;

/// Cells that take room only once they are touched, handed out from one end.
class Memory {
 public:
  uint64_t end() const { return end_; }

  uint64_t take(uint64_t cells) {
    if (cells > kMaxCells - end_) throw RunError("the program needs more than 2^28 memory cells");
    end_ += cells;
    if (pages_.size() <= end_ / kPageCells) pages_.resize(end_ / kPageCells + 1);
    return end_ - cells;
  }

  /// Protects all cells taken so far from `giveBack`.
  void keep() { kept_ = end_; }

  void giveBack(uint64_t from) {
    from = std::max(from, kept_);
    clear(from, end_ - from);
    end_ = from;
  }

  Int256& at(Uint128 address) {
    ensure(address > 0 && address < end_, "every access is inside an object");
    std::unique_ptr<Page>& page = pages_[address / kPageCells];
    if (page == nullptr) page = std::make_unique<Page>();
    return (*page)[address % kPageCells];
  }

  void clear(uint64_t from, uint64_t cells) {
    ensure(from <= end_ && cells <= end_ - from, "only objects are cleared");
    for (uint64_t address = from; address < from + cells; ++address) {
      if (pages_[address / kPageCells] != nullptr) at(address) = {};
    }
  }

 private:
  static constexpr uint64_t kMaxCells = uint64_t{1} << 28;
  static constexpr uint64_t kPageCells = 512;
  using Page = std::array<Int256, kPageCells>;

  std::vector<std::unique_ptr<Page>> pages_;
  uint64_t end_ = 0;
  uint64_t kept_ = 0;
};

Int256 truth(bool holds) {
  return Int256::of(holds ? -1 : 0);
}

Uint128 divide(Opcode opcode, const Int256& a, const Int256& b, unsigned bits) {
  ensure(!b.isZero(), "divisors are not zero in lowered form");
  if (opcode == Opcode::DivideUnsigned) return a.asUnsigned(bits) / b.asUnsigned(bits);
  if (opcode == Opcode::RemainderUnsigned) return a.asUnsigned(bits) % b.asUnsigned(bits);
  const bool negates = b.asSigned() == -1;  // Apart, since the least value would overflow.
  if (opcode == Opcode::DivideSigned) return negates ? -a.low : a.asSigned() / b.asSigned();
  return negates ? 0 : a.asSigned() % b.asSigned();
}

Uint128 shift(Opcode opcode, const Int256& a, const Int256& b, unsigned bits) {
  const Uint128 count = b.asUnsigned(bits);
  ensure(count < bits, "shifts are in range in lowered form");
  if (opcode == Opcode::ShiftLeft) return a.low << count;
  return opcode == Opcode::ShiftRightSigned ? a.asSigned() >> count : a.asUnsigned(bits) >> count;
}

port::Bound boundIn(const Operation& check) {
  return port::Bound::decode(static_cast<int32_t>(check.b));
}

class Evaluator {
 public:
  Evaluator(ir::Program& program, port::PlainHost& host, PrivateFaults privateFaults, uint64_t seed)
      : manifest_(program.manifest),
        ringBits_(program.manifest.ringBits),
        host_(host),
        privateFaults_(privateFaults),
        code_(evaluator::decode(program)),
        registers_(std::move(code_.registers)),
        executions_(code_.operations.size()),
        scalingAdditions_(code_.operations.size()),
        draws_(seed) {
    memory_.take(code_.firstFreeCell);
    for (const auto& [address, value] : code_.memory) memory_.at(address) = Int256::of(value);
  }

  /// Calls `watch` with the position of each operation that it has done.
  template <typename Watch>
  void run(uint64_t maxSteps, const Watch& watch) {
    for (uint64_t steps = 0; isRunning_; ++steps) {
      if (steps == maxSteps) {
        throw RunError("the program did not end within " + std::to_string(maxSteps) + " steps");
      }
      const uint32_t position = next_++;
      if (libraryCost_ == nullptr) {
        ++executions_[position];
      } else {
        count(*libraryCost_, position, 1, 0);
      }
      execute(code_.operations[position]);
      watch(position);
    }
  }

  Chain runForChain(uint64_t maxSteps) {
    evaluator::ChainFinder finder(code_, registers_.size());
    run(maxSteps, [&](uint32_t position) { finder.follow(position, registers_); });
    return finder.longest();
  }

  CostByLine costs() const {
    CostByLine byLine;
    for (size_t index = 0; index < executions_.size(); ++index) {
      if (executions_[index] == 0 || code_.operations[index].opcode == Opcode::Copy) continue;
      count(byLine[code_.lineOf(index)], index, executions_[index], scalingAdditions_[index]);
    }
    for (const auto& [call, cost] : libraryCosts_) byLine[code_.lineOf(call)] += cost;
    return byLine;
  }

 private:
  struct Activation {
    uint32_t call = 0;  ///< The position of the operation.
    uint64_t memoryEnd = 0;
    Cost* libraryCost = nullptr;
  };

  /// Adds so many executions of one operation. `additions` are those of its scalings.
  void count(Cost& cost, size_t index, uint64_t executions, uint64_t additions) const {
    const Opcode opcode = code_.operations[index].opcode;
    if (opcode == Opcode::Copy) return;
    if (opcode == Opcode::IfPositive || opcode == Opcode::IfNegative) {
      cost.gCalls += executions;
      if (code_.operations[index - 1].opcode != opcode) cost.signs += executions;
    } else if (opcode == Opcode::SignTest) {
      cost.signTests += executions;
    } else if (opcode == Opcode::Product) {
      cost.products += executions;
    } else if (opcode == Opcode::Split) {
      cost.splits += executions;
    } else if (opcode == Opcode::BitField) {
      cost.fields += executions;
    } else if (opcode == Opcode::Random) {
      cost.randomBits += executions * code_.operations[index].bits;
    } else if (opcode == Opcode::CheckBound) {
      const port::Bound bound = boundIn(code_.operations[index]);
      (bound == port::Bound::none() ? cost.unboundedOperands : cost.boundedOperands) += executions;
      cost.boundedBits += executions * bound.bits;
    } else if (opcode == Opcode::CipherAdd || opcode == Opcode::CipherSubtract) {
      cost.additions += executions;
    } else if (opcode == Opcode::CipherScale) {
      cost.additions += additions;
    } else {
      cost.openOperations += executions;
    }
  }

  [[gnu::always_inline]] void execute(const Operation& operation) {
    const auto a = [&]() -> const Int256& { return registers_[operation.a]; };
    const auto b = [&]() -> const Int256& { return registers_[operation.b]; };
    const auto holds = [&] { return !registers_[operation.c].isZero(); };
    const auto set = [&](const Int256& value) { registers_[operation.result] = value; };
    const auto wrap = [&](Uint128 value) { set(Int256::wrapped(value, operation.bits)); };
    switch (operation.opcode) {
      using enum Opcode;
        // clang-format off
      case Add: return wrap(a().low + b().low);
      case Subtract: return wrap(a().low - b().low);
      case Multiply: return wrap(a().low * b().low);
      case DivideUnsigned: case DivideSigned: case RemainderUnsigned: case RemainderSigned:
        return wrap(divide(operation.opcode, a(), b(), operation.bits));
      case ShiftLeft: case ShiftRightUnsigned: case ShiftRightSigned:
        return wrap(shift(operation.opcode, a(), b(), operation.bits));
      case And: return wrap(a().low & b().low);
      case Or: return wrap(a().low | b().low);
      case Xor: return wrap(a().low ^ b().low);
      // Extending the sign keeps the unsigned order too.
      case Equal: return set(truth(a().low == b().low));
      case NotEqual: return set(truth(a().low != b().low));
      case LessSigned: return set(truth(a().asSigned() < b().asSigned()));
      case LessUnsigned: return set(truth(a().low < b().low));
      case AtMostSigned: return set(truth(a().asSigned() <= b().asSigned()));
      case AtMostUnsigned: return set(truth(a().low <= b().low));
      case Truncate: return wrap(a().low);
      case ZeroExtend: return set({a().asUnsigned(operation.bits), 0});
      case Copy: return set(a());
      case Choose: return set(holds() ? a() : b());

      case Load: return set(memory_.at(a().low));
      case Store: memory_.at(a().low) = b(); return;
      case Clear: return memory_.clear(a().low, b().low);
      case Local: return set(Int256::of(memory_.take(a().low)));
      case Allocate: set(Int256::of(memory_.take(a().low))); return memory_.keep();

      case Jump: next_ = operation.a; return;
      case JumpUnless: if (!holds()) next_ = operation.a; return;
      case Call: return call(code_.calls[operation.a]);
      case Return: return returnWith(a());
      case Unreachable: throw InternalError("the run reached `unreachable`");

      case CipherAdd: return set(asPlaintext(a() + b()));
      case CipherSubtract: return set(asPlaintext(a() - b()));
      case CipherScale:
        (libraryCost_ != nullptr ? libraryCost_->additions : scalingAdditions_[next_ - 1]) +=
            additionsToScale(b());
        return set(plaintextProduct(a(), b()));
      case CheckBound: return checkBound(a(), boundIn(operation));
      case SignTest: checkRing(fitsRing(a())); return set(asSeen(a()));
      case Split: return set(asSeen(a()));
      case IfPositive: return set(a().isPositive() ? b() : Int256{});
      case IfNegative: return set(a().isNegative() ? b() : Int256{});
      case Product: return set(plaintextProduct(a(), b()));
      case BitField: return set(takeField(a(), port::Field::decode(operation.b)));

      case Input: return wrap(host_.read());
      case PrivateInput: return set(Int256::of(host_.read()));
      case Random: return set({draws_() >> (64 - operation.bits), 0});
      case Print: printSite_ = a().asUnsigned(32); return host_.print(printSite_);
      case Output: return output(a().asUnsigned(32), b());
      case Fault: if (!a().isZero()) stopAtFault(b().asUnsigned(32)); return;
      case PrivateFault: return countFault(b().asUnsigned(32), a());
      case Exit: return exit(static_cast<int64_t>(a().low));
        // clang-format on
    }
  }

  void checkBound(const Int256& value, const port::Bound& bound) const {
    if (bound == port::Bound::none() || isBelow(value, bound.bits)) return;
    evaluator::refuseRequest(*code_.origins[next_ - 1], "sends " + toNumber(value).get_str() +
                                                            ", past its bound of " +
                                                            std::to_string(bound.bits) + " bits");
  }

  /// Whether `value` is what its low `ringBits` bits spell, with their sign.
  bool fitsRing(const Int256& value) const {
    return isBelow(value.isNegative() ? Int256::of(-1) - value : value, ringBits_ - 1);
  }

  void checkRing(bool suffices) const {
    if (suffices) return;
    evaluator::refuseRequest(*code_.origins[next_ - 1],
                             "needs a ring of more than " + std::to_string(ringBits_) + " bits");
  }

  Int256 takeField(const Int256& value, const port::Field& field) const {
    checkRing(field.first + field.width <= ringBits_ || fitsRing(value));
    return fieldOf(value, field);
  }

  void countFault(uint64_t site, const Int256& happens) {
    if (happens.isZero()) return;
    faultCount_ = asPlaintext(faultCount_ + happens);
    checkRing(faultCount_.isZero() || !fieldOf(faultCount_, {0, ringBits_}).isZero());
    if (awaitsFault()) firstFault_ = site;
  }

  /// Past its reach, the oracle may find any sign and any bits, and others the next time.
  Int256 asSeen(const Int256& value) {
    if (isBelow(value, port::kPlaintextBits)) return value;
    const Int256 sign = Int256::of(static_cast<Int128>(garbage_() % 3) - 1);
    return sign * value * Int256::of(garbage_());
  }

  void call(const CallSite& site) {
    const evaluator::Function& callee = code_.functions[site.callee];
    if (callee.stackCells) {
      stackCells_ += static_cast<int64_t>(*callee.stackCells);
      if (++depth_ > port::kMaxCallDepth || stackCells_ > port::kMaxStackCells) {
        return stopAtFault(
            addFaultSite(ir::locationOf(*code_.origins[next_ - 1]), ir::kStackFaultMessage));
      }
    }
    if (site.mayReenter) save(code_.functions[site.caller].lasting);
    save(site.arguments);
    restore(callee.parameters);
    activations_.push_back({next_ - 1, memory_.end(), libraryCost_});
    if (site.entersLibrary) libraryCost_ = &libraryCosts_[next_ - 1];
    next_ = callee.start;
  }

  void returnWith(Int256 result) {
    if (activations_.empty()) return exit(0);
    const Activation activation = activations_.back();
    activations_.pop_back();
    const Operation& operation = code_.operations[activation.call];
    const CallSite& site = code_.calls[operation.a];
    if (const auto& cells = code_.functions[site.callee].stackCells) {
      stackCells_ -= static_cast<int64_t>(*cells);
      --depth_;
    }
    if (site.mayReenter) restore(code_.functions[site.caller].lasting);
    memory_.giveBack(activation.memoryEnd);
    libraryCost_ = activation.libraryCost;
    registers_[operation.result] = result;
    next_ = activation.call + 1;
  }

  void save(const std::vector<uint32_t>& registers) {
    for (const uint32_t index : registers) saved_.push_back(registers_[index]);
  }

  void restore(const std::vector<uint32_t>& registers) {
    for (const uint32_t index : std::views::reverse(registers)) {
      registers_[index] = saved_.back();
      saved_.pop_back();
    }
  }

  void output(int64_t code, const Int256& value) {
    const auto format = port::ValueScale::formatIn(code);
    // After a fault, a value that `fits` may not.
    const bool isWhole = format.isExact || (format.fits && format.bits > ringBits_);
    if (format.isPrivate) checkRing(isWhole ? fitsRing(value) : format.bits <= ringBits_);
    if (code != format.encode() || format.bits > 128 || descaler_.hasDivisor()) {
      return outputScaled(code, value);
    }
    const Int256 reduced = format.isSigned ? Int256::wrapped(value.low, format.bits)
                                           : Int256{value.asUnsigned(format.bits), 0};
    if (format.isExact && reduced != value) noteOverflow();
    host_.value(reduced.asSigned());
  }

  void outputScaled(int64_t code, const Int256& value) {
    const mpz_class number = toNumber(value);
    if (number != signedValue(number, port::ValueScale::formatIn(code).bits)) noteOverflow();
    const std::optional<mpz_class> units = descaler_.take(port::ValueScale::decode(code), number);
    if (!units) return;
    if (bitLength(*units) > 1 + kRealWholeBits + kMaxFractionBits) noteOverflow();
    host_.value(evaluator::toInt256(*units).asSigned());
  }

  void noteOverflow() {
    if (!awaitsFault()) return;
    firstFault_ =
        addFaultSite(manifest_.prints.at(printSite_).location, port::kPrintOverflowMessage);
  }

  bool awaitsFault() const { return privateFaults_ == PrivateFaults::Report && !firstFault_; }

  uint64_t addFaultSite(SourceLocation location, const char* message) {
    manifest_.faults.push_back({std::move(location), message});
    return manifest_.faults.size() - 1;
  }

  void stopAtFault(uint64_t site) {
    isRunning_ = false;
    host_.fault(firstFault_.value_or(site));
  }

  void exit(int64_t status) {
    if (firstFault_) return stopAtFault(*firstFault_);
    isRunning_ = false;
    host_.exit(status);
  }

  Manifest& manifest_;
  unsigned ringBits_;
  port::PlainHost& host_;
  port::Descaler descaler_;
  PrivateFaults privateFaults_;
  Bytecode code_;
  std::vector<Int256> registers_;
  std::vector<uint64_t> executions_;  ///< By operation, as is the next.
  std::vector<uint64_t> scalingAdditions_;
  std::mt19937_64 draws_;
  /// Work inside our headers counts for the call that entered them, by its position.
  std::map<uint32_t, Cost> libraryCosts_;
  Cost* libraryCost_ = nullptr;
  Memory memory_;
  std::vector<Activation> activations_;
  std::vector<Int256> saved_;
  uint32_t next_ = 0;
  bool isRunning_ = true;
  int64_t depth_ = 0;
  int64_t stackCells_ = 0;
  uint64_t printSite_ = 0;
  Int256 faultCount_;
  std::minstd_rand garbage_;
  std::optional<uint64_t> firstFault_;  ///< Of those that do not stop the run.
};

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  for (uint64_t Cost::* count :
       {&Cost::gCalls, &Cost::signTests, &Cost::signs, &Cost::products, &Cost::splits,
        &Cost::fields, &Cost::boundedOperands, &Cost::boundedBits, &Cost::unboundedOperands,
        &Cost::randomBits, &Cost::additions, &Cost::openOperations}) {
    this->*count += other.*count;
  }
  return *this;
}

CostByLine evaluate(ir::Program& program, port::PlainHost& host, std::optional<uint64_t> maxSteps,
                    PrivateFaults privateFaults, Chain* longest, uint64_t seed) {
  Evaluator evaluator(program, host, privateFaults, seed);
  const uint64_t limit = maxSteps.value_or(std::numeric_limits<uint64_t>::max());
  if (longest != nullptr) {
    *longest = evaluator.runForChain(limit);
  } else {
    evaluator.run(limit, [](uint32_t /*position*/) {});
  }
  return evaluator.costs();
}

}  // namespace secc::backend
