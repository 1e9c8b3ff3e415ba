#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backend/assembler/expansion.h"
#include "runtime/formats/value.h"

namespace secc::assembler {

/// What a name stands for.
struct Symbol {
  enum class Kind : uint8_t { Undefined, Label, SizeName, Definition };

  Kind kind = Kind::Undefined;
  bool isStarted = false;  ///< Its definition is being evaluated, or has been.
  bool isUsedAsLabel = false;
  uint32_t element = kNone;  ///< The one that made the symbol, in `frame`.
  FrameId frame = kTopFrame;
  std::optional<runtime::Value> value;  ///< Once it is known.
};

/// Computes expressions, and each definition when it is first needed. It keeps its own stack, so a
/// chain of definitions may be of any length.
class Evaluator {
 public:
  /// How far assembly has come, which decides what names can have a value yet.
  enum class Stage { Macros, Sizes, Addresses, Cells };

  explicit Evaluator(const Expansion& expansion) : expansion_(expansion) {}

  void enter(Stage stage);

  /// Not before `Stage::Sizes`.
  Symbol& symbol(SymbolId id) { return symbols_[id]; }

  /// The value of `terms` in `frame`. `next` is that of `?`, if a cell is being defined.
  runtime::Value evaluate(Range terms, FrameId frame, const runtime::Value* next = nullptr);

 private:
  /// The terms left of an expression, an argument or a definition.
  struct Task {
    Range terms;
    FrameId frame = kTopFrame;
    bool isInDefinition = false;
    SymbolId defines = kNone;
  };

  void execute(const Term& term, const Task& task);
  void pushNext(const Term& term, const Task& task);
  void pushSymbol(const Term& term, FrameId frame);
  void pushArgument(const Term& term, const Task& task);
  void applyOperator(const Term& term);
  [[noreturn]] void failUnknown(const Term& term, FrameId frame) const;

  const Expansion& expansion_;
  const runtime::Modulus& modulus_ = expansion_.parameters.modulus();
  Stage stage_ = Stage::Macros;
  std::vector<Symbol> symbols_;
  std::vector<Task> tasks_;
  std::vector<runtime::Value> values_;
  const runtime::Value* next_ = nullptr;
  size_t substitutedTerms_ = 0;
  size_t substitutedBefore_ = 0;  ///< Before the present expression.
};

}  // namespace secc::assembler
