#include <algorithm>
#include <utility>

#include "driver/api/steps.h"
#include "frontend/source_limits.h"
#include "middle/diagnostic_kinds.h"
#include "runtime/formats/key_file.h"

namespace secc::api {
namespace {

Source loadSource(const std::string& path) {
  if (path.ends_with(".sce") || path.ends_with(".enc")) {
    throw InputError(path +
                     " is not a source; those end in .sc or .c, and `secc exec` runs images");
  }
  Source source{inputName(path), readFile(path, frontend::kMaxSourceBytes)};
  if (source.text.starts_with('{') && runtime::looksLikeKey(source.text)) {
    throw InputError(source.file + " is a key, not a source");
  }
  return source;
}

/// Notes the loops and calls that leak for want of a bound, and says whether any is new.
bool addUnbounded(const Diagnostics& diagnostics, frontend::Options& options) {
  bool isNew = false;
  for (const Diagnostic& leak : diagnostics.all()) {
    if (leak.kind.code == middle::diagnostic::kLeakLoop.code)
      isNew |= options.unboundedLoops.insert(leak.location).second;
    if (leak.kind.code == middle::diagnostic::kLeakRecursion.code && options.bound)
      isNew |= options.unboundedCalls.insert(leak.location).second;
  }
  return isNew;
}

}  // namespace

Program translate(const std::vector<Source>& sources, const CompileOptions& options, bool needsMain,
                  const MiddleEnd& middleEnd, Observer& observer, frontend::EditorView* view) {
  if (sources.empty()) throw InputError("a program needs a source file");
  Diagnostics diagnostics;
  std::optional<ir::Program> code;
  frontend::Options settings = options;
  settings.needsMain = needsMain;
  // Only the middle end can tell which loops need a bound, and the front end then gives them one.
  const auto runStages = [&] {
    bool hasLoopBounds = false;
    do {
      diagnostics = {};
      settings.view = std::exchange(view, nullptr);
      code = frontend::compile(sources, settings, diagnostics, &hasLoopBounds);
      if (!code) return;
      middleEnd(*code, {.level = options.level, .strict = options.strict, .passes = options.passes},
                diagnostics);
    } while ((options.bound || hasLoopBounds) && addUnbounded(diagnostics, settings));
  };
  double seconds = 0;
  timed(seconds, [&] { onLargeStack(runStages); });
  observer.diagnose(diagnostics);
  if (!code || diagnostics.hasErrors()) throw ProgramRefused();
  return {std::move(*code), std::move(diagnostics), seconds, options.level};
}

std::vector<Source> loadSources(const std::vector<std::string>& paths) {
  std::vector<Source> sources;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) throw InputError(path + " is named twice");
    sources.push_back(loadSource(path));
  }
  return sources;
}

Program check(const std::vector<Source>& sources, const CompileOptions& options,
              Observer& observer) {
  return translate(sources, options, false, middle::checkSecrecy, observer);
}

Program checkProgram(const std::vector<Source>& sources, const CompileOptions& options,
                     Observer& observer) {
  return translate(sources, options, true, middle::checkSecrecy, observer);
}

Program compile(const std::vector<Source>& sources, const CompileOptions& options,
                Observer& observer) {
  return translate(sources, options, true, middle::lowerProgram, observer);
}

}  // namespace secc::api
