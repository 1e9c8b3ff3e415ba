#include "runtime/crypto/checksum.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {

Checksum::Checksum() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  ensure(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1,
         "SHA-256 is not available");
}

void Checksum::add(std::string_view text) {
  ensure(EVP_DigestUpdate(context_.get(), text.data(), text.size()) == 1, "SHA-256 failed");
}

std::string Checksum::finish() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  ensure(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1, "SHA-256 failed");
  std::string digits;
  for (const unsigned char byte : digest) digits += hexOf(byte);
  return digits;
}

}  // namespace secc::runtime
