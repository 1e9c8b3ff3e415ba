#include "driver/api/inspect.h"

#include <utility>

#include "driver/api/steps.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/json.h"
#include "runtime/formats/key_file.h"
#include "support/encoding.h"

namespace secc::api {
namespace {

FileDescription describeEnc(LineReader lines) {
  auto [header, ciphertexts] = runtime::summariseEnc(std::move(lines));
  return {.kind = header.program ? FileKind::Results : FileKind::Inputs,
          .fingerprint = header.key,
          .version = header.version,
          .cells = header.cells,
          .image = header.program,
          .ciphertexts = ciphertexts,
          .inputs = std::move(header.inputs)};
}

FileDescription describeImage(const runtime::ProgramFile& program, unsigned version) {
  Observer silent;
  const runtime::PublicKey key = keyOf(program, silent);
  return {.kind = FileKind::Image,
          .fingerprint = key.fingerprint(),
          .holdsKey = program.manifest.protection == Protection::Embedded,
          .version = version,
          .keyBits = key.bits(),
          .protection = program.manifest.protection,
          .cells = runtime::defaultCells(program.manifest),
          .image = program.checksum,
          .inputs = program.manifest.inputs,
          .outputs = program.manifest.outputs};
}

FileDescription describeKey(const std::string& text, const std::string& name) {
  const bool isSecret = runtime::Json::parse(text, name).has("pub");
  const runtime::PublicKey key = isSecret ? runtime::readPrivateKey(text, name).publicKey()
                                          : runtime::readPublicKey(text, name);
  return {.kind = isSecret ? FileKind::SecretKey : FileKind::PublicKey,
          .fingerprint = key.fingerprint(),
          .holdsKey = isSecret,
          .keyBits = key.bits()};
}

}  // namespace

FileDescription inspect(const std::string& path) {
  if (runtime::looksLikeKey(path)) throw InputError("give the name of a file, never a key itself");
  // Such a file has no limit, so it must stream.
  if (runtime::isEncFile(path)) return describeEnc(LineReader(path, runtime::kMaxEncLineBytes));
  const std::string name = inputName(path);
  std::string text = readFile(path, runtime::kMaxImageFileBytes);
  if (runtime::looksLikeEnc(text)) {
    return describeEnc(LineReader::ofText(name, std::move(text), runtime::kMaxEncLineBytes));
  }
  if (isUtf16(text)) text = decodeText(text, name).text;
  if (const unsigned version = runtime::imageVersionOf(text, name); version != 0) {
    return describeImage(runtime::readProgramFile(text, name), version);
  }
  if (runtime::looksLikeKey(text)) return describeKey(decodeText(text, name).text, name);
  throw InputError(name + " is cut off, or is not a key, an image or a `.enc` file");
}

}  // namespace secc::api
