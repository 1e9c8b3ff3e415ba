#include "runtime/oracle/protocol.h"

#include <algorithm>
#include <climits>

namespace secc::runtime::wire {
namespace {

constexpr size_t kCountBytes = 4;
/// Numbers take whole words of this size, which GMP converts fastest.
constexpr size_t kWordBytes = 8;
static_assert(sizeof(mp_limb_t) == kWordBytes);

size_t wordsOf(const mpz_class& number) {
  return mpz_size(number.get_mpz_t());
}

std::string_view magicOf(Role sender) {
  return sender == Role::Host ? "SECCHOST" : "SECCORCL";
}

std::string printable(std::string_view bytes) {
  std::string text(bytes);
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

void appendCount(std::string& bytes, size_t count) {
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

std::string message(Kind kind, std::string_view payload) {
  if (payload.size() > kMaxPayloadBytes) {
    throw RunError("a message of the oracle's protocol would exceed the limit of " +
                   std::to_string(kMaxPayloadBytes) + " bytes");
  }
  std::string bytes(1, static_cast<char>(kind));
  appendCount(bytes, payload.size());
  return bytes.append(payload);
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }

  void requireEnd() const {
    if (!atEnd()) throw Malformed("a message is longer than its content");
  }

  std::string_view bytes(size_t count) {
    if (count > rest_.size()) throw Malformed("a message is shorter than its content");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint32_t count() {
    uint32_t value = 0;
    for (const char byte : bytes(kCountBytes)) {
      value = value << CHAR_BIT | static_cast<unsigned char>(byte);
    }
    return value;
  }

  mpz_class number(size_t numberBytes) {
    ensure(numberBytes != 0 && numberBytes % kWordBytes == 0, "numbers take whole words");
    mpz_class value;
    mpz_import(value.get_mpz_t(), numberBytes / kWordBytes, 1, kWordBytes, 1, 0,
               bytes(numberBytes).data());
    return value;
  }

  /// Grows as it reads, so that a false count allocates nothing.
  std::vector<mpz_class> numbers(size_t count, size_t numberBytes) {
    std::vector<mpz_class> values;
    while (values.size() < count) values.push_back(number(numberBytes));
    return values;
  }

 private:
  std::string_view rest_;
};

}  // namespace

size_t numberBytes(const PublicKey& key) {
  return wordsOf(key.modulusSquared()) * kWordBytes;
}

std::string encodeGreeting(Role sender, const PublicKey& key) {
  std::string bytes(magicOf(sender));
  appendCount(bytes, kVersion);
  return bytes + key.fingerprint();
}

std::string encodeRequest(std::span<const Selection> batch, size_t numberBytes) {
  std::string payload;
  for (const Selection& selection : batch) {
    appendCount(payload, selection.ifPositive.size());
    appendCount(payload, selection.ifNegative.size());
    appendNumbers(payload, {&selection.tested, 1}, numberBytes);
    appendNumbers(payload, selection.ifPositive, numberBytes);
    appendNumbers(payload, selection.ifNegative, numberBytes);
  }
  return message(Kind::Request, payload);
}

std::string encodeAnswers(std::span<const mpz_class> answers, size_t numberBytes) {
  std::string payload;
  appendNumbers(payload, answers, numberBytes);
  return message(Kind::Answers, payload);
}

std::string encodeRefusal(std::string_view reason) {
  return message(Kind::Refusal, reason.substr(0, kMaxRefusalBytes));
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
  if (kind != Kind::Request && kind != Kind::Answers && kind != Kind::Refusal) {
    throw Malformed("a message is of an unknown kind");
  }
  const size_t payloadBytes = reader.count();
  reader.requireEnd();
  const size_t limit = kind == Kind::Refusal ? kMaxRefusalBytes : kMaxPayloadBytes;
  if (payloadBytes > limit) {
    throw Malformed("a message exceeds the limit of " + std::to_string(limit) + " bytes");
  }
  return {kind, payloadBytes};
}

std::vector<Selection> parseRequest(std::string_view payload, size_t numberBytes) {
  std::vector<Selection> batch;
  for (Reader reader(payload); !reader.atEnd();) {
    const uint32_t positiveCount = reader.count();
    const uint32_t negativeCount = reader.count();
    Selection& selection = batch.emplace_back();
    selection.tested = reader.number(numberBytes);
    selection.ifPositive = reader.numbers(positiveCount, numberBytes);
    selection.ifNegative = reader.numbers(negativeCount, numberBytes);
  }
  return batch;
}

std::vector<mpz_class> parseAnswers(std::string_view payload, size_t numberBytes) {
  std::vector<mpz_class> answers;
  for (Reader reader(payload); !reader.atEnd();) answers.push_back(reader.number(numberBytes));
  return answers;
}

std::string parseRefusal(std::string_view payload) {
  return printable(payload);
}

}  // namespace secc::runtime::wire
