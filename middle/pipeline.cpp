#include <utility>

#include "middle/linearise/linearise.h"
#include "middle/lower/lower.h"
#include "middle/middle.h"
#include "middle/secrecy/secrecy.h"
#include "middle/specialise/specialise.h"
#include "middle/tidy/tidy.h"
#include "middle/verify_oblivious.h"

namespace secc::middle {
namespace {

void tidy(llvm::Module& module) {
  foldIdentities(module);
  removeDeadCode(module);
  simplifyBlocks(module);
}

void optimise(llvm::Module& module) {
  specialise(module);
  tidy(module);
  // A value in memory must be exact and whole, so every store that goes may save G calls.
  removeDeadStores(module);
  promoteCells(module);
  rememberBits(module);
  tidy(module);
}

void lower(llvm::Module& module) {
  lowerPrivateIntegers(module);
  makeOpenOperationsTotal(module);
  // The next passes decide by a value's uses.
  removeDeadCode(module);
  fuseZeroTests(module);
  removeDeadCode(module);
  placeComputations(module);
  shareSignTests(module);
  simplifyBlocks(module);
}

}  // namespace

void checkSecrecy(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  reportLeaks(*inferSecrecy(program), options, diagnostics);
}

void lowerProgram(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  // Before any optimisation, so that what is accepted never depends on the level.
  OwnedSecrecy secrecy = inferSecrecy(program);
  reportLeaks(*secrecy, options, diagnostics);
  if (diagnostics.hasErrors()) return;
  linearise(program, std::move(secrecy));
  // Each stage leaves the module tidy: a dead use would demand bits as a live one does.
  tidy(*program.module);
  if (options.optimise) optimise(*program.module);
  lower(*program.module);
  // Last: any later rewrite could bring a private branch back unseen.
  verifyOblivious(*program.module);
}

}  // namespace secc::middle
