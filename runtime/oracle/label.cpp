#include "runtime/oracle/label.h"

#include <openssl/evp.h>

#include <array>
#include <new>

#include "support/error.h"

namespace secc::runtime {

Aes::Aes(Label key, Mode mode) : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  static const EVP_CIPHER* const blocks = EVP_CIPHER_fetch(nullptr, "AES-128-ECB", nullptr);
  static const EVP_CIPHER* const stream = EVP_CIPHER_fetch(nullptr, "AES-128-CTR", nullptr);
  if (!context_) throw std::bad_alloc();
  const std::array<unsigned char, sizeof(Label)> counter{};
  ensure(EVP_EncryptInit_ex2(context_.get(), mode == Mode::Blocks ? blocks : stream,
                             reinterpret_cast<const unsigned char*>(&key), counter.data(),
                             nullptr) == 1,
         "OpenSSL has AES");
}

void Aes::apply(std::span<std::byte> bytes) {
  auto* data = reinterpret_cast<unsigned char*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int written = 0;
  ensure(EVP_EncryptUpdate(context_.get(), data, &written, data, size) == 1 && written == size,
         "AES takes whole blocks");
}

}  // namespace secc::runtime
