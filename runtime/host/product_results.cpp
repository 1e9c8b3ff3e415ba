#include "runtime/host/product_results.h"

#include <algorithm>
#include <functional>
#include <iterator>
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

  std::vector<Operand> operands(const CellArithmetic& arithmetic, const PublicKey& key) const {
    std::vector<Operand> operands =
        cells_.with(toXForms(arithmetic.ring(), valuesIn(arithmetic, cells_.cells())));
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

/// Writes sums of products as `Products` records, which are numbered through the file.
class SumWriter {
 public:
  explicit SumWriter(RecordSink& sink) : sink_(sink) {}

  /// The number of the record that holds the whole sum.
  uint32_t write(std::span<const ProductTerm> sum) {
    for (size_t part = 0; part < sliceCount(sum.size(), kTermsInRecord); ++part) {
      const auto slice = sliceAt(part, sum.size(), kTermsInRecord).of(sum);
      std::vector<ProductTerm> terms(slice.begin(), slice.end());
      if (part != 0) terms.push_back({count_ - 1, kNoSlot});
      sink_.add({.kind = RecordKind::Products, .terms = std::move(terms)});
      ++count_;
    }
    return count_ - 1;
  }

 private:
  RecordSink& sink_;
  uint32_t count_ = 0;
};

/// Adds to the correction of each expansion those of its parts.
void addParts(const PublicKey& key, std::span<const DeferredProducts::Expansion> expansions,
              std::span<mpz_class> corrections) {
  for (size_t index = expansions.size(); index-- > 0;) {
    if (expansions[index].parts.empty()) continue;
    Combination whole{{{&corrections[index], 1}}};
    for (const auto& [part, weight] : expansions[index].parts) {
      whole.terms.push_back({&corrections[part], weight});
    }
    corrections[index] = std::move(combine(key, {&whole, 1}).front());
  }
}

}  // namespace

void ProductResults::add(Record record, int64_t remainder) {
  if (held_.empty() && remainder == 0) return sink_.add(std::move(record));
  held_.push_back({std::move(record), remainder});
}

void ProductResults::finish(const DeferredProducts& products, const CellArithmetic& arithmetic) {
  if (held_.empty()) return;
  const mpz_class& modulus = arithmetic.modulus().n();
  const PublicKey key = PublicKey::forHost(modulus);
  std::vector<int64_t> remainders;
  std::ranges::transform(held_, std::back_inserter(remainders), &Held::remainder);
  // A hidden weight needs a factor to go into, which a shared sum is not.
  const auto expansions = products.expand(remainders, modulus, manifest_.productWeightBits == 0);
  Factors factors(manifest_.productWeightBits);
  std::vector<std::vector<ProductTerm>> sums;
  for (const auto& expansion : expansions) {
    std::vector<ProductTerm>& sum = sums.emplace_back();
    for (const auto& term : expansion.terms) sum.push_back(factors.add(term));
  }
  const std::vector<Operand> operands = factors.operands(arithmetic, key);
  Masking masking = maskAndPack(key, operands, std::bind_front(&PublicKey::freshZeros, &key));

  std::vector<Combination> wanted;
  for (const auto& sum : sums) wanted.push_back(productCorrection(sum, operands, masking.masks));
  std::vector<mpz_class> corrections = combine(key, wanted);
  addParts(key, expansions, corrections);

  for (Pack& pack : masking.packs) {
    sink_.add({.kind = RecordKind::Factors,
               .item = {std::move(pack.ciphertext), true},
               .slots = std::move(pack.slots)});
  }
  SumWriter writer(sink_);
  std::vector<uint32_t> recordOf(sums.size());
  const auto writeSum = [&](size_t index) {
    for (ProductTerm& term : sums[index]) {
      term = {masking.slotOf[term.left], masking.slotOf[term.right], term.weight};
    }
    for (const auto& [part, weight] : expansions[index].parts) {
      sums[index].push_back({recordOf[part], kNoSlot, weight});
    }
    recordOf[index] = writer.write(sums[index]);
  };
  for (size_t index = sums.size(); index-- > held_.size();) writeSum(index);
  for (size_t index = 0; index < held_.size(); ++index) {
    auto& [record, remainder] = held_[index];
    if (remainder != 0) {
      writeSum(index);
      record.item.number = record.item.number * corrections[index] % key.modulusSquared();
    }
    sink_.add(std::move(record));
  }
  held_.clear();
}

}  // namespace secc::runtime
