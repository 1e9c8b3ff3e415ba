#include "runtime/garbling/base_transfer.h"

#include <sodium.h>

#include <algorithm>

#include "runtime/garbling/malformed.h"

namespace secc::runtime {
namespace {

using Point = std::array<unsigned char, kPointBytes>;
static_assert(kPointBytes == crypto_core_ristretto255_BYTES);
static_assert(kPointBytes == crypto_core_ristretto255_SCALARBYTES);

void requirePoint(int status) {
  requireOfPeer(status == 0, "a key for the transfers is not a point of the group");
}

Point pointAt(std::string_view bytes, size_t index) {
  Point point;
  std::ranges::copy(bytes.substr(index * kPointBytes, kPointBytes), point.begin());
  return point;
}

Point randomScalar() {
  Point scalar;
  crypto_core_ristretto255_scalar_random(scalar.data());
  return scalar;
}

Point timesBase(const Point& scalar) {
  Point result;
  requirePoint(crypto_scalarmult_ristretto255_base(result.data(), scalar.data()));
  return result;
}

Point times(const Point& scalar, const Point& point) {
  Point result;
  requirePoint(crypto_scalarmult_ristretto255(result.data(), scalar.data(), point.data()));
  return result;
}

Point minus(const Point& a, const Point& b) {
  Point result;
  requirePoint(crypto_core_ristretto255_sub(result.data(), a.data(), b.data()));
  return result;
}

/// A point whose logarithm nobody knows. The two keys of a base transfer add up to it, so the key
/// holder can know the logarithm of only one.
Point commonPoint() {
  ensure(sodium_init() >= 0, "libsodium starts");
  constexpr std::string_view kName = "secc base transfer";
  std::array<unsigned char, crypto_hash_sha512_BYTES> hash;
  crypto_hash_sha512(hash.data(), reinterpret_cast<const unsigned char*>(kName.data()),
                     kName.size());
  Point point;
  crypto_core_ristretto255_from_hash(point.data(), hash.data());
  return point;
}

/// The pad of key `choice` of base transfer `index`.
Label padOf(const Point& shared, size_t index, uint64_t choice) {
  std::array<unsigned char, kPointBytes + 1> input;
  std::ranges::copy(shared, input.begin());
  input.back() = static_cast<unsigned char>(2 * index + choice);
  Label seed;
  crypto_generichash(reinterpret_cast<unsigned char*>(&seed), sizeof(seed), input.data(),
                     input.size(), nullptr, 0);
  return seed;
}

}  // namespace

BaseChooser::BaseChooser(Label choices) : choices_(choices), offer_(kOfferBytes, '\0') {
  const Point common = commonPoint();
  for (unsigned index = 0; index < kColumns; ++index) {
    secrets_[index] = randomScalar();
    const Point known = timesBase(secrets_[index]);
    const Point other = minus(common, known);
    // The key for 0 is sent.
    const auto isOther = static_cast<unsigned char>(-choices.bit(index));
    for (size_t at = 0; at < kPointBytes; ++at) {
      offer_[index * kPointBytes + at] =
          static_cast<char>(known[at] ^ ((known[at] ^ other[at]) & isOther));
    }
  }
}

ChosenPads BaseChooser::finish(std::string_view point) const {
  ChosenPads pads;
  for (unsigned index = 0; index < kColumns; ++index) {
    pads[index] = padOf(times(secrets_[index], pointAt(point, 0)), index, choices_.bit(index));
  }
  return pads;
}

BaseAnswer::BaseAnswer(std::string_view offer) {
  requireOfPeer(offer.size() == kOfferBytes, "its offer of transfers has a wrong size");
  const Point common = commonPoint();
  const Point secret = randomScalar();
  const Point own = timesBase(secret);
  point.assign(own.begin(), own.end());
  const Point both = times(secret, common);
  for (unsigned index = 0; index < kColumns; ++index) {
    const Point first = times(secret, pointAt(offer, index));
    pads[0][index] = padOf(first, index, 0);
    pads[1][index] = padOf(minus(both, first), index, 1);
  }
}

Label saltOf(std::string_view offer, std::string_view point, char purpose) {
  const std::string input = std::string(offer).append(point) + purpose;
  Label salt;
  crypto_generichash(reinterpret_cast<unsigned char*>(&salt), sizeof(salt),
                     reinterpret_cast<const unsigned char*>(input.data()), input.size(), nullptr,
                     0);
  return salt;
}

}  // namespace secc::runtime
