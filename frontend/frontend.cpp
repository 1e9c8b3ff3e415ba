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
                                               Pragmas& pragmas, TextPool& pool,
                                               Reporter& reporter) {
  const size_t errors = reporter.errorCount();
  std::vector<Token> tokens =
      preprocess(source.file, std::move(source.text), options, pragmas, pool, reporter);
  if (reporter.errorCount() != errors) return std::nullopt;
  for (const auto& [header, declares] :
       {std::pair("__prelude.h", &isPreludeFunction), std::pair("__math.h", &isMathFunction)}) {
    if (std::ranges::none_of(tokens, declares, &Token::text)) continue;
    const std::vector<Token> prelude = preprocess(
        "<prelude>", "#include <" + std::string(header) + ">\n", {}, pragmas, pool, reporter);
    tokens.insert(tokens.begin(), prelude.begin(), prelude.end());
  }
  return parse(std::move(tokens), reporter);
}

unsigned assumePrecision(const Unit& unit, Reporter& reporter) {
  constexpr unsigned kDefaultPrecision = 32;
  const auto user = std::ranges::find_if(unit.reaches, [](const Reach& reach) {
    return reach.isReached && reach.firstReal.line != 0;
  });
  if (user != unit.reaches.end()) {
    reporter.report(kFixedPoint, user->firstReal,
                    "`float` and `double` are fixed point here, with 32 bits after the point and "
                    "magnitudes below 2^48; to accept that, write `#pragma secc precision 32`");
  }
  return kDefaultPrecision;
}

bool holdsOnlyIntegers(const InputDeclaration& type) {
  return !type.isReal() && std::ranges::all_of(type.fields, [](const InputDeclaration& field) {
    return !field.isText && holdsOnlyIntegers(field);
  });
}

/// Marks `input` with the rule, and gives what it lacks for that, if anything.
std::string_view applyRule(const Token& rule, InputDeclaration& input) {
  const std::vector<uint64_t>& shape = input.shape;
  if (rule.is("one_row")) {
    input.isOneRow = true;
    const bool hasRows = shape.size() > (input.isText ? 1 : 0) && shape.front() == 0;
    return hasRows ? "" : "an unstated number of rows";
  }
  input.isOneHot = true;
  input.isText = false;
  const bool hasMembers = input.isStruct() || (!shape.empty() && shape.back() > 1);
  return hasMembers && holdsOnlyIntegers(input) ? "" : "rows of several integers or `bool`s";
}

/// A source with no `main` may speak of an input that another declares.
void applyInputRules(const Pragmas& pragmas, bool isWhole, std::vector<InputDeclaration>& inputs,
                     Reporter& reporter) {
  for (const auto& [name, rule] : pragmas.inputRules) {
    const auto input = std::ranges::find(inputs, name.text, &InputDeclaration::name);
    if (input == inputs.end()) {
      if (isWhole) reporter.report(kBadInput, name.location, code(name.text) + " is not an input");
    } else if (const std::string_view lack = applyRule(rule, *input); !lack.empty()) {
      reporter.report(kBadInput, rule.location,
                      code(rule.text) + " needs " + std::string(lack) + ", which " +
                          code(name.text) + " does not have");
    }
  }
}

std::optional<ir::Program> translate(std::vector<Source> sources, const Options& options,
                                     Reporter& reporter) {
  TextPool pool;
  Pragmas pragmas;
  std::vector<ast::TranslationUnit> files;
  for (Source& source : sources) {
    if (auto syntax = readSyntax(std::move(source), options, pragmas, pool, reporter)) {
      files.push_back(std::move(*syntax));
    }
  }
  if (files.size() != sources.size()) return std::nullopt;
  const Unit unit = analyse(files, options.needsMain, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  files.clear();  // The IR can have their memory.
  unsigned precision = options.precision != 0 ? options.precision : pragmas.precision;
  if (precision == 0) precision = assumePrecision(unit, reporter);
  ir::Program program = generate(unit, options, precision, reporter);
  applyInputRules(pragmas, unit.main != nullptr, program.manifest.inputs, reporter);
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
