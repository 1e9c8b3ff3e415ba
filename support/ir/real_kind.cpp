#include "support/ir/real_kind.h"

#include <llvm/IR/Module.h>

#include "support/ir/reals.h"

namespace secc::ir {

unsigned precisionOf(const Program& program) {
  return precisionOf(*program.module);
}

bool usesFloatingPoint(const Program& program) {
  return precisionOf(program) == 0 && llvm::any_of(*program.module, isRealRoutine);
}

}  // namespace secc::ir
