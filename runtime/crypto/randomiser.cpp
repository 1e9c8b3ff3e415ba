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
  while (powers.size() < count) {
    const size_t size = std::min(count - powers.size(), rings_.wide().lanes());
    std::vector<Limbs> group;
    if (hasBases()) {
      std::vector<Limbs> windows(rings_.wide().lanes());
      const size_t width = sliceCount(windowCount() * kWindowBits, GMP_NUMB_BITS);
      for (Limbs& lane : windows) lane = randomLimbs(width);
      group = rings_.wide().leave(combineBases(windows), size);
    } else {
      const LaneRing& ring = rings_.forCount(size);
      group = ring.leave(raise(ring, drawUnraised(ring)), size);
      offerBases(group);
    }
    std::ranges::move(group, std::back_inserter(powers));
  }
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

Residues Randomiser::combineBases(std::span<const Limbs> windows) const {
  const LaneRing& ring = rings_.wide();
  ensure(hasBases() && windows.size() == ring.lanes(), "bases and exponents are there");
  Residues result = ring.one();
  Residues entry = ring.one();
  for (size_t window = windowCount(); window-- > 0;) {
    PowerTable::Indices digits{};
    for (size_t lane = 0; lane < ring.lanes(); ++lane) {
      digits[lane] = bitsAt(windows[lane], window * kWindowBits, kWindowBits);
    }
    tables_[window % kBases].lookUp(entry, digits);
    ring.multiply(result, entry);
    if (window % kBases == 0 && window != 0) {
      for (unsigned bit = 0; bit < kWindowBits; ++bit) ring.square(result);
    }
  }
  return result;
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
