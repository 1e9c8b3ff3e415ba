#include "driver/form/form.h"

#include <map>
#include <numeric>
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

/// Numbers that may outgrow JavaScript's are strings. A `bool` is a choice like an enum's.
std::string formColumn(const runtime::Slot& slot) {
  using namespace runtime;
  const InputDeclaration& type = *slot.type;
  std::vector<std::string> choices;
  for (const Choice& choice :
       type.bits == 1 ? std::vector<Choice>{{"yes", 1}, {"no", 0}} : type.choices) {
    choices.push_back(jsonObject({{"name", jsonText(choice.name)},
                                  {"label", jsonText(choice.label)},
                                  {"value", jsonString(std::to_string(choice.value))}}));
  }
  // The label of `marks` or of `zip` does not tell `marks[2]` or `home.zip` from their like.
  const bool isPart = !type.label.empty() && slot.name != type.name;
  return jsonObject({{"name", jsonText(slot.name)},
                     {"label", jsonText(type.label + (isPart ? " (" + slot.name + ")" : ""))},
                     {"private", jsonBoolean(type.isPrivate)},
                     {"type", jsonString(slot.isText ? "text" : typeName(type))},
                     {"bits", std::to_string(type.bits)},
                     {"room", std::to_string(slot.isText ? type.shape.back() : 1)},
                     {"precision", std::to_string(type.fractionBits)},
                     {"least", jsonString(widen(leastOf(type)).get_str())},
                     {"most", jsonString(widen(mostOf(type)).get_str())},
                     {"choices", jsonArray(choices)}});
}

/// An input as `sheet.js` takes it: so many `rows`, or any number if that is 0, each of which
/// `repeats` its `columns`.
std::string formInput(const InputDeclaration& input) {
  using namespace runtime;
  const std::vector<Slot> slots =
      input.isStruct() ? slotsOf(input) : std::vector<Slot>{{input.name, &input, input.isText}};
  std::vector<uint64_t> shape(input.shape.begin(), input.shape.end() - (input.isText ? 1 : 0));
  if (shape.empty() || (input.isOneHot && shape.size() == 1 && !input.isStruct()))
    shape.insert(shape.begin(), 1);
  const uint64_t repeats =
      std::accumulate(shape.begin() + 1, shape.end(), uint64_t{1}, std::multiplies());
  return jsonObject({{"name", jsonText(input.name)},
                     {"label", jsonText(input.label)},
                     {"isRecord", jsonBoolean(input.isStruct())},
                     {"isOneHot", jsonBoolean(input.isOneHot)},
                     {"rows", std::to_string(input.isOneRow ? 1 : shape.front())},
                     {"repeats", std::to_string(repeats)},
                     {"columns", jsonArray(slots, formColumn)},
                     {"rowSize", std::to_string(rowSize(input))},
                     {"mostValues", std::to_string(kMaxInputValues)},
                     {"declaration", jsonString(toJson(asStored(input, 0)))}});
}

/// JSON with no `<`, so that no name can end the element that holds it.
std::string formDescription(const runtime::ProgramFile& program, const runtime::PublicKey& key,
                            const FormOptions& options) {
  using namespace runtime;
  const Cells cells = cellsOfInputs(program.manifest, options.cells);
  const std::string json =
      jsonObject({{"name", jsonText(program.name.substr(program.name.rfind('/') + 1))},
                  {"modulus", jsonString(key.modulus().get_str())},
                  {"keyBits", std::to_string(key.bits())},
                  {"isKeyShort", jsonBoolean(key.bits() < kDefaultKeyBits)},
                  {"fingerprint", jsonString(key.fingerprint())},
                  {"shortFingerprint", jsonString(shortFingerprint(key.fingerprint()))},
                  {"version", std::to_string(kEncVersion)},
                  {"isSealed", jsonBoolean(cells == Cells::Shares)},
                  {"title", jsonText(options.title)},
                  {"instructions", jsonText(options.instructions)},
                  {"inputs", jsonArray(program.manifest.inputs, formInput)}});
  std::string escaped;
  for (const char byte : json) escaped += byte == '<' ? "\\u003c" : std::string(1, byte);
  return escaped;
}

}  // namespace

std::string formPage(const runtime::ProgramFile& program, const FormOptions& options,
                     Observer& observer) {
  if (program.manifest.protection == Protection::Embedded) {
    throw InputError(program.name +
                     " holds the secret key, so whoever reads it could decrypt what the form "
                     "saves; build it without --g embedded, under a new key");
  }
  if (program.manifest.inputs.empty()) throw InputError(program.name + " has no inputs to ask for");
  const std::string description = formDescription(program, keyOf(program, observer), options);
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
