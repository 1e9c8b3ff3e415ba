#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::middle {

/// For looking inside the compiler. Passes go by their names in `pipeline.cpp`, and a name stands
/// for every run of its pass.
struct PassControls {
  std::vector<std::string> skipped = {};      ///< Only optimisations can be.
  std::vector<std::string> dumpedAfter = {};  ///< `all` is every pass.
  bool verifiesEach = false;                  ///< Check that each pass leaves well-formed IR.
  std::function<void(std::string_view pass, const std::string& module)> onDump = {};
  std::function<void(std::string_view pass, double seconds)> onTime = {};
};

struct Options {
  unsigned level = 2;   ///< 0, 2, or 3 for the blind oracle's product and split too.
  bool strict = false;  ///< Refuse statements that branch on private values.
  PassControls passes = {};
};

/// Reports every leak in a program in source form. It may rewrite the program, which stays in
/// source form (but for `phi` nodes), so that `--plain` can run it.
/// Throws `InputError` if `options` name a pass wrongly, as the other functions here do.
void checkSecrecy(ir::Program& program, const Options& options, Diagnostics& diagnostics);

/// Takes a program from source form to lowered form, unless it reports a leak.
void lowerProgram(ir::Program& program, const Options& options, Diagnostics& diagnostics);

/// Runs one pass alone, and verifies the result. The program must be in the form that the pass
/// takes. Passes that need the secrecy analysis cannot run alone.
void runPass(std::string_view name, ir::Program& program);

}  // namespace secc::middle
