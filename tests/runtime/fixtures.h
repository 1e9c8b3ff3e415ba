#pragma once

#include <gmock/gmock.h>
#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/formats/image.h"

namespace secc::runtime {

using Numbers = std::vector<mpz_class>;

inline mpz_class twoTo(unsigned exponent) {
  return mpz_class(1) << exponent;
}

inline mpz_class powerModulo(const mpz_class& base, const mpz_class& exponent,
                             const mpz_class& modulus) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

inline mpz_class nextPrime(mpz_class number) {
  mpz_nextprime(number.get_mpz_t(), number.get_mpz_t());
  return number;
}

inline const PrivateKey& testKey() {
  static const PrivateKey key = PrivateKey::generate(400);
  return key;
}

template <typename Exception>
auto throwsSaying(const std::string& part) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(part));
}

/// Seeded choices.
class Dice {
 public:
  explicit Dice(unsigned seed) { state_.seed(seed); }

  mpz_class below(const mpz_class& limit) { return state_.get_z_range(limit); }
  int64_t roll(size_t sides) { return below(sides).get_si(); }
  bool oneIn(size_t sides) { return roll(sides) == 0; }

  /// A unit modulo n².
  mpz_class unit(const mpz_class& n) {
    while (true) {
      mpz_class x = below(n * n);
      if (gcd(x, n) == 1) return x;
    }
  }

 private:
  gmp_randclass state_{gmp_randinit_lc_2exp_size, 128};
};

/// Lays out a program whose variables come first, at the addresses from 0.
class ProgramBuilder {
 public:
  static constexpr int64_t kPort = -1;
  static constexpr int64_t kZero = 0;  ///< Holds 0 between the operations below.

  explicit ProgramBuilder(const mpz_class& n) : modulus_(n), data_(kDataCells) {}

  int64_t variable(const Value& value) {
    data_.at(used_) = value;
    return used_++;
  }
  int64_t variable(int64_t value = 0) { return variable(modulus_.open(value)); }
  int64_t ciphertext(const mpz_class& x) { return variable(modulus_.fromX(x)); }
  int64_t here() const { return kDataCells + std::ssize(code_); }

  void instruction(int64_t a, int64_t b, int64_t c) { code_.insert(code_.end(), {a, b, c}); }
  void subtract(int64_t source, int64_t target) { instruction(source, target, here() + 3); }
  void clear(int64_t target) { subtract(target, target); }
  void add(int64_t source, int64_t target) {
    subtract(source, kZero);
    subtract(kZero, target);
    clear(kZero);
  }
  void read(int64_t target) { subtract(kPort, target); }
  void write(int64_t source) { subtract(source, kPort); }
  void writeConstant(int64_t value) { write(variable(value)); }

  template <typename Body>
  void repeat(int64_t times, const Body& body) {
    const int64_t counter = variable(1 - times);
    const int64_t top = here();
    body();
    instruction(variable(-1), counter, top);
  }

  /// The image, which halts after the code so far.
  Image finish() {
    instruction(kZero, kZero, -1);
    Image image;
    image.header.modulus = modulus_;
    image.header.entry = modulus_.open(kDataCells);
    for (const Value& value : data_) image.append(value);
    for (const int64_t word : code_) image.append(modulus_.open(word));
    return image;
  }

 private:
  static constexpr int64_t kDataCells = 400;

  Modulus modulus_;
  std::vector<Value> data_;
  int64_t used_ = 1;
  std::vector<int64_t> code_;
};

}  // namespace secc::runtime
