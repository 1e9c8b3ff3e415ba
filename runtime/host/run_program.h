#pragma once

#include <gmpxx.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/crypto/bit_string.h"
#include "runtime/formats/image.h"
#include "runtime/formats/record.h"
#include "runtime/machine/machine.h"
#include "runtime/oracle/oracle.h"
#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// Takes the input items, in the order of support/image/port_protocol.h.
class InputSink {
 public:
  virtual ~InputSink() = default;
  virtual void addOpen(port::Number value) = 0;
  /// It must be a unit modulo N², as `EncReader` sees to, and its plaintext lie within ±2^bits. One
  /// that is out of range makes the run throw `InputError`.
  virtual void addCiphertext(mpz_class ciphertext, unsigned bits) = 0;
  /// The next sealed values lie under the stream of that seed, from that bit on.
  virtual void beginSealed(const mpz_class& seed, uint64_t position) = 0;
  virtual void addSealed(const Bits256& sealed, const InputDeclaration& type) = 0;
  /// The last item is no input, but is 0 unless something is wrong with `file`.
  virtual void takeAsFlag(RecordKind kind, const std::string& file) = 0;
};

class InputSource {
 public:
  virtual ~InputSource() = default;
  /// Gives the next few items. False if there are no more.
  virtual bool feed(InputSink& sink) = 0;
};

/// Opens the file of a run's kept outputs, which begins with a `keptFaultFlag` if so told.
using OpenKeptFile =
    std::function<RecordSink&(bool hasFlag, const std::vector<uint64_t>& valuesByOutput)>;

struct RunCounts : RequestCounts {
  InstructionCounts instructions;
};

struct RunOptions {
  Cells cells = Cells::Ciphertexts;
  /// Gives the oracle, or null if there is none. A program without requests calls it only if it
  /// must.
  std::function<Oracle*()> oracle;
  /// Whether the records end with the parts of a `Pad`.
  bool padsResults = false;
  /// Whether each private fault has a record in its place, for one who may know their order.
  bool tellsEachFault = false;
  /// If set, the `output` variables go there too, after an exit with status 0.
  OpenKeptFile keep;
  std::optional<uint64_t> maxSteps;
  decltype(MachineOptions::trace) trace;
  decltype(MachineOptions::traceTest) traceTest;
  /// Called now and then on the calling thread; it counts the calls of G that are finished.
  std::function<void(const RunCounts&)> progress;
  const std::atomic<bool>* cancel = nullptr;
};

/// Runs a compiled program to its `Exit` or `Fault` record. Without an embedded G, the machine runs
/// ahead of its private work. `sink` is called on the calling thread, late and in bursts. On shares
/// a private value comes sealed, after a `Seed`. Otherwise it comes as a ciphertext with no new
/// randomness, and as 1 + N·m if its cell happened to be open.
/// Throws `RunError`; at the step limit or a machine fault, `sink` first gets the earlier records.
RunCounts runProgram(const Image& image, const Manifest& manifest, InputSource& inputs,
                     RecordSink& sink, const RunOptions& options = {});

/// Shares, if the program needs an oracle and no open input steers it.
Cells defaultCells(const Manifest& manifest);

}  // namespace secc::runtime
