#include "runtime/formats/image.h"

#include <algorithm>
#include <tuple>

#include "support/error.h"
#include "support/text.h"

namespace secc::runtime {

Value Image::start() const {
  if (header.entry) return *header.entry;
  return segments_.empty() ? Value() : segments_.front().address;
}

void Image::moveTo(const Value& address) {
  nextAddress_ = address;
}

void Image::append(const Value& value, bool startsLine) {
  if (size() == kMaxCells) {
    throw InputError("the image exceeds the limit of " + std::to_string(kMaxCells) + " cells");
  }
  if (nextAddress_) {
    const bool followsOn =
        !segments_.empty() && header.modulus.successor(addressOf(size() - 1)) == *nextAddress_;
    if (!followsOn) segments_.push_back({*nextAddress_, size(), 0});
    nextAddress_.reset();
  }
  ++segments_.back().size;
  startsLine_.push_back(static_cast<char>(startsLine));
  if (value.isSmall()) {
    words_.push_back(value.small());
  } else {
    words_.push_back(-Modulus::kSmallLimit - static_cast<int64_t>(large_.size()));
    large_.push_back(value);
  }
}

bool Image::appendIfSmall(std::string_view word, bool startsLine) {
  const std::optional<int32_t> number = numberSpelled<int32_t>(word);
  const bool isWide = mpz_size(header.modulus.n().get_mpz_t()) > 1;
  if (!number || !isWide || nextAddress_ || size() == kMaxCells) return false;
  ++segments_.back().size;
  startsLine_.push_back(static_cast<char>(startsLine));
  words_.push_back(*number);
  return true;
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
