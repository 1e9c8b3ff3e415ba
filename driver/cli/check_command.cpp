#include "driver/api/editor.h"
#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "runtime/formats/json.h"

namespace secc::driver {
namespace {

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

ExitStatus checkCommand(const Options& options) {
  Console console;
  JsonDiagnostics json;
  api::check(api::loadSources(options.sources), options.compile,
             options.json ? static_cast<api::Observer&>(json) : console);
  return ExitStatus::Success;
}

}  // namespace secc::driver
