#include "runtime/cluster/shares.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/machine/fraction.h"

namespace secc::runtime {
namespace {

/// Less work than this fills no vector of packs, and so takes nearly as long as this much does.
constexpr size_t kLeastWork = 256;
constexpr size_t kTermsInPiece = 64;

/// Each value is masked, and each answer encrypted.
size_t workOf(Request& request) {
  return valuesOf(request).size() + answerCount(request);
}

}  // namespace

Shares::Shares(const Batch& batch, size_t most) : batch_(batch) {
  std::vector<Request> pieces;
  size_t answers = 0;
  for (const Request& request : batch.requests) {
    const auto* sum = std::get_if<ProductSum>(&request);
    if (sum == nullptr || sum->terms.size() <= kTermsInPiece) {
      pieces.push_back(request);
      answers += answerCount(request);
      continue;
    }
    for (size_t index = 0; index < sliceCount(sum->terms.size(), kTermsInPiece); ++index) {
      const auto terms = sliceAt(index, sum->terms.size(), kTermsInPiece).of(sum->terms);
      pieces.emplace_back(ProductSum{{terms.begin(), terms.end()}});
      if (index > 0) continuedSums_.push_back(answers);
      ++answers;
    }
  }

  size_t work = 0;
  for (Request& piece : pieces) work += workOf(piece);
  const size_t count = std::clamp<size_t>(work / kLeastWork, 1, most);
  size_t done = 0;
  for (Request& piece : pieces) {
    if (done * count >= work * shares_.size()) shares_.emplace_back();
    done += workOf(piece);
    shares_.back().push_back(std::move(piece));
  }
}

Batch Shares::batchOf(size_t share) const {
  Batch part{{}, shares_[share]};
  std::vector<uint32_t> numbers(batch_.operands.size(), kNoSlot);
  for (Request& request : part.requests) {
    for (uint32_t* value : valuesOf(request)) {
      if (numbers[*value] == kNoSlot) {
        numbers[*value] = static_cast<uint32_t>(part.operands.size());
        part.operands.push_back(batch_.operands[*value]);
        part.divisors.push_back(batch_.divisors.empty() ? 0 : batch_.divisors[*value]);
      }
      *value = numbers[*value];
    }
  }
  return part;
}

std::vector<mpz_class> Shares::join(std::vector<mpz_class> answers, const PublicKey& key) const {
  std::vector<mpz_class> joined;
  for (size_t index = 0; index < answers.size(); ++index) {
    if (std::ranges::binary_search(continuedSums_, index)) {
      joined.back() = joined.back() * answers[index] % key.modulusSquared();
    } else {
      joined.push_back(std::move(answers[index]));
    }
  }
  return joined;
}

Batch divided(Batch share, const ResidueRing& ring) {
  std::vector<Fraction> fractions;
  std::vector<mpz_class*> destinations;
  for (size_t index = 0; index < share.divisors.size(); ++index) {
    if (share.divisors[index] == 0) continue;
    destinations.push_back(&share.operands[index].ciphertext);
    fractions.push_back({ring.fromScaled(std::move(*destinations.back())),
                         ring.fromScaled(std::move(share.divisors[index]))});
  }
  const std::vector<FractionView> views(fractions.begin(), fractions.end());
  auto destination = destinations.begin();
  for (mpz_class& number : toXForms(ring, views)) **destination++ = std::move(number);
  share.divisors.clear();
  return share;
}

}  // namespace secc::runtime
