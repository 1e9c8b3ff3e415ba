#include "frontend/preprocess/preprocessor.h"

#include <algorithm>
#include <set>
#include <utility>

#include "frontend/editing.h"
#include "frontend/preprocess/directives.h"
#include "frontend/preprocess/literals.h"
#include "frontend/preprocess/macros.h"
#include "frontend/preprocess/token.h"
#include "frontend/source_limits.h"
#include "stdlib/library.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

std::string commandLineSource(const std::vector<std::string>& defines) {
  std::string text;
  for (std::string define : defines) {
    std::ranges::replace(define, '\n', ' ');
    const size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    text.append("#define ").append(define, 0, equals).append(" ").append(value).append("\n");
  }
  return text;
}

/// A line that starts with `#`.
struct Directive {
  const Token& name;
  std::span<const Token> operands;
};

class Preprocessor {
 public:
  Preprocessor(const Options& options, Pragmas& pragmas, TextPool& pool, Reporter& reporter)
      : options_(options),
        pragmas_(pragmas),
        pool_(pool),
        reporter_(reporter),
        macros_(reporter),
        expander_(macros_, [this](const Token& text) { runQuotedPragma(text); }, pool, reporter) {}

  std::vector<Token> run(const SourceFile& file) {
    // The file that was entered last is read first.
    enter(file);
    enter({"<command line>", commandLineSource(options_.defines)});
    enter({"<built-in>", std::string(libraryText("include/__predefined.h").value_or("")), true});
    std::vector<Token> tokens = expander_.expand([this] { return nextToken(); });
    uint32_t lineOfLastStray = 0;
    for (const Token& token : tokens) {
      if (token.kind != TokenKind::Stray || token.location.line == lineOfLastStray) continue;
      reportStray(token, reporter_);
      lineOfLastStray = token.location.line;
    }
    return tokens;
  }

 private:
  /// An `#if` whose `#endif` is still to come.
  struct Conditional {
    Location location;
    bool isActive = false;
    bool isSettled = false;  ///< No later group of it can be active.
    bool hasElse = false;
  };

  struct OpenFile {
    std::vector<Token> tokens;
    size_t at = 0;
    std::vector<Conditional> conditionals;
  };

  void enter(const SourceFile& file) {
    bytesRead_ += file.text.size();
    if (bytesRead_ > kMaxSourceBytes) {
      reporter_.abandon(kLimit, {reporter_.addFile(file.name, "", file.isLibrary), 1, 1},
                        "the source is over the limit of " + counted(kMaxSourceBytes, "byte"));
    }
    files_.push_back({lexFile(file.name, file.text, file.isLibrary, pool_, reporter_), 0, {}});
    expander_.numberingOf(reporter_.addFile(file.name, "", file.isLibrary)) = {};
  }

  void leave() {
    for (const Conditional& unclosed : files_.back().conditionals) {
      reporter_.report(kBadDirective, unclosed.location, "this conditional has no `#endif`");
    }
    files_.pop_back();
  }

  bool isActive() const {
    const std::vector<Conditional>& conditionals = files_.back().conditionals;
    return conditionals.empty() || conditionals.back().isActive;
  }

  /// The next token of ordinary text, after running any directives before it.
  std::optional<Token> nextToken() {
    while (!files_.empty()) {
      OpenFile& file = files_.back();
      if (file.at == file.tokens.size()) {
        leave();
        continue;
      }
      const Token& token = file.tokens[file.at++];
      if (token.startsLine && token.is("#")) {
        const std::span<const Token> rest = std::span(file.tokens).subspan(file.at);
        const std::span<const Token> line(rest.begin(),
                                          std::ranges::find_if(rest, &Token::startsLine));
        file.at += line.size();
        if (!line.empty()) runDirective({line.front(), line.subspan(1)});
      } else if (isActive()) {
        if (const auto most = std::exchange(loopBound_, std::nullopt))
          pragmas_.loopBounds[reporter_.resolve(token.location)] = *most;
        return token;
      }
    }
    return std::nullopt;
  }

