
#include <array>
#include <utility>

#include "middle/linearise/linearise.h"
#include "middle/lookup/lookup.h"
#include "middle/lower/lower.h"
#include "middle/middle.h"
#include "middle/pass_runner.h"
#include "middle/reductions/reductions.h"
#include "middle/secrecy/secrecy.h"
#include "middle/specialise/specialise.h"
#include "middle/steering/steering.h"
#include "middle/tidy/tidy.h"
#include "middle/verify_oblivious.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::middle {
namespace {

using enum Pass::Need;
using enum Pass::Then;

void lowerAndFindChecks(Compilation& c) {
  OverflowChecks ofReals =
      std::exchange(c.missingChecks, lowerPrivateIntegers(*c.program.module, c.target()));
  c.missingChecks.results.merge(ofReals.results);
  c.missingChecks.operands.merge(ofReals.operands);
}

void decideProtectionAndChecks(Compilation& c) {
  decideProtection(c.program);
  if (c.program.manifest.protection == Protection::Oracle)
    c.missingChecks.results = c.missingChecks.resultsOnShares;
}

/// It finds what the cells that a loop now carries held first.
bool inlineAgain(Module& module) {
  if (!hasAnyLoop(module)) return false;
  inlineHelpers(module);
  return true;
}

/// These leave a loop with its state in `phi` nodes, where `rewrite-reductions` looks for it.
constexpr auto kCanonicalLoops = std::to_array<Pass>({
    {"assume-other-arm", assumeOtherArm, Optimised},
    {"unroll-copies", unrollCopies, Optimised, CleanUp},
    {"remove-dead-stores", removeDeadStores, Optimised},
    {"hoist-invariants", hoistInvariants, Optimised, CleanUp},
    {"promote-accumulators", promoteAccumulators, Optimised},
    {"inline-helpers", inlineAgain, Optimised, CleanUp},
    {"fold-steady-values", foldSteadyValues, Optimised, CleanUp},
    {"narrow-flags", narrowFlags, Optimised, CleanUp},
    {"carry-derived-values", carryDerivedValues, Optimised, CleanUp},
});

constexpr auto kPipeline = std::to_array<Pass>({
    // Source form. Before any optimisation, so that no diagnostic depends on the level.
    {"infer-secrecy", [](Compilation& c) { c.secrecy = inferSecrecy(c.program, c.options); }},
    {"report-leaks", [](Compilation& c) { reportLeaks(*c.secrecy, c.options, c.diagnostics); }},
    {"report-removed-checks",
     [](Compilation& c) { reportRemovedChecks(*c.secrecy, c.diagnostics); }},
    {"find-pairwise-tests",
     [](Compilation& c) { c.program.pairwiseTests = findPairwiseTests(*c.secrecy); }},
    {"linearise", [](Compilation& c) { linearise(c.program, std::move(c.secrecy)); }, Required,
     CleanUp},

    // Predicated form. Loops go first, since unrolling would hide that their iterations are alike.
    {"inline-helpers", inlineHelpers, Optimised, CleanUp},
    {"canonicalise-loops", Pipeline(kCanonicalLoops), Optimised},
    {"add-as-trees", addAsTrees, Optimised},
    {"rewrite-reductions", rewriteReductions, Optimised, CleanUp},
    {"shift-rows", shiftRows, Optimised, CleanUp},
    {"expand-writes", expandWrites},
    {"specialise", specialise, Optimised, CleanUp},
    // A value in memory must be exact and whole, so every store that goes may save G calls.
    {"remove-dead-stores", removeDeadStores, Optimised},
    {"promote-cells", promoteCells, Optimised},
    {"split-lookups", splitLookups, Optimised},
    {"expand-reads", expandReads},
    {"remember-bits", rememberBits, Optimised, CleanUp},
    {"scale-reals", [](Compilation& c) { c.missingChecks = scaleReals(*c.program.module); },
     Required, CleanUp},
    {"keep-divisors-from-zero", keepDivisorsFromZero},
    {"lower-private-integers", lowerAndFindChecks},

    // Lowered form.
    {"make-open-operations-total", makeOpenOperationsTotal, Required, CleanUp},
    {"flatten-open-faults", flattenOpenFaults},
    {"fuse-zero-tests", fuseZeroTests, Optional, CleanUp},
    {"decide-protection", decideProtectionAndChecks},
    {"place-computations", placeComputations, Optional},
    {"share-sign-tests", shareSignTests},
    {"choose-ring", [](Compilation& c) { chooseRing(c.program); }},
    {"find-steering", [](Compilation& c) { findSteering(c.program); }},
    // Last: any later rewrite could bring a private branch back unseen.
    {"verify-oblivious", [](Module& module) { verifyOblivious(module); }},
});

/// A check seldom shows the need for another. This attempt has them all.
constexpr unsigned kLastAttempt = 5;

/// Gives the overflow checks that the program lacks.
OverflowChecks run(Pipeline passes, Compilation compilation) {
  checkControls(kPipeline, compilation.options.passes);
  runPasses(passes, compilation);
  return std::move(compilation.missingChecks);
}

}  // namespace

void checkSecrecy(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  run({kPipeline.data(), &findPass(kPipeline, "linearise")}, {program, options, diagnostics});
}

void lowerProgram(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  dropPrivateRealChecks(*program.module);
  // The passes get the copy, which is quicker to walk.
  const std::unique_ptr<Module> source =
      numberOperations(*program.module) ? std::exchange(program.module, copyOf(*program.module))
                                        : nullptr;
  const Manifest manifest = program.manifest;
  OverflowChecks checks;
  OverflowChecks missing = run(kPipeline, {program, options, diagnostics});
  for (unsigned attempt = 2; !missing.empty(); ++attempt) {
    ensure(source != nullptr && !checks.coversAllResults, "a checked program lacks no check");
    checks.results.merge(missing.results);
    checks.operands.merge(missing.operands);
    if (attempt == kLastAttempt) checks = {.coversAllResults = true};
    program.module = copyOf(*source);
    program.manifest = manifest;
    insertOverflowChecks(program, checks);
    Diagnostics repeated;
    missing = run(kPipeline, {program, options, repeated});
    ensure(!repeated.hasErrors(), "a check makes no leak");
  }
}

void runPass(std::string_view name, ir::Program& program) {
  const Pass& pass = findPass(kPipeline, name);
  if (std::holds_alternative<Pass::OnCompilation>(pass.run)) {
    throw InputError("the pass " + quote(name) + " cannot run alone");
  }
  Diagnostics none;
  run(pass, {program, {.passes = {.verifiesEach = true}}, none});
}

}  // namespace secc::middle
