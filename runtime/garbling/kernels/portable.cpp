#include <openssl/evp.h>

#include <memory>

#include "runtime/garbling/kernels/vector_gates.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// OpenSSL expands a key itself.
AesKey keepKey(Label key) {
  return {{key}};
}

void encryptBlocks(const AesKey& key, void* blocks, int size) {
  static const EVP_CIPHER* const blockMode = EVP_CIPHER_fetch(nullptr, "AES-128-ECB", nullptr);
  thread_local const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  thread_local const bool hasMode =
      cipher && EVP_EncryptInit_ex2(cipher.get(), blockMode, nullptr, nullptr, nullptr) == 1;
  auto* bytes = static_cast<unsigned char*>(blocks);
  ensure(hasMode &&
             EVP_EncryptInit_ex2(cipher.get(), nullptr,
                                 reinterpret_cast<const unsigned char*>(key.rounds), nullptr,
                                 nullptr) == 1 &&
             EVP_EncryptUpdate(cipher.get(), bytes, &size, bytes, size) == 1,
         "OpenSSL has AES");
}

using OneBlock [[gnu::vector_size(16)]] = uint64_t;
using FourBlocks [[gnu::vector_size(64)]] = uint64_t;

template <typename AnyVector>
struct PortableUnit {
  using Vector = AnyVector;
  static constexpr size_t kWords = sizeof(Vector) / sizeof(uint64_t);

  static Vector spread(const Label& label) {
    Vector vector{};
    for (size_t word = 0; word < kWords; ++word)
      vector[word] = word % 2 == 0 ? label.low : label.high;
    return vector;
  }

  template <size_t kStep, size_t kCount>
  static void encrypt(const AesKey* keys, Vector (&x)[kCount]) {
    if (kStep == 0) return encryptBlocks(*keys, x, sizeof(x));
    for (size_t i = 0; i < kCount; ++i) encryptBlocks(keys[i], &x[i], sizeof(Vector));
  }

  template <int kHalves>
  static Vector multiply(Vector a, Vector b) {
    Vector product{};
    for (size_t word = 0; word < kWords; word += 2) {
      const uint64_t left = a[word + (kHalves & 1)];
      const uint64_t right = b[word + (kHalves >> 4)];
      __uint128_t sum = 0;
      for (unsigned bit = 64; bit-- > 0;) sum = sum << 1 ^ (left & -(right >> bit & 1));
      product[word] = static_cast<uint64_t>(sum);
      product[word + 1] = static_cast<uint64_t>(sum >> 64);
    }
    return product;
  }
};

}  // namespace

constinit const GateKernel kPortableGateKernel =
    VectorGates<PortableUnit<FourBlocks>, PortableUnit<OneBlock>>::kernel(keepKey);

}  // namespace secc::runtime
