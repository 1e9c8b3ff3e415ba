#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "runtime/crypto/packing.h"
#include "support/image/port_protocol.h"

/// What a host may ask of an oracle. A request names values by number: as operands of its batch, or
/// on the wire as slots.
namespace secc::runtime {

/// One sign test and the calls of G that share it. It gets an answer for each value, those for
/// x > 0 first: the value if x has that sign, else 0. Only these values may be open.
struct Selection {
  enum Side { kPositive, kNegative };

  uint32_t tested = 0;
  std::array<std::vector<uint32_t>, 2> values;

  bool operator==(const Selection&) const = default;
};

/// It gets an answer for each field of x.
struct Split {
  uint32_t tested = 0;
  std::vector<port::Field> fields;

  bool operator==(const Split&) const = default;
};

/// It gets two answers: x and 1 if 0 <= x < 2^bits, else 0 and 0. That holds for every x modulo N.
struct RangeTest {
  uint32_t tested = 0;  ///< It has no bound.
  unsigned bits = 0;

  bool operator==(const RangeTest&) const = default;
};

/// It gets one answer.
struct ProductSum {
  std::vector<ProductTerm> terms;

  bool operator==(const ProductSum&) const = default;
};

using Request = std::variant<Selection, Split, RangeTest, ProductSum>;

/// The requests of one round trip.
struct Batch {
  std::vector<Operand> operands;
  std::vector<Request> requests;
};

/// The size of key for which amounts of work are stated.
inline constexpr size_t kUsualKeyBits = 2048;

/// The most answers that one rank lets wait: a few seconds of work.
size_t windowAnswers(size_t keyBits);

size_t answerCount(const Request& request);

/// The places where `request` names a value.
std::vector<uint32_t*> valuesOf(Request& request);

bool isValid(port::Field field);

/// What a run has asked of its oracle.
struct RequestCounts {
  uint64_t gCalls = 0;
  uint64_t signTests = 0;
  uint64_t products = 0;
  uint64_t splits = 0;
  uint64_t roundTrips = 0;

  void operator+=(const RequestCounts& more) {
    gCalls += more.gCalls;
    signTests += more.signTests;
    products += more.products;
    splits += more.splits;
    roundTrips += more.roundTrips;
  }
};

}  // namespace secc::runtime