  void runDirective(const Directive& directive) {
    const Token& name = directive.name;
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      const bool holds = isActive() && test(directive);
      const bool isSettled = holds || !isActive();
      files_.back().conditionals.push_back({name.location, holds, isSettled});
    } else if (name.is("elif") || name.is("elifdef") || name.is("elifndef") || name.is("else") ||
               name.is("endif")) {
      continueConditional(directive);
    } else if (isActive()) {
      runActiveDirective(directive);
    }
  }

  void runActiveDirective(const Directive& directive) {
    const auto& [name, operands] = directive;
    if (name.is("define")) {
      if (hasMacroName(directive)) macros_.define(operands);
    } else if (name.is("undef")) {
      if (hasMacroName(directive)) macros_.undefine(operands.front().text);
    } else if (name.is("include")) {
      include(directive);
    } else if (name.is("error") || name.is("warning")) {
      reporter_.report(name.is("error") ? kErrorDirective : kWarningDirective, name.location,
                       "#" + std::string(name.text) + " " + spell(operands));
    } else if (name.is("pragma")) {
      runPragma(operands, name.location.file);
    } else if (name.is("line")) {
      renumber(expander_.expand(operands), directive);
    } else if (name.kind == TokenKind::Number) {  // `# 12 "file"`, as `gcc -E` writes it.
      renumber({&name, operands.size() + 1}, directive);
    } else if (!name.is("ident")) {
      reporter_.report(kBadDirective, name.location,
                       "unknown directive " + code("#" + std::string(name.text)));
    }
  }

  /// Diagnostics still name the real line.
  void renumber(std::span<const Token> operands, const Directive& directive) {
    const auto line = numberSpelled<int32_t>(operands.empty() ? "" : operands.front().text);
    const bool hasName = operands.size() > 1;
    if (!line || (hasName && operands[1].kind != TokenKind::String)) {
      reporter_.report(kBadDirective, directive.name.location,
                       "expected a line number, and perhaps a file name in quotes, after `#line`");
      return;
    }
    const Location last =
        (directive.operands.empty() ? directive.name : directive.operands.back()).location;
    Expander::Numbering& numbering = expander_.numberingOf(last.file);
    numbering.shift = int64_t{*line} - last.line - 1;
    if (hasName) numbering.name = operands[1].text;
  }

  /// As in C, an unknown pragma does nothing.
  void runPragma(std::span<const Token> words, uint32_t file) {
    if (words.empty()) return;
    const Token& pragma = words.front();
    if (pragma.is("once")) {
      includedOnce_.insert(editorName(reporter_.fileName(file)));
    } else if (pragma.is("secc") && words.size() > 1 && words[1].is("input")) {
      addInputRules(words.subspan(1));
    } else if (pragma.is("secc")) {
      setPrecision(words);
    } else if (pragma.is("loopbound")) {
      setLoopBound(words);
    } else if (pragma.is("push_macro") || pragma.is("pop_macro")) {
      saveOrRestoreMacro(words);
    } else if (pragma.is("pack") || pragma.is("scalar_storage_order") ||
               pragma.is("redefine_extname")) {
      reporter_.report(
          kUnsupported, pragma.location,
          code("#pragma " + std::string(pragma.text)) + " is not part of secure C; leave it out");
    }
  }

  /// `loopbound min A max B`. Other tools spell it in other ways, which do nothing.
  void setLoopBound(std::span<const Token> words) {
    const auto max = std::ranges::find(words, "max", &Token::text);
    const auto most = numberSpelled<uint32_t>(words.end() - max < 2 ? "" : max[1].text);
    if (!most) return;
    loopBound_ = most;
    // A macro that holds both the pragma and the loop gives them one place.
    pragmas_.loopBounds[reporter_.resolve(max->location)] = *most;
  }

  void setPrecision(std::span<const Token> words) {
    if (words.size() < 2 || !words[1].is("precision")) return;
    const unsigned bits =
        numberSpelled<unsigned>(words.size() == 3 ? words[2].text : "").value_or(0);
    if (bits < kMinFractionBits || bits > kMaxFractionBits) {
      reporter_.report(kBadDirective, words[1].location,
                       "`#pragma secc precision` takes a number of bits from 8 to 40");
    } else if (pragmas_.precision != 0 && pragmas_.precision != bits) {
      reporter_.report(
          kBadDirective, words[1].location,
          "a program has one precision, and it is already " + std::to_string(pragmas_.precision));
    } else {
      pragmas_.precision = bits;
    }
  }

  void addInputRules(std::span<const Token> words) {
    const auto isRule = [](const Token& word) { return word.is("one_row") || word.is("one_hot"); };
    if (words.size() < 3 || !std::ranges::all_of(words.subspan(2), isRule)) {
      return reporter_.report(
          kBadDirective, words.front().location,
          "`#pragma secc input` takes an input's name, and then `one_row`, `one_hot` or both");
    }
    for (const Token& rule : words.subspan(2)) pragmas_.inputRules.push_back({words[1], rule});
  }

  void runQuotedPragma(const Token& quoted) {
    const std::optional<std::string> text = readQuoted(quoted, reporter_);
    if (!text) return;
    std::vector<Token> words = lexFile("<pragma>", *text, true, pool_, reporter_);
    for (Token& word : words) word.location = quoted.location;
    runPragma(words, quoted.location.file);
  }

  void saveOrRestoreMacro(std::span<const Token> words) {
    const Token& pragma = words.front();
    if (words.size() < 4 || !words[1].is("(") || words[2].kind != TokenKind::String ||
        !words[3].is(")")) {
      reporter_.report(kBadDirective, pragma.location,
                       "expected `(\"NAME\")` after " + code(pragma.text));
      return;
    }
    const std::string_view name = words[2].text.substr(1, words[2].text.size() - 2);
    if (pragma.is("push_macro")) return macros_.push(name);
    macros_.pop(name);
  }

  void continueConditional(const Directive& directive) {
    const Token& name = directive.name;
    std::vector<Conditional>& conditionals = files_.back().conditionals;
    const auto refuse = [&](const char* reason) {
      reporter_.report(kBadDirective, name.location, code("#" + std::string(name.text)) + reason);
    };
    if (conditionals.empty()) {
      refuse(" has no `#if`");
    } else if (name.is("endif")) {
      conditionals.pop_back();
    } else if (conditionals.back().hasElse) {
      refuse(" comes after `#else`");
    } else {
      Conditional& conditional = conditionals.back();
      conditional.hasElse = name.is("else");
      conditional.isActive = !conditional.isSettled && (conditional.hasElse || test(directive));
      conditional.isSettled |= conditional.isActive;
    }
  }

  bool hasMacroName(const Directive& directive) {
    const auto& [name, operands] = directive;
    if (!operands.empty() && operands.front().kind == TokenKind::Word) return true;
    reporter_.report(kBadDirective, name.location,
                     "expected a macro name after " + code("#" + std::string(name.text)));
    return false;
  }

  bool test(const Directive& directive) {
    const auto& [name, operands] = directive;
    if (name.text.ends_with("def")) {
      return hasMacroName(directive) &&
             macros_.isDefined(operands.front().text) != name.text.ends_with("ndef");
    }
    const size_t errors = reporter_.errorCount();
    const std::vector<Token> tokens =
        replaceDefined(expander_.expandCondition(replaceHasInclude(operands)));
    return reporter_.errorCount() == errors && evaluateCondition(tokens, name.location, reporter_);
  }

  /// Turns each `__has_include(FILE)` into 0 or 1.
  std::vector<Token> replaceHasInclude(std::span<const Token> tokens) {
    std::vector<Token> result;
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
      Token& token = result.emplace_back(*at);
      if (!token.is("__has_include") || at + 1 == tokens.end() || !at[1].is("(")) continue;
      const auto end = std::ranges::find(at, tokens.end(), ")", &Token::text);
      const std::string spelling = spellHeader({at + 2, end});
      if (end == tokens.end() || spelling.empty()) {
        reporter_.report(kBadDirective, token.location,
                         "expected `(\"FILE\")` or `(<FILE>)` after `__has_include`");
        break;
      }
      token.kind = TokenKind::Number;
      token.text =
          hasInclude(spelling, token.location, options_.includeDirectories, reporter_) ? "1" : "0";
      at = end;
    }
    return result;
  }

  /// Turns each `defined NAME` and `defined(NAME)` into 0 or 1.
  std::vector<Token> replaceDefined(std::span<const Token> tokens) {
    std::vector<Token> result;
    for (size_t at = 0; at < tokens.size(); ++at) {
      Token& token = result.emplace_back(tokens[at]);
      if (!token.is("defined")) continue;
      const bool hasParentheses =
          at + 3 < tokens.size() && tokens[at + 1].is("(") && tokens[at + 3].is(")");
      const size_t operand = at + (hasParentheses ? 2 : 1);
      if (operand == tokens.size() || tokens[operand].kind != TokenKind::Word) {
        reporter_.report(kBadDirective, token.location, "expected a macro name after `defined`");
        break;
      }
      token.kind = TokenKind::Number;
      token.text = macros_.isDefined(tokens[operand].text) ? "1" : "0";
      at += hasParentheses ? 3 : 1;
    }
    return result;
  }

  /// `"FILE"` or `<FILE>`, or else empty.
  std::string spellHeader(std::span<const Token> operands) {
    const bool isComputed = !operands.empty() && operands.front().kind == TokenKind::Word;
    const std::string spelling = isComputed ? spell(expander_.expand(operands)) : spell(operands);
    const bool isQuoted = spelling.starts_with('"') && spelling.ends_with('"');
    const bool isAngled = spelling.starts_with('<') && spelling.ends_with('>');
    return spelling.size() > 2 && (isQuoted || isAngled) ? spelling : "";
  }

  void include(const Directive& directive) {
    const auto& [name, operands] = directive;
    const std::string spelling = spellHeader(operands);
    if (spelling.empty()) {
      reporter_.report(kBadInclude, name.location,
                       "expected `\"FILE\"` or `<FILE>` after `#include`");
      return;
    }
    const Location location = operands.front().location;
    reporter_.checkLimit(files_.size(), kMaxIncludeDepth, location, "`#include` is nested beyond",
                         "file", "; a file that includes itself needs `#pragma once`");
    reporter_.checkLimit(++includes_, kMaxIncludes, location, "the program is over", "include");
    const auto file = readInclude(spelling, location, options_.includeDirectories, reporter_);
    if (file && !includedOnce_.contains(editorName(file->name))) enter(*file);
  }

  const Options& options_;
  Pragmas& pragmas_;
  TextPool& pool_;
  Reporter& reporter_;
  MacroTable macros_;
  Expander expander_;
  std::vector<OpenFile> files_;
  std::set<std::string> includedOnce_;
  size_t bytesRead_ = 0;
  size_t includes_ = 0;
  std::optional<uint64_t> loopBound_;  ///< For the next token.
};

}  // namespace

std::vector<Token> preprocess(const std::string& file, std::string text, const Options& options,
                              Pragmas& pragmas, TextPool& pool, Reporter& reporter) {
  return Preprocessor(options, pragmas, pool, reporter)
      .run({file, std::move(text), file == kPreludeFile});
}

}  // namespace secc::frontend
