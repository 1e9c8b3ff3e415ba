#include "runtime/oracle/wire.h"

#include <bit>
#include <climits>

#include "support/wording.h"

namespace secc::runtime::wire {
namespace {

constexpr size_t kCountBytes = 4;
/// Numbers take whole words of this size, which GMP converts fastest.
constexpr size_t kWordBytes = 8;
static_assert(sizeof(mp_limb_t) == kWordBytes);
static_assert(std::endian::native == std::endian::little);

size_t wordsOf(const mpz_class& number) {
  return mpz_size(number.get_mpz_t());
}

std::string_view magicOf(Role sender) {
  return sender == Role::Host ? "SECCHOST" : "SECCORCL";
}

}  // namespace

void appendCount(std::string& bytes, uint32_t count) {
  for (size_t index = kCountBytes; index-- > 0;) {
    bytes += static_cast<char>(count >> index * CHAR_BIT);
  }
}

void appendNumbers(std::string& bytes, std::span<const mpz_class> numbers, size_t numberBytes) {
  for (const mpz_class& number : numbers) {
    const size_t used = wordsOf(number) * kWordBytes;
    ensure(number >= 0 && used <= numberBytes, "a number on the wire fits its field");
    bytes.append(numberBytes, '\0');
    mpz_export(bytes.data() + bytes.size() - used, nullptr, 1, kWordBytes, 1, 0,
               number.get_mpz_t());
  }
}

void Reader::requireEnd() const {
  if (!atEnd()) throw Malformed("a message is longer than its content");
}

std::string_view Reader::bytes(size_t count) {
  if (count > rest_.size()) throw Malformed("a message is shorter than its content");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

uint32_t Reader::count() {
  uint32_t value = 0;
  for (const char byte : bytes(kCountBytes)) {
    value = value << CHAR_BIT | static_cast<unsigned char>(byte);
  }
  return value;
}

mpz_class Reader::number(size_t numberBytes) {
  ensure(numberBytes != 0 && numberBytes % kWordBytes == 0, "numbers take whole words");
  mpz_class value;
  mpz_import(value.get_mpz_t(), numberBytes / kWordBytes, 1, kWordBytes, 1, 0,
             bytes(numberBytes).data());
  return value;
}

std::vector<mpz_class> Reader::ciphertexts(size_t count, const PublicKey& key) {
  std::vector<mpz_class> values;
  while (values.size() < count) values.push_back(number(numberBytes(key)));
  requireOfPeer(key.areCiphertexts(values), "a number is not a ciphertext");
  return values;
}

size_t numberBytes(const PublicKey& key) {
  return wordsOf(key.modulusSquared()) * kWordBytes;
}

std::string encodeGreeting(Role sender, const PublicKey& key) {
  std::string bytes(magicOf(sender));
  appendCount(bytes, kVersion);
  return bytes + key.fingerprint();
}

uint32_t parseVersion(std::string_view preamble, Role sender) {
  Reader reader(preamble);
  if (reader.bytes(magicOf(sender).size()) != magicOf(sender)) {
    throw Malformed("it began with `" + printable(preamble) + "`, not with `" +
                    std::string(magicOf(sender)) + "`");
  }
  const uint32_t version = reader.count();
  reader.requireEnd();
  return version;
}

std::string parseFingerprint(std::string_view bytes) {
  if (bytes.size() != kFingerprintBytes ||
      bytes.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    throw Malformed("its greeting holds no fingerprint");
  }
  return std::string(bytes);
}

Header parseHeader(std::string_view bytes) {
  Reader reader(bytes);
  const auto kind = static_cast<Kind>(reader.bytes(1).front());
  const size_t payloadBytes = reader.count();
  reader.requireEnd();
  const size_t limit = kind == Kind::Refusal ? kMaxRefusalBytes : kMaxPayloadBytes;
  if (payloadBytes > limit) {
    throw Malformed("a message exceeds the limit of " + std::to_string(limit) + " bytes");
  }
  return {kind, payloadBytes};
}

std::string encodeHeader(Header header) {
  if (header.payloadBytes > kMaxPayloadBytes) {
    throw RunError("a message of the oracle's protocol would exceed the limit of " +
                   std::to_string(kMaxPayloadBytes) + " bytes");
  }
  std::string bytes(1, static_cast<char>(header.kind));
  appendCount(bytes, header.payloadBytes);
  return bytes;
}

}  // namespace secc::runtime::wire
