#include <utility>

#include "driver/api/steps.h"
#include "runtime/client/decrypt.h"
#include "runtime/formats/enc_file.h"
#include "support/wording.h"

namespace secc::api {

void warnIfShort(unsigned keyBits, Observer& observer) {
  if (keyBits >= kDefaultKeyBits) return;
  observer.warn("a " + std::to_string(keyBits) + "-bit key is too short for real secrets; use " +
                std::to_string(kDefaultKeyBits) + " bits or more");
}

runtime::PublicKey keyOf(const runtime::ProgramFile& program, Observer& observer, bool isForHost) {
  const mpz_class& modulus = program.image.header.modulus.n();
  runtime::PublicKey key = withPlace(program.name, [&] {
    return isForHost ? runtime::PublicKey::forHost(modulus) : runtime::PublicKey(modulus);
  });
  warnIfShort(key.bits(), observer);
  return key;
}

runtime::PrivateKey generateKey(unsigned bits, Observer& observer) {
  warnIfShort(bits, observer);
  return runtime::PrivateKey::generate(bits);
}

runtime::Outcome decrypt(const runtime::ProgramFile& program, LineReader results,
                         const runtime::PrivateKey& key, const std::string& keyName,
                         Observer& observer) {
  if (key.publicKey().modulus() != program.image.header.modulus.n()) {
    Observer unheard;
    throw InputError(keyName + " is the wrong key: it is `" +
                     runtime::shortFingerprint(key.publicKey().fingerprint()) + "`, but " +
                     program.name + " was built for `" +
                     runtime::shortFingerprint(keyOf(program, unheard).fingerprint()) + "`");
  }
  runtime::EncReader reader(std::move(results), key.publicKey());
  if (!reader.header().program) {
    throw InputError(reader.name() + " holds inputs, not the results of `secc exec`");
  }
  if (reader.header().program != program.checksum) {
    throw InputError(reader.name() + " holds the results of another image, not of " + program.name);
  }
  using Origin = runtime::ResultDecrypter::Origin;
  runtime::ResultDecrypter decrypter(program.manifest, key,
                                     reader.header().isPadded ? Origin::PaddedFile : Origin::File);
  const Observer::Progress progress = observer.begin("decrypting", "record", nullptr);
  for (uint64_t count = 0; std::optional<runtime::Record> record = reader.next(); ++count) {
    withPlace(reader.name(), [&] { decrypter.add(std::move(*record)); });
    progress(count);
  }
  return withPlace(reader.name(), [&] { return decrypter.takeOutcome(); });
}

}  // namespace secc::api
