#include <algorithm>
#include <string>

#include "driver/api/editor.h"
#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/form/form.h"
#include "runtime/formats/json.h"
#include "support/error.h"
#include "support/file.h"

namespace secc::driver {
namespace {

bool isCeal(const std::string& path) {
  return path.ends_with(".ceal") || path.ends_with(".sca");
}

api::Built assemble(const Options& options, Console& console) {
  if (options.sources.size() > 1 || options.emit != Emit::Image) {
    throw InputError("a CEAL text is built alone, and only into an image");
  }
  const std::string& path = options.sources.front();
  std::optional<runtime::PublicKey> key;
  if (!options.key.empty())
    key = options.embedG ? loadPrivateKey(options.key).publicKey() : loadPublicKey(options.key);
  return api::buildFromCeal({path, readFile(path, runtime::kMaxImageFileBytes)}, key, console);
}

api::Built translate(const Options& options, Console& console) {
  if (std::ranges::any_of(options.sources, isCeal)) return assemble(options, console);
  api::Program program = api::compile(api::loadSources(options.sources), options.compile, console);
  if (options.emit == Emit::Llvm) return {ir::toText(program.code)};
  if (options.key.empty()) {
    throw InputError(std::string("an image is made for one key: give --key ") +
                     (options.embedG ? "NAME.key" : "NAME.pub") + ", from `secc keygen -o NAME`");
  }
  const auto format = options.emit == Emit::Ceal ? api::BuildFormat::Ceal : api::BuildFormat::Image;
  return options.embedG ? api::build(program, loadPrivateKey(options.key), format, console)
                        : api::build(program, loadPublicKey(options.key), format, console);
}

/// Writes the diagnostics to standard output.
class JsonDiagnostics final : public api::Observer {
 public:
  void diagnose(const Diagnostics& diagnostics) override {
    using runtime::jsonObject;
    using runtime::jsonText;
    const auto rangeOf = [&](const SourceLocation& place) {
      const auto point = [&](unsigned column) {
        return jsonObject(
            {{"line", std::to_string(place.line)}, {"column", std::to_string(column)}});
      };
      return jsonObject(
          {{"start", point(place.column)},
           {"end", point(api::endOfToken(diagnostics.sourceLine(place), place.column))}});
    };
    const auto noteToJson = [&](const Note& note) {
      return jsonObject({{"message", jsonText(note.message)},
                         {"file", jsonText(note.location.file)},
                         {"range", rangeOf(note.location)}});
    };
    const std::string list = runtime::jsonArray(diagnostics.all(), [&](const Diagnostic& each) {
      const bool isError = each.kind.severity == Severity::Error;
      return jsonObject({{"severity", jsonText(isError ? "error" : "warning")},
                         {"code", jsonText(each.kind.code)},
                         {"message", jsonText(each.message)},
                         {"file", jsonText(each.location.file)},
                         {"range", rangeOf(each.location)},
                         {"notes", runtime::jsonArray(each.notes, noteToJson)}});
    });
    writeFile("-", jsonObject({{"diagnostics", list}}) + "\n");
  }
};

}  // namespace

ExitStatus buildCommand(const Options& options) {
  if (options.output.empty() && options.emit == Emit::Image) {
    throw InputError("-o PROG.sce is required; see `secc build --help`");
  }
  checkOutputs(options);
  Console console;
  const auto [text, holdsKey] = translate(options, console);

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

ExitStatus checkCommand(const Options& options) {
  Console console;
  JsonDiagnostics json;
  api::check(api::loadSources(options.sources), options.compile,
             options.json ? static_cast<api::Observer&>(json) : console);
  return ExitStatus::Success;
}

ExitStatus formCommand(const Options& options) {
  checkOutputs(options);
  Console console;
  const api::FormOptions form{options.title, options.instructions, options.cells};
  writeFile(options.output,
            api::formPage(loadProgram(options.program, runtime::ImagePart::Header), form, console));
  return ExitStatus::Success;
}

}  // namespace secc::driver
