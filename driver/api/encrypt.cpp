#include "runtime/client/encrypt.h"

#include "driver/api/steps.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/key_file.h"

namespace secc::api {

runtime::Inputs filledInputs(const Manifest& manifest, const FillInputs& fill) {
  runtime::Inputs inputs(manifest.inputs);
  if (fill) fill(inputs);
  return inputs;
}

runtime::Cells cellsOfInputs(const Manifest& manifest, std::optional<runtime::Cells> wanted) {
  return wanted.value_or(manifest.protection == Protection::Oracle ? runtime::Cells::Shares
                                                                   : runtime::Cells::Ciphertexts);
}

void encrypt(const runtime::ProgramFile& program, const FillInputs& fill,
             std::optional<runtime::Cells> cells, const Output& output, Observer& observer) {
  const runtime::PublicKey key = keyOf(program, observer);
  if (program.manifest.protection == Protection::Embedded) {
    observer.warn(program.name + " holds the secret key: with an embedded G, whoever reads it " +
                  "can decrypt this data");
  }
  const runtime::Inputs inputs = filledInputs(program.manifest, fill);
  uint64_t total = 0;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (inputs.given(index)) runtime::checkOneRow(inputs.declaration(index), inputs.countOf(index));
    total += inputs.countOf(index);
  }
  runtime::encryptInputs(inputs, key, cellsOfInputs(program.manifest, cells), output,
                         observer.begin("encrypting", "value", [total] { return total; }));
  observer.inform(inputs.summary(runtime::shortFingerprint(key.fingerprint())));
}

}  // namespace secc::api
