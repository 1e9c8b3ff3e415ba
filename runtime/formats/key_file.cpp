#include "runtime/formats/key_file.h"

#include <sodium/utils.h>

#include <utility>
#include <vector>

#include "runtime/formats/json.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// libsodium's base64 looks nothing up in a table, so its time does not depend on a prime.
constexpr int kBase64Url = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

/// The number's big-endian bytes in base64url, without padding.
std::string toBase64(const mpz_class& number) {
  std::vector<unsigned char> bytes(mpz_sizeinbase(number.get_mpz_t(), 256));
  mpz_export(bytes.data(), nullptr, 1, 1, 0, 0, number.get_mpz_t());
  std::string digits(sodium_base64_encoded_len(bytes.size(), kBase64Url), '\0');
  sodium_bin2base64(digits.data(), digits.size(), bytes.data(), bytes.size(), kBase64Url);
  digits.pop_back();
  return '"' + digits + '"';
}

mpz_class fromBase64(const Json& key, std::string_view field) {
  std::string_view digits = key[field].string();
  while (digits.ends_with('=')) digits.remove_suffix(1);
  std::vector<unsigned char> bytes(digits.size() + 1);
  size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), digits.data(), digits.size(), nullptr, &size,
                        nullptr, kBase64Url) != 0) {
    throw InputError("the field " + quote(field) + " is not base64url");
  }
  mpz_class number;
  mpz_import(number.get_mpz_t(), size, 1, 1, 0, 0, bytes.data());
  return number;
}

std::string labelStart(const char* kind) {
  return std::string("Paillier ") + kind + " key ";
}

std::string label(const char* kind, const PublicKey& key) {
  return jsonString(labelStart(kind) + shortFingerprint(key.fingerprint()));
}

/// A label of ours ends in a fingerprint. Other tools, and users, may write anything there.
void checkLabel(const Json& json, const mpz_class& modulus) {
  if (!json.has("kid") || !json["kid"].isString()) return;
  const std::string start = labelStart("public");
  const std::string text = json["kid"].string();
  const std::string actual = shortFingerprint(fingerprintOf(modulus));
  if (!text.starts_with(start) || text.size() != start.size() + actual.size() ||
      text.find_first_not_of("0123456789abcdef", start.size()) != text.npos) {
    return;
  }
  if (!text.ends_with(actual)) {
    throw InputError("the key is damaged: its modulus has the fingerprint " + actual +
                     ", but its label says " + text.substr(start.size()));
  }
}

std::string publicObject(const PublicKey& key) {
  return jsonObject({{"kty", R"("DAJ")"},
                     {"alg", R"("PAI-GN1")"},
                     {"key_ops", R"(["encrypt"])"},
                     {"n", toBase64(key.modulus())},
                     {"kid", label("public", key)}});
}

Json parseKey(std::string_view bytes, const std::string& name) {
  const std::string text = decodeText(bytes, name).text;
  if (text.find("\"kty\"") == std::string::npos) {
    throw InputError(name + " is not a key; `secc keygen` makes one");
  }
  return Json::parse(text, name);
}

mpz_class modulusOf(const Json& json) {
  if (json["kty"].string() != "DAJ" || json["alg"].string() != "PAI-GN1") {
    throw InputError("this is not a Paillier key with g = N + 1 (`DAJ`, `PAI-GN1`)");
  }
  mpz_class modulus = fromBase64(json, "n");
  checkLabel(json, modulus);
  return modulus;
}

}  // namespace

std::string writePublicKey(const PublicKey& key) {
  return publicObject(key) + "\n";
}

std::string writePrivateKey(const PrivateKey& key) {
  return jsonObject({{"kty", R"("DAJ")"},
                     {"key_ops", R"(["decrypt"])"},
                     {"p", toBase64(key.p())},
                     {"q", toBase64(key.q())},
                     {"pub", publicObject(key.publicKey())},
                     {"kid", label("private", key.publicKey())}}) +
         "\n";
}

PublicKey readPublicKey(std::string_view bytes, const std::string& name) {
  const Json json = parseKey(bytes, name);
  return withPlace(name,
                   [&] { return PublicKey(modulusOf(json.has("pub") ? json["pub"] : json)); });
}

PrivateKey readPrivateKey(std::string_view bytes, const std::string& name) {
  const Json json = parseKey(bytes, name);
  if (json.has("n"))
    throw InputError(name + " is a public key; this needs the secret one, NAME.key");
  return withPlace(name, [&] {
    const mpz_class p = fromBase64(json, "p");
    const mpz_class q = fromBase64(json, "q");
    if (p * q != modulusOf(json["pub"])) {
      throw InputError("the key is damaged: its primes do not make its modulus");
    }
    return PrivateKey(p, q);
  });
}

bool looksLikeKey(std::string_view text) {
  return text.size() <= kMaxKeyFileBytes && text.find("\"kty\"") != text.npos &&
         text.find("\"DAJ\"") != text.npos;
}

}  // namespace secc::runtime
