#include "driver/form/form.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "driver/api/steps.h"
#include "runtime/data/collector.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/json.h"
#include "support/error.h"

namespace secc::api {
namespace {

/// Numbers that may outgrow JavaScript's are strings.
std::string formCell(const runtime::Slot& slot) {
  using namespace runtime;
  const InputDeclaration& type = *slot.type;
  return jsonObject({{"name", jsonText(slot.name)},
                     {"private", jsonBoolean(type.isPrivate)},
                     {"type", jsonString(slot.isText ? "text" : typeName(type))},
                     {"room", std::to_string(slot.isText ? type.shape.back() : 1)},
                     {"precision", std::to_string(type.fractionBits)},
                     {"least", jsonString(widen(leastOf(type)).get_str())},
                     {"most", jsonString(widen(mostOf(type)).get_str())}});
}

/// An input as `values.js` takes it: an array of the given `shape`, each of whose elements is
/// typed as the given `cells`.
std::string formInput(const InputDeclaration& input) {
  using namespace runtime;
  const std::vector<Slot> slots =
      input.isStruct() ? slotsOf(input) : std::vector<Slot>{{input.name, &input, input.isText}};
  std::vector<std::string> cells(slots.size());
  std::ranges::transform(slots, cells.begin(), formCell);
  std::vector<std::string> shape(input.shape.size() - (input.isText ? 1 : 0));
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = std::to_string(input.shape[axis]);
  }
  return jsonObject({{"name", jsonText(input.name)},
                     {"isRecord", jsonBoolean(input.isStruct())},
                     {"shape", jsonArray(shape)},
                     {"cells", jsonArray(cells)},
                     {"version", std::to_string(kEncVersion)},
                     {"rowSize", std::to_string(rowSize(input))},
                     {"declaration", jsonString(toJson(asStored(input, 0)))}});
}

/// JSON with no `<`, so that no name can end the element that holds it.
std::string formDescription(const runtime::ProgramFile& program, const runtime::PublicKey& key) {
  using namespace runtime;
  std::vector<std::string> inputs(program.manifest.inputs.size());
  std::ranges::transform(program.manifest.inputs, inputs.begin(), formInput);
  const std::string json =
      jsonObject({{"name", jsonText(program.name.substr(program.name.rfind('/') + 1))},
                  {"modulus", jsonString(key.modulus().get_str())},
                  {"keyBits", std::to_string(key.bits())},
                  {"isKeyShort", jsonBoolean(key.bits() < kDefaultKeyBits)},
                  {"fingerprint", jsonString(key.fingerprint())},
                  {"shortFingerprint", jsonString(shortFingerprint(key.fingerprint()))},
                  {"mostValues", std::to_string(kMaxInputValues)},
                  {"inputs", jsonArray(inputs)}});
  std::string escaped;
  for (const char byte : json) escaped += byte == '<' ? "\\u003c" : std::string(1, byte);
  return escaped;
}

}  // namespace

std::string formPage(const runtime::ProgramFile& program, Observer& observer) {
  if (program.manifest.protection == Protection::Embedded) {
    throw InputError(program.name +
                     " holds the secret key, so whoever reads it could decrypt what the form "
                     "saves; build it without --g embedded, under a new key");
  }
  if (program.manifest.inputs.empty()) throw InputError(program.name + " has no inputs to ask for");
  const std::string description = formDescription(program, keyOf(program, observer));
  const std::map<std::string_view, std::string_view> parts = {
      {"program.json", description},
#include "form_texts.inc"
  };

  // Each `{{NAME}}` of the page stands for that part.
  std::string page;
  std::string_view rest = parts.at("page.html");
  for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

}  // namespace secc::api
