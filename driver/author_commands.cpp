#include <string>
#include <utility>

#include "driver/commands.h"
#include "driver/console.h"
#include "driver/files.h"
#include "support/error.h"
#include "support/file.h"

namespace secc::driver {
namespace {

backend::Target loadTarget(const Options& options) {
  if (options.key.empty()) {
    throw InputError(std::string("an image is made for one key: give --key ") +
                     (options.embedG ? "NAME.key" : "NAME.pub") + ", from `secc keygen -o NAME`");
  }
  return options.embedG ? embeddedTarget(loadPrivateKey(options.key))
                        : oracleTarget(loadPublicKey(options.key));
}

std::string translate(ir::Program& program, const Diagnostics& sources, const Options& options) {
  if (options.emit == Emit::Llvm) return ir::toText(program);
  const backend::Target target = loadTarget(options);
  if (options.emit == Emit::Ceal) return toCeal(program, target, sources);
  runtime::Image image = toImage(program, target, sources);
  return runtime::writeProgramFile(std::move(image), program.manifest);
}

}  // namespace

ExitStatus checkCommand(const Options& options) {
  Diagnostics diagnostics;
  return compileFile(checkSource, options, diagnostics) ? ExitStatus::Success : ExitStatus::Refused;
}

ExitStatus buildCommand(const Options& options) {
  if (options.output.empty() && options.emit == Emit::Image) {
    throw InputError("-o PROG.sce is required; see `secc build --help`");
  }
  checkOutputs(options);
  Diagnostics diagnostics;
  std::optional<ir::Program> program = compileFile(lowerSource, options, diagnostics);
  if (!program) return ExitStatus::Refused;
  const std::string text = translate(*program, diagnostics, options);

  const bool holdsKey = program->manifest.protection == Protection::Embedded;
  OutputFile output(options.output.empty() ? "-" : options.output, {.isSecret = holdsKey});
  if (holdsKey && output.isStandardStream()) {
    throw InputError("an embedded G spells the secret key, so it is never printed; give -o FILE");
  }
  output.write(text);
  output.commit();
  if (holdsKey) {
    warn(options.output + " holds the secret key: with an embedded G, whoever reads it can " +
         "decrypt all the data");
  }
  return ExitStatus::Success;
}

}  // namespace secc::driver
