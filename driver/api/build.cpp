#include <utility>

#include "backend/assembler/assembler.h"
#include "driver/api/steps.h"
#include "stdlib/library.h"
#include "support/wording.h"

namespace secc::api {
namespace {

/// With an embedded G it changes the manifest's protection.
std::string toCeal(Program& program, const backend::Target& target) {
  if (target.embeddedG) checkEmbeddable(program);
  std::string text;
  onLargeStack([&] { text = backend::emitCeal(program.code, target, program.sources); });
  return text;
}

assembler::Assembly assemble(const std::string& ceal, bool isRehearsal) {
  assembler::Options options;
  options.isRehearsal = isRehearsal;
  options.wantedSymbols = {kGCallCounterLabel, kSignTestCounterLabel};
  try {
    return assembler::assemble(ceal, "the compiled program", options);
  } catch (const assembler::LimitError&) {
    throw;
  } catch (const InputError& error) {
    // We wrote this text, so its size is all that can be the user's doing.
    throw InternalError(error.what());
  }
}

Built buildFor(Program& program, const backend::Target& target, BuildFormat format) {
  const Manifest& manifest = program.code.manifest;
  std::string text = format == BuildFormat::Ceal
                         ? toCeal(program, target)
                         : runtime::writeProgramFile(toImage(program, target), manifest);
  return {std::move(text), manifest.protection == Protection::Embedded};
}

}  // namespace

backend::Target targetOf(const runtime::PublicKey& key) {
  return {key.modulus(), std::nullopt};
}

backend::Target targetOf(const runtime::PrivateKey& key) {
  return {key.publicKey().modulus(), backend::EmbeddedG{key.signExponent(), key.encryptZero()}};
}

runtime::Image toImage(Program& program, const backend::Target& target, bool isRehearsal) {
  assembler::Assembly assembly = assemble(toCeal(program, target), isRehearsal);
  Manifest& manifest = program.code.manifest;
  if (manifest.protection == Protection::Embedded) {
    const auto addressOf = [&](const char* label) {
      ensure(assembly.symbols.contains(label), "the embedded G has no counter");
      return static_cast<uint64_t>(assembly.symbols.at(label).small());
    };
    manifest.gCallCounter = addressOf(kGCallCounterLabel);
    manifest.signTestCounter = addressOf(kSignTestCounterLabel);
  }
  return std::move(assembly.image);
}

void checkEmbeddable(const Program& program) {
  if (const std::optional<SourceLocation>& draw = program.code.firstDraw) {
    throw InputError(placeOf(draw->file, draw->line) +
                     ": a private random number needs the oracle's randomness, and with --g "
                     "embedded the host would know it; use --g oracle");
  }
  if (program.level < 3) return;
  throw InputError("-O3 needs the oracle's product and split, so --g embedded takes -O0 or -O2");
}

Built build(Program& program, const runtime::PublicKey& key, BuildFormat format,
            Observer& observer) {
  warnIfShort(key.bits(), observer);
  return buildFor(program, targetOf(key), format);
}

Built build(Program& program, const runtime::PrivateKey& key, BuildFormat format,
            Observer& observer) {
  warnIfShort(key.publicKey().bits(), observer);
  return buildFor(program, targetOf(key), format);
}

}  // namespace secc::api
