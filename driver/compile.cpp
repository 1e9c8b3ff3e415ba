#include "driver/compile.h"

#include <string_view>
#include <utility>

#include "backend/assembler/assembler.h"
#include "driver/process.h"
#include "frontend/frontend.h"
#include "middle/middle.h"
#include "support/error.h"

namespace secc::driver {
namespace {

using MiddleEnd = void (*)(ir::Program&, const middle::Options&, Diagnostics&);

std::optional<ir::Program> compile(Source source, const CompileOptions& options,
                                   MiddleEnd middleEnd, Diagnostics& diagnostics) {
  std::optional<ir::Program> program;
  onLargeStack([&] {
    program = frontend::compile(source.file, std::move(source.text),
                                {.defines = options.defines,
                                 .includeDirectories = options.includeDirectories,
                                 .checkOverflow = options.checked},
                                diagnostics);
    if (!program) return;
    middleEnd(*program,
              {.optimise = options.optimise, .strict = options.strict, .passes = options.passes},
              diagnostics);
    if (diagnostics.hasErrors()) program.reset();
  });
  return program;
}

assembler::Assembly assemble(const std::string& ceal) {
  assembler::Options options;
  options.wantedSymbols = {backend::kGCallCounterLabel, backend::kSignTestCounterLabel};
  try {
    return assembler::assemble(ceal, "the compiled program", options);
  } catch (const InputError& error) {
    // We wrote this text, so its size is all that can be the user's doing.
    if (std::string_view(error.what()).find("exceeds the limit") != std::string_view::npos) throw;
    throw InternalError(error.what());
  }
}

}  // namespace

std::optional<ir::Program> checkSource(Source source, const CompileOptions& options,
                                       Diagnostics& diagnostics) {
  return compile(std::move(source), options, middle::checkSecrecy, diagnostics);
}

std::optional<ir::Program> lowerSource(Source source, const CompileOptions& options,
                                       Diagnostics& diagnostics) {
  return compile(std::move(source), options, middle::lowerProgram, diagnostics);
}

backend::Target oracleTarget(const runtime::PublicKey& key) {
  return {key.modulus(), std::nullopt};
}

backend::Target embeddedTarget(const runtime::PrivateKey& key) {
  return {key.publicKey().modulus(), backend::EmbeddedG{key.signExponent(), key.encryptZero()}};
}

std::string toCeal(ir::Program& program, const backend::Target& target,
                   const Diagnostics& sources) {
  std::string text;
  onLargeStack([&] { text = backend::emitCeal(program, target, sources); });
  return text;
}

runtime::Image toImage(ir::Program& program, const backend::Target& target,
                       const Diagnostics& sources) {
  assembler::Assembly assembly = assemble(toCeal(program, target, sources));
  if (program.manifest.protection == Protection::Embedded) {
    const auto addressOf = [&](const char* label) {
      ensure(assembly.symbols.contains(label), "the embedded G has no counter");
      return static_cast<uint64_t>(assembly.symbols.at(label).small());
    };
    program.manifest.gCallCounter = addressOf(backend::kGCallCounterLabel);
    program.manifest.signTestCounter = addressOf(backend::kSignTestCounterLabel);
  }
  return std::move(assembly.image);
}

bool needsG(ir::Program& program) {
  const mpz_class anyModulus = (mpz_class(1) << runtime::kMinKeyBits) - 1;
  toCeal(program, {anyModulus, std::nullopt}, Diagnostics());
  return program.manifest.protection != Protection::Encryption;
}

}  // namespace secc::driver
