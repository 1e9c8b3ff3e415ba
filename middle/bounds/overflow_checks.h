#pragma once

#include <set>
#include <utility>

#include "middle/ir.h"
#include "support/ir/program.h"

/// A signed overflow gives the answer of unbounded integers, or a fault. Only the lowering knows
/// where that takes a check, and only the source form knows when C runs an operation. So the
/// lowering names the checks that it lacks, and the program is compiled again with them.
namespace secc::middle {

/// Operations of the source form are named by their origins: see `marks.h`.
struct OverflowChecks {
  /// Signed operations whose result must fit its type.
  std::set<unsigned> results = {};
  /// Operations, each with the index of an operand that must lie inside its range.
  std::set<std::pair<unsigned, unsigned>> operands = {};
  /// More results, which only a program with an oracle lacks. They are printed with no bound, and a
  /// multiple of the ring of its shares would pass for 0.
  std::set<unsigned> resultsOnShares = {};
  bool coversAllResults = false;

  bool empty() const { return results.empty() && operands.empty(); }
};

/// The source form checks each operation on open fixed-point reals, at many times its size. Drops
/// the checks whose operands plainly are private, as linearisation would, before any pass works on
/// them.
void dropPrivateRealChecks(Module& module);

/// Gives each operation of a module in source form its origin. Gives false if none may overflow.
bool numberOperations(Module& module);

/// A module in source form, to compile again. Unlike `llvm::CloneModule` it shares the metadata,
/// which makes it several times faster.
std::unique_ptr<Module> copyOf(const Module& module);

/// Adds the checks to a program in source form, as faults.
void insertOverflowChecks(ir::Program& program, const OverflowChecks& checks);

/// In predicated form, drops the checks of operands that have turned out open. An open operation is
/// checked where it overflows.
void dropOpenOperandChecks(Module& module);

}  // namespace secc::middle
