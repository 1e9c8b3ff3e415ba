#include "backend/assembler/assembler.h"

#include <unordered_set>

#include "backend/assembler/steps.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Pragmas;

/// The pragmas in force, and the rest of the main file.
struct Prologue {
  Pragmas pragmas;
  std::string place;  ///< Of the last `.pragma`, which is blamed if they are unsound together.
  Lexer rest;
};

void applyPragmas(Pragmas& pragmas, std::string_view words, const std::string& place,
                  const Options& options) {
  const auto apply = [&] { return pragmas.apply(withoutByteOrderMark(words)); };
  for (const std::string& key : withPlace(place, apply)) {
    if (key != "once" && options.warn) options.warn(place + ": unknown pragma " + quote(key));
  }
}

Prologue readPrologue(const Sources& sources, const SourceFile& file, const Options& options) {
  Prologue prologue{{}, file.name, Lexer(sources, file)};
  applyPragmas(prologue.pragmas, options.defaultPragmas, options.defaultPragmasName, options);
  for (Lexer ahead = prologue.rest;; prologue.rest = ahead) {
    const Token token = ahead.next();
    if (token.kind == TokenKind::End) continue;
    if (token.kind != TokenKind::Pragma) break;
    prologue.place = placeOf(file.name, token.line) + ":1";
    applyPragmas(prologue.pragmas, token.text, prologue.place, options);
  }
  applyPragmas(prologue.pragmas, options.overridingPragmas, "command line", options);
  return prologue;
}

std::vector<std::string> searchPath(const Options& options, const Pragmas& pragmas) {
  if (!options.includeFiles) return {};
  std::vector<std::string> path = {""};
  for (const auto* directories : {&options.includeDirectories, &pragmas.includeDirectories}) {
    path.insert(path.end(), directories->begin(), directories->end());
  }
  return path;
}

std::map<std::string, runtime::Value> findSymbols(const Program& program, Evaluator& evaluator,
                                                  const std::vector<std::string>& names) {
  const std::unordered_set<std::string_view> wanted(names.begin(), names.end());
  std::map<std::string, runtime::Value> symbols;
  for (NameId id = 0; id < program.names.size(); ++id) {
    const Symbol& symbol = evaluator.symbol(id);
    if (symbol.value && wanted.contains(program.names[id])) {
      symbols.emplace(program.names[id], *symbol.value);
    }
  }
  return symbols;
}

}  // namespace

Assembly assemble(std::string_view source, const std::string& name, const Options& options) {
  Sources sources;
  const Prologue prologue = readPrologue(sources, sources.addBorrowed(name, source), options);
  Parameters parameters = withPlace(prologue.place, [&] { return Parameters(prologue.pragmas); });
  if (options.isRehearsal) parameters.useStandIns();

  TokenStream tokens(sources, prologue.rest, searchPath(options, prologue.pragmas));
  Expansion expansion{sources, parameters, parse(tokens, sources, parameters.modulus())};

  // The order of these steps fixes the order of draws, and so every ciphertext in the image.
  Evaluator evaluator(expansion);
  expandMacros(expansion, evaluator);
  const Layout layout = layOut(expansion, evaluator);
  return {emitCells(expansion, layout, evaluator),
          findSymbols(expansion.program, evaluator, options.wantedSymbols),
          parameters.hasSpeltKey()};
}

Pragmas readPragmas(std::string_view source, const std::string& name, const Options& options) {
  Sources sources;
  return readPrologue(sources, sources.addBorrowed(name, source), options).pragmas;
}

}  // namespace secc::assembler
