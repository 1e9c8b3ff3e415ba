#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "support/image/port_protocol.h"
#include "support/ir/program.h"

namespace secc::backend {

struct Cost {
  uint64_t gCalls = 0;
  uint64_t signTests = 0;
  uint64_t signs = 0;  ///< That the tests are asked about: one each, or both.
  uint64_t products = 0;
  uint64_t splits = 0;
  uint64_t fields = 0;           ///< Of the splits.
  uint64_t boundedOperands = 0;  ///< Each time that one is sent, though the host may mask it once.
  uint64_t boundedBits = 0;      ///< The sum of their bounds.
  uint64_t unboundedOperands = 0;
  uint64_t randomBits = 0;
  uint64_t additions = 0;  ///< Of ciphertexts, those inside scalings included.
  uint64_t openOperations = 0;

  Cost& operator+=(const Cost& other);
};

/// By source line; every column is 0.
using CostByLine = std::map<SourceLocation, Cost>;

struct ChainLine {
  SourceLocation location;
  uint64_t requests = 0;
};

/// Requests of which each needs an answer to the last. Each line stands once, where it first comes.
using Chain = std::vector<ChainLine>;

/// Whether a run tells of the faults that only the key holder would see.
enum class PrivateFaults { Report, Ignore };

/// Runs a program in lowered form on plain integers. Its control flow, and so its cost, is that of
/// the encrypted run. A private fault is passed to `host` only at the end, as `decrypt` would.
/// Throws `RunError` after `maxSteps` operations, and `InternalError` if a request breaks a bound
/// or needs more than `Manifest::ringBits`. It also finds the `longest` chain, unless that is null.
/// Random numbers follow from `seed`.
CostByLine evaluate(ir::Program& program, port::PlainHost& host,
                    std::optional<uint64_t> maxSteps = std::nullopt,
                    PrivateFaults privateFaults = PrivateFaults::Report, Chain* longest = nullptr,
                    uint64_t seed = 0);

}  // namespace secc::backend
