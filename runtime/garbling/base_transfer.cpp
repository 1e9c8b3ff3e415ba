#include "runtime/garbling/base_transfer.h"

#include <gmp.h>
#include <sodium.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "runtime/garbling/malformed.h"

namespace secc::runtime {
namespace {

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

/// The keys of a pair's four choices are the offered point, and each of these less that point.
/// Nobody knows their logarithms, so the key holder can know that of only one key.
Point commonPoint(char choice) {
  ensure(sodium_init() >= 0, "libsodium starts");
  const std::string name = std::string("secc base transfer") + choice;
  std::array<unsigned char, crypto_hash_sha512_BYTES> hash;
  crypto_hash_sha512(hash.data(), reinterpret_cast<const unsigned char*>(name.data()), name.size());
  Point point;
  crypto_core_ristretto255_from_hash(point.data(), hash.data());
  return point;
}

/// The two pads of one choice, or what hides them.
using Row = std::array<Label, 2>;

Row coverOf(const Point& shared, size_t pair, uint64_t choice) {
  std::array<unsigned char, kPointBytes + 1> input;
  std::ranges::copy(shared, input.begin());
  input.back() = static_cast<unsigned char>(4 * pair + choice);
  Row cover;
  crypto_generichash(reinterpret_cast<unsigned char*>(&cover), sizeof(cover), input.data(),
                     input.size(), nullptr, 0);
  return cover;
}

uint64_t choiceOf(Label choices, size_t pair) {
  return choices.bit(2 * pair) + 2 * choices.bit(2 * pair + 1);
}

/// `options[choice]`, with no branch or address that depends on the choice.
template <typename Item>
Item pick(const std::array<Item, 4>& options, uint64_t choice) {
  Item chosen;
  mpn_sec_tabselect(
      reinterpret_cast<mp_limb_t*>(&chosen), reinterpret_cast<const mp_limb_t*>(options.data()),
      sizeof(Item) / sizeof(mp_limb_t), std::ssize(options), static_cast<mp_size_t>(choice));
  return chosen;
}

}  // namespace

BaseChooser::BaseChooser(Label choices) : choices_(choices) {
  const std::array common = {commonPoint(0), commonPoint(1), commonPoint(2), commonPoint(3)};
  for (size_t pair = 0; pair < kPairs; ++pair) {
    secrets_[pair] = randomScalar();
    const Point known = timesBase(secrets_[pair]);
    const Point other = minus(pick(common, choiceOf(choices, pair)), known);
    const Point sent = pick<Point>({known, other, other, other}, choiceOf(choices, pair));
    offer_.append(sent.begin(), sent.end());
  }
}

ChosenPads BaseChooser::finish(std::string_view reply) const {
  ChosenPads pads;
  for (size_t pair = 0; pair < kPairs; ++pair) {
    std::array<Row, 4> rows;
    std::memcpy(&rows, &reply[kPointBytes + pair * sizeof(rows)], sizeof(rows));
    const uint64_t choice = choiceOf(choices_, pair);
    const Row row = pick(rows, choice);
    const Row cover = coverOf(times(secrets_[pair], pointAt(reply, 0)), pair, choice);
    for (size_t half = 0; half < 2; ++half) pads[2 * pair + half] = row[half] ^ cover[half];
  }
  return pads;
}

BaseAnswer::BaseAnswer(std::string_view offer) {
  requireOfPeer(offer.size() == kOfferBytes, "its offer of transfers has a wrong size");
  std::array<Point, 4> common = {Point{}, commonPoint(1), commonPoint(2), commonPoint(3)};
  const Point secret = randomScalar();
  for (Point& point : std::span(common).subspan(1)) point = times(secret, point);
  const Point own = timesBase(secret);
  reply.assign(own.begin(), own.end());
  randombytes_buf(&pads, sizeof(pads));
  for (size_t pair = 0; pair < kPairs; ++pair) {
    const Point first = times(secret, pointAt(offer, pair));
    for (size_t choice = 0; choice < common.size(); ++choice) {
      const Row cover = coverOf(choice == 0 ? first : minus(common[choice], first), pair, choice);
      const Row row = {pads[choice % 2][2 * pair] ^ cover[0],
                       pads[choice / 2][2 * pair + 1] ^ cover[1]};
      reply.append(reinterpret_cast<const char*>(&row), sizeof(row));
    }
  }
}

Label saltOf(std::string_view offer, std::string_view reply, char purpose) {
  const std::string input = std::string(offer).append(reply) + purpose;
  Label salt;
  crypto_generichash(reinterpret_cast<unsigned char*>(&salt), sizeof(salt),
                     reinterpret_cast<const unsigned char*>(input.data()), input.size(), nullptr,
                     0);
  return salt;
}

}  // namespace secc::runtime
