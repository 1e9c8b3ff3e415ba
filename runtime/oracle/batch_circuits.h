#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "runtime/garbling/circuits.h"
#include "runtime/oracle/requests.h"

namespace secc::runtime {

/// The circuits of a batch on ciphertexts. Each subtracts the host's mask r from the key holder's
/// z = x + r, and leaves what it finds of x shared between the two. A sum of products has none.
class BatchCircuits {
 public:
  /// `requests` name slots, which have the `bounds`. They must outlive the circuits.
  BatchCircuits(std::span<const Request> requests, std::span<const port::Bound> bounds);

  size_t inputBits() const { return inputBits_; }
  size_t tableBytes() const { return tableBytes_; }

  /// The bits that a side feeds in, given its number for each slot: z or r.
  BitString inputs(const std::function<Limbs(uint32_t slot)>& numberOf) const;

  /// This side's shares of each request's outputs. Only the garbler has `z`.
  ///
  /// A selection has one output for each side that has values: a bit, whose shares add up modulo 2.
  /// The others have one for each answer, whose shares add up to it plus `surplus` of its width.
  std::vector<std::vector<Limbs>> run(Gates gates, std::span<const Label> r,
                                      const BitString& z) const;

  static mpz_class surplus(unsigned width);

 private:
  std::span<const Request> requests_;
  std::map<Circuit, std::vector<size_t>> users_;  ///< The requests of each circuit.
  size_t inputBits_ = 0;
  size_t tableBytes_ = 0;
};

/// The fields of its circuit's outputs that a request's answers are; none for a selection.
std::vector<port::Field> fieldsOf(const Request& request);

}  // namespace secc::runtime
