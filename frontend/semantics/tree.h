#pragma once

#include <climits>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frontend/semantics/reach.h"
#include "frontend/semantics/types.h"

/// The checked program: names are resolved, and every conversion of an integer is a node.
namespace secc::frontend {

struct Expression;
struct Statement;
struct Variable;
struct Function;

/// While a program is checked, null stands for an expression whose mistake was already reported.
using ExpressionPtr = std::unique_ptr<Expression>;

/// What is not mentioned starts at zero.
struct Initializer {
  ExpressionPtr value;                    ///< For a scalar, or a whole struct.
  std::map<uint64_t, Initializer> parts;  ///< By array index or field position; these come after.
};

// Expressions that name an object.

struct VariableUse {
  const Variable* variable;
};

/// A compound literal in a function: the variable is initialised each time this is evaluated.
struct LocalLiteral {
  const Variable* variable;
};

/// `base[index]`, where `base` is an array or a pointer. `*p` has no index.
struct Subscript {
  ExpressionPtr base, index;
};

struct Member {
  ExpressionPtr base;
  const Field* field;
};

// Expressions that give a value. That of a struct is wherever the struct is kept.

/// An integer, the null pointer, or a real as the bits of a `double`.
struct Constant {
  uint64_t value;
  std::shared_ptr<const Type> measured = nullptr;  ///< If it is the `sizeof` of a type.
};

struct Load {
  ExpressionPtr object;
};

/// The address of an object or, when an array decays, of its first element.
struct AddressOf {
  ExpressionPtr object;
  bool isDecay;
};

/// From a pointer to a row, one to its first element that may range over all the rows.
struct Flatten {
  ExpressionPtr pointer;
};

/// The same place as a pointer of the node's type: to or from `void *`, or to rows of another
/// shape, or to a view.
struct PointerCast {
  ExpressionPtr pointer;
  /// It leads from a struct to the number that starts it, and `views.h` is yet to say whether it
  /// goes further.
  bool mayStayInField = false;
};

/// The length of an input whose length is unstated.
struct RowCount {
  const Variable* input;
};

/// To a number from a number, to `bool` or to its low bits from a pointer, or to `void`.
struct Conversion {
  ExpressionPtr operand;
};

/// Gives the operand the qualifiers of the node's type.
struct QualifierCast {
  ExpressionPtr operand;
};

/// On numbers of the node's type, though a shift's count keeps its own. `-x` is `0 - x`, or
/// on reals `-0.0 - x`.
struct Arithmetic {
  Operator op;
  ExpressionPtr left, right;
};

/// Of two numbers of one type or two pointers; gives a `bool`.
struct Comparison {
  Operator op;
  ExpressionPtr left, right;
};

struct Logical {
  Operator op;
  ExpressionPtr left, right;
};

struct Not {
  ExpressionPtr operand;
};

struct PointerOffset {
  Operator op;
  ExpressionPtr pointer, offset;
};

struct PointerDifference {
  ExpressionPtr left, right;
};

struct Conditional {
  ExpressionPtr condition, ifTrue, ifFalse;
};

struct Sequence {
  ExpressionPtr first, second;
};

struct Assignment {
  ExpressionPtr target, value;
};

/// `target op= operand`, `++` or `--`, computed in `computation`.
struct Update {
  Operator op;
  ExpressionPtr target, operand;
  Type computation;
  bool givesOldValue;
};

struct Call {
  const Function* callee;
  std::vector<ExpressionPtr> arguments;
  const Function* differs = nullptr;  ///< A cheaper callee, if only the result's truth is used.
};

/// `qsort`. `order` compares the elements that `left` and `right` point to, once `setUp` has run.
/// `size` is that of one, in bytes, and `wantedSize` what their type says, unless that is `void`.
struct Sort {
  ExpressionPtr elements, count, size, wantedSize, setUp, order;
  const Variable *left, *right;
};

/// The statements of GNU C's `({ ... })`.
struct Statements {
  std::vector<Statement> block;
};

struct PrintArgument {
  enum class Use { Value, Width, String, Unused };
  Use use;
  ExpressionPtr value;
  std::optional<uint64_t> precision;  ///< Of a string or a real; `UINT64_MAX` if a `*` gives it.
  unsigned bits = 0;                  ///< Of a value: how many its conversion prints.
  char letter = 0;                    ///< Of a real: `e`, `f` or `g`.
};

struct Print {
  std::string format;
  std::vector<PrintArgument> arguments;
  PrintSite::Stream stream = PrintSite::Stream::Output;
};

/// `MemoryDiffers` is a `memcmp` of which only the truth is used.
/// `Length` checks that of a variable array, given the cells of one element.
/// `Room` is the number of elements left in a pointer's array, and `Reach` an open one, no less.
/// `IfOpen` is its `bool` argument if that is open, or else false.
/// `RealOperation` is the `ir::RealOperation` that its last argument names.
/// `Bits` reads a number as the node's type. `Like` is its first argument, but private if the
/// second is. `Random` draws a constant number of private bits.
enum class Builtin {
  Exit,
  Assert,
  Room,
  Reach,
  IfOpen,
  RealOperation,
  Bits,
  Like,
  Random,
  Memcpy,
  Memmove,
  Memset,
  Memcmp,
  MemoryDiffers,
  Malloc,
  Calloc,
  Realloc,
  Free,
  Length
};

struct BuiltinCall {
  Builtin builtin;
  std::vector<ExpressionPtr> arguments;
  std::string text;         ///< The message of an assertion, or the name of an untyped call.
  bool isUntyped = false;   ///< It works on elements whose type only the run knows.
  bool mixesTypes = false;  ///< Those of its two pointers may differ, or it may work on parts.
  /// Of an allocation: elements that it is asked for, with those that it makes instead.
  std::vector<std::pair<Type, Type>> layouts{};
};

struct Expression {
  using Node =
      std::variant<VariableUse, LocalLiteral, Subscript, Member, Constant, Load, AddressOf, Flatten,
                   PointerCast, RowCount, Conversion, QualifierCast, Arithmetic, Comparison,
                   Logical, Not, PointerOffset, PointerDifference, Conditional, Sequence,
                   Assignment, Update, Call, Sort, Print, BuiltinCall, Statements>;
  Location location;
  Type type;
  Node node;

