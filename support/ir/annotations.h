#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/source_location.h"

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

/// What the front end tells the secrecy analysis, as metadata on the source form.
namespace secc::ir {

enum class Qualifier { Inferred, Open, Private };

/// One integer or pointer inside a variable. All elements of an array share their leaves.
struct Leaf {
  uint64_t offset = 0;  ///< In cells, with every array index taken as 0.
  std::string name;     ///< As a user writes it: `total`, `notice.seat`.
  Qualifier qualifier = Qualifier::Inferred;
  /// If set, even an open value is stored as a secret; it says whether that is signed.
  std::optional<bool> concealsSigned{};
};

/// Describes an `alloca`, a global or an `Allocate`. The compiler's temporaries may have none.
struct Variable {
  SourceLocation location;
  std::vector<Leaf> leaves;
};

void describeVariable(llvm::Value& object, const Variable& variable);
std::optional<Variable> variableOf(const llvm::Value& object);

/// How many blocks of its function lie around an `alloca` or a `Borrow`; it may be an
/// underestimate. Of two locals that are alive in one call, the deeper one dies no later.
void describeDepth(llvm::Instruction& local, unsigned depth);
unsigned depthOf(const llvm::Instruction& local);

/// What an instruction stands for in the source.
enum class Role {
  Statement,         ///< A branch of `if`, `switch` or a loop's test: what `--strict` refuses.
  Expression,        ///< A branch of `?:`, or of `&&` or `||` outside a statement's test.
  Library,           ///< A branch inside one of our headers.
  Comparison,        ///< An `icmp` that the source spells, as an operator or a `case`.
  SignedShift,       ///< A `shl` of a signed number, which may overflow into the sign.
  SignedArithmetic,  ///< A `+`, `-`, `*` or `/` on signed integers, with no check for overflow.
  Assignment,        ///< The rest go on `Open`, `OpenPointee` and `Private`.
  Argument,
  Result,
  Cast,
  Size,         ///< Of memory, or of a sort, as the subject says; or a `PrintValue` of one.
  Declaration,  ///< A read or write of something declared `private`, placed at its declaration.
};

struct Purpose {
  Role role = Role::Statement;
  std::string subject;  ///< The keyword, variable, parameter or function concerned.
};

void describePurpose(llvm::Instruction& instruction, const Purpose& purpose);
std::optional<Purpose> purposeOf(const llvm::Instruction& instruction);

}  // namespace secc::ir
