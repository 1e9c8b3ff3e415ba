#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "middle/marks.h"
#include "middle/tidy/tidy.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

void sweepStores(llvm::BasicBlock& block, const llvm::DenseSet<unsigned>& loadedRegions) {
  // By region, the addresses that are stored to further down, before any load.
  llvm::DenseMap<unsigned, llvm::DenseSet<const llvm::Value*>> overwritten;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      const unsigned region = regionOf(instruction);
      if (!loadedRegions.contains(region) ||
          !overwritten[region].insert(store->getPointerOperand()).second) {
        instruction.eraseFromParent();
      }
    } else if (llvm::isa<llvm::LoadInst>(instruction)) {
      overwritten.erase(regionOf(instruction));
    } else if (ir::calleeOf(instruction) != nullptr) {
      overwritten.clear();
    }
  }
}

}  // namespace

void removeDeadStores(llvm::Module& module) {
  llvm::DenseSet<unsigned> loadedRegions;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::LoadInst>(instruction)) loadedRegions.insert(regionOf(instruction));
    }
  }
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) sweepStores(block, loadedRegions);
  }
}

}  // namespace secc::middle
