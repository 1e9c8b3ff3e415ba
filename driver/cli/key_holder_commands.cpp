#include <unistd.h>

#include <array>
#include <string>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/process.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/key_file.h"
#include "runtime/oracle/oracle.h"
#include "support/error.h"
#include "support/file.h"

namespace secc::driver {

ExitStatus keygenCommand(const Options& options) {
  std::string name = options.output;
  if (name.ends_with(".key") || name.ends_with(".pub")) name.erase(name.rfind('.'));
  if (name.empty() || name == "-" || name.ends_with('/')) {
    throw InputError("-o takes the name of the two key files, such as `alice`");
  }
  OutputFile secretFile(name + ".key", {.isSecret = true, .mayOverwrite = false, .isSynced = true});
  OutputFile publicFile(name + ".pub", {.mayOverwrite = false, .isSynced = true});
  Console console;
  const runtime::PrivateKey key = api::generateKey(options.keyBits(), console);
  secretFile.write(runtime::writePrivateKey(key));
  publicFile.write(runtime::writePublicKey(key.publicKey()));

  const DeferredInterrupt interrupt;
  OutputFile::commitTogether(std::array{&secretFile, &publicFile});
  return ExitStatus::Success;
}

ExitStatus decryptCommand(const Options& options) {
  const runtime::ProgramFile program = loadProgram(options.program, runtime::ImagePart::Header);
  const runtime::PrivateKey key = loadPrivateKey(options.key);
  Console console;
  return reportOutcome(
      api::decrypt(program, LineReader(options.encFiles.front(), runtime::kMaxEncLineBytes), key,
                   options.key, console),
      options.json);
}

ExitStatus oracleCommand(const Options& options) {
  if (options.key == "-") throw InputError("the oracle's standard input is its host, not its key");
  const runtime::PrivateKey key = loadPrivateKey(options.key);
  if (::isatty(STDIN_FILENO) != 0) {
    throw InputError("the oracle talks to a host, not to a terminal; see `secc oracle --help`");
  }
  runtime::serveOracle(key, STDIN_FILENO, STDOUT_FILENO);
  return ExitStatus::Success;
}

}  // namespace secc::driver
