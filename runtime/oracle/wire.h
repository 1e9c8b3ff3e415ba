#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "support/error.h"

/// The bytes that both protocols share, as docs/oracle.md describes them. Nothing here does I/O.
/// Every parser takes any bytes, and throws `Malformed` unless they are exactly what is due.
namespace secc::runtime::wire {

/// Of the greeting, which stays as protocol 1 had it.
inline constexpr uint32_t kVersion = 1;
inline constexpr size_t kPreambleBytes = 12;
inline constexpr size_t kFingerprintBytes = 64;
inline constexpr size_t kHeaderBytes = 5;
inline constexpr size_t kMaxPayloadBytes = size_t{1} << 28;
inline constexpr size_t kMaxRefusalBytes = 1024;

/// Bytes that break the protocol. The message says how, but not who sent them.
class Malformed : public RunError {
 public:
  using RunError::RunError;
};

enum class Role { Host, Oracle };

enum class Kind : char {
  OpenRequest = 'Q',  ///< An empty one asks for an `Offer`.
  OpenAnswers = 'A',
  Offer = 'O',
  BlindRequest = 'B',
  BlindAnswers = 'C',
  Refusal = 'R',
  // These are empty, and get no reply.
  Stock = 'S',
  Pause = 'P',
};

struct Header {
  Kind kind = Kind::OpenRequest;
  size_t payloadBytes = 0;

  bool operator==(const Header&) const = default;
};

struct Message {
  Kind kind = Kind::OpenRequest;
  std::string payload{};
};

/// The size of every number under `key`.
size_t numberBytes(const PublicKey& key);

void appendCount(std::string& bytes, uint32_t count);
void appendNumbers(std::string& bytes, std::span<const mpz_class> numbers, size_t numberBytes);
/// Words of labels and tables, lowest byte first.
void appendWords(std::string& bytes, std::span<const uint64_t> words);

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
  std::vector<mpz_class> numbers(size_t count, size_t numberBytes);
  std::vector<uint64_t> words(size_t count);

 private:
  std::string_view rest_;
};

/// What each side says first: the preamble, then the fingerprint.
std::string encodeGreeting(Role sender, const PublicKey& key);
uint32_t parseVersion(std::string_view preamble, Role sender);
std::string parseFingerprint(std::string_view bytes);

/// Throws `RunError` past `kMaxPayloadBytes`.
std::string encodeHeader(const Message& message);
Header parseHeader(std::string_view bytes);

Message refusal(std::string_view reason);
/// The reason, made safe to print.
std::string parseRefusal(std::string_view payload);

}  // namespace secc::runtime::wire
