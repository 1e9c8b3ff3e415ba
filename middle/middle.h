#pragma once

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::middle {

struct Options {
  bool optimise = true;
  bool strict = false;  ///< Refuse statements that branch on private values.
};

/// Reports every leak in a program in source form. It may rewrite the program, which stays in
/// source form (but for `phi` nodes), so that `--plain` can run it.
void checkSecrecy(ir::Program& program, const Options& options, Diagnostics& diagnostics);

/// Takes a program from source form to lowered form, unless it reports a leak.
void lowerProgram(ir::Program& program, const Options& options, Diagnostics& diagnostics);

}  // namespace secc::middle
