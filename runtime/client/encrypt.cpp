#include "runtime/client/encrypt.h"

#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/crypto/seed_stream.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// Enough to keep a thread busy, and few enough for a lively progress bar.
constexpr size_t kValuesPerThread = 256;

/// The inputs that are given, each with its length stated.
std::vector<InputDeclaration> givenInputs(const Inputs& inputs) {
  std::vector<InputDeclaration> given;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (inputs.given(index))
      given.push_back(asStored(inputs.declaration(index), inputs.countOf(index)));
  }
  return given;
}

// Hybrid encryption: a ciphertext of a fresh seed, and the private bits XOR its stream.
void writeSealed(const Inputs& inputs, const PublicKey& key, EncWriter& writer) {
  const Seed seed = randomSeed();
  writer.write({RecordKind::Seed, 0, {key.encrypt(std::array{toNumber(seed)}).front(), true}});
  SeedStream stream(seed);
  for (size_t index = 0; index < inputs.size(); ++index) {
    for (size_t at = 0; at < inputs.countOf(index); ++at) {
      const InputDeclaration& type = typeAt(inputs.declaration(index), at);
      const Bits256 value = toBits256(inputs.given(index)->values[at]);
      writer.writeBits(type.isPrivate ? stream.seal(value, type.bits) : value, type.bits);
    }
  }
}

void writeCiphertexts(const Inputs& inputs, const PublicKey& key, EncWriter& writer,
                      const std::function<void(uint64_t done)>& progress) {
  const size_t step = kValuesPerThread * threadCount();
  const Encrypt encrypt = [&](std::span<const mpz_class> values) { return key.encrypt(values); };
  uint64_t done = 0;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const size_t count = inputs.countOf(index);
    for (size_t first = 0; first < count; first += step) {
      std::vector<PortItem> items =
          inputs.items(index, first, std::min(step, count - first), encrypt);
      for (PortItem& item : items) writer.write({.item = std::move(item)});
      progress(done += items.size());
    }
  }
}

}  // namespace

void encryptInputs(const Inputs& inputs, const PublicKey& key, Cells cells,
                   EncWriter::Output output, const std::function<void(uint64_t done)>& progress) {
  const EncHeader header{key.fingerprint(), std::nullopt, givenInputs(inputs), {}, cells};
  if (header.inputs.empty() && inputs.size() != 0) {
    throw InputError("there is nothing to encrypt; give inputs with --input or --set");
  }
  EncWriter writer(std::move(output), key, header);
  if (cells == Cells::Shares) {
    writeSealed(inputs, key, writer);
  } else {
    writeCiphertexts(inputs, key, writer, progress);
  }
  writer.finish();
}

}  // namespace secc::runtime
