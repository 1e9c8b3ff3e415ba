#pragma once

#include <antlr4-runtime.h>

#include <set>
#include <span>
#include <string_view>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/token_feed.h"

namespace secc::frontend {

/// Words syntax errors in the user's terms. After each it skips the statement or declaration that
/// holds it, so that one mistake gives one message.
class SyntaxErrors final : public antlr4::DefaultErrorStrategy {
 public:
  SyntaxErrors(std::span<const Token> tokens, const TokenFeed& feed, Reporter& reporter)
      : tokens_(tokens), feed_(feed), reporter_(reporter) {}

  bool hasFailed() const { return hasFailed_; }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  void recover(antlr4::Parser* parser, std::exception_ptr error) override;
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
  void sync(antlr4::Parser* /*parser*/) override {}

 private:
  bool leavesOutType(antlr4::Parser& parser, size_t offender) const;
  bool isOldStyleDefinition(size_t offender) const;
  bool reportUnknownName(antlr4::Parser& parser, size_t offender);
  bool standsAsType(size_t index) const;
  void reportExpected(const std::string& expected, size_t offender);
  size_t endOfItem(size_t start, size_t offender) const;

  std::span<const Token> tokens_;
  const TokenFeed& feed_;
  Reporter& reporter_;
  std::set<std::string_view> unknownNames_;
  bool isUnwinding_ = false;
  bool hasOldParameters_ = false;
  bool hasFailed_ = false;
};

}  // namespace secc::frontend
