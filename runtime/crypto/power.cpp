#include "runtime/crypto/power.h"

#include <openssl/bn.h>

#include <bit>
#include <new>

namespace secc::runtime {
namespace {

static_assert(std::endian::native == std::endian::little, "limbs go to OpenSSL as plain bytes");

/// With valid arguments, OpenSSL's big numbers fail only for lack of memory.
void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <typename Object>
Owned<Object> own(Object* object, void (*release)(Object*)) {
  requireSuccess(object != nullptr);
  return {object, release};
}

int byteCount(const Limbs& limbs) {
  return static_cast<int>(limbs.size() * sizeof(mp_limb_t));
}

Owned<BIGNUM> toSecretBignum(const Limbs& limbs) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(limbs.data());
  Owned<BIGNUM> number = own(BN_lebin2bn(bytes, byteCount(limbs), nullptr), BN_clear_free);
  BN_set_flags(number.get(), BN_FLG_CONSTTIME);
  return number;
}

class PortablePower final : public Power {
 public:
  PortablePower(const mpz_class& root, const mpz_class& exponent)
      : modulus_(toSecretBignum(toLimbs(root * root))),
        exponent_(toSecretBignum(toLimbs(exponent))),
        montgomery_(own(BN_MONT_CTX_new(), BN_MONT_CTX_free)) {
    const Owned<BN_CTX> scratch = own(BN_CTX_new(), BN_CTX_free);
    requireSuccess(BN_MONT_CTX_set(montgomery_.get(), modulus_.get(), scratch.get()) == 1);
  }

  size_t lanes() const override { return 1; }

  void raise(std::span<Limbs> numbers) const override {
    const Owned<BN_CTX> scratch = own(BN_CTX_new(), BN_CTX_free);
    const Owned<BIGNUM> power = own(BN_new(), BN_clear_free);
    for (Limbs& number : numbers) {
      requireSuccess(BN_mod_exp_mont_consttime(power.get(), toSecretBignum(number).get(),
                                               exponent_.get(), modulus_.get(), scratch.get(),
                                               montgomery_.get()) == 1);
      auto* bytes = reinterpret_cast<unsigned char*>(number.data());
      requireSuccess(BN_bn2lebinpad(power.get(), bytes, byteCount(number)) >= 0);
    }
  }

 private:
  Owned<BIGNUM> modulus_;
  Owned<BIGNUM> exponent_;
  Owned<BN_MONT_CTX> montgomery_;
};

}  // namespace

std::unique_ptr<Power> makePortablePower(const mpz_class& root, const mpz_class& exponent) {
  return std::make_unique<PortablePower>(root, exponent);
}

std::unique_ptr<Power> makePower(const mpz_class& root, const mpz_class& exponent) {
  std::unique_ptr<Power> power = makeVectorPower(root, exponent);
  return power ? std::move(power) : makePortablePower(root, exponent);
}

}  // namespace secc::runtime
