#include "runtime/host/run_program.h"

#include <functional>

#include "runtime/host/host_port.h"
#include "runtime/host/run_ahead.h"
#include "runtime/machine/cell_arithmetic.h"
#include "runtime/machine/fault.h"
#include "runtime/machine/processor.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// One run of a compiled program.
class ProgramRun {
 public:
  ProgramRun(const Image& image, const Manifest& manifest, Oracle* oracle,
             const RunOptions& options)
      : manifest_(manifest),
        options_(options),
        arithmetic_(image.header.modulus),
        work_(arithmetic_, oracle, std::bind_front(&ProgramRun::reportProgress, this),
              options.cancel),
        processor_(image, arithmetic_, machineOptions()) {
    // An embedded G branches on every result, so there would be nothing to run ahead of.
    if (!isEmbedded()) arithmetic_.deferTo(&work_);
  }

  void skipWork() { work_.skipWork(); }

  RunCounts run(InputSource& inputs, RecordSink& sink) {
    HostPort port(arithmetic_, manifest_, work_, inputs, sink);
    try {
      processor_.run(port);
      port.requireEnd();
    } catch (const MachineFault&) {
      port.finish();
      throw;
    }
    port.finish();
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

  void reportProgress() {
    if (options_.progress) options_.progress(counts());
  }

  uint64_t counterAt(uint64_t address) {
    const Cell counter = processor_.memory().find(arithmetic_.open(Word{address}));
    return counter.isIndexBelow(UINT64_MAX) ? counter.index() : 0;
  }

  RunCounts counts() {
    RunCounts counts{work_.asked(), processor_.counts()};
    if (isEmbedded()) {
      counts.gCalls += counterAt(manifest_.gCallCounter);
      counts.signTests += counterAt(manifest_.signTestCounter);
    }
    return counts;
  }

  const Manifest& manifest_;
  const RunOptions& options_;
  CellArithmetic arithmetic_;
  RunAhead work_;
  Processor processor_;
};

}  // namespace

RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     Oracle* oracle, RecordSink& sink, const RunOptions& options) {
  if (image.header.modulus.isZero()) throw InputError("the image has no modulus");
  return ProgramRun(image, manifest, oracle, options).run(inputs, sink);
}

RunCounts rehearse(const Image& image, const Manifest& manifest, InputSource& inputs,
                   std::optional<uint64_t> maxSteps) {
  struct Discard final : RecordSink {
    void add(Record /*record*/) override {}
  } sink;
  RunOptions options;
  options.maxSteps = maxSteps;
  ProgramRun run(image, manifest, nullptr, options);
  run.skipWork();
  return run.run(inputs, sink);
}

}  // namespace secc::runtime
