#include "runtime/formats/image.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/error.h"

namespace secc::runtime {

Value Image::start() const {
  if (header.entry) return *header.entry;
  return segments_.empty() ? Value() : segments_.front().address;
}

void Image::moveTo(const Value& address) {
  nextAddress_ = address;
}

void Image::beginSegment() {
  const Value address = *std::exchange(nextAddress_, {});
  if (segments_.empty() || header.modulus.successor(addressOf(size() - 1)) != address) {
    segments_.push_back({address, size(), 0});
  }
}

void Image::refuseSize() {
  throw InputError("the image exceeds the limit of " + std::to_string(kMaxCells) + " cells");
}

Value Image::addressOf(size_t index) const {
  const Segment& segment = *(std::ranges::upper_bound(segments_, index, {}, &Segment::first) - 1);
  return header.modulus.successor(segment.address, index - segment.first);
}

std::optional<size_t> Image::findOverlap() const {
  struct Span {
    mpz_class s;
    mpz_class t;
    size_t first;
    size_t size;
  };
  const Modulus& modulus = header.modulus;
  std::vector<Span> spans;
  for (const Segment& segment : segments_) {
    Span span{modulus.s(segment.address), modulus.t(segment.address), segment.first, segment.size};
    if (!modulus.isZero()) {
      if (segment.size > modulus.n()) return segment.first + modulus.n().get_ui();
      span.t %= modulus.n();
      // The part that wraps past t = N - 1 is a span of its own.
      if (const mpz_class room = modulus.n() - span.t; room < span.size) {
        span.size = room.get_ui();
        spans.push_back({span.s, 0, span.first + span.size, segment.size - span.size});
      }
    }
    spans.push_back(std::move(span));
  }
  std::ranges::sort(spans, {}, [](const Span& span) { return std::tie(span.s, span.t); });
  for (size_t i = 1; i < spans.size(); ++i) {
    const Span& low = spans[i - 1];
    const Span& high = spans[i];
    if (const mpz_class gap = high.t - low.t; low.s == high.s && gap < low.size) {
      return std::max(high.first, low.first + gap.get_ui());
    }
  }
  return std::nullopt;
}

}  // namespace secc::runtime
