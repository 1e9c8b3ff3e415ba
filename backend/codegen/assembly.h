#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "backend/codegen/sum.h"

namespace secc::backend::codegen {

/// The registers of `stdlib/routines/core.lib`.
inline constexpr const char* kScratch = "_t";
inline constexpr const char* kFirst = "_a";
inline constexpr const char* kSecond = "_b";
inline constexpr const char* kAnswer = "_r";

/// Where a test leads. `next` is the label that the code after the test will start with.
struct Targets {
  Label ifTrue;
  Label ifFalse;
  Label next;

  Targets swapped() const { return {ifFalse, ifTrue, next}; }
};

struct Assignment {
  CellName to;
  Sum value;

  bool changesNothing() const { return value.isVariable() && value.terms[0].name == to; }
};

/// CEAL text in the making. Only the methods that take a label ever jump, so all others may be used
/// on ciphertexts.
class Assembly {
 public:
  Assembly();

  /// It appears in the text only if something jumps to it.
  Label newLabel();
  /// A name that no other call has given, and that is close to `wish`.
  Label uniqueName(std::string_view wish);
  void label(const Label& name);
  void comment(std::string_view text);
  /// `.name arguments…`, a macro of a library in use.
  void macro(std::string_view name, std::initializer_list<std::string_view> arguments);
  /// Splices `stdlib/routines/NAME.lib` into the text, once.
  void useLibrary(std::string_view name);
  bool usesLibrary(std::string_view name) const { return libraries_.contains(name); }

  /// Makes a data cell, unless one of that name exists. `value` is a CEAL expression.
  CellName variable(CellName name, std::string_view value = "0");
  /// From now on, the text calls `cell` by a second name that starts with `variable`; or by its
  /// own, if that is empty.
  void showAs(const CellName& cell, std::string_view variable);
  /// A cell that always holds `number`.
  CellName constant(const mpz_class& number);
  /// The CEAL expression for a sum without variables.
  static std::string expression(const Sum& fixed);
  /// A cell that holds `sum` now: `kScratch`, unless there is one already.
  CellName cellWith(const Sum& sum);

  /// `to` may be among the terms.
  void assign(const CellName& to, const Sum& sum);
  /// Assigns to distinct cells as if every value were read first.
  void assignInParallel(std::span<const Assignment> assignments);
  void store(const Sum& value, const Sum& address);
  /// A name for the cell that `address` points to now. Unless that is fixed, the address is written
  /// into an operand, so exactly one later instruction must use the name.
  CellName cellAt(const Sum& address);
  void read(const CellName& to);
  void write(const Sum& value);

  void jump(const Label& to);
  void halt();
  /// `cell -= amount`, then jumps unless the cell is positive.
  void subtractAndJump(const mpz_class& amount, const CellName& cell, const Label& to);
  void jumpUnlessPositive(const Sum& sum, const Label& to);
  /// Tests `sum <= 0`.
  void branch(const Sum& sum, const Targets& targets);
  /// Runs `whenTrue` or `whenFalse`, as `test` decides.
  void choose(const std::function<void(const Targets&)>& test,
              const std::function<void()>& whenTrue, const std::function<void()>& whenFalse);

  /// The cell that holds a routine's return address while it runs.
  static CellName exitOf(const Label& routine) { return routine + "_exit"; }
  void enter(const Label& routine);
  void leave(const Label& routine);
  void call(const Label& routine);
  /// Emits `body` away from the current code, unless it was emitted under this name before.
  void outOfLine(const Label& name, const std::function<void()>& body);
  /// Calls a routine, which `body` emits the first time.
  void callGenerated(const Label& name, const std::function<void()>& body);
  /// Whether a routine for one constant is worth making, or too many have been made.
  bool maySpecialise(const Label& name) const;

  /// The code, then the routines, the libraries and the data.
  std::string finish() &&;

 private:
  /// Adds an instruction to the current line; `b` and `c` may be left out.
  void instruction(std::string_view a, std::string_view b = {}, std::string_view c = {});
  std::string_view shown(std::string_view operand) const;
  void endLine();
  /// Ends the line, and emits the jump that was held back.
  void flushJump();
  /// Of a label from `newLabel`; 0 for any other name.
  size_t numberOf(std::string_view label) const;
  std::string withoutUnusedLabels(std::string_view code) const;
  CellName fixedCell(const Sum& sum);
  void accumulate(const CellName& to, const Sum& sum, std::string_view thenTest);
  void negatedAddressToZ(const Sum& address);

  std::string code_;
  std::string routines_;
  std::string data_;
  bool isLineOpen_ = false;
  Label pendingJump_;  ///< Held back, since its target may come next.
  unsigned labels_ = 0;
  unsigned generatedRoutines_ = 0;
  std::unordered_set<std::string> defined_;
  std::vector<bool> isUnusedLabel_{false};  ///< By `numberOf`.
  std::unordered_map<std::string, CellName> addressCells_;
  std::map<CellName, std::string, std::less<>> shownNames_;
  std::set<std::string, std::less<>> libraries_;
};

/// A number as part of a name: `5`, or `m5` for -5.
std::string spell(const mpz_class& number);

}  // namespace secc::backend::codegen
