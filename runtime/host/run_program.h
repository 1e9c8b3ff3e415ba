#pragma once

#include <gmpxx.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/formats/image.h"
#include "runtime/formats/record.h"
#include "runtime/machine/machine.h"
#include "runtime/oracle/oracle.h"
#include "support/manifest.h"
#include "support/port_protocol.h"

namespace secc::runtime {

/// The input items, in the order of support/port_protocol.h. They are pulled one at a time.
class InputSource {
 public:
  virtual ~InputSource() = default;
  /// Nothing at the end. A number that is not a ciphertext, but is said to be, makes the run throw
  /// `InputError` before anything derived from it leaves the machine.
  virtual std::optional<PortItem> next() = 0;
};

/// Takes the records of support/port_protocol.h other than `Select`, in program order, on the
/// calling thread. With run-ahead they come late and in bursts.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void print(uint64_t site) = 0;
  /// `item` is a ciphertext exactly if `format.isPrivate`; it is not re-randomised, and is
  /// 1 + N·m if the cell happened to be open.
  virtual void value(const port::ValueFormat& format, const PortItem& item) = 0;
  virtual void fault(uint64_t site) = 0;
  virtual void privateFault(uint64_t site, const mpz_class& ciphertext) = 0;
  virtual void exit(int64_t status) = 0;
};

struct RunCounts {
  uint64_t gCalls = 0;
  uint64_t signTests = 0;
  uint64_t roundTrips = 0;
  InstructionCounts instructions;
};

struct RunOptions {
  std::optional<uint64_t> maxSteps;
  decltype(MachineOptions::trace) trace;
  /// Called now and then on the calling thread; it counts the calls of G that are finished.
  std::function<void(const RunCounts&)> progress;
  const std::atomic<bool>* cancel = nullptr;
};

/// Runs a compiled program to its `Exit` or `Fault` record. Of `manifest` it uses the protection
/// and the counters of an embedded G. `oracle` may be null if the program asks nothing of it.
/// Without an embedded G, the machine runs ahead of its ciphertext work, which uses all cores.
/// Throws `RunError`; at the step limit or a machine fault, `sink` first gets the earlier records.
RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     Oracle* oracle, RecordSink& sink, const RunOptions& options = {});

}  // namespace secc::runtime