  template <typename Kind>
  Kind* as() {
    return std::get_if<Kind>(&node);
  }
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }

  bool namesObject() const {
    return as<VariableUse>() || as<LocalLiteral>() || as<Subscript>() || as<Member>();
  }
};

ExpressionPtr makeExpression(Location location, Type type, Expression::Node node);
ExpressionPtr makeConstant(Location location, const Type& type, uint64_t value);
ExpressionPtr makeReal(Location location, const Type& type, double value);

/// Stops the program, as an assertion of false.
ExpressionPtr makeFault(Location location, std::string message);

/// The field, if the expression names a bit-field.
const Field* bitFieldOf(const Expression& expression);

/// What messages call the object that an expression names or points to.
std::string nameOf(const Expression& expression);

// Statements

using Block = std::vector<Statement>;

/// The point where a local comes to life.
struct Definition {
  Variable* variable;
};

struct If {
  ExpressionPtr condition;
  Block then, otherwise;
};

/// The values from `first` to `last`.
struct Case {
  uint64_t first, last;
};

/// A place to jump to. Labels are numbered within their function.
struct Label {
  size_t number;
};

struct Goto {
  Label target;
};

/// A run of `case` and `default` labels.
struct Section {
  std::vector<Case> cases;
  bool isDefault = false;
  Label start;
};

struct Switch {
  ExpressionPtr value;
  std::vector<Section> sections;
  Block body;
  /// Locals that are in scope at a label, so a jump may pass their definitions.
  std::vector<const Variable*> skippable;
};

struct Loop {
  std::string_view keyword;
  ExpressionPtr condition, step, bound;  ///< All optional.
  Location boundLocation;
  Block body;
};

enum class Jump { Break, Continue };

struct Return {
  ExpressionPtr value;  ///< Optional.
};

struct Statement {
  Location location;
  std::variant<ExpressionPtr, Definition, If, Switch, Loop, Label, Goto, Jump, Return> node;
  /// The locals that are deeper than this die after it, since it is the last of their block.
  unsigned depthAfter = UINT_MAX;
};

// Declarations

enum class Storage { Local, Static, Input };

struct Variable {
  std::string name;
  Location location;
  Type type;
  Storage storage = Storage::Local;
  std::optional<Initializer> initializer{};
  std::optional<uint64_t> knownValue{};  ///< Of a `const` number that is not private.
  std::optional<std::string> text{};     ///< A string literal's bytes, in place of an initialiser.
  bool isDefined = true;                 ///< False while it is only `extern`.
  bool isOutput = false;                 ///< Its final value is a named result.
  bool isReadByInitializer = false;      ///< As in `int x = x + 1;`.
  bool isSkippable = false;              ///< A `goto` may pass the definition of this local.
  unsigned depth = 0;            ///< Of a local: the blocks around it, besides its function's body.
  size_t lastUse = 0;            ///< The number of the last statement that uses it, or 0.
  Reach* reach = nullptr;        ///< Of a global.
  Function* function = nullptr;  ///< The function whose `address` this is.
  /// A parameter that points to rows of variable length is passed as a pointer to their elements.
  /// These locals then start the body: the lengths, and last the pointer to rows.
  std::vector<Variable*> regrouping{};
  std::string label{};               ///< Of an input.
  const Variable* rowsOf = nullptr;  ///< Of an output: the input that gives it its length.
  std::optional<Type> storedAs{};    ///< Of an array of bytes in which pointers are kept.

  const Type& storedType() const { return storedAs ? *storedAs : type; }
};

struct Function {
  std::string name;
  Location location;
  Type result;
  std::vector<Variable*> parameters{};
  bool statesParameters = true;  ///< False after `int f();` alone.
  bool isValid = true;           ///< False if its declaration was refused.
  std::optional<Block> body{};
  Location end{};
  bool isInline = false;
  size_t file = 0;              ///< Which of the program's sources defines it.
  Reach* reach = nullptr;       ///< Null for a dispatcher, which `function_pointers.h` explains.
  Variable* address = nullptr;  ///< What pointers to it point at, if there are any.
  bool hasGoto = false;
  std::vector<const Variable*> skippable{};  ///< Its locals with `isSkippable`.

  Type type() const;
};

struct Unit {
  std::deque<Struct> structs;
  std::deque<std::vector<Choice>> enums;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Reach> reaches;
  const Function* main = nullptr;  ///< Null for a library.
  bool hasViews = false;
  /// The types of pointers in arrays, in structs and behind other pointers, with their targets.
  std::vector<Type> storedPointers;
};

inline ExpressionPtr makeUse(Location location, const Variable& variable) {
  return makeExpression(location, variable.type, VariableUse{&variable});
}

}  // namespace secc::frontend
