#include "runtime/formats/pragmas.h"

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/text.h"

namespace secc::runtime {
namespace {

IoMode parseIoMode(std::string_view value) {
  if (value == "ts") return IoMode::Ts;
  if (value == "x") return IoMode::X;
  if (value == "ascii" || value == "a") return IoMode::Ascii;
  throw InputError("expected `ts`, `x` or `ascii`");
}

Notation parseNotation(std::string_view value) {
  if (value == "ts") return Notation::Ts;
  if (value == "x") return Notation::X;
  throw InputError("expected `ts` or `x`");
}

void setPrimes(Pragmas& pragmas, std::string_view value) {
  const size_t dot = value.find('.');
  if (dot == std::string_view::npos) throw InputError("expected two primes, as in `11.13`");
  pragmas.p = parseDecimal(value.substr(0, dot));
  pragmas.q = parseDecimal(value.substr(dot + 1));
}

/// Returns whether `key` is known.
bool set(Pragmas& pragmas, std::string_view key, std::string_view value) {
  static const std::map<std::string_view, mpz_class Pragmas::*> kNumbers = {
      {"N", &Pragmas::n},
      {"P", &Pragmas::p},
      {"Q", &Pragmas::q},
      {"k", &Pragmas::k},
      {"sneak", &Pragmas::sneak},
      {"beta", &Pragmas::beta},
      {"u", &Pragmas::leastDefaultBeta}};
  if (key == "PQ" || (key == "N" && value.find('.') != std::string_view::npos)) {
    setPrimes(pragmas, value);
  } else if (kNumbers.contains(key)) {
    pragmas.*kNumbers.at(key) = parseDecimal(value);
  } else if (key == "r") {
    pragmas.seedFromClock = value == "time";
    pragmas.seed = pragmas.seedFromClock ? 0 : parseDecimal(value);
  } else if (key == "io") {
    pragmas.io = parseIoMode(value);
  } else if (key == "cqtype") {
    pragmas.notation = parseNotation(value);
  } else if (key == "entry") {
    Modulus().parse(value, Notation::Ts);  // Checks the form now, while its place is known.
    pragmas.entry = value;
  } else if (key == "incdir") {
    pragmas.includeDirectories.emplace_back(value);
  } else {
    return key == "id" || key == "ver";
  }
  return true;
}

}  // namespace

std::vector<std::string> Pragmas::apply(std::string_view words) {
  std::vector<std::string> unknown;
  for (std::string_view word; !(word = takeWordOutsideComments(words)).empty();) {
    const std::string key(word.substr(0, word.find('=')));
    const std::string_view value = word.substr(std::min(key.size() + 1, word.size()));
    try {
      if (!set(*this, key, value)) unknown.push_back(key);
    } catch (const InputError& error) {
      throw InputError("pragma `" + key + "`: " +
                       (value.empty() ? "expected `=` and a value, without blanks" : error.what()));
    }
  }
  return unknown;
}

ImageHeader Pragmas::header() const {
  if ((p == 0) != (q == 0)) throw InputError("the primes `P` and `Q` must be given together");
  if (p != 0 && n != 0 && n != p * q) {
    throw InputError("the modulus `N` is not the product of the primes `P` and `Q`");
  }
  ImageHeader header;
  header.modulus = Modulus(p != 0 ? mpz_class(p * q) : n);
  header.io = io;
  header.notation = notation;
  if (header.modulus.isZero() && io == IoMode::X) {
    throw InputError("`io=x` needs a modulus, but N is 0");
  }
  if (header.modulus.isZero() && notation == Notation::X) {
    throw InputError("`cqtype=x` needs a modulus, but N is 0");
  }
  if (!entry.empty()) header.entry = header.modulus.parse(entry, Notation::Ts);
  return header;
}

}  // namespace secc::runtime
