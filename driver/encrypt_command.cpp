#include <functional>

#include "driver/commands.h"
#include "driver/execution.h"
#include "driver/files.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/enc_file.h"
#include "support/error.h"

namespace secc::driver {
namespace {

/// The inputs that are given, each with its length stated.
std::vector<InputDeclaration> givenInputs(const runtime::Inputs& inputs) {
  std::vector<InputDeclaration> given;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (!inputs.given(index)) continue;
    InputDeclaration& input = given.emplace_back(inputs.declaration(index));
    if (runtime::hasUnstatedLength(input)) {
      input.shape.front() = inputs.given(index)->values.size() / runtime::rowSize(input);
    }
  }
  return given;
}

}  // namespace

ExitStatus encryptCommand(const Options& options) {
  checkOutputs(options);
  const runtime::ProgramFile program = loadProgram(options.program);
  const runtime::PublicKey key = keyOf(program);
  const runtime::Inputs inputs = loadInputs(program.manifest, options.data);
  const runtime::EncHeader header{key.fingerprint(), std::nullopt, givenInputs(inputs)};
  if (header.inputs.empty() && inputs.size() != 0) {
    throw InputError("there is nothing to encrypt; give inputs with --input or --set");
  }

  OutputFile file(options.output);
  runtime::EncWriter writer([&](std::string_view text) { file.write(text); }, key, header);
  InputProgress progress("encrypting");
  runtime::InputStream stream(
      inputs, {.encrypt = [&](std::span<const mpz_class> values) { return key.encrypt(values); },
               .sendsLengths = false,
               .progress = std::ref(progress)});
  while (std::optional<runtime::PortItem> item = stream.next()) {
    writer.write({.item = std::move(*item)});
  }
  writer.finish();
  file.commit();
  return ExitStatus::Success;
}

}  // namespace secc::driver
