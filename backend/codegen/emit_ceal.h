#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::backend {

/// The secrets that an embedded G spells out.
struct EmbeddedG {
  mpz_class exponent;  ///< x^exponent is open, and has the sign of x's plaintext.
  mpz_class seed;      ///< A random encryption of 0.
};

struct Target {
  mpz_class modulus;
  std::optional<EmbeddedG> embeddedG;  ///< Without it, G is a request on the port.
};

/// The CEAL text of a program in lowered form, complete in itself, with lines of `sources` as
/// comments. Sets the manifest's protection, and adds the fault sites of stack checks.
/// The image ends in a small heap; a run may need more zero cells after it.
std::string emitCeal(ir::Program& program, const Target& target, const Diagnostics& sources);

/// A program that reads x and y, computes G(x, y) `count` > 0 times, writes the last answer and
/// halts. It is for measuring the G that compiled programs use.
std::string emitGBenchmark(const Target& target, unsigned count);

}  // namespace secc::backend
