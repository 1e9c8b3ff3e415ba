#include "runtime/oracle/transfer.h"

#include <sodium.h>

#include <algorithm>

#include "runtime/crypto/parallel.h"
#include "runtime/oracle/wire.h"

namespace secc::runtime {
namespace {

using Point = std::array<unsigned char, kPointBytes>;
static_assert(kPointBytes == crypto_core_ristretto255_BYTES);
static_assert(kPointBytes == crypto_core_ristretto255_SCALARBYTES);

constexpr size_t kWordBits = 64;
constexpr size_t kTransfersInSlice = 16;

void requirePoint(int status) {
  if (status != 0) throw wire::Malformed("a key for the transfers is not a point of the group");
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

/// The seed of key `choice` of base transfer `index`.
Label seedOf(const Point& shared, size_t index, uint64_t choice) {
  std::array<unsigned char, kPointBytes + 1> input;
  std::ranges::copy(shared, input.begin());
  input.back() = static_cast<unsigned char>(2 * index + choice);
  Label seed;
  crypto_generichash(reinterpret_cast<unsigned char*>(&seed), sizeof(seed), input.data(),
                     input.size(), nullptr, 0);
  return seed;
}

std::vector<Aes> streamsOf(std::span<const Label> seeds) {
  std::vector<Aes> streams;
  for (const Label seed : seeds) streams.emplace_back(seed, Aes::Mode::Stream);
  return streams;
}

/// Swaps ever smaller blocks across the diagonal.
void transpose(std::array<uint64_t, kWordBits>& rows) {
  uint64_t mask = UINT32_MAX;
  for (size_t half = kWordBits / 2; half != 0; half /= 2, mask ^= mask << half) {
    for (size_t row = 0; row < kWordBits; row = (row + half + 1) & ~half) {
      const uint64_t swapped = ((rows[row] >> half) ^ rows[row + half]) & mask;
      rows[row] ^= swapped << half;
      rows[row + half] ^= swapped;
    }
  }
}

/// The rows of a matrix that is laid out column by column.
std::vector<Label> rowsOf(std::span<const uint64_t> matrix) {
  const size_t words = matrix.size() / kBaseTransfers;
  std::vector<Label> rows(words * kWordBits);
  std::array<uint64_t, kWordBits> low;
  std::array<uint64_t, kWordBits> high;
  for (size_t word = 0; word < words; ++word) {
    for (size_t column = 0; column < kWordBits; ++column) {
      low[column] = matrix[column * words + word];
      high[column] = matrix[(column + kWordBits) * words + word];
    }
    transpose(low);
    transpose(high);
    for (size_t row = 0; row < kWordBits; ++row)
      rows[word * kWordBits + row] = {low[row], high[row]};
  }
  return rows;
}

}  // namespace

size_t matrixWords(size_t bits) {
  return sliceCount(bits, kWordBits) * kBaseTransfers;
}

TransferSender::TransferSender() : secrets_(kBaseTransfers), offer_(kOfferBytes, '\0') {
  const Point common = commonPoint();
  randombytes_buf(&offset_, sizeof(offset_));
  offset_.low |= 1;
  const auto makeKey = [&](size_t index) {
    secrets_[index] = randomScalar();
    const Point known = timesBase(secrets_[index]);
    const Point other = minus(common, known);
    // The key for 0 is sent.
    const auto isOther = static_cast<unsigned char>(-offsetBit(index));
    for (size_t at = 0; at < kPointBytes; ++at) {
      offer_[index * kPointBytes + at] =
          static_cast<char>(known[at] ^ ((known[at] ^ other[at]) & isOther));
    }
  };
  parallelFor(kBaseTransfers, makeKey, kTransfersInSlice);
}

uint64_t TransferSender::offsetBit(size_t index) const {
  return (index < kWordBits ? offset_.low : offset_.high) >> index % kWordBits & 1;
}

std::vector<Label> TransferSender::extend(std::string_view point,
                                          std::span<const uint64_t> matrix) {
  if (streams_.empty()) {
    std::vector<Label> seeds(kBaseTransfers);
    const auto findSeed = [&](size_t index) {
      seeds[index] = seedOf(times(secrets_[index], pointAt(point, 0)), index, offsetBit(index));
    };
    parallelFor(kBaseTransfers, findSeed, kTransfersInSlice);
    streams_ = streamsOf(seeds);
  }
  const size_t words = matrix.size() / kBaseTransfers;
  std::vector<uint64_t> own(matrix.begin(), matrix.end());
  for (size_t index = 0; index < kBaseTransfers; ++index) {
    const std::span<uint64_t> column = std::span(own).subspan(index * words, words);
    for (uint64_t& word : column) word &= -offsetBit(index);
    streams_[index].apply(std::as_writable_bytes(column));
  }
  return rowsOf(own);
}

TransferReceiver::TransferReceiver(std::string_view offer) {
  if (offer.size() != kOfferBytes) throw wire::Malformed("its offer of transfers has a wrong size");
  const Point common = commonPoint();
  const Point secret = randomScalar();
  const Point own = timesBase(secret);
  point_.assign(own.begin(), own.end());
  const Point both = times(secret, common);
  std::vector<Label> seeds(2 * kBaseTransfers);
  const auto findSeeds = [&](size_t index) {
    const Point first = times(secret, pointAt(offer, index));
    seeds[2 * index] = seedOf(first, index, 0);
    seeds[2 * index + 1] = seedOf(minus(both, first), index, 1);
  };
  parallelFor(kBaseTransfers, findSeeds, kTransfersInSlice);
  streams_ = streamsOf(seeds);
}

TransferReceiver::Extension TransferReceiver::extend(std::span<const uint64_t> choices) {
  const size_t words = choices.size();
  std::vector<uint64_t> own(words * kBaseTransfers);
  std::vector<uint64_t> matrix(own.size());
  for (size_t index = 0; index < kBaseTransfers; ++index) {
    const std::span<uint64_t> column = std::span(own).subspan(index * words, words);
    const std::span<uint64_t> sent = std::span(matrix).subspan(index * words, words);
    streams_[2 * index].apply(std::as_writable_bytes(column));
    for (size_t word = 0; word < words; ++word) sent[word] = column[word] ^ choices[word];
    streams_[2 * index + 1].apply(std::as_writable_bytes(sent));
  }
  return {std::move(matrix), rowsOf(own)};
}

}  // namespace secc::runtime
