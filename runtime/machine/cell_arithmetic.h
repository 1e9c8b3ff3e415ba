#pragma once

#include <gmpxx.h>

#include <optional>

#include "runtime/crypto/residue_ring.h"
#include "runtime/formats/value.h"
#include "runtime/machine/cell.h"
#include "runtime/machine/tape.h"

namespace secc::runtime {

/// The open values that are held as words.
struct WordRange {
  Word least = 1 - kWordLimit;
  Word greatest = kWordLimit - 1;

  bool contains(Word word) const { return word >= least && word <= greatest; }
  bool operator==(const WordRange&) const = default;
};

/// The sum of a ciphertext and either another or an open value: all that ever needs a big product.
struct CipherSum {
  Cell ciphertext;
  Cell addend;

  /// The ciphertext, if this doubles one that has both parts. Dividing it out first is an inversion
  /// well spent: doublings come in long chains, and every step would cost twice as much.
  Ciphertext* doubledFraction() const;
};

/// Something that takes ciphertext work off the machine, to do it later.
class Deferral {
 public:
  virtual ~Deferral() = default;
  /// A pending ciphertext that will hold the sum.
  virtual Cell defer(CipherSum sum) = 0;
  /// Leaves nothing pending.
  virtual void settle() = 0;
};

/// The machine's arithmetic on cells, for one modulus.
///
/// Without a deferral every value has one form, and a ciphertext that comes out open becomes an
/// open cell at once. With one, it stays a ciphertext until `settled` is asked.
class CellArithmetic {
 public:
  explicit CellArithmetic(const Modulus& modulus);

  void deferTo(Deferral* deferral) { deferral_ = deferral; }
  bool defers() const { return deferral_ != nullptr; }

  /// Lets it take cells that are shares.
  void recordOn(Tape* tape) { tape_ = tape; }
  Tape* tape() const { return tape_; }

  const Modulus& modulus() const { return modulus_; }
  const WordRange& words() const { return words_; }
  /// There is none if N is 0.
  const ResidueRing& ring() const { return ring_.value(); }

  /// The open value congruent to an integer.
  Cell open(Word integer) const { return words_.contains(integer) ? Cell(integer) : wrap(integer); }
  Cell open(mpz_class integer) const;
  /// The signed integer of an open cell that arithmetic made, or nothing for any other cell.
  static std::optional<mpz_class> integer(const Cell& cell);

  Cell fromValue(const Value& value) const;
  /// The cell that holds a unit, which may be open.
  Cell fromFraction(Fraction fraction) const;
  Value toValue(const Cell& cell) const;

  /// The same value, as an open cell if it is open.
  Cell settled(Cell cell) const;

  static bool isOpen(const Cell& cell);
  bool isLeq(const Cell& difference) const;

  /// Throws `MachineFault` where N = 0 gives no result.
  Cell subtract(const Cell& minuend, const Cell& subtrahend) const;
  Cell add(const Cell& a, const Cell& b) const { return subtract(a, subtract(Cell(), b)); }
  Cell successor(const Cell& address) const;

  /// Safe on any thread. The operands must not be pending.
  Fraction evaluate(const CipherSum& sum) const;

 private:
  Cell wrap(Word integer) const;
  Cell reduced(const Cell& cell) const;
  Cell subtractLiterals(const Cell& minuend, const Cell& subtrahend) const;
  Cell subtractCiphertexts(const Cell& minuend, const Cell& subtrahend) const;
  Cell addCiphertexts(CipherSum sum) const;

  Modulus modulus_;
  /// With N ≠ 0, open values are the integers from `least_` to `greatest_`.
  mpz_class least_;
  mpz_class greatest_;
  WordRange words_;
  std::optional<ResidueRing> ring_;
  Deferral* deferral_ = nullptr;
  Tape* tape_ = nullptr;
};

}  // namespace secc::runtime
