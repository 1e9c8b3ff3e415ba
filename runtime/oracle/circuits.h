#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/crypto/fixed_width.h"
#include "runtime/oracle/garbling.h"
#include "runtime/oracle/requests.h"

/// The circuits of protocol 2. Each subtracts the host's mask r from the key holder's z = x + r, at
/// one AND gate a bit, and leaves what it finds of x shared between the two.
namespace secc::runtime {

/// A request's circuit. A sum of products has an empty one.
class Circuit {
 public:
  /// `request` names slots, which have the `bounds`. It must outlive the circuit.
  Circuit(const Request& request, std::span<const port::Bound> bounds);

  /// The slot that it tests, if it has any inputs.
  uint32_t tested() const { return tested_; }
  size_t inputBits() const { return inputBits_; }
  size_t tableWords() const;

  /// The bits that a side feeds in for its number, z or r.
  Limbs input(Limbs number) const;

  /// This side's shares of the outputs. `mask` has the wires of the host's input, and `masked` is
  /// the garbler's input; the others pass nothing.
  ///
  /// A selection has one output for each side that has values: a bit, whose shares add up modulo 2.
  /// The others have one for each answer, whose shares add up to it plus `surplus` of its width.
  std::vector<Limbs> run(Gates& gates, std::span<const Label> mask, const Limbs& masked) const;

  static mpz_class surplus(unsigned width);

 private:
  const Request& request_;
  uint32_t tested_ = 0;
  size_t inputBits_ = 0;
};

/// The circuits of a batch, and where each one's inputs and table begin. Both lists end in the
/// total.
struct CircuitLayout {
  CircuitLayout(std::span<const Request> requests, std::span<const Pack> packs);

  std::vector<Circuit> circuits;
  std::vector<size_t> firstBits{0};
  std::vector<size_t> firstWords{0};
};

/// How many circuits a thread takes at a time.
inline constexpr size_t kCircuitsInSlice = 64;

}  // namespace secc::runtime
