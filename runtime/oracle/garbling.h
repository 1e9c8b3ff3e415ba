#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/oracle/label.h"

/// Garbled circuits with half gates (Zahur, Rosulek and Evans, 2015). The key holder garbles, and
/// holds each wire's label for 0. The host evaluates, and holds the label for the wire's value,
/// which it cannot tell. XOR of wires is `^` for both, and `Label{}` is the constant 0.
namespace secc::runtime {

/// The gates that are not free. One description of a circuit serves both sides.
class Gates {
 public:
  virtual ~Gates() = default;

  /// The wire XOR a bit that only the garbler need know.
  virtual Label flipped(Label wire, uint64_t bit) = 0;
  /// AND. It takes four words of the table.
  virtual Label both(Label a, Label b) = 0;
  /// A number that is uniform to this side. The two sides' numbers add up to the wire's value
  /// modulo 2^64. It takes one word of the table.
  virtual uint64_t share(Label wire) = 0;

  Label negated(Label wire) { return flipped(wire, 1); }
};

/// Finds how long a circuit's table is.
class GateCounter final : public Gates {
 public:
  Label flipped(Label wire, uint64_t /*bit*/) override { return wire; }
  Label both(Label a, Label b) override;
  uint64_t share(Label wire) override;

  size_t words() const { return words_; }

 private:
  size_t words_ = 0;
};

/// The part of a session's table that one thread works through. A word's place in the session is
/// its gate's tweak, so no tweak is used twice.
class TableCursor {
 protected:
  explicit TableCursor(uint64_t firstWord);

  /// H(x, i) = π(π(x) ⊕ i) ⊕ π(x), with AES under a fixed key as π: the tweakable
  /// correlation-robust hash of Guo, Katz, Wang and Yu (2020). A tweak counts from the cursor.
  template <size_t kCount>
  std::array<Label, kCount> hash(std::array<Label, kCount> labels,
                                 std::array<uint64_t, kCount> tweaks);

  size_t position_ = 0;

 private:
  uint64_t firstWord_;
  Aes permutation_;
};

/// It runs in constant time.
class Garbler final : public Gates, private TableCursor {
 public:
  Garbler(Label offset, std::span<uint64_t> table, uint64_t firstWord)
      : TableCursor(firstWord), offset_(offset), table_(table) {}

  Label flipped(Label wire, uint64_t bit) override { return wire ^ offset_.times(bit); }
  Label both(Label a, Label b) override;
  uint64_t share(Label wire) override;

 private:
  Label offset_;
  std::span<uint64_t> table_;
};

class GateEvaluator final : public Gates, private TableCursor {
 public:
  GateEvaluator(std::span<const uint64_t> table, uint64_t firstWord)
      : TableCursor(firstWord), table_(table) {}

  Label flipped(Label wire, uint64_t /*bit*/) override { return wire; }
  Label both(Label a, Label b) override;
  uint64_t share(Label wire) override;

 private:
  std::span<const uint64_t> table_;
};

}  // namespace secc::runtime
