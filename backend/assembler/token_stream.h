#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "backend/assembler/lexer.h"
#include "backend/assembler/sources.h"
#include "stdlib/library.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::assembler {

/// The tokens of a program, with each `.include` replaced by those of its file.
class TokenStream {
 public:
  /// `main` stands after its file's pragmas. Files are looked for in `directories`, then in the
  /// built-in library.
  TokenStream(Sources& sources, const Lexer& main, std::vector<std::string> directories)
      : sources_(sources), directories_(std::move(directories)), open_{{main, ""}} {}

  Token next() {
    while (true) {
      const Token token = open_.back().lexer.next();
      if (token.kind == TokenKind::Directive && token.text == "include") {
        include(token);
      } else if (token.kind == TokenKind::Pragma) {
        pragma(token);
      } else if (token.kind == TokenKind::EndOfFile && open_.size() > 1) {
        open_.pop_back();
      } else {
        return token;
      }
    }
  }

 private:
  struct OpenFile {
    Lexer lexer;
    std::string spelling;
  };

  void include(const Token& directive) {
    Lexer::Syntax syntax = Lexer::Syntax::Ceal;
    Token token = open_.back().lexer.next();
    if (token.kind == TokenKind::Name) {
      if (token.text == "datax") {
        syntax = Lexer::Syntax::XData;
      } else if (token.text != "asis") {
        sources_.fail(token.position, "expected `asis` or `datax`, found " + describe(token));
      }
      token = open_.back().lexer.next();
    }
    if (token.kind != TokenKind::String || token.text.empty()) {
      sources_.fail(token.position, "expected a file name in double quotes after `.include`");
    }

    std::string spelling = unescape(token, sources_);
    if (onlyOnce_.contains(spelling)) return;
    if (open_.size() > kMaxIncludeDepth) {
      sources_.fail(directive.position, pastLimit("`.include`", kMaxIncludeDepth, "levels").text +
                                            "; does " + quote(spelling) + " include itself?");
    }
    const SourceFile& file = load(spelling, token.position);
    includedBytes_ += file.text.size();
    if (includedBytes_ > kMaxSourceMebibytes * kMebibyte) {
      sources_.fail(directive.position, pastLimit("included text", kMaxSourceMebibytes, "MiB"));
    }
    open_.push_back({Lexer(sources_, file, syntax), std::move(spelling)});
  }

  void pragma(const Token& token) {
    if (open_.size() == 1) {
      sources_.fail(token.position, "only comments and blank lines may come before a `.pragma`");
    }
    std::string_view words = token.text;
    if (takeWordOutsideComments(words) == "once") onlyOnce_.insert(open_.back().spelling);
  }

  const SourceFile& load(const std::string& spelling, Position position) {
    const SourceFile*& file = loaded_[spelling];
    if (file != nullptr) return *file;
    try {
      if (const std::optional<std::string> path = findFile(spelling)) {
        file = &sources_.addOwned(*path, readFile(*path, kMaxSourceMebibytes * kMebibyte));
      } else if (const auto text = libraryText(
                     spelling.starts_with("routines/") ? spelling : "ceal/" + spelling)) {
        file = &sources_.addBorrowed("<built-in>/" + spelling, *text);
      }
    } catch (const InputError& error) {
      sources_.fail(position, error.what());
    }
    if (file == nullptr) {
      sources_.fail(position, "cannot find `" + spelling +
                                  "` in the working directory, the include directories or the "
                                  "built-in library");
    }
    return *file;
  }

  std::optional<std::string> findFile(const std::string& spelling) const {
    for (const std::string& directory : directories_) {
      const std::filesystem::path path = std::filesystem::path(directory) / spelling;
      std::error_code ignored;
      if (std::filesystem::is_regular_file(path, ignored)) return path.string();
    }
    return std::nullopt;
  }

  Sources& sources_;
  std::vector<std::string> directories_;
  std::vector<OpenFile> open_;
  std::map<std::string, const SourceFile*> loaded_;
  std::set<std::string> onlyOnce_;
  size_t includedBytes_ = 0;
};

}  // namespace secc::assembler
