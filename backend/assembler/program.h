#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "backend/assembler/sources.h"
#include "runtime/formats/value.h"

/// The syntax of a CEAL program. It lives in a few flat arrays that point into one another by
/// index, so a million cells take a handful of allocations.
namespace secc::assembler {

inline constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

/// An index into `Program::names`.
using NameId = uint32_t;

/// A slice of one of the program's arrays.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
};

template <typename T>
uint32_t nextIndex(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

/// One step of an expression, which is a range of terms in postfix order.
struct Term {
  enum class Kind : uint8_t {
    Integer,    ///< The open value `operand`.
    Constant,   ///< `Program::constants[operand]`.
    Next,       ///< `?`
    Name,       ///< The global `operand`; in a macro body, any name until the macro is bound.
    Local,      ///< `Macro::locals[operand]`.
    Parameter,  ///< `Macro::parameters[operand]`.
    Add,
    Subtract,
    Negate,
    Function,  ///< `functions()[operand]`.
  };

  Kind kind = Kind::Integer;
  uint32_t operand = 0;
  Position position = 0;
};

struct Element {
  enum class Kind : uint8_t {
    Cell,        ///< An expression; also an argument of a call.
    String,      ///< One term for each cell.
    Array,       ///< The expression of its size.
    SizeName,    ///< One name.
    Label,       ///< One name or literal.
    Definition,  ///< One name, then its expression.
  };

  Kind kind = Kind::Cell;
  bool hasTilde = false;
  Range terms{};
  Position position = 0;
  uint32_t line = 0;

  bool emitsCells() const { return kind <= Kind::Array; }
};

struct Statement {
  enum class Kind : uint8_t { Instruction, Data, Braces, Call };

  Kind kind = Kind::Instruction;
  bool hasTilde = false;
  bool isLabelled = false;  ///< For a call: labels stand before it, as a statement of their own.
  NameId callee = kNone;
  Range elements{};
  Position position = 0;
};

struct Declaration {
  NameId name = kNone;
  Position position = 0;
};

struct Macro {
  Declaration self;
  std::vector<Declaration> parameters;
  std::vector<Declaration> globals;
  std::vector<Declaration> locals;  ///< Known once the macro is bound.
  Range body;                       ///< In `Program::bodies`.
  Range terms;                      ///< All those of the body.
  bool isBound = false;
};

struct Program {
  std::vector<std::string_view> names;
  std::vector<runtime::Value> constants;
  std::vector<Term> terms;
  std::vector<Element> elements;
  std::vector<Statement> topLevel;
  std::vector<Statement> bodies;
  std::vector<Macro> macros;
  std::vector<uint32_t> macroOfName;  ///< By `NameId`: an index into `macros`, or `kNone`.

  std::span<const Element> elementsOf(const Statement& statement) const {
    return std::span(elements).subspan(statement.elements.begin, statement.elements.size());
  }

  /// The name or literal that starts a label, a definition or a size name.
  const Term& firstTerm(const Element& element) const { return terms[element.terms.begin]; }

  void addConstant(runtime::Value value, Position position) {
    terms.push_back({Term::Kind::Constant, nextIndex(constants), position});
    constants.push_back(std::move(value));
  }
};

inline constexpr std::string_view kAutobits = "_autobits";
inline constexpr std::string_view kTable = "_table";

}  // namespace secc::assembler
