#include "middle/analysis/value_ranges.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/ScopedPrinter.h>
#include <llvm/Support/SourceMgr.h>

#include "tests/middle/random_loop.h"

namespace secc::middle {
namespace {

TEST(ValueRanges, ConcreteValuesFallInsideTheirRanges) {
  size_t narrowed = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    RandomLoop loop(seed);
    const Carriers carriers(loop.module());
    const ValueRanges ranges(loop.module(), carriers);
    for (unsigned run = 0; run < 8; ++run, loop.drawInputs()) {
      loop.run([&](const llvm::Instruction& instruction) {
        if (instruction.getType()->isVoidTy()) return;
        const llvm::ConstantRange range = ranges.of(&instruction);
        narrowed += range.isFullSet() ? 0 : 1;
        ASSERT_TRUE(range.contains(loop.valueOf(&instruction)))
            << "seed " << seed << ": " << llvm::to_string(instruction) << " is "
            << llvm::to_string(loop.valueOf(&instruction)) << ", not in " << llvm::to_string(range)
            << " in\n"
            << llvm::to_string(loop.body());
      });
    }
  }
  EXPECT_GT(narrowed, 100'000U) << "ranges that say nothing are trivially sound";
}

TEST(Ranges, CountersThatBoundEachOtherLeaveTheCheckOfAnIndexDecided) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(R"(
    define void @pairs(i64 %n) {
    entry:
      br label %outer
    outer:
      %i = phi i64 [ 0, %entry ], [ %nextI, %latch ]
      %goesOn = icmp slt i64 %i, %n
      br i1 %goesOn, label %body, label %done
    body:
      %isOutside = icmp uge i64 %i, %n
      br label %inner
    inner:
      %j = phi i64 [ 0, %body ], [ %nextJ, %step ]
      %isBelow = icmp ult i64 %j, %i
      br i1 %isBelow, label %step, label %latch
    step:
      %nextJ = add i64 %j, 1
      br label %inner
    latch:
      %nextI = add i64 %i, 1
      br label %outer
    done:
      ret void
    })",
                                                                         error, context);
  llvm::Function& function = *module->getFunction("pairs");
  const llvm::Value* isOutside = function.getValueSymbolTable()->lookup("isOutside");
  EXPECT_EQ(ir::Ranges(function).of(isOutside), llvm::ConstantRange(llvm::APInt(1, 0)));
}

TEST(ValueRanges, APhiSeesWhatItsLoopComputesFromTheLastStore) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(R"(
    define void @loop(ptr %cell) {
    entry:
      br label %pass
    pass:
      %previous = phi i32 [ 0, %entry ], [ %twice, %pass ]
      %kept = load i32, ptr %cell, !secc.region !0
      %twice = mul i32 %kept, 2
      store i32 5, ptr %cell, !secc.region !0
      br label %pass
    }
    !0 = !{i32 0})",
                                                                         error, context);
  const Carriers carriers(*module);
  const llvm::Instruction& previous = module->getFunction("loop")->back().front();
  EXPECT_TRUE(ValueRanges(*module, carriers).of(&previous).contains(llvm::APInt(32, 10)));
}

}  // namespace
}  // namespace secc::middle
