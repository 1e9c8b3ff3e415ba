#include "runtime/crypto/power.h"

#include <algorithm>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

/// The window with the least work, counted in table entries read.
unsigned bestWindow(const LaneRing& ring, size_t exponentBits) {
  const size_t multiplication = 5 * ring.words();
  const auto work = [&](unsigned window) {
    const size_t entries = size_t{1} << window;
    return entries * multiplication + sliceCount(exponentBits, window) * (multiplication + entries);
  };
  unsigned window = 1;
  while (work(window + 1) < work(window)) ++window;
  return window;
}

}  // namespace

Residues productOfPowers(const LaneRing& ring, std::span<const Power> powers,
                         std::span<const ShiftedBase> shifted) {
  size_t bits = shifted.empty() ? 0 : shifted.back().shift + 1;
  std::vector<unsigned> windows;
  std::vector<PowerTable> tables;
  for (const Power& power : powers) {
    bits = std::max(bits, power.bits);
    windows.push_back(bestWindow(ring, power.bits));
    tables.emplace_back(ring, power.base, windows.back());
  }

  Residues result;  // Empty while it is 1.
  const auto include = [&](const Residues& factor) {
    if (result.empty()) {
      result = factor;
    } else {
      ring.multiply(result, factor);
    }
  };
  Residues entry = ring.one();
  for (size_t bit = bits; bit-- > 0;) {
    if (!result.empty()) ring.square(result);
    for (size_t index = 0; index < powers.size(); ++index) {
      if (bit >= powers[index].bits || bit % windows[index] != 0) continue;
      const std::vector<Limbs>& exponents = powers[index].exponents;
      PowerTable::Indices digits{};
      for (size_t lane = 0; lane < ring.lanes(); ++lane) {
        digits[lane] = bitsAt(exponents[lane % exponents.size()], bit, windows[index]);
      }
      tables[index].lookUp(entry, digits);
      include(entry);
    }
    while (!shifted.empty() && shifted.back().shift == bit) {
      include(shifted.back().base);
      shifted = shifted.first(shifted.size() - 1);
    }
  }
  return result.empty() ? ring.one() : result;
}

std::vector<ShiftedBase> factorsOfPublicPower(const LaneRing& ring, const Power& power) {
  constexpr unsigned kWindow = 7;
  Residues square = power.base;
  ring.square(square);
  std::vector<Residues> oddPowers = {power.base};
  while (oddPowers.size() < size_t{1} << (kWindow - 1)) {
    ring.multiply(oddPowers.emplace_back(Residues(oddPowers.back())), square);
  }
  std::vector<ShiftedBase> factors;
  for (size_t bit = 0; bit < power.bits;) {
    const size_t digit = bitsAt(power.exponents.front(), bit, kWindow);
    if (digit % 2 != 0) factors.push_back({oddPowers[digit / 2], bit});
    bit += digit % 2 != 0 ? kWindow : 1;
  }
  return factors;
}

}  // namespace secc::runtime
