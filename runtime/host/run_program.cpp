#include "runtime/host/run_program.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/host/run_ahead.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/machine/fault.h"
#include "runtime/machine/processor.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

using port::Tag;

/// The most values on either side of a `Select` record.
constexpr int64_t kMaxSelectValues = int64_t{1} << 20;

[[noreturn]] void failProtocol(const std::string& how) {
  throw MachineFault("the image does not behave as secc's programs do: it " + how);
}

/// The host's side of support/port_protocol.h.
class HostPort final : public CellPort {
 public:
  HostPort(const CellArithmetic& arithmetic, RunAhead& work, InputSource& inputs, RecordSink& sink)
      : arithmetic_(arithmetic), work_(work), inputs_(inputs), sink_(sink) {}

  bool hasEnded() const { return hasEnded_; }

  Cell read() override {
    if (!answers_.empty()) {
      Cell answer = std::move(answers_.back());
      answers_.pop_back();
      return answer;
    }
    std::optional<PortItem> item = inputs_.next();
    if (!item) failProtocol("reads more inputs than it declares");
    return item->isCiphertext ? work_.admit(item->number)
                              : arithmetic_.open(std::move(item->number));
  }

  void write(const Cell& cell) override {
    if (hasEnded_) failProtocol("writes after its last record");
    if (!answers_.empty()) failProtocol("leaves answers unread");
    record_.push_back(cell);
    if (record_.size() < recordSize()) return;
    finishRecord();
    record_.clear();
    if (!arithmetic_.defers()) work_.settle();
  }

  void echo() override { failProtocol("echoes its input"); }

 private:
  mpz_class openField(size_t index) {
    record_[index] = arithmetic_.settled(record_[index]);
    std::optional<mpz_class> integer = CellArithmetic::integer(record_[index]);
    if (!integer) failProtocol("writes a ciphertext where an open number is due");
    return std::move(*integer);
  }

  int64_t field(size_t index) {
    const Cell& cell = record_[index];
    if (cell.isIndexBelow(kMaxSelectValues)) return static_cast<int64_t>(cell.index());
    const mpz_class integer = openField(index);
    if (!integer.fits_slong_p()) failProtocol("writes a number too large for its record");
    return integer.get_si();
  }

  size_t countField(size_t index) {
    const int64_t count = field(index);
    if (count < 0 || count > kMaxSelectValues) {
      failProtocol("asks for " + std::to_string(count) + " answers at once");
    }
    return count;
  }

  /// How many cells the record takes, as far as its beginning shows.
  size_t recordSize() {
    switch (static_cast<Tag>(field(0))) {
      case Tag::Select:
        return record_.size() < 3 ? 4 : 4 + countField(1) + countField(2);
      case Tag::BoundedSelect:
        return record_.size() < 3 ? 4 : 5 + 2 * (countField(1) + countField(2));
      case Tag::Print:
      case Tag::Fault:
      case Tag::Exit:
        return 2;
      case Tag::Value:
      case Tag::PrivateFault:
        return 3;
    }
    failProtocol("writes the unknown tag " + std::to_string(field(0)));
  }

  void finishRecord() {
    const auto tag = static_cast<Tag>(field(0));
    const int64_t first = field(1);
    hasEnded_ = tag == Tag::Fault || tag == Tag::Exit;
    switch (tag) {
      case Tag::Select:
        answers_ = work_.select({record_.begin() + 3, record_.end()}, first);
        std::ranges::reverse(answers_);
        break;
      case Tag::BoundedSelect: {
        std::vector<Cell> operands;
        for (size_t at = 4; at < record_.size(); at += 2) operands.push_back(record_[at]);
        answers_ = work_.select(std::move(operands), first);
        std::ranges::reverse(answers_);
        break;
      }
      case Tag::Print:
        work_.then([this, first] { sink_.print(first); });
        break;
      case Tag::Value:
        finishValue(port::ValueFormat::decode(first));
        break;
      case Tag::Fault:
        work_.then([this, first] { sink_.fault(first); });
        break;
      case Tag::PrivateFault:
        work_.then(record_[2], [this, first](const mpz_class& x) { sink_.privateFault(first, x); });
        break;
      case Tag::Exit:
        work_.then([this, first] { sink_.exit(first); });
        break;
    }
  }

