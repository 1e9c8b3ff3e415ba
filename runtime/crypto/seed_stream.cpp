#include "runtime/crypto/seed_stream.h"

#include <endian.h>
#include <openssl/evp.h>

#include "runtime/crypto/random.h"
#include "support/error.h"

namespace secc::runtime {

Seed randomSeed() {
  const Limbs limbs = randomLimbs(2);
  return {limbs[0], limbs[1]};
}

Seed toSeed(const mpz_class& plaintext) {
  const Bits256 bits = toBits256(plaintext);
  return {bits[0], bits[1]};
}

SeedStream::SeedStream(const Seed& seed, uint64_t firstBit)
    : cipher_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free),
      buffered_(firstBit - firstBit % kSeedBits) {
  static const EVP_CIPHER* const counterMode = EVP_CIPHER_fetch(nullptr, "AES-128-CTR", nullptr);
  const std::array<uint64_t, 2> counter = {0, htobe64(firstBit / kSeedBits)};
  ensure(cipher_ && EVP_EncryptInit_ex2(cipher_.get(), counterMode,
                                        reinterpret_cast<const unsigned char*>(seed.data()),
                                        reinterpret_cast<const unsigned char*>(counter.data()),
                                        nullptr) == 1,
         "OpenSSL has AES");
  take(firstBit % kSeedBits);
}

void SeedStream::refill() {
  const size_t spent = used_ / GMP_NUMB_BITS;
  std::shift_left(buffer_.begin(), buffer_.end(), static_cast<ptrdiff_t>(spent));
  const std::span fresh = std::span(buffer_).last(spent);
  std::ranges::fill(fresh, 0);
  auto* bytes = reinterpret_cast<unsigned char*>(fresh.data());
  int size = static_cast<int>(fresh.size_bytes());
  ensure(EVP_EncryptUpdate(cipher_.get(), bytes, &size, bytes, size) == 1, "AES has no end");
  used_ -= spent * GMP_NUMB_BITS;
  buffered_ += spent * GMP_NUMB_BITS;
}

mpz_class SeedStream::takeNumber(size_t count) {
  Limbs limbs;
  for (size_t done = 0; done < count; done += GMP_NUMB_BITS) {
    limbs.push_back(take(std::min<size_t>(count - done, GMP_NUMB_BITS)).front());
  }
  return toNumber(limbs);
}

}  // namespace secc::runtime
