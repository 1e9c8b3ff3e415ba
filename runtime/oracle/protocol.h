#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/oracle/oracle.h"
#include "support/error.h"

/// The bytes between a host and an oracle, as docs/oracle.md describes them. Nothing here does I/O.
namespace secc::runtime::wire {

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

enum class Kind : char { Request = 'Q', Answers = 'A', Refusal = 'R' };

struct Header {
  Kind kind = Kind::Request;
  size_t payloadBytes = 0;
};

/// The size of every number under `key`.
size_t numberBytes(const PublicKey& key);

/// What each side says first: the preamble, then the fingerprint.
std::string encodeGreeting(Role sender, const PublicKey& key);

/// Whole messages, with their headers.
std::string encodeRequest(std::span<const Selection> batch, size_t numberBytes);
std::string encodeAnswers(std::span<const mpz_class> answers, size_t numberBytes);
std::string encodeRefusal(std::string_view reason);

/// The parsers take any bytes, and throw `Malformed` unless they are exactly one such part.
uint32_t parseVersion(std::string_view preamble, Role sender);
std::string parseFingerprint(std::string_view bytes);
Header parseHeader(std::string_view bytes);
std::vector<Selection> parseRequest(std::string_view payload, size_t numberBytes);
std::vector<mpz_class> parseAnswers(std::string_view payload, size_t numberBytes);
/// The reason, made safe to print.
std::string parseRefusal(std::string_view payload);

}  // namespace secc::runtime::wire
