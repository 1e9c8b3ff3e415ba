#include "frontend/frontend.h"

#include <algorithm>
#include <set>
#include <utility>

#include "frontend/irgen/generate.h"
#include "frontend/known_names.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/semantics/analyse.h"
#include "frontend/syntax/parse.h"
#include "support/ir/fresh_pages.h"

namespace secc::frontend {

namespace {

/// The text that defines the functions of <math.h> that `tokens` may call; empty if there are none.
std::string mathPrelude(std::span<const Token> tokens, bool isFixedPoint) {
  const bool namesReals = std::ranges::any_of(
      tokens, [](const Token& token) { return token.is("double") || token.is("float"); });
  std::set<std::string_view> names;
  std::string definitions;
  bool needsExtended = false;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view name = tokens[at].text;
    const std::optional<MathFunction> function = findMathFunction(name);
    const bool mayBeUsed = namesReals || tokens[at + 1].is("(");
    if (!function || !mayBeUsed || !names.insert(name).second) continue;
    const bool isFloat = !isFixedPoint && name != function->name && name.ends_with('f');
    definitions.append("__MATH_").append(function->name).append("(").append(name);
    definitions += isFloat ? ", float)\n" : ", double)\n";
    needsExtended |= isFixedPoint ? function->isExtendedInFixedPoint : function->isExtended;
  }
  if (names.empty()) return "";
  return std::string(isFixedPoint ? "#define __SECC_FIXED_POINT\n" : "") +
         (needsExtended ? "#define __SECC_EXTENDED\n" : "") + "#include <__math.h>\n" + definitions;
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
                                     Reporter& reporter, bool* hasLoopBounds) {
  TextPool pool;
  Pragmas pragmas;
  // All sources are preprocessed first, since any may state the precision.
  std::vector<std::vector<Token>> texts;
  for (Source& source : sources) {
    const size_t errors = reporter.errorCount();
    texts.push_back(
        preprocess(source.file, std::move(source.text), options, pragmas, pool, reporter));
    if (reporter.errorCount() != errors) texts.pop_back();
  }
  unsigned precision = options.precision != 0 ? options.precision : pragmas.precision;
  if (options.ignoresPrecision) precision = 0;

  // Each is parsed behind the parts of the library that it names.
  const auto parseBehind = [&](const std::string& prelude, std::vector<Token> tokens) {
    if (!prelude.empty()) {
      const std::vector<Token> front =
          preprocess(kPreludeFile, prelude, {}, pragmas, pool, reporter);
      tokens.insert(tokens.begin(), front.begin(), front.end());
    }
    return parse(std::move(tokens), reporter);
  };
  std::vector<ast::TranslationUnit> files;
  for (std::vector<Token>& tokens : texts) {
    std::string prelude = mathPrelude(tokens, precision != 0);
    if (std::ranges::any_of(tokens, isPreludeFunction, &Token::text))
      prelude += "#include <__prelude.h>\n";
    if (auto syntax = parseBehind(prelude, std::move(tokens))) files.push_back(std::move(*syntax));
  }
  if (files.size() != sources.size()) return std::nullopt;

  const auto floatLibrary = [&] { return parseBehind("#include <__float.h>\n", {}); };
  if (hasLoopBounds != nullptr) *hasLoopBounds = !pragmas.loopBounds.empty();
  const Unit unit =
      analyse(files, options, {precision, pragmas.loopBounds, floatLibrary}, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  files.clear();  // The IR can have their pages.
  ir::useFreshPages();
  ir::Program program = generate(unit, options, precision, reporter);
  applyInputRules(pragmas, unit.main != nullptr, program.manifest.inputs, reporter);
  if (reporter.errorCount() != 0) return std::nullopt;
  return program;
}

}  // namespace

std::optional<ir::Program> compile(std::vector<Source> sources, const Options& options,
                                   Diagnostics& diagnostics, bool* hasLoopBounds) {
  Reporter reporter(diagnostics, options.view);
  try {
    std::optional<ir::Program> program =
        translate(std::move(sources), options, reporter, hasLoopBounds);
    reporter.flush();
    return program;
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

}  // namespace secc::frontend
