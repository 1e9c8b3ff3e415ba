#include <string>

#include "driver/commands.h"
#include "driver/console.h"
#include "driver/files.h"
#include "support/error.h"
#include "support/file.h"

namespace secc::driver {
namespace {

api::Built translate(api::Program& program, const Options& options, Console& console) {
  if (options.emit == Emit::Llvm) return {ir::toText(program.code)};
  if (options.key.empty()) {
    throw InputError(std::string("an image is made for one key: give --key ") +
                     (options.embedG ? "NAME.key" : "NAME.pub") + ", from `secc keygen -o NAME`");
  }
  const auto format = options.emit == Emit::Ceal ? api::BuildFormat::Ceal : api::BuildFormat::Image;
  return options.embedG ? api::build(program, loadPrivateKey(options.key), format, console)
                        : api::build(program, loadPublicKey(options.key), format, console);
}

}  // namespace

ExitStatus buildCommand(const Options& options) {
  if (options.output.empty() && options.emit == Emit::Image) {
    throw InputError("-o PROG.sce is required; see `secc build --help`");
  }
  checkOutputs(options);
  Console console;
  api::Program program = api::compile(api::loadSources(options.sources), options.compile, console);
  const auto [text, holdsKey] = translate(program, options, console);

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
