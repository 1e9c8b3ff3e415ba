#pragma once

#include <string_view>
#include <variant>

#include "middle/bounds/overflow_checks.h"
#include "middle/middle.h"
#include "middle/secrecy/facts.h"
#include "middle/target.h"

namespace secc::middle {

/// One program on its way through the passes.
struct Compilation {
  ir::Program& program;
  const Options& options;
  Diagnostics& diagnostics;
  OwnedSecrecy secrecy = {};          ///< From its inference until linearisation.
  OverflowChecks missingChecks = {};  ///< The lowering names them, and no pass runs after that.

  Target target() const { return options.level >= 3 ? Target::blindOracle() : Target::gAlone(); }
};

struct Pass;
using Pipeline = ArrayRef<Pass>;

struct Pass {
  enum class Need {
    Required,
    Optional,   ///< It runs at every level, but the program is right without it.
    Optimised,  ///< Optional, and not at `-O0`.
  };
  using OnModule = void (*)(Module&);
  /// It gives false if it found nothing to do, and no clean-up then follows.
  using OnSomeModules = bool (*)(Module&);
  using ForTarget = void (*)(Module&, const Target&);
  using OnCompilation = void (*)(Compilation&);
  /// Whether `cleanUp` follows it. A dead use would demand bits, and cost G calls, as a live one
  /// does.
  enum class Then { Nothing, CleanUp };

  std::string_view name;
  /// A pipeline's passes are its steps.
  std::variant<OnModule, OnSomeModules, ForTarget, OnCompilation, Pipeline> run;
  Need need = Need::Required;
  Then then = Then::Nothing;
};

/// Throws `InputError` if the pipeline has no such pass.
const Pass& findPass(Pipeline pipeline, std::string_view name);

/// Throws `InputError` if `controls` name an unknown pass, or skip a required one.
void checkControls(Pipeline pipeline, const PassControls& controls);

/// Runs the passes in order, as the options say, until one reports an error or misses a check.
void runPasses(Pipeline pipeline, Compilation& compilation);

}  // namespace secc::middle
