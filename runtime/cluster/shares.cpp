#include "runtime/cluster/shares.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/machine/fraction.h"

namespace secc::runtime {
namespace {

/// Less work than this fills no vector of packs, and so takes nearly as long as this much does.
constexpr size_t kLeastWork = 128;
constexpr size_t kTermsInPiece = 32;

/// Each value is masked, and each answer encrypted.
size_t workOf(Request& request) {
  return valuesOf(request).size() + answerCount(request);
}

}  // namespace

Shares::Shares(const Batch& batch, size_t most) : batch_(batch) {
  for (const Request& request : batch.requests) {
    const auto* sum = std::get_if<ProductSum>(&request);
    if (sum == nullptr || sum->terms.size() <= kTermsInPiece) {
      pieces_.push_back({request});
      continue;
    }
    for (size_t index = 0; index < sliceCount(sum->terms.size(), kTermsInPiece); ++index) {
      const auto terms = sliceAt(index, sum->terms.size(), kTermsInPiece).of(sum->terms);
      pieces_.push_back({ProductSum{{terms.begin(), terms.end()}}, index > 0});
    }
  }

  using ByKind = std::array<size_t, std::variant_size_v<Request>>;
  ByKind work{};
  for (Piece& piece : pieces_) work[piece.request.index()] += workOf(piece.request);
  const size_t wanted =
      std::clamp<size_t>(std::reduce(work.begin(), work.end()) / kLeastWork, 1, most);
  ByKind dealt{};
  for (Piece& piece : pieces_) {
    const size_t kind = piece.request.index();
    // One large request may take the place of several shares, and none may be empty.
    piece.share = std::min(dealt[kind] * wanted / work[kind], size_);
    size_ = std::max(size_, piece.share + 1);
    dealt[kind] += workOf(piece.request);
  }
}

Batch Shares::batchOf(size_t share) const {
  Batch part;
  for (const Piece& piece : pieces_) {
    if (piece.share == share) part.requests.push_back(piece.request);
  }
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

std::vector<mpz_class> Shares::join(std::vector<std::vector<mpz_class>> answers,
                                    const PublicKey& key) const {
  std::vector<mpz_class> joined;
  std::vector<size_t> taken(size_);
  for (const Piece& piece : pieces_) {
    for (size_t left = answerCount(piece.request); left > 0; --left) {
      mpz_class& answer = answers[piece.share].at(taken[piece.share]++);
      if (piece.continuesSum) {
        joined.back() = joined.back() * answer % key.modulusSquared();
      } else {
        joined.push_back(std::move(answer));
      }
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
    fractions.push_back({ring.unpack(*destinations.back()), ring.unpack(share.divisors[index])});
  }
  const std::vector<FractionView> views(fractions.begin(), fractions.end());
  auto destination = destinations.begin();
  for (mpz_class& number : toXForms(ring, views)) **destination++ = std::move(number);
  share.divisors.clear();
  return share;
}

}  // namespace secc::runtime
