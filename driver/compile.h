#pragma once

#include <optional>
#include <string>

#include "backend/codegen/emit_ceal.h"
#include "driver/options.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/image.h"
#include "support/diagnostics.h"
#include "support/ir/program.h"

/// The compiler from end to end: source, lowered program, CEAL, image. Nothing here prints.
namespace secc::driver {

struct Source {
  std::string file;
  std::string text;
};

/// The program in source form, free of leaks; nothing if there was an error.
std::optional<ir::Program> checkSource(Source source, const CompileOptions& options,
                                       Diagnostics& diagnostics);

/// The program in lowered form; nothing if there was an error.
std::optional<ir::Program> lowerSource(Source source, const CompileOptions& options,
                                       Diagnostics& diagnostics);

backend::Target oracleTarget(const runtime::PublicKey& key);
backend::Target embeddedTarget(const runtime::PrivateKey& key);

/// The CEAL text of a lowered program. It sets the manifest's protection.
std::string toCeal(ir::Program& program, const backend::Target& target, const Diagnostics& sources);

/// The image of a lowered program, by way of its CEAL text. It completes the manifest.
runtime::Image toImage(ir::Program& program, const backend::Target& target,
                       const Diagnostics& sources);

/// Whether a lowered program has a G anywhere, be it in code that a run does not reach.
bool needsG(ir::Program& program);

}  // namespace secc::driver
