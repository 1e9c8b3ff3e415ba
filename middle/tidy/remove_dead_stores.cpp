
#include "middle/marks.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

void sweepStores(BasicBlock& block, const DenseSet<unsigned>& loadedRegions) {
  // By region, the addresses that are stored to further down, before any load.
  DenseMap<unsigned, DenseSet<const Value*>> overwritten;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      const unsigned region = regionOf(instruction);
      if (!loadedRegions.contains(region) ||
          !overwritten[region].insert(store->getPointerOperand()).second) {
        instruction.eraseFromParent();
      }
    } else if (isa<LoadInst>(instruction)) {
      overwritten.erase(regionOf(instruction));
    } else if (ir::calleeOf(instruction) != nullptr) {
      overwritten.clear();
    }
  }
}

}  // namespace

void removeDeadStores(Module& module) {
  DenseSet<unsigned> loadedRegions;
  for (const Instruction& instruction : instructionsIn(module)) {
    if (isa<LoadInst>(instruction)) loadedRegions.insert(regionOf(instruction));
  }
  for (Function& function : module) {
    for (BasicBlock& block : function) sweepStores(block, loadedRegions);
  }
}

}  // namespace secc::middle
