#include "runtime/host/run_program.h"

#include <functional>
#include <memory>

#include "runtime/host/ciphertext_rehearsal.h"
#include "runtime/host/ciphertext_work.h"
#include "runtime/host/host_port.h"
#include "runtime/host/share_work.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/machine/fault.h"
#include "runtime/machine/processor.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// A ciphertext in an image is a private constant, whose plaintext lies within ±2^this.
constexpr unsigned kConstantBits = 96;

/// One run of a compiled program; or with a `forecast`, its rehearsal.
class ProgramRun {
 public:
  ProgramRun(const Image& image, const Manifest& manifest, const RunOptions& options,
             Forecast* forecast)
      : manifest_(manifest),
        options_(options),
        arithmetic_(image.header.modulus),
        context_{arithmetic_, manifest, std::bind_front(&ProgramRun::oracle, this),
                 std::bind_front(&ProgramRun::reportProgress, this), options.cancel},
        work_(makeWork(forecast)),
        processor_(image, arithmetic_, machineOptions()) {
    if (arithmetic_.tape() != nullptr) shareConstants();
  }

  RunCounts run(InputSource& inputs, RecordSink& sink) {
    Results results(context_, *work_, options_, sink);
    HostPort port(arithmetic_, *work_, inputs, results);
    try {
      processor_.run(port);
      port.requireEnd();
    } catch (const MachineFault&) {
      work_->finish();
      throw;
    }
    work_->finish();
    return counts();
  }

 private:
  bool isEmbedded() const { return manifest_.protection == Protection::Embedded; }

  Oracle& oracle() const {
    Oracle* oracle = options_.oracle ? options_.oracle() : nullptr;
    if (oracle == nullptr) throw NoOracle();
    return *oracle;
  }

  std::unique_ptr<PrivateWork> makeWork(Forecast* forecast) {
    const auto onTape = [&](auto work) {
      arithmetic_.recordOn(&work->tape());
      return work;
    };
    if (options_.cells == Cells::Shares) {
      const unsigned bits = options_.keep ? ringToKeep(manifest_) : manifest_.ringBits;
      return onTape(std::make_unique<ShareWork>(context_, ringFor(bits), forecast));
    }
    if (forecast != nullptr)
      return onTape(std::make_unique<CiphertextRehearsal>(context_, *forecast));
    const Oracle* spreading =
        manifest_.protection == Protection::Oracle && options_.oracle ? options_.oracle() : nullptr;
    auto work = std::make_unique<CiphertextWork>(
        context_, spreading != nullptr ? spreading->spread().ranks : 1);
    // An embedded G branches on every result, so there would be nothing to run ahead of.
    if (!isEmbedded()) arithmetic_.deferTo(work.get());
    return work;
  }

  void shareConstants() {
    Memory& memory = processor_.memory();
    for (size_t address = 0; address < memory.array().size(); ++address) {
      const Cell& cell = memory.array()[address];
      if (cell.get<Ciphertext>() == nullptr) continue;
      const mpz_class ciphertext = arithmetic_.modulus().x(arithmetic_.toValue(cell));
      memory.set(address, work_->admit(ciphertext, kConstantBits));
    }
  }

  MachineOptions machineOptions() {
    MachineOptions machine;
    machine.maxSteps = options_.maxSteps;
    machine.growMemory = true;
    machine.trace = options_.trace;
    machine.traceTest = options_.traceTest;
    machine.progress = [this](uint64_t /*steps*/) { reportProgress(); };
    machine.cancel = options_.cancel;
    return machine;
  }

  void reportProgress() {
    if (options_.progress) options_.progress(counts());
  }

  uint64_t counterAt(uint64_t address) {
    const Cell counter = processor_.memory().find(arithmetic_.open(Word{address}));
    return counter.isIndexBelow(UINT64_MAX) ? counter.index() : 0;
  }

  RunCounts counts() {
    RunCounts counts{work_->asked(), processor_.counts()};
    if (isEmbedded()) {
      counts.gCalls += counterAt(manifest_.gCallCounter);
      counts.signTests += counterAt(manifest_.signTestCounter);
    }
    return counts;
  }

  const Manifest& manifest_;
  const RunOptions& options_;
  CellArithmetic arithmetic_;
  WorkContext context_;
  std::unique_ptr<PrivateWork> work_;
  Processor processor_;
};

}  // namespace

RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     RecordSink& sink, const RunOptions& options) {
  if (image.header.modulus.isZero()) throw InputError("the image has no modulus");
  return ProgramRun(image, manifest, options, nullptr).run(inputs, sink);
}

Rehearsal rehearse(const Image& image, const Manifest& manifest, InputSource& inputs, Cells cells,
                   std::optional<uint64_t> maxSteps) {
  struct Discard final : RecordSink {
    void add(Record /*record*/) override {}
  } sink;
  RunOptions options;
  options.cells = cells;
  options.maxSteps = maxSteps;
  Rehearsal rehearsal;
  rehearsal.counts = ProgramRun(image, manifest, options, &rehearsal.forecast).run(inputs, sink);
  if (rehearsal.counts.roundTrips != 0) {
    const size_t directions = cells == Cells::Shares ? 2 : 1;
    rehearsal.forecast.bytes +=
        kOfferBytes + kReplyBytes + directions * kTreesBytes +
        (cells == Cells::Shares ? 1 : rehearsal.counts.roundTrips) * extensionBytes(kColumns);
  }
  return rehearsal;
}

Cells defaultCells(const Manifest& manifest) {
  return manifest.protection == Protection::Oracle && !manifest.steering ? Cells::Shares
                                                                         : Cells::Ciphertexts;
}

}  // namespace secc::runtime
