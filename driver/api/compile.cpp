#include <utility>

#include "driver/api/steps.h"
#include "frontend/frontend.h"
#include "frontend/source_limits.h"
#include "runtime/formats/key_file.h"

namespace secc::api {
namespace {

using MiddleEnd = void (*)(ir::Program&, const middle::Options&, Diagnostics&);

Program translate(Source source, const CompileOptions& options, MiddleEnd middleEnd,
                  Observer& observer) {
  Diagnostics diagnostics;
  std::optional<ir::Program> code;
  const auto runStages = [&] {
    code = frontend::compile(source.file, std::move(source.text),
                             {.defines = options.defines,
                              .includeDirectories = options.includeDirectories,
                              .checkOverflow = options.checked},
                             diagnostics);
    if (!code) return;
    middleEnd(*code, {.level = options.level, .strict = options.strict, .passes = options.passes},
              diagnostics);
  };
  double seconds = 0;
  timed(seconds, [&] { onLargeStack(runStages); });
  observer.diagnose(diagnostics);
  if (!code || diagnostics.hasErrors()) throw ProgramRefused();
  return {std::move(*code), std::move(diagnostics), seconds, options.level};
}

}  // namespace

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

Program check(Source source, const CompileOptions& options, Observer& observer) {
  return translate(std::move(source), options, middle::checkSecrecy, observer);
}

Program compile(Source source, const CompileOptions& options, Observer& observer) {
  return translate(std::move(source), options, middle::lowerProgram, observer);
}

}  // namespace secc::api
