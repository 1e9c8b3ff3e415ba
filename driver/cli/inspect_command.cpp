#include <array>

#include "driver/api/inspect.h"
#include "driver/cli/commands.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

/// In the order of `api::FileKind`.
constexpr std::array kFileKinds = {"public key", "secret key", "image", "encrypted inputs",
                                   "encrypted results"};

std::string kindOf(const api::FileDescription& file) {
  return kFileKinds.at(static_cast<size_t>(file.kind));
}

std::string descriptionToJson(const api::FileDescription& file) {
  using runtime::jsonText;
  const auto number = [](const auto& value) { return value ? std::to_string(*value) : "null"; };
  return runtime::jsonObject(
      {{"kind", jsonText(kindOf(file))},
       {"version", number(file.version)},
       {"key_bits", number(file.keyBits)},
       {"fingerprint", jsonText(file.fingerprint)},
       {"holds_secret_key", runtime::jsonBoolean(file.holdsKey)},
       {"protection",
        file.protection ? jsonText(runtime::protectionName(*file.protection)) : "null"},
       {"cells", file.cells ? jsonText(runtime::cellsName(*file.cells)) : "null"},
       {"image", file.image ? jsonText(*file.image) : "null"},
       {"ciphertexts", number(file.ciphertexts)},
       {"inputs", runtime::jsonArray(file.inputs, runtime::toJson)},
       {"outputs", runtime::jsonArray(file.outputs, runtime::toJson)}});
}

std::string descriptionToText(const api::FileDescription& file) {
  constexpr size_t kLabelWidth = 13;
  std::string text;
  const auto add = [&](std::string label, const std::string& value) {
    label.resize(kLabelWidth, ' ');
    text += label + printable(value) + "\n";
  };
  add("kind", kindOf(file));
  if (file.version) add("version", std::to_string(*file.version));
  if (file.keyBits) add("key size", counted(*file.keyBits, "bit"));
  add("fingerprint", file.fingerprint);
  if (file.protection) add("protection", runtime::protectionName(*file.protection));
  if (file.cells) add("cells", runtime::cellsName(*file.cells));
  if (file.image) add(file.kind == api::FileKind::Image ? "checksum" : "of image", *file.image);
  if (file.ciphertexts) add("ciphertexts", std::to_string(*file.ciphertexts));
  const auto declare = [&](const auto& self, const std::string& label,
                           const std::vector<InputDeclaration>& declarations,
                           size_t depth) -> void {
    for (const InputDeclaration& each : declarations) {
      add(label, std::string(2 * depth, ' ') + runtime::describe(each));
      self(self, "", each.fields, depth + 1);
    }
  };
  declare(declare, "input", file.inputs, 0);
  declare(declare, "output", file.outputs, 0);
  if (file.holdsKey) add("secret", "whoever reads this file can decrypt all the data");
  return text;
}

}  // namespace

ExitStatus inspectCommand(const Options& options) {
  const api::FileDescription file = api::inspect(options.program);
  writeFile("-", options.json ? descriptionToJson(file) + "\n" : descriptionToText(file));
  return ExitStatus::Success;
}

}  // namespace secc::driver
