#include "runtime/garbling/base_transfer.h"

#include <decaf/point_255.h>
#include <gmp.h>
#include <sodium.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

#include "runtime/garbling/malformed.h"

namespace secc::runtime {
namespace {

static_assert(kPointBytes == DECAF_255_SER_BYTES);

using Point = decaf_255_point_s;
using Scalar = decaf_255_scalar_s;
using Points = std::array<Point, kGroupChoices>;
using WideBytes = std::array<unsigned char, 64>;

Point pointAt(std::string_view bytes, size_t index) {
  Point point;
  const auto* encoded = reinterpret_cast<const uint8_t*>(&bytes[index * kPointBytes]);
  requireOfPeer(
      decaf_255_point_decode(&point, encoded, /*allow_identity=*/DECAF_FALSE) == DECAF_SUCCESS,
      "a key for the transfers is not a point of the group");
  return point;
}

void appendPoint(std::string& bytes, const Point& point) {
  bytes.resize(bytes.size() + kPointBytes);
  decaf_255_point_encode(reinterpret_cast<uint8_t*>(&bytes[bytes.size() - kPointBytes]), &point);
}

Scalar scalarOf(const WideBytes& random) {
  Scalar scalar;
  decaf_255_scalar_decode_long(&scalar, random.data(), random.size());
  return scalar;
}

Point times(const Scalar& scalar, const Point& point) {
  Point result;
  decaf_255_point_scalarmul(&result, &point, &scalar);
  return result;
}

/// With a table of the point's multiples, in a third of the time.
Point times(const Scalar& scalar, const decaf_255_precomputed_s* table) {
  Point result;
  decaf_255_precomputed_scalarmul(&result, table, &scalar);
  return result;
}

Point minus(const Point& a, const Point& b) {
  Point result;
  decaf_255_point_sub(&result, &a, &b);
  return result;
}

/// The key of a group's choice i is the offered point less point i of these, of which the first is
/// the identity. Nobody knows the others' logarithms, so the key holder can know that of one key.
Points commonPoints() {
  ensure(sodium_init() >= 0, "libsodium starts");
  Points points = {*decaf_255_point_identity};
  for (size_t choice = 1; choice < points.size(); ++choice) {
    const std::string name = "secc base transfer " + std::to_string(choice);
    WideBytes hash;
    crypto_hash_sha512(hash.data(), reinterpret_cast<const unsigned char*>(name.data()),
                       name.size());
    decaf_255_point_from_hash_uniform(&points[choice], hash.data());
  }
  return points;
}

/// The pads of one choice, or what hides them.
using Row = std::array<Label, kGroupBits>;

Row coverOf(const Point& shared, size_t group, uint64_t choice) {
  std::string input = {static_cast<char>(group), static_cast<char>(choice)};
  appendPoint(input, shared);
  Row cover;
  crypto_generichash(reinterpret_cast<unsigned char*>(&cover), sizeof(cover),
                     reinterpret_cast<const unsigned char*>(input.data()), input.size(), nullptr,
                     0);
  return cover;
}

uint64_t choiceOf(Label choices, size_t group) {
  uint64_t choice = 0;
  for (size_t bit = 0; bit < kGroupBits; ++bit)
    choice |= choices.bit(group * kGroupBits + bit) << bit;
  return choice;
}

/// `options[choice]`, with no branch or address that depends on the choice.
template <typename Item>
Item pick(const std::array<Item, kGroupChoices>& options, uint64_t choice) {
  Item chosen;
  mpn_sec_tabselect(
      reinterpret_cast<mp_limb_t*>(&chosen), reinterpret_cast<const mp_limb_t*>(options.data()),
      sizeof(Item) / sizeof(mp_limb_t), std::ssize(options), static_cast<mp_size_t>(choice));
  return chosen;
}

}  // namespace

BaseChooser::BaseChooser(Label choices) : choices_(choices) {
  const Points common = commonPoints();
  randombytes_buf(&secrets_, sizeof(secrets_));
  for (size_t group = 0; group < kGroups; ++group) {
    Point offered = times(scalarOf(secrets_[group]), decaf_255_precomputed_base);
    const Point shift = pick(common, choiceOf(choices, group));
    decaf_255_point_add(&offered, &offered, &shift);
    appendPoint(offer_, offered);
  }
}

ChosenPads BaseChooser::finish(std::string_view reply) const {
  const Point hosts = pointAt(reply, 0);
  const std::unique_ptr<decaf_255_precomputed_s, void (*)(void*)> table(
      static_cast<decaf_255_precomputed_s*>(
          std::aligned_alloc(decaf_255_alignof_precomputed_s, decaf_255_sizeof_precomputed_s)),
      std::free);
  ensure(table != nullptr, "there is memory for a table of points");
  decaf_255_precompute(table.get(), &hosts);
  ChosenPads pads;
  for (size_t group = 0; group < kGroups; ++group) {
    std::array<Row, kGroupChoices> rows;
    std::memcpy(&rows, &reply[kPointBytes + group * sizeof(rows)], sizeof(rows));
    const uint64_t choice = choiceOf(choices_, group);
    const Row row = pick(rows, choice);
    const Row cover = coverOf(times(scalarOf(secrets_[group]), table.get()), group, choice);
    for (size_t bit = 0; bit < kGroupBits; ++bit)
      pads[group * kGroupBits + bit] = row[bit] ^ cover[bit];
  }
  return pads;
}

BaseAnswer::BaseAnswer(std::string_view offer) {
  requireOfPeer(offer.size() == kOfferBytes, "its offer of transfers has a wrong size");
  Points common = commonPoints();
  WideBytes random;
  randombytes_buf(random.data(), random.size());
  const Scalar secret = scalarOf(random);
  for (Point& point : std::span(common).subspan(1)) point = times(secret, point);
  appendPoint(reply, times(secret, decaf_255_precomputed_base));
  randombytes_buf(&pads, sizeof(pads));
  for (size_t group = 0; group < kGroups; ++group) {
    const Point first = times(secret, pointAt(offer, group));
    for (size_t choice = 0; choice < kGroupChoices; ++choice) {
      Row row = coverOf(minus(first, common[choice]), group, choice);
      for (size_t bit = 0; bit < kGroupBits; ++bit)
        row[bit] = row[bit] ^ pads[choice >> bit & 1][group * kGroupBits + bit];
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
