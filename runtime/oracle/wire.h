#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/garbling/malformed.h"

/// The bytes between host and oracle, as docs/oracle.md describes them. Nothing here does I/O.
/// Every parser takes any bytes, and throws `Malformed` unless they are exactly what is due.
namespace secc::runtime::wire {

/// Host and oracle must have the same.
inline constexpr uint32_t kVersion = 3;
inline constexpr size_t kPreambleBytes = 12;
inline constexpr size_t kFingerprintBytes = 64;
inline constexpr size_t kHeaderBytes = 5;
inline constexpr size_t kMaxPayloadBytes = size_t{1} << 28;
inline constexpr size_t kMaxRefusalBytes = 1024;

enum class Role { Host, Oracle };

enum class Kind : char {
  // From the oracle.
  Answer = 'A',
  Refusal = 'R',
  // From the host, and answered.
  Batch = 'B',
  BeginShares = 'H',
  Jobs = 'J',
  NewSeed = 'N',
  Seal = 'V',
  Export = 'E',
  // From the host, with no answer.
  Begin = 'O',
  Resize = 'Z',
  Seeds = 'K',
  Load = 'L',
  Import = 'I',
  Tape = 'T',
  Return = 'U',
  Compact = 'C',
  Stock = 'S',
  Pause = 'P',
};

struct Header {
  Kind kind = Kind::Answer;
  size_t payloadBytes = 0;

  bool operator==(const Header&) const = default;
};

/// The size of every number under `key`.
size_t numberBytes(const PublicKey& key);

void appendCount(std::string& bytes, uint32_t count);
void appendNumbers(std::string& bytes, std::span<const mpz_class> numbers, size_t numberBytes);

/// Items that consist of integers, as they lie in memory: lowest byte first.
template <typename Item>
std::string_view bytesOf(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <typename Items, typename Append>
void appendList(std::string& bytes, const Items& items, const Append& append) {
  appendCount(bytes, items.size());
  for (const auto& item : items) append(item);
}

/// It grows its results as it reads, so that a false count allocates nothing.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }
  size_t remaining() const { return rest_.size(); }
  void requireEnd() const;

  std::string_view bytes(size_t count);
  uint32_t count();
  mpz_class number(size_t numberBytes);
  /// So many ciphertexts of `key`.
  std::vector<mpz_class> ciphertexts(size_t count, const PublicKey& key);

  template <typename Item>
  std::vector<Item> items(size_t count) {
    const std::string_view taken = bytes(count * sizeof(Item));
    std::vector<Item> read;
    read.resize(count);
    taken.copy(reinterpret_cast<char*>(read.data()), taken.size());
    return read;
  }
  /// As many as are left.
  template <typename Item>
  std::vector<Item> lastItems() {
    return items<Item>((remaining() + sizeof(Item) - 1) / sizeof(Item));
  }

  template <typename Read>
  auto list(const Read& read) {
    std::vector<decltype(read())> items;
    for (uint32_t left = count(); left > 0; --left) items.push_back(read());
    return items;
  }

 private:
  std::string_view rest_;
};

/// What each side says first: the preamble, then the fingerprint.
std::string encodeGreeting(Role sender, const PublicKey& key);
uint32_t parseVersion(std::string_view preamble, Role sender);
std::string parseFingerprint(std::string_view bytes);

/// Throws `RunError` past `kMaxPayloadBytes`.
std::string encodeHeader(Header header);
Header parseHeader(std::string_view bytes);

}  // namespace secc::runtime::wire
