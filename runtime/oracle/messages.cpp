#include "runtime/oracle/messages.h"

#include <algorithm>

namespace secc::runtime::wire {
namespace {

/// Enough for any real. With the limbs that its test adds, it fits the shortest key.
constexpr unsigned kMaxRangeBits = 128;

enum class Letter : char { Selection = 'S', Split = 'F', RangeTest = 'V', ProductSum = 'P' };

}  // namespace

void appendRequest(std::string& bytes, const Request& request) {
  const auto count = [&](uint32_t value) { appendCount(bytes, value); };
  const auto begin = [&](Letter letter) { bytes += static_cast<char>(letter); };
  if (const auto* selection = std::get_if<Selection>(&request)) {
    begin(Letter::Selection);
    count(selection->tested);
    for (const std::vector<uint32_t>& side : selection->values) appendList(bytes, side, count);
  } else if (const auto* split = std::get_if<Split>(&request)) {
    begin(Letter::Split);
    count(split->tested);
    appendList(bytes, split->fields, [&](port::Field field) { count(field.encode()); });
  } else if (const auto* test = std::get_if<RangeTest>(&request)) {
    begin(Letter::RangeTest);
    count(test->tested);
    count(test->bits);
  } else {
    begin(Letter::ProductSum);
    appendList(bytes, std::get<ProductSum>(request).terms, [&](const ProductTerm& term) {
      ensure(term.weight == static_cast<int32_t>(term.weight), "a weight on the wire is short");
      count(term.left);
      count(term.right);
      count(static_cast<uint32_t>(term.weight));
    });
  }
}

Request readRequest(Reader& reader, std::span<const port::Bound> bounds) {
  const auto slotOrOpen = [&] {
    const uint32_t index = reader.count();
    requireOfPeer(index < bounds.size() || index == kNoSlot,
                  "a request names a slot that is not there");
    return index;
  };
  const auto slot = [&] {
    const uint32_t index = slotOrOpen();
    requireOfPeer(index != kNoSlot, "a request tests or multiplies an open value");
    return index;
  };
  const auto field = [&] {
    const auto read = port::Field::decode(reader.count());
    requireOfPeer(isValid(read), "a request asks for bits that no value has");
    return read;
  };
  switch (static_cast<Letter>(reader.bytes(1).front())) {
    case Letter::Selection:
      return Selection{slot(), {reader.list(slotOrOpen), reader.list(slotOrOpen)}};
    case Letter::Split:
      return Split{slot(), reader.list(field)};
    case Letter::RangeTest: {
      const RangeTest test{slot(), reader.count()};
      requireOfPeer(test.bits != 0 && test.bits <= kMaxRangeBits &&
                        bounds[test.tested] == port::Bound::none(),
                    "a request tests a range that no type has, or a value with a bound");
      return test;
    }
    case Letter::ProductSum:
      return ProductSum{reader.list(
          [&] { return ProductTerm{slot(), slot(), static_cast<int32_t>(reader.count())}; })};
  }
  throw Malformed("a request is of an unknown kind");
}

void appendPacks(std::string& bytes, std::span<const Pack> packs, const PublicKey& key) {
  appendList(bytes, packs, [&](const Pack& pack) {
    appendList(bytes, pack.slots,
               [&](port::Bound slot) { appendCount(bytes, static_cast<uint32_t>(slot.encode())); });
  });
  for (const Pack& pack : packs) appendNumbers(bytes, {&pack.ciphertext, 1}, numberBytes(key));
}

std::vector<Pack> readPacks(Reader& reader, const PublicKey& key) {
  const auto bound = [&] {
    const auto code = static_cast<int32_t>(reader.count());
    requireOfPeer(port::Bound::decode(code).encode() == code, "a slot has no valid bound");
    return port::Bound::decode(code);
  };
  std::vector<Pack> packs = reader.list([&] {
    Pack pack{reader.list(bound), {}};
    requireOfPeer(isWellFormed(pack, key), "the slots of a pack do not fit it");
    return pack;
  });
  auto pack = packs.begin();
  for (mpz_class& ciphertext : reader.ciphertexts(packs.size(), key)) {
    pack++->ciphertext = std::move(ciphertext);
  }
  return packs;
}

std::vector<port::Bound> boundsIn(std::span<const Pack> packs) {
  std::vector<port::Bound> bounds;
  for (const Pack& pack : packs) bounds.insert(bounds.end(), pack.slots.begin(), pack.slots.end());
  return bounds;
}

void appendBlindRequest(std::string& bytes, const BlindRequest& request, const PublicKey& key) {
  appendPacks(bytes, request.packs, key);
  appendList(bytes, request.requests, [&](const Request& each) { appendRequest(bytes, each); });
}

BlindRequest readBlindRequest(Reader& reader, const PublicKey& key) {
  BlindRequest request{readPacks(reader, key), {}};
  const std::vector<port::Bound> bounds = boundsIn(request.packs);
  request.requests = reader.list([&] { return readRequest(reader, bounds); });
  return request;
}

size_t replyCount(std::span<const Request> requests) {
  size_t count = 0;
  for (const Request& request : requests) {
    const auto* selection = std::get_if<Selection>(&request);
    if (selection == nullptr) {
      count += answerCount(request);
      continue;
    }
    for (const std::vector<uint32_t>& side : selection->values) {
      if (!side.empty()) count += 1 + side.size() - std::ranges::count(side, kNoSlot);
    }
  }
  return count;
}

}  // namespace secc::runtime::wire
