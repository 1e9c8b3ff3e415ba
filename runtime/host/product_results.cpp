#include "runtime/host/product_results.h"

#include <functional>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

using port::Bound;

/// Keeps a line of a result file short.
constexpr size_t kTermsInRecord = 1024;

/// The factors of all results, each masked once.
class Factors {
 public:
  explicit Factors(unsigned hiddenWeightBits) : hiddenWeightBits_(hiddenWeightBits) {}

  /// A weight that may not be shown goes into a factor of its own: w·(x·y) = (w·x)·y.
  ProductTerm add(const DeferredProducts::Term& term) {
    const auto& [left, right] = *term.product;
    if (hiddenWeightBits_ == 0 && term.weight.fits_slong_p()) {
      return {cells_.add(left), cells_.add(right), term.weight.get_si()};
    }
    // Only a program that overflows gives a weight more bits than the compiler found.
    const bool isBounded =
        left.bound != Bound::none() && bitLength(term.weight) <= hiddenWeightBits_;
    const Bound bound =
        isBounded ? Bound::below(left.bound.bits + hiddenWeightBits_) : Bound::none();
    scaled_.push_back({cells_.addApart({left.cell, bound}), term.weight});
    return {scaled_.back().first, cells_.add(right), 1};
  }

  std::vector<Operand> operands(const RunAhead& work, const PublicKey& key) const {
    std::vector<Operand> operands = cells_.with(work.toX(cells_.cells()));
    std::vector<Combination> scalings;
    for (const auto& [index, weight] : scaled_) {
      scalings.push_back({{{&operands[index].ciphertext, weight}}});
    }
    std::vector<mpz_class> results = combine(key, scalings);
    for (size_t at = 0; at < scaled_.size(); ++at) {
      operands[scaled_[at].first].ciphertext = std::move(results[at]);
    }
    return operands;
  }

 private:
  unsigned hiddenWeightBits_;
  OperandList cells_;
  std::vector<std::pair<uint32_t, mpz_class>> scaled_;
};

}  // namespace

void ProductResults::add(Record record, int64_t remainder) {
  if (held_.empty() && remainder == 0) return sink_.add(std::move(record));
  held_.push_back({std::move(record), remainder});
}

void ProductResults::finish(const RunAhead& work, const mpz_class& modulus) {
  if (held_.empty()) return;
  const PublicKey key(modulus);
  Factors factors(manifest_.productWeightBits);
  std::vector<std::vector<ProductTerm>> sums;
  for (const Held& held : held_) {
    std::vector<ProductTerm>& sum = sums.emplace_back();
    for (const auto& term : work.products().termsOf(held.remainder, modulus)) {
      sum.push_back(factors.add(term));
    }
  }
  const std::vector<Operand> operands = factors.operands(work, key);
  Masking masking = maskAndPack(key, operands, std::bind_front(&PublicKey::freshZeros, &key));

  std::vector<Combination> corrections;
  for (size_t index = 0; index < held_.size(); ++index) {
    if (sums[index].empty()) continue;
    corrections.push_back(productCorrection(sums[index], operands, masking.masks));
    corrections.back().terms.push_back({&held_[index].record.item.number, 1});
  }
  std::vector<mpz_class> corrected = combine(key, corrections);

  for (Pack& pack : masking.packs) {
    sink_.add({.kind = RecordKind::Factors,
               .item = {std::move(pack.ciphertext), true},
               .slots = std::move(pack.slots)});
  }
  auto number = corrected.begin();
  for (size_t index = 0; index < held_.size(); ++index) {
    std::vector<ProductTerm>& sum = sums[index];
    for (ProductTerm& term : sum) {
      term = {masking.slotOf[term.left], masking.slotOf[term.right], term.weight};
    }
    for (size_t part = 0; part < sliceCount(sum.size(), kTermsInRecord); ++part) {
      const auto terms = sliceAt(part, sum.size(), kTermsInRecord).of(sum);
      sink_.add({.kind = RecordKind::Products, .terms = {terms.begin(), terms.end()}});
    }
    if (!sum.empty()) held_[index].record.item.number = std::move(*number++);
    sink_.add(std::move(held_[index].record));
  }
  held_.clear();
}

}  // namespace secc::runtime
