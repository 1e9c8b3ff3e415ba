#include "frontend/frontend.h"

#include <algorithm>
#include <utility>

#include "frontend/irgen/generate.h"
#include "frontend/known_names.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/semantics/analyse.h"
#include "frontend/syntax/parse.h"

namespace secc::frontend {

namespace {

std::optional<ast::TranslationUnit> readSyntax(Source source, const Options& options,
                                               TextPool& pool, Reporter& reporter) {
  const size_t errors = reporter.errorCount();
  std::vector<Token> tokens =
      preprocess(source.file, std::move(source.text), options, pool, reporter);
  if (reporter.errorCount() != errors) return std::nullopt;
  if (std::ranges::any_of(tokens, isPreludeFunction, &Token::text)) {
    const std::vector<Token> prelude =
        preprocess("<prelude>", "#include <__prelude.h>\n", {}, pool, reporter);
    tokens.insert(tokens.begin(), prelude.begin(), prelude.end());
  }
  return parse(std::move(tokens), reporter);
}

std::optional<ir::Program> translate(std::vector<Source> sources, const Options& options,
                                     Reporter& reporter) {
  TextPool pool;
  std::vector<ast::TranslationUnit> files;
  for (Source& source : sources) {
    if (auto syntax = readSyntax(std::move(source), options, pool, reporter)) {
      files.push_back(std::move(*syntax));
    }
  }
  if (files.size() != sources.size()) return std::nullopt;
  const Unit unit = analyse(files, options.needsMain, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  files.clear();  // The IR can have their memory.
  ir::Program program = generate(unit, options.checkOverflow, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  return program;
}

}  // namespace

std::optional<ir::Program> compile(std::vector<Source> sources, const Options& options,
                                   Diagnostics& diagnostics) {
  Reporter reporter(diagnostics);
  try {
    std::optional<ir::Program> program = translate(std::move(sources), options, reporter);
    reporter.flush();
    return program;
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

}  // namespace secc::frontend
