#include "backend/assembler/assembler.h"

#include <unordered_set>
#include <utility>

#include "backend/assembler/emit_cells.h"
#include "backend/assembler/expand_macros.h"
#include "backend/assembler/layout.h"
#include "backend/assembler/parser.h"
#include "runtime/image/words.h"
#include "support/error.h"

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
  try {
    for (const std::string& key : pragmas.apply(runtime::withoutByteOrderMark(words))) {
      if (key == "once" || !options.warn) continue;
      options.warn(place + ": unknown pragma " + runtime::quote(key));
    }
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

Prologue readPrologue(const Sources& sources, const SourceFile& file, const Options& options) {
  Prologue prologue{{}, file.name, Lexer(sources, file)};
  applyPragmas(prologue.pragmas, options.defaultPragmas, options.defaultPragmasName, options);
  for (Lexer ahead = prologue.rest;; prologue.rest = ahead) {
    const Token token = ahead.next();
    if (token.kind == TokenKind::End) continue;
    if (token.kind != TokenKind::Pragma) break;
    prologue.place = file.name + ":" + std::to_string(token.line) + ":1";
    applyPragmas(prologue.pragmas, token.text, prologue.place, options);
  }
  applyPragmas(prologue.pragmas, options.overridingPragmas, "command line", options);
  return prologue;
}

Parameters deriveParameters(const Prologue& prologue) {
  try {
    return Parameters(prologue.pragmas);
  } catch (const InputError& error) {
    throw InputError(prologue.place + ": " + error.what());
  }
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
    if (symbol.kind != Symbol::Kind::Undefined && wanted.contains(program.names[id])) {
      symbols.emplace(program.names[id], symbol.value);
    }
  }
  return symbols;
}

}  // namespace

Assembly assemble(std::string_view source, const std::string& name, const Options& options) {
  Sources sources;
  const Prologue prologue = readPrologue(sources, sources.addBorrowed(name, source), options);
  Parameters parameters = deriveParameters(prologue);

  TokenStream tokens(sources, prologue.rest, searchPath(options, prologue.pragmas));
  Expansion expansion{sources, parse(tokens, sources, parameters.modulus()), {}, 0, {}};

  // The order of these steps fixes the order of draws, and so every ciphertext in the image.
  Evaluator evaluator(expansion, parameters);
  expandMacros(expansion, evaluator, parameters.modulus());
  const Layout layout = layOut(expansion, evaluator, parameters);
  return {emitCells(expansion, layout, evaluator, parameters),
          findSymbols(expansion.program, evaluator, options.wantedSymbols)};
}

Pragmas readPragmas(std::string_view source, const std::string& name, const Options& options) {
  Sources sources;
  return readPrologue(sources, sources.addBorrowed(name, source), options).pragmas;
}

}  // namespace secc::assembler
