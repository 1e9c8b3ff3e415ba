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
    std::vector<std::string> items;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      std::vector<std::string> notes;
      for (const Note& note : diagnostic.notes) {
        notes.push_back(jsonObject({{"message", jsonText(note.message)},
                                    {"file", jsonText(note.location.file)},
                                    {"range", rangeOf(note.location)}}));
      }
      const bool isError = diagnostic.kind.severity == Severity::Error;
      items.push_back(jsonObject({{"severity", jsonText(isError ? "error" : "warning")},
                                  {"code", jsonText(diagnostic.kind.code)},
                                  {"message", jsonText(diagnostic.message)},
                                  {"file", jsonText(diagnostic.location.file)},
                                  {"range", rangeOf(diagnostic.location)},
                                  {"notes", runtime::jsonArray(notes)}}));
    }
    writeFile("-", jsonObject({{"diagnostics", runtime::jsonArray(items)}}) + "\n");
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
