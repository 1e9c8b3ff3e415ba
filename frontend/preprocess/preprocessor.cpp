#include "frontend/preprocess/preprocessor.h"

#include <algorithm>
#include <set>
#include <utility>

#include "frontend/preprocess/condition.h"
#include "frontend/preprocess/expander.h"
#include "frontend/preprocess/includes.h"
#include "frontend/preprocess/lexer.h"
#include "frontend/preprocess/macros.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

constexpr std::string_view kPredefined = R"(#define __SECC__ 1
#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_NO_VLA__ 1
#define __FUNCTION__ __func__
#define _Pragma(ignored)
#define __inline inline
#define __inline__ inline
#define __restrict restrict
#define __restrict__ restrict
)";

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

/// Drops GNU C's `__attribute__((...))`, and refuses those that would change what a program does.
std::vector<Token> withoutAttributes(std::vector<Token> tokens, Reporter& reporter) {
  static const std::set<std::string_view> kMeaningful = {
      "packed",      "__packed__", "aligned", "__aligned__", "cleanup",
      "constructor", "destructor", "mode",    "vector_size"};
  size_t kept = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is("__attribute__") || at + 1 == tokens.size() || !tokens[at + 1].is("(")) {
      tokens[kept++] = tokens[at];
      continue;
    }
    size_t depth = 0;
    do {
      const Token& token = tokens[++at];
      if (token.is("(")) ++depth;
      if (token.is(")")) --depth;
      if (kMeaningful.contains(token.text)) {
        reporter.report(
            kUnsupported, token.location,
            "the attribute " + code(token.text) + " is not part of secure C; leave it out");
      }
    } while (depth != 0 && at + 1 < tokens.size());
  }
  tokens.resize(kept);
  return tokens;
}

/// A line that starts with `#`.
struct Directive {
  const Token& name;
  std::span<const Token> operands;
};

class Preprocessor {
 public:
  Preprocessor(const Options& options, TextPool& pool, Reporter& reporter)
      : options_(options),
        pool_(pool),
        reporter_(reporter),
        macros_(reporter),
        expander_(macros_, pool, reporter) {}

  std::vector<Token> run(const SourceFile& file) {
    // The file that was entered last is read first.
    enter(file);
    enter({"<command line>", commandLineSource(options_.defines)});
    enter({"<built-in>", std::string(kPredefined), true});
    std::vector<Token> tokens = expander_.expand([this] { return nextToken(); });
    uint32_t lineOfLastStray = 0;
    for (const Token& token : tokens) {
      if (token.kind != TokenKind::Stray || token.location.line == lineOfLastStray) continue;
      reportStray(token, reporter_);
      lineOfLastStray = token.location.line;
    }
    return withoutAttributes(std::move(tokens), reporter_);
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
      if (!operands.empty()) runPragma(operands.front());
    } else if (!name.is("line")) {  // Diagnostics always name the real line.
      reporter_.report(kBadDirective, name.location,
                       "unknown directive " + code("#" + std::string(name.text)));
    }
  }

  /// As in C, an unknown pragma does nothing.
  void runPragma(const Token& pragma) {
    if (pragma.is("once")) {
      includedOnce_.insert(identityOf(reporter_.fileName(pragma.location.file)));
    } else if (pragma.is("pack")) {
      reporter_.report(kUnsupported, pragma.location,
                       "`#pragma pack` is not part of secure C; leave it out");
    }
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
    const std::vector<Token> tokens = expander_.expand(replaceDefined(operands));
    return reporter_.errorCount() == errors && evaluateCondition(tokens, name.location, reporter_);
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

  void include(const Directive& directive) {
    const auto& [name, operands] = directive;
    const bool isComputed = !operands.empty() && operands.front().kind == TokenKind::Word;
    const std::string spelling = isComputed ? spell(expander_.expand(operands)) : spell(operands);
    const bool isQuoted = spelling.starts_with('"') && spelling.ends_with('"');
    const bool isAngled = spelling.starts_with('<') && spelling.ends_with('>');
    if (spelling.size() <= 2 || (!isQuoted && !isAngled)) {
      reporter_.report(kBadInclude, name.location,
                       "expected `\"FILE\"` or `<FILE>` after `#include`");
      return;
    }
    const Location location = operands.front().location;
    if (files_.size() > kMaxIncludeDepth) {
      reporter_.abandon(kLimit, location,
                        "`#include` is nested beyond the limit of " +
                            counted(kMaxIncludeDepth, "file") +
                            "; a file that includes itself needs `#pragma once`");
    }
    if (++includes_ > kMaxIncludes) {
      reporter_.abandon(kLimit, location,
                        "the program is over the limit of " + counted(kMaxIncludes, "include"));
    }
    const auto file = readInclude(spelling, location, options_.includeDirectories, reporter_);
    if (file && !includedOnce_.contains(identityOf(file->name))) enter(*file);
  }

  const Options& options_;
  TextPool& pool_;
  Reporter& reporter_;
  MacroTable macros_;
  Expander expander_;
  std::vector<OpenFile> files_;
  std::set<std::string> includedOnce_;
  size_t bytesRead_ = 0;
  size_t includes_ = 0;
};

}  // namespace

std::vector<Token> preprocess(const std::string& file, std::string text, const Options& options,
                              TextPool& pool, Reporter& reporter) {
  return Preprocessor(options, pool, reporter).run({file, std::move(text)});
}

}  // namespace secc::frontend
