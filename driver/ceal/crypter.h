#pragma once

#include <string>
#include <string_view>

#include "backend/assembler/parameters.h"
#include "runtime/formats/value.h"

namespace secc::ceal {

/// One operation of `-c`. Whatever is wrong with the name, the key or a word throws `InputError`.
class Crypter {
 public:
  Crypter(std::string_view operation, assembler::Parameters parameters);

  /// The result for one word, with a line end.
  std::string applyToWord(std::string_view word);

  /// The results for the words of `text`, which is called `name` in messages.
  std::string applyToText(std::string_view text, const std::string& name);

 private:
  mpz_class decrypt(const mpz_class& x) const;
  mpz_class seedOf(const mpz_class& x) const;
  size_t orderOf(const mpz_class& x) const;

  assembler::Parameters parameters_;
  runtime::Notation notation_;
  std::string verb_;  ///< The operation without its notation.
};

/// What `-s` prints: one `name=value` a line.
std::string describeParameters(const assembler::Parameters& parameters);

}  // namespace secc::ceal
