#include "frontend/frontend.h"

#include <utility>

#include "frontend/irgen/generate.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/semantics/analyse.h"
#include "frontend/syntax/parse.h"

namespace secc::frontend {

namespace {

std::optional<ast::TranslationUnit> readSyntax(const std::string& file, std::string text,
                                               const Options& options, TextPool& pool,
                                               Reporter& reporter) {
  const std::vector<Token> tokens = preprocess(file, std::move(text), options, pool, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  return parse(tokens, reporter);
}

std::optional<ir::Program> translate(const std::string& file, std::string text,
                                     const Options& options, Reporter& reporter) {
  TextPool pool;
  std::optional<ast::TranslationUnit> syntax =
      readSyntax(file, std::move(text), options, pool, reporter);
  if (!syntax) return std::nullopt;
  const Unit unit = analyse(*syntax, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  syntax.reset();  // The IR can have its memory.
  return generate(unit, options.checkOverflow, reporter);
}

}  // namespace

std::optional<ir::Program> compile(const std::string& file, std::string text,
                                   const Options& options, Diagnostics& diagnostics) {
  Reporter reporter(diagnostics);
  try {
    std::optional<ir::Program> program = translate(file, std::move(text), options, reporter);
    reporter.flush();
    return program;
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

}  // namespace secc::frontend
