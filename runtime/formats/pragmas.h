#pragma once

#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/image.h"

namespace secc::runtime {

/// The settings that `key=value` words make, in a source, an image or on the command line.
struct Pragmas {
  mpz_class n;  ///< 0 if not given, like `p`, `q`, `seed` and `beta`.
  mpz_class p;
  mpz_class q;
  mpz_class k = 1;
  mpz_class sneak = 1;
  mpz_class seed;
  bool seedFromClock = false;
  mpz_class beta;
  mpz_class leastDefaultBeta = 2;
  IoMode io = IoMode::Ts;
  Notation notation = Notation::Ts;
  std::string entry;
  std::vector<std::string> includeDirectories;

  /// Applies each word up to any `#` comment, and returns the keys that mean nothing.
  /// A malformed word throws `InputError`.
  std::vector<std::string> apply(std::string_view words);

  /// What these settings say of an image. Throws `InputError` if they disagree.
  ImageHeader header() const;
};

}  // namespace secc::runtime
