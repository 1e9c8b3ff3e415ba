#include "frontend/frontend.h"

#include <utility>

#include "frontend/irgen/generate.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/semantics/analyse.h"
#include "frontend/syntax/parse.h"

namespace secc::frontend {

std::optional<ir::Program> compile(const std::string& file, std::string text,
                                   const Options& options, Diagnostics& diagnostics) {
  Reporter reporter(diagnostics);
  TextPool pool;
  try {
    const std::vector<Token> tokens = preprocess(file, std::move(text), options, pool, reporter);
    if (reporter.errorCount() != 0) return std::nullopt;
    const std::optional<ast::TranslationUnit> syntax = parse(tokens, reporter);
    if (!syntax) return std::nullopt;
    const Unit unit = analyse(*syntax, reporter);
    if (reporter.errorCount() != 0) return std::nullopt;
    return generate(unit, options.checkOverflow, reporter);
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

}  // namespace secc::frontend
