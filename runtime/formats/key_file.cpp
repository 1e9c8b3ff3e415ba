#include "runtime/formats/key_file.h"

#include <utility>

#include "runtime/formats/json.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr std::string_view kBase64Url =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The number's big-endian bytes in base64url, without padding.
std::string toBase64(mpz_class number) {
  const size_t bits = 8 * mpz_sizeinbase(number.get_mpz_t(), 256);
  std::string digits((bits + 5) / 6, 'A');
  number <<= 6 * digits.size() - bits;
  for (size_t at = digits.size(); at-- > 0; number >>= 6) {
    digits[at] = kBase64Url[number.get_ui() % 64];
  }
  return jsonString(digits);
}

mpz_class fromBase64(const Json& key, std::string_view field) {
  std::string_view digits = key[field].string();
  while (digits.ends_with('=')) digits.remove_suffix(1);
  mpz_class number;
  for (const char digit : digits) {
    const size_t value = kBase64Url.find(digit);
    if (value == kBase64Url.npos)
      throw InputError("the field " + quote(field) + " is not base64url");
    number = (number << 6) + value;
  }
  return number >> (6 * digits.size() % 8);
}

std::string label(const char* kind, const PublicKey& key) {
  return jsonString(std::string("Paillier ") + kind + " key " +
                    shortFingerprint(key.fingerprint()));
}

std::string publicObject(const PublicKey& key) {
  return jsonObject({{"kty", R"("DAJ")"},
                     {"alg", R"("PAI-GN1")"},
                     {"key_ops", R"(["encrypt"])"},
                     {"n", toBase64(key.modulus())},
                     {"kid", label("public", key)}});
}

Json parseKey(std::string bytes, const std::string& name) {
  const std::string text = decodeText(std::move(bytes), name);
  if (text.find("\"kty\"") == std::string::npos) {
    throw InputError(name + " is not a key; `secc keygen` makes one");
  }
  return Json::parse(text, name);
}

PublicKey publicKeyOf(const Json& json) {
  if (json["kty"].string() != "DAJ" || json["alg"].string() != "PAI-GN1") {
    throw InputError("this is not a Paillier key with g = N + 1 (`DAJ`, `PAI-GN1`)");
  }
  return PublicKey(fromBase64(json, "n"));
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

PublicKey readPublicKey(std::string bytes, const std::string& name) {
  const Json json = parseKey(std::move(bytes), name);
  return withPlace(name, [&] { return publicKeyOf(json.has("pub") ? json["pub"] : json); });
}

PrivateKey readPrivateKey(std::string bytes, const std::string& name) {
  const Json json = parseKey(std::move(bytes), name);
  if (json.has("n"))
    throw InputError(name + " is a public key; this needs the secret one, NAME.key");
  return withPlace(name, [&] {
    const mpz_class p = fromBase64(json, "p");
    const mpz_class q = fromBase64(json, "q");
    if (p * q != publicKeyOf(json["pub"]).modulus()) {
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
