#pragma once

#include <antlr4-runtime.h>

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// Hands the preprocessor's tokens to ANTLR, which numbers them as they are numbered here.
/// C's grammar needs to know which identifiers name types, so this keeps track of scopes.
class TokenFeed final : public antlr4::TokenSource {
 public:
  explicit TokenFeed(std::span<const Token> tokens);

  /// Learns the grammar's keywords and punctuators. It must be called before the first token.
  void learn(const antlr4::dfa::Vocabulary& vocabulary);

  /// The grammar's type for the token at `index`, in the present scope.
  size_t typeAt(size_t index);

  /// Empty for an index outside the program.
  std::string_view textAt(size_t index) const;
  bool isWord(size_t index) const;

  bool isDeclared(std::string_view name) const;
  bool isAtFileScope() const { return scopes_.size() == 1; }
  void enterScope() { scopes_.emplace_back(); }
  void leaveScope();
  void declare(std::string_view name, bool isTypedef);

  std::unique_ptr<antlr4::Token> nextToken() override;
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() override { return 0; }
  antlr4::CharStream* getInputStream() override { return nullptr; }
  std::string getSourceName() override { return {}; }
  antlr4::TokenFactory<antlr4::CommonToken>* getTokenFactory() override {
    return antlr4::CommonTokenFactory::DEFAULT.get();
  }

 private:
  bool isTypedef(std::string_view name) const;
  void findLabels();
  bool isUsedAsName(size_t index) const;
  bool startsBound(size_t index) const;
  bool precedesType(size_t index) const;
  bool endsParameter(size_t index) const;

  std::span<const Token> tokens_;
  size_t next_ = 0;
  std::unordered_map<std::string, size_t> typesBySpelling_;
  std::vector<bool> isLabel_;
  /// For each name, whether its declarations are typedefs, innermost last. `bool` is built in.
  std::unordered_map<std::string_view, std::vector<bool>> meanings_ = {{"bool", {true}}};
  std::vector<std::vector<std::string_view>> scopes_ = {{}};
};

}  // namespace secc::frontend
