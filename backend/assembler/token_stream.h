#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backend/assembler/lexer.h"
#include "backend/assembler/sources.h"

namespace secc::assembler {

/// The tokens of a program, with each `.include` replaced by those of its file.
class TokenStream {
 public:
  /// `main` stands after its file's pragmas. Files are looked for in `directories`, then in the
  /// built-in library.
  TokenStream(Sources& sources, const Lexer& main, std::vector<std::string> directories);

  Token next();

 private:
  struct OpenFile {
    Lexer lexer;
    std::string spelling;
  };

  void include(const Token& directive);
  void pragma(const Token& token);
  const SourceFile& load(const std::string& spelling, Position position);
  std::optional<std::string> findFile(const std::string& spelling) const;

  Sources& sources_;
  std::vector<std::string> directories_;
  std::vector<OpenFile> open_;
  std::map<std::string, const SourceFile*> loaded_;
  std::set<std::string> onlyOnce_;
  size_t includedBytes_ = 0;
};

}  // namespace secc::assembler
