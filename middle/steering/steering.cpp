#include "middle/steering/steering.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "middle/steering/own_values.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Instruction;

/// What a pass has made may have no line, and takes that of the code before it.
SourceLocation placeNear(const Instruction& instruction) {
  const Instruction* placed = &instruction;
  while (ir::locationOf(*placed).line == 0 && placed->getPrevNode() != nullptr)
    placed = placed->getPrevNode();
  return ir::locationOf(*placed);
}

}  // namespace

bool isSteered(llvm::Module& module) {
  return !OwnValues(module).decisions().empty();
}

void findSteering(ir::Program& program) {
  const OwnValues own(*program.module);
  for (llvm::Function& function : *program.module) {
    for (Instruction& step : llvm::instructions(function)) {
      const std::optional<Intrinsic> kind = ir::intrinsicOf(&step);
      if ((kind == Intrinsic::CipherLift && own.contains(step.getOperand(0))) ||
          (kind == Intrinsic::CipherScale && own.contains(step.getOperand(1)))) {
        ir::markHostsOwn(step);
      }
    }
  }
  if (own.decisions().empty()) return;
  const OwnValues::Decision first =
      std::ranges::min(own.decisions(), {}, [](const OwnValues::Decision& decision) {
        const SourceLocation place = placeNear(*decision.place);
        return std::pair(place.line == 0, place);
      });
  program.manifest.steering = {program.manifest.inputs.at(first.input).name,
                               placeNear(*first.place)};
}

}  // namespace secc::middle