  void finishValue(port::ValueFormat format) {
    if (format.isPrivate) {
      work_.then(record_[2],
                 [this, format](const mpz_class& x) { sink_.value(format, {x, true}); });
    } else {
      work_.then([this, format, item = PortItem{openField(2)}] { sink_.value(format, item); });
    }
  }

  const CellArithmetic& arithmetic_;
  RunAhead& work_;
  InputSource& inputs_;
  RecordSink& sink_;
  std::vector<Cell> record_;   ///< The one being written.
  std::vector<Cell> answers_;  ///< Those not yet read, the next one last.
  bool hasEnded_ = false;
};

/// One run of a compiled program.
class ProgramRun {
 public:
  ProgramRun(const Image& image, const Manifest& manifest, Oracle* oracle,
             const RunOptions& options)
      : manifest_(manifest),
        oracle_(oracle),
        options_(options),
        arithmetic_(image.header.modulus),
        work_(arithmetic_, std::bind_front(&ProgramRun::ask, this), options.cancel),
        processor_(image, arithmetic_, machineOptions()) {
    // An embedded G branches on every result, so there would be nothing to run ahead of.
    if (!isEmbedded()) arithmetic_.deferTo(&work_);
  }

  RunCounts run(InputSource& inputs, RecordSink& sink) {
    HostPort port(arithmetic_, work_, inputs, sink);
    try {
      processor_.run(port);
      if (!port.hasEnded()) failProtocol("halts without an exit status");
    } catch (const MachineFault&) {
      work_.settle();
      throw;
    }
    work_.settle();
    return counts();
  }

 private:
  bool isEmbedded() const { return manifest_.protection == Protection::Embedded; }

  MachineOptions machineOptions() {
    MachineOptions machine;
    machine.maxSteps = options_.maxSteps;
    machine.growMemory = true;
    machine.trace = options_.trace;
    machine.progress = [this](uint64_t /*steps*/) { reportProgress(); };
    machine.cancel = options_.cancel;
    return machine;
  }

  std::vector<mpz_class> ask(std::span<const Selection> batch) {
    if (oracle_ == nullptr) throw RunError("the program needs an oracle to answer G");
    std::vector<mpz_class> answers = oracle_->answer(batch);
    asked_.gCalls += answers.size();
    asked_.signTests += batch.size();
    ++asked_.roundTrips;
    reportProgress();
    return answers;
  }

  void reportProgress() {
    if (options_.progress) options_.progress(counts());
  }

  uint64_t counterAt(uint64_t address) {
    const Cell counter = processor_.memory().find(arithmetic_.open(Word{address}));
    return counter.isIndexBelow(UINT64_MAX) ? counter.index() : 0;
  }

  RunCounts counts() {
    RunCounts counts = asked_;
    counts.instructions = processor_.counts();
    if (isEmbedded()) {
      counts.gCalls += counterAt(manifest_.gCallCounter);
      counts.signTests += counterAt(manifest_.signTestCounter);
    }
    return counts;
  }

  const Manifest& manifest_;
  Oracle* oracle_;
  const RunOptions& options_;
  CellArithmetic arithmetic_;
  RunAhead work_;
  Processor processor_;
  RunCounts asked_;
};

}  // namespace

RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     Oracle* oracle, RecordSink& sink, const RunOptions& options) {
  if (image.header.modulus.isZero()) throw InputError("the image has no modulus");
  return ProgramRun(image, manifest, oracle, options).run(inputs, sink);
}

}  // namespace secc::runtime
