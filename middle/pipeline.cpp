#include <utility>

#include "middle/linearise/linearise.h"
#include "middle/middle.h"
#include "middle/secrecy/secrecy.h"

namespace secc::middle {

void checkSecrecy(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  reportLeaks(*inferSecrecy(program), options, diagnostics);
}

void lowerProgram(ir::Program& program, const Options& options, Diagnostics& diagnostics) {
  // Before any optimisation, so that what is accepted never depends on the level.
  OwnedSecrecy secrecy = inferSecrecy(program);
  reportLeaks(*secrecy, options, diagnostics);
  if (diagnostics.hasErrors()) return;
  linearise(program, std::move(secrecy));
}

}  // namespace secc::middle
