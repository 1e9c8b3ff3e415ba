#include "runtime/crypto/randomiser.h"

#include <algorithm>
#include <iterator>

#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "support/error.h"

namespace secc::runtime {

static_assert(Randomiser::kBases % kMaxLanes == 0);

Randomiser::Randomiser(const Kernel& kernel, const SquareModulus& modulus)
    : rings_(kernel, {modulus}), unitCount_(lessOne(modulus.root.limbs())) {}

std::vector<Limbs> Randomiser::draw(size_t count) const {
  std::vector<Limbs> powers;
  while (powers.size() < count && !hasBases()) {
    const size_t size = std::min(count - powers.size(), rings_.wide().lanes());
    const LaneRing& ring = rings_.forCount(size);
    std::vector<Limbs> group = ring.leave(raise(ring, drawUnraised(ring)), size);
    offerBases(group);
    std::ranges::move(group, std::back_inserter(powers));
  }
  if (powers.size() == count) return powers;
  std::vector<Limbs> windows(count - powers.size());
  const size_t width = sliceCount(windowCount() * kWindowBits, GMP_NUMB_BITS);
  for (Limbs& each : windows) each = randomLimbs(width);
  std::ranges::move(combineBases(windows), std::back_inserter(powers));
  return powers;
}

// The remainder of a much longer number is as good as uniform, with no draw to reject.
Power Randomiser::drawUnraised(const LaneRing& ring) const {
  std::vector<Limbs> units(ring.lanes());
  for (Limbs& unit : units) {
    const size_t width = unitCount_.width() + kSpareEntropy / GMP_NUMB_BITS;
    unit = sum(unitCount_.reduce(randomLimbs(width)), {1});
  }
  return {ring.enter(units), {rings_.modulus().root.limbs()}, rings_.modulus().rootBits};
}

size_t Randomiser::windowCount() const {
  return std::max(kBases, sliceCount(rings_.modulus().rootBits + kSpareEntropy, kWindowBits));
}

std::vector<Limbs> Randomiser::combineBases(std::span<const Limbs> windows) const {
  ensure(hasBases(), "the bases are there");
  const LaneRing& ring = rings_.wide();
  std::vector<Residues> products(sliceCount(windows.size(), ring.lanes()), ring.one());
  const auto sliceOf = [&](size_t vector) { return sliceAt(vector, windows.size(), ring.lanes()); };
  Residues entry = ring.one();
  for (size_t window = windowCount(); window-- > 0;) {
    for (size_t vector = 0; vector < products.size(); ++vector) {
      const Slice slice = sliceOf(vector);
      PowerTable::Indices digits{};
      for (size_t lane = 0; lane < slice.size; ++lane) {
        digits[lane] = bitsAt(windows[slice.first + lane], window * kWindowBits, kWindowBits);
      }
      tables_[window % kBases].lookUp(entry, digits);
      ring.multiply(products[vector], entry);
      if (window % kBases != 0 || window == 0) continue;
      for (unsigned bit = 0; bit < kWindowBits; ++bit) ring.square(products[vector]);
    }
  }
  std::vector<Limbs> powers;
  for (size_t vector = 0; vector < products.size(); ++vector) {
    std::ranges::move(ring.leave(std::move(products[vector]), sliceOf(vector).size),
                      std::back_inserter(powers));
  }
  return powers;
}

void Randomiser::offerBases(std::span<const Limbs> powers) const {
  {
    const std::lock_guard lock(mutex_);
    if (bases_.size() >= kBases) return;
    bases_.insert(bases_.end(), powers.begin(), powers.end());
    if (bases_.size() < kBases) return;
  }
  const LaneRing& ring = rings_.wide();
  for (size_t first = 0; first < kBases; first += ring.lanes()) {
    const PowerTable table(ring, ring.enter(std::span(bases_).subspan(first, ring.lanes())),
                           kWindowBits);
    for (size_t lane = 0; lane < ring.lanes(); ++lane) tables_.push_back(table.sharing(lane));
  }
  hasTables_.store(true, std::memory_order_release);
}

}  // namespace secc::runtime
