#include "driver/api/steps.h"
#include "support/wording.h"

namespace secc::api {

void warnIfShort(unsigned keyBits, Observer& observer) {
  if (keyBits >= kDefaultKeyBits) return;
  observer.warn("a " + std::to_string(keyBits) + "-bit key is too short for real secrets; use " +
                std::to_string(kDefaultKeyBits) + " bits or more");
}

runtime::PublicKey keyOf(const runtime::ProgramFile& program, Observer& observer) {
  runtime::PublicKey key =
      withPlace(program.name, [&] { return runtime::PublicKey(program.image.header.modulus.n()); });
  warnIfShort(key.bits(), observer);
  return key;
}

runtime::PrivateKey generateKey(unsigned bits, Observer& observer) {
  warnIfShort(bits, observer);
  return runtime::PrivateKey::generate(bits);
}

}  // namespace secc::api
