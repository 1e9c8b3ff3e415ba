#include "runtime/oracle/circuits.h"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "runtime/crypto/parallel.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

using Wires = std::vector<Label>;

/// A range test subtracts so many low limbs, and a hash of the rest in one more. A value in range
/// carries into the rest with a chance below 2^-64.
size_t lowLimbs(const RangeTest& test) {
  return sliceCount(test.bits, GMP_NUMB_BITS) + 1;
}

/// The low bits of z − r − `borrowed`.
Wires difference(Gates& gates, const Limbs& z, std::span<const Label> r, uint64_t borrowed) {
  Wires bits;
  Label borrow = gates.flipped({}, borrowed);
  for (size_t index = 0; index < r.size(); ++index) {
    const uint64_t own = bitsAt(z, index, 1);
    bits.push_back(gates.flipped(r[index] ^ borrow, own));
    if (bits.size() == r.size()) break;
    // The next borrow is the majority of this one, r and not z.
    borrow = borrow ^ gates.both(gates.flipped(borrow, own ^ 1), r[index] ^ borrow);
  }
  return bits;
}

/// Σ 2^i·(share of wire i). Each pair of shares adds up to 2^64 plus the bit, but for a chance of
/// 2^-63.
Limbs shareOfField(Gates& gates, std::span<const Label> wires) {
  Limbs total(sliceCount(wires.size(), GMP_NUMB_BITS) + 1);
  Limbs share(total.size());
  for (size_t index = wires.size(); index-- > 0;) {
    share.front() = gates.share(wires[index]);
    mpn_add_n(total.data(), total.data(), total.data(), std::ssize(total));
    mpn_add_n(total.data(), total.data(), share.data(), std::ssize(total));
  }
  return total;
}

std::vector<Limbs> testSign(Gates& gates, const Selection& selection, const Limbs& z,
                            std::span<const Label> r) {
  const bool wantsPositive = !selection.values[Selection::kPositive].empty();
  const bool wantsNegative = !selection.values[Selection::kNegative].empty();
  // A value that may not fit can have the low bits 100…0, for which x is negative and x − 1 is not.
  // It must have neither sign, so that −x has the opposite one.
  const bool mayNotFit = r.size() > port::kPlaintextBits;
  Label belowZero;
  Label belowOne;
  if (wantsNegative || mayNotFit) belowZero = difference(gates, z, r, 0).back();
  if (wantsPositive || mayNotFit) belowOne = difference(gates, z, r, 1).back();
  Label isPositive = gates.negated(belowOne);
  Label isNegative = belowZero;
  if (mayNotFit) {
    isPositive = gates.both(isPositive, gates.negated(belowZero));
    isNegative = gates.both(isNegative, belowOne);
  }
  std::vector<Limbs> shares;
  if (wantsPositive) shares.push_back({isPositive.lowestBit()});
  if (wantsNegative) shares.push_back({isNegative.lowestBit()});
  return shares;
}

std::vector<Limbs> split(Gates& gates, const Split& request, const Limbs& z,
                         std::span<const Label> r) {
  const Wires bits = difference(gates, z, r, 0);
  std::vector<Limbs> shares;
  for (const auto [first, width] : request.fields) {
    shares.push_back(shareOfField(gates, std::span(bits).subspan(first, width)));
  }
  return shares;
}

std::vector<Limbs> testRange(Gates& gates, const RangeTest& test, const Limbs& z,
                             std::span<const Label> r) {
  Wires bits = difference(gates, z, r, 0);
  Label isInside = gates.negated(bits[test.bits]);
  for (const Label bit : std::span(bits).subspan(test.bits + 1)) {
    isInside = gates.both(isInside, gates.negated(bit));
  }
  bits.resize(test.bits);
  for (Label& bit : bits) bit = gates.both(bit, isInside);
  return {shareOfField(gates, bits), shareOfField(gates, {&isInside, 1})};
}

}  // namespace

Circuit::Circuit(const Request& request, std::span<const port::Bound> bounds) : request_(request) {
  if (const auto* selection = std::get_if<Selection>(&request)) {
    tested_ = selection->tested;
    const port::Bound bound = bounds[tested_];
    inputBits_ = 1 + (bound == port::Bound::none() ? port::kPlaintextBits
                                                   : std::min(bound.bits, port::kPlaintextBits));
  } else if (const auto* wanted = std::get_if<Split>(&request)) {
    tested_ = wanted->tested;
    for (const auto [first, width] : wanted->fields) {
      inputBits_ = std::max<size_t>(inputBits_, first + width);
    }
  } else if (const auto* test = std::get_if<RangeTest>(&request)) {
    tested_ = test->tested;
    inputBits_ = (lowLimbs(*test) + 1) * GMP_NUMB_BITS;
  }
}

size_t Circuit::tableWords() const {
  GateCounter counter;
  run(counter, Wires(inputBits_), {});
  return counter.words();
}

Limbs Circuit::input(Limbs number) const {
  if (const auto* test = std::get_if<RangeTest>(&request_)) {
    const auto high = std::as_bytes(std::span(number).subspan(lowLimbs(*test)));
    std::array<mp_limb_t, 2> hash;
    crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), sizeof(hash),
                       reinterpret_cast<const unsigned char*>(high.data()), high.size(), nullptr,
                       0);
    number[lowLimbs(*test)] = hash.front();
  }
  number.resize(sliceCount(inputBits_, GMP_NUMB_BITS));
  return number;
}

std::vector<Limbs> Circuit::run(Gates& gates, std::span<const Label> mask,
                                const Limbs& masked) const {
  if (const auto* selection = std::get_if<Selection>(&request_)) {
    return testSign(gates, *selection, masked, mask);
  }
  if (const auto* wanted = std::get_if<Split>(&request_))
    return split(gates, *wanted, masked, mask);
  if (const auto* test = std::get_if<RangeTest>(&request_)) {
    return testRange(gates, *test, masked, mask);
  }
  return {};
}

mpz_class Circuit::surplus(unsigned width) {
  return (powerOfTwo(width) - 1) << GMP_NUMB_BITS;
}

CircuitLayout::CircuitLayout(std::span<const Request> requests, std::span<const Pack> packs) {
  std::vector<port::Bound> bounds;
  for (const Pack& pack : packs) bounds.insert(bounds.end(), pack.slots.begin(), pack.slots.end());
  for (const Request& request : requests) {
    const Circuit& circuit = circuits.emplace_back(request, bounds);
    firstBits.push_back(firstBits.back() + circuit.inputBits());
    firstWords.push_back(firstWords.back() + circuit.tableWords());
  }
}

}  // namespace secc::runtime
