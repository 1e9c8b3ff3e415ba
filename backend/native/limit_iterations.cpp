#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "backend/native/run_native.h"
#include "support/ir/intrinsics.h"

namespace secc::backend {

void limitIterations(ir::Program& program, uint64_t most) {
  llvm::IRBuilder<> builder(*program.context);
  auto* left = new llvm::GlobalVariable(*program.module, builder.getInt64Ty(), false,
                                        llvm::GlobalValue::InternalLinkage, builder.getInt64(most));
  llvm::Value* site = builder.getInt32(program.manifest.faults.size());
  program.manifest.faults.push_back({{}, "the run is too long"});
  for (llvm::Function& function : *program.module) {
    llvm::DenseSet<const llvm::BasicBlock*> earlier;
    for (llvm::BasicBlock& block : function) {
      earlier.insert(&block);
      const auto leadsBack = [&](const llvm::BasicBlock* next) { return earlier.contains(next); };
      if (llvm::none_of(llvm::successors(&block), leadsBack)) continue;
      builder.SetInsertPoint(block.getTerminator());
      llvm::Value* count = builder.CreateLoad(builder.getInt64Ty(), left);
      builder.CreateStore(builder.CreateSub(count, builder.getInt64(1)), left);
      ir::emit(builder, ir::Intrinsic::Fault, nullptr, {builder.CreateIsNull(count), site});
    }
  }
}

}  // namespace secc::backend
