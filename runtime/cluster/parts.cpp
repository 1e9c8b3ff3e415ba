#include "runtime/cluster/parts.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

/// Less work than this fills no vector of packs, and so takes nearly as long as this much does.
constexpr size_t kLeastWork = 128;
/// What a thread does in some 50 ms with a key of `kUsualKeyBits`. Halving a part below this would
/// lose more by the further exchange than it gains in balance.
constexpr size_t kLeastWorkToHalve = 1536;
constexpr size_t kTermsInPiece = 32;

/// A request, or some terms of a long sum of products.
struct Piece {
  Piece(Request what, size_t first)
      : request(std::move(what)),
        firstAnswer(first),
        work(valuesOf(request).size() + answerCount(request)) {}

  Request request;
  size_t firstAnswer;
  size_t work;  ///< Each value is masked, and each answer encrypted.
};

std::vector<Piece> piecesOf(std::vector<Request> requests) {
  std::vector<Piece> pieces;
  pieces.reserve(requests.size());
  size_t answers = 0;
  for (Request& request : requests) {
    const size_t first = std::exchange(answers, answers + answerCount(request));
    const auto* sum = std::get_if<ProductSum>(&request);
    if (sum == nullptr) {
      pieces.emplace_back(std::move(request), first);
      continue;
    }
    for (size_t index = 0; index < sliceCount(sum->terms.size(), kTermsInPiece); ++index) {
      const auto terms = sliceAt(index, sum->terms.size(), kTermsInPiece).of(sum->terms);
      pieces.emplace_back(ProductSum{{terms.begin(), terms.end()}}, first);
    }
  }
  return pieces;
}

/// For each part but the first, the work that comes before it.
std::vector<size_t> cutsOf(size_t work, Parts::Workers workers) {
  const size_t scale = std::max<size_t>(kUsualKeyBits / workers.keyBits, 1);
  const size_t least = kLeastWorkToHalve * workers.threads * scale * scale;
  std::vector<size_t> cuts;
  size_t done = 0;
  while (workers.ranks > 1 && (work - done) / 2 / workers.ranks >= least) {
    const size_t size = (work - done) / 2 / workers.ranks;
    for (unsigned rank = 0; rank < workers.ranks; ++rank) cuts.push_back(done += size);
  }
  const size_t rest = work - done;
  const size_t count = std::min<size_t>(rest / kLeastWork, workers.ranks);
  for (size_t part = 1; part < count; ++part) cuts.push_back(done + rest * part / count);
  return cuts;
}

/// Numbers from 0, in the order in which others come.
class Renumbering {
 public:
  uint32_t operator()(uint32_t old) {
    const auto [found, isNew] = numbers_.try_emplace(old, olds_.size());
    if (isNew) olds_.push_back(old);
    return found->second;
  }
  const std::vector<uint32_t>& olds() const { return olds_; }

 private:
  std::unordered_map<uint32_t, uint32_t> numbers_;
  std::vector<uint32_t> olds_;
};

}  // namespace

Parts::Parts(RingBatch batch, Workers workers) : batch_(std::move(batch)), parts_(1) {
  std::vector<Piece> pieces = piecesOf(std::move(batch_.requests));
  using ByKind = std::array<size_t, std::variant_size_v<Request>>;
  ByKind work{};
  for (const Piece& piece : pieces) work[piece.request.index()] += piece.work;
  const size_t allWork = std::reduce(work.begin(), work.end());
  const std::vector<size_t> cuts = cutsOf(allWork, workers);

  ByKind dealt{};
  for (Piece& piece : pieces) {
    const size_t kind = piece.request.index();
    const size_t before = std::exchange(dealt[kind], dealt[kind] + piece.work);
    const size_t due = std::ranges::upper_bound(cuts, before * allWork / work[kind]) - cuts.begin();
    // One large request may take the place of several parts.
    Part& part = due < parts_.size() ? parts_[due] : parts_.emplace_back();
    const auto totals = Slice{piece.firstAnswer, answerCount(piece.request)}.of(batch_.totalOf);
    part.totalOf.insert(part.totalOf.end(), totals.begin(), totals.end());
    part.requests.push_back(std::move(piece.request));
  }
}

RingBatch Parts::take(size_t part) {
  RingBatch taken{{}, {}, std::move(parts_[part].requests), {}};
  Renumbering values;
  for (Request& request : taken.requests) {
    for (uint32_t* value : valuesOf(request)) *value = values(*value);
  }
  for (const uint32_t value : values.olds()) {
    taken.values.push_back(batch_.values[value]);
    taken.bounds.push_back(batch_.bounds[value]);
  }
  Renumbering totals;
  for (const uint32_t total : parts_[part].totalOf) taken.totalOf.push_back(totals(total));
  parts_[part].totalOf = totals.olds();
  return taken;
}

void Parts::give(size_t part, std::vector<Residue> totals) {
  ensure(totals.size() == parts_[part].totalOf.size(), "a rank gives the totals that are due");
  parts_[part].totals = std::move(totals);
}

std::vector<Residue> Parts::join(const ResidueRing& ring) {
  std::vector<Residue> summands;
  std::vector<uint32_t> totalOf;
  for (Part& part : parts_) {
    std::ranges::move(part.totals, std::back_inserter(summands));
    std::ranges::copy(part.totalOf, std::back_inserter(totalOf));
  }
  return addUp(ring, std::move(summands), totalOf);
}

}  // namespace secc::runtime
