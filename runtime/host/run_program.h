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
  /// Nothing at the end. The source sees to it that a ciphertext is a unit modulo N², as
  /// `EncReader` does. One that is out of range makes the run throw `InputError`.
  virtual std::optional<PortItem> next() = 0;
};

struct RunCounts : RequestCounts {
  InstructionCounts instructions;
};

struct RunOptions {
  std::optional<uint64_t> maxSteps;
  decltype(MachineOptions::trace) trace;
  /// Called now and then on the calling thread; it counts the calls of G that are finished.
  std::function<void(const RunCounts&)> progress;
  const std::atomic<bool>* cancel = nullptr;
};

/// Runs a compiled program to its `Exit` or `Fault` record. `oracle` may be null if the program
/// asks nothing of it. Without an embedded G, the machine runs ahead of its ciphertext work, which
/// uses all cores. `sink` is called on the calling thread, late and in bursts. A private value
/// comes as a ciphertext with no new randomness, and as 1 + N·m if its cell happened to be open.
/// Throws `RunError`; at the step limit or a machine fault, `sink` first gets the earlier records.
RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     Oracle* oracle, RecordSink& sink, const RunOptions& options = {});

/// The counts of a run, with no work on ciphertexts and no oracle: control flow
/// and the schedule do not depend on private values, for which any ciphertexts may stand. G must
/// not be embedded. Throws `RunError` after `maxSteps`.
RunCounts rehearse(const Image& image, const Manifest& manifest, InputSource& inputs,
                   std::optional<uint64_t> maxSteps);

}  // namespace secc::runtime
