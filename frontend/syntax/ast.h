#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/operators.h"
#include "frontend/preprocess/literals.h"
#include "frontend/reporter.h"

/// The program as it was written, without names or types resolved.
/// A pointer is null only where a comment calls its part optional.
namespace secc::frontend::ast {

struct Block;
struct Expression;
struct Statement;
struct TypeName;
struct Record;
using ExpressionPtr = std::unique_ptr<Expression>;
using StatementPtr = std::unique_ptr<Statement>;

/// A name or a keyword. An absent name has empty text, and the location where it would stand.
struct Spelling {
  std::string_view text;
  Location location;
};

// Types

/// What `packed`, `aligned` and `_Alignas` ask for.
struct Layout {
  bool isPacked = false;
  uint64_t alignment = 0;
};

struct Enumerator {
  Spelling name;
  ExpressionPtr value;  ///< Optional.
};

struct Enumeration {
  Spelling tag;
  std::vector<Enumerator> enumerators;  ///< Empty unless this is the definition.
  Layout layout{};
};

struct Specifiers {
  Location location;
  std::vector<Spelling> modifiers;  ///< Storage classes and qualifiers.
  /// Keywords such as `unsigned` and `int`, a typedef name, a struct, an enum, or an expression
  /// whose type is meant.
  std::variant<std::vector<Spelling>, Spelling, std::unique_ptr<Record>, Enumeration, ExpressionPtr>
      type;
};

struct PointerTo {
  std::vector<Spelling> qualifiers;
};

struct ArrayOf {
  ExpressionPtr length;  ///< Optional.
};

struct FunctionOf {
  std::vector<TypeName> parameters;
  std::optional<Location> ellipsis;
};

using Derivation = std::variant<PointerTo, ArrayOf, FunctionOf>;

struct Declarator {
  Spelling name;
  std::vector<Derivation> derivations;  ///< In the order in which they apply to the base type.

  /// The last derivation, if it is of that kind: what the name itself is.
  template <typename Kind>
  const Kind* as() const {
    return derivations.empty() ? nullptr : std::get_if<Kind>(&derivations.back());
  }
};

/// Also a parameter, if its declarator has a name.
struct TypeName {
  Specifiers specifiers;
  Declarator declarator;
};

struct StaticAssertion {
  Location location;
  ExpressionPtr condition;
  std::string message;
};

struct Field {
  Declarator declarator;
  ExpressionPtr width;  ///< Optional.
  Layout layout{};
};

struct FieldGroup {
  Specifiers specifiers;
  std::vector<Field> fields;
};

struct Record {
  Spelling keyword;
  Spelling tag;
  bool hasBody = false;
  std::vector<FieldGroup> groups;
  std::vector<StaticAssertion> assertions;
  Layout layout{};
};

// Initialisers

/// `[index]`, GNU C's `[index ... last]`, or else `.field`.
struct Designator {
  Spelling field;
  ExpressionPtr index;  ///< Optional.
  ExpressionPtr last;   ///< Optional.
};

struct Initializer {
  Location location;
  std::vector<Designator> designators;  ///< Where it goes in the list around it.
  ExpressionPtr value;                  ///< Null for a list in braces.
  std::vector<Initializer> items;
};

// Expressions

/// Stands for something that was refused while the tree was built.
struct Invalid {};

struct Identifier {
  std::string_view name;
};

struct StringLiteral {
  std::string bytes;
  std::optional<std::u32string> wide{};
};

/// Each is its spelling.
enum class UnaryOperator : char {
  Plus = '+',
  Minus = '-',
  Complement = '~',
  Not = '!',
  AddressOf = '&',
  Dereference = '*'
};

struct Unary {
  UnaryOperator op;
  ExpressionPtr operand;
};

/// `++` or `--`.
struct Step {
  Operator op;
  bool isPostfix;
  ExpressionPtr target;
};

struct Binary {
  Operator op;
  ExpressionPtr left, right;
};

struct Assignment {
  std::optional<Operator> op;
  ExpressionPtr target, value;
};

struct Conditional {
  ExpressionPtr condition, ifTrue, ifFalse;
};

struct Comma {
  ExpressionPtr left, right;
};

struct Subscript {
  ExpressionPtr base, index;
};

struct Member {
  ExpressionPtr base;
  Spelling field;
  bool isArrow;
};

struct Call {
  ExpressionPtr callee;
  std::vector<ExpressionPtr> arguments;
};

struct Cast {
  std::unique_ptr<TypeName> type;
  ExpressionPtr operand;
};

struct CompoundLiteral {
  std::unique_ptr<TypeName> type;
  std::unique_ptr<Initializer> initializer;
};

/// `sizeof` or `_Alignof`, of either a type or an operand.
struct Measure {
  bool isAlignment;
  std::unique_ptr<TypeName> type;
  ExpressionPtr operand;
};

/// `_Generic`.
struct Selection {
  struct Association {
    std::unique_ptr<TypeName> type;  ///< Null for `default`.
    ExpressionPtr value;
  };
  ExpressionPtr control;
  std::vector<Association> associations;
};

/// GNU C's `({ ... })`.
struct StatementExpression {
  std::unique_ptr<Block> block;
};

struct Expression {
  using Node = std::variant<Invalid, IntegerLiteral, RealLiteral, StringLiteral, Identifier, Unary,
                            Step, Binary, Assignment, Conditional, Comma, Subscript, Member, Call,
                            Cast, CompoundLiteral, Measure, Selection, StatementExpression>;
  Location location;  ///< Of its operator.
  Node node;
};

// Declarations and statements

struct InitDeclarator {
  Declarator declarator;
  std::optional<Initializer> initializer;
};

struct Declaration {
  Specifiers specifiers;
  std::vector<InitDeclarator> declarators;
  Layout layout{};  ///< Of a `typedef`.
};

struct Block {
  std::vector<Statement> statements;
  Location end;
};

struct FunctionDefinition {
  Specifiers specifiers;
  Declarator declarator;
  Block body;
};

struct If {
  ExpressionPtr condition;
  StatementPtr then;
  StatementPtr otherwise;  ///< Optional.
};

struct Switch {
  ExpressionPtr value;
  StatementPtr body;
};

struct Label {
  Spelling name;
};

struct Goto {
  Spelling label;
};

struct CaseLabel {
  ExpressionPtr value;  ///< Null for `default`.
  ExpressionPtr last;   ///< Optional: GNU C's `case value ... last`.
};

/// `while`, `do` or `for`. Only the body is always there.
struct Loop {
  std::string_view keyword;
  StatementPtr setup{};
  ExpressionPtr condition, step, bound;
  Location boundLocation;
  StatementPtr body;
};

struct Jump {
  bool isBreak;  ///< Or else `continue`.
};

struct Return {
  ExpressionPtr value;  ///< Optional.
};

struct Statement {
  using Node = std::variant<Block, Declaration, FunctionDefinition, StaticAssertion, ExpressionPtr,
                            If, Switch, CaseLabel, Label, Goto, Loop, Jump, Return>;
  Location location;
  Node node;
};

/// A declaration, a function definition or a static assertion.
struct ExternalDeclaration {
  Statement statement;
  std::vector<Diagnostic> diagnostics;  ///< Held until it is known whether the program reaches it.
};

using TranslationUnit = std::vector<ExternalDeclaration>;

template <typename Node>
std::unique_ptr<Node> boxed(Node node) {
  return std::make_unique<Node>(std::move(node));
}

inline ExpressionPtr makeExpression(Location location, Expression::Node node) {
  return boxed(Expression{location, std::move(node)});
}

}  // namespace secc::frontend::ast
