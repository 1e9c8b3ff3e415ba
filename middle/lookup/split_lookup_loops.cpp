#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>
#include <optional>
#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/lookup/lookup.h"
#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::PHINode;
using llvm::Value;
using Values = llvm::SmallVector<Value*, 4>;

/// The shortest table on which two levels save enough: 25 calls against 4 + 5.
constexpr int64_t kShortestTable = 26;
static_assert(kShortestTable - 1 - (4 + 5) == kFewestCallsSaved);

/// The tests of the rows wait in memory. A longer table than this squared gets wider rows.
constexpr int64_t kMostRows = 1024;

/// for (position = 1; position < count; ++position)
///   result = Update(index >= position, entry, result, the last pass's entry);
struct ScanLoop {
  BasicBlock* header;
  BasicBlock* body;
  PHINode* position;
  PHINode* result;
  Instruction* update;

  Value* count() const { return llvm::cast<Instruction>(exit()->getCondition())->getOperand(1); }
  Value* index() const { return llvm::cast<Instruction>(update->getOperand(0))->getOperand(0); }
  Value* entry() const { return update->getOperand(1); }
  llvm::BranchInst* exit() const { return llvm::cast<llvm::BranchInst>(header->getTerminator()); }

  BasicBlock* newPreheader() const {
    BasicBlock* before = position->getIncomingBlock(position->getIncomingBlock(0) == body ? 1 : 0);
    return llvm::SplitBlockPredecessors(header, before, "");
  }
};

std::optional<ScanLoop> scanOf(const llvm::Loop& loop, const PrivateValues& privateValues) {
  using namespace llvm::PatternMatch;
  BasicBlock* before = loop.getLoopPredecessor();
  BasicBlock* header = loop.getHeader();
  BasicBlock* body = loop.getLoopLatch();
  // Three `phi` nodes, the test and the branch.
  if (loop.getNumBlocks() != 2 || before == nullptr || header->size() != 5 ||
      body->getSingleSuccessor() != header ||
      llvm::any_of(*body, [](const Instruction& step) { return step.mayWriteToMemory(); })) {
    return std::nullopt;
  }
  const auto update = llvm::find_if(*body, [](const Instruction& step) {
    return ir::intrinsicOf(&step) == ir::Intrinsic::Update;
  });
  if (update == body->end() || privateValues.contains(update->getOperand(1))) return std::nullopt;

  Value* index = nullptr;
  Value* position = nullptr;
  Value* count = nullptr;
  if (!match(update->getOperand(0),
             m_SpecificICmp(llvm::ICmpInst::ICMP_SGE, m_Value(index), m_Value(position))) ||
      !match(header->getTerminator(),
             m_Br(m_SpecificICmp(llvm::ICmpInst::ICMP_SLT, m_Specific(position), m_Value(count)),
                  m_SpecificBB(body), m_BasicBlock())) ||
      !privateValues.contains(index) || !loop.isLoopInvariant(index) ||
      !loop.isLoopInvariant(count)) {
    return std::nullopt;
  }
  const auto becomes = [&](Value* carried, const auto& next) {
    auto* phi = llvm::dyn_cast<PHINode>(carried);
    return phi != nullptr && phi->getParent() == header &&
           match(phi->getIncomingValueForBlock(body), next);
  };
  if (!becomes(position, m_Add(m_Specific(position), m_One())) ||
      !becomes(update->getOperand(2), m_Specific(&*update)) ||
      !becomes(update->getOperand(3), m_Specific(update->getOperand(1))) ||
      !update->getOperand(3)->hasOneUse()) {
    return std::nullopt;
  }
  const ScanLoop scan{header, body, llvm::cast<PHINode>(position),
                      llvm::cast<PHINode>(update->getOperand(2)), &*update};
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(count);
  const auto isInside = [&](const llvm::User* user) {
    return loop.contains(llvm::cast<Instruction>(user));
  };
  if (!match(scan.position->getIncomingValueForBlock(before), m_One()) ||
      !llvm::all_of(position->users(), isInside) ||
      (length != nullptr && length->getSExtValue() < kShortestTable)) {
    return std::nullopt;
  }
  return scan;
}

/// Writes the two levels before a scan, and leaves that no pass to run.
class Splitter {
 public:
  Splitter(const ScanLoop& scan, llvm::GlobalVariable& rowTests, unsigned region)
      : scan_(scan),
        rowTests_(rowTests),
        region_(region),
        builder_(scan.newPreheader()->getTerminator()) {
    builder_.SetCurrentDebugLocation(scan.update->getDebugLoc());
    first_ = scan.result->getIncomingValueForBlock(builder_.GetInsertBlock());
  }

  void run() {
    width_ = rowWidth();
    Value* start = testRows();
    Value* first = column(number(0), first_);
    const Values last = loop(width_, {number(1), first, first}, [&](const Values& at) -> Values {
      Value* next = column(at[0], entryAt(at[0]));
      Value* position = builder_.CreateAdd(start, widened(narrowed(at[0])));
      Value* isReached = builder_.CreateICmpSGE(scan_.index(), position);
      return {builder_.CreateNSWAdd(at[0], number(1)), update(isReached, next, at[1], at[2]), next};
    });
    scan_.result->replaceAllUsesWith(last[1]);
    scan_.header->removePredecessor(scan_.body, /*KeepOneInputPHIs=*/true);
    llvm::ReplaceInstWithInst(scan_.exit(),
                              llvm::BranchInst::Create(scan_.exit()->getSuccessor(1)));
    scan_.body->dropAllReferences();
    scan_.body->eraseFromParent();
  }

 private:
  Value* number(int64_t value) { return builder_.getInt64(value); }

  // Every position fits 32 bits. Saying so keeps the private sums from wrapping.
  Value* narrowed(Value* position) { return builder_.CreateTrunc(position, builder_.getInt32Ty()); }
  Value* widened(Value* position) { return builder_.CreateZExt(position, builder_.getInt64Ty()); }

  Value* update(Value* condition, Value* value, Value* old, Value* known) {
    return ir::emit(builder_, ir::Intrinsic::Update, value->getType(),
                    {condition, value, old, known});
  }

  /// Runs `body` while the first of the values that it carries is below `limit`. Gives their last.
  Values loop(Value* limit, const Values& initial, llvm::function_ref<Values(const Values&)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    const llvm::DebugLoc place = builder_.getCurrentDebugLocation();
    BasicBlock* header = before->splitBasicBlock(builder_.GetInsertPoint());
    BasicBlock* pass = header->splitBasicBlock(header->begin());
    BasicBlock* after = pass->splitBasicBlock(pass->begin());
    pass->getTerminator()->setSuccessor(0, header);
    header->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(header);
    Values carried;
    for (Value* value : initial) {
      PHINode* phi = builder_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, before);
      carried.push_back(phi);
    }
    builder_.CreateCondBr(builder_.CreateICmpSLT(carried[0], limit), pass, after);
    builder_.SetInsertPoint(pass, pass->begin());
    builder_.SetCurrentDebugLocation(place);
    for (const auto& [phi, next] : llvm::zip(header->phis(), body(carried)))
      phi.addIncoming(next, builder_.GetInsertBlock());
    builder_.SetInsertPoint(after, after->begin());
    builder_.SetCurrentDebugLocation(place);
    return carried;
  }

  /// The least w with w min(w, kMostRows) >= count; or 1, which is the scan, for a short table.
  Value* rowWidth() {
    if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(scan_.count())) {
      const auto count = static_cast<double>(length->getSExtValue());
      return number(std::lround(std::ceil(std::max(std::sqrt(count), count / kMostRows))));
    }
    Value* width = loop(scan_.count(), {number(1), number(1)}, [&](const Values& at) -> Values {
      Value* wider = builder_.CreateNSWAdd(at[1], number(1));
      Value* gained = builder_.CreateSelect(builder_.CreateICmpSLT(at[1], number(kMostRows)),
                                            builder_.CreateNSWAdd(at[1], wider), number(kMostRows));
      return {builder_.CreateNSWAdd(at[0], gained), wider};
    })[1];
    return builder_.CreateSelect(builder_.CreateICmpSLT(scan_.count(), number(kShortestTable)),
                                 number(1), width);
  }

  Value* testCell(Value* row) {
    return builder_.Insert(llvm::GetElementPtrInst::Create(builder_.getInt64Ty(), &rowTests_, row));
  }

  /// Stores whether the index reaches each row but the first. Gives the start of its own row.
  Value* testRows() {
    Value* zero = builder_.getInt32(0);
    return widened(loop(scan_.count(), {width_, number(0), zero, zero}, [&](const Values& at) {
      Value* start = narrowed(at[0]);
      Value* isReached = builder_.CreateICmpSGE(scan_.index(), widened(start));
      setRegion(*builder_.CreateStore(isReached, testCell(at[1])), region_);
      return Values{builder_.CreateNSWAdd(at[0], width_), builder_.CreateNSWAdd(at[1], number(1)),
                    update(isReached, start, at[2], at[3]), start};
    })[2]);
  }

  /// Entry `offset` of the index's row, given that of the first row.
  Value* column(Value* offset, Value* top) {
    const Values initial = {builder_.CreateNSWAdd(offset, width_), number(0), top, top};
    return loop(scan_.count(), initial, [&](const Values& at) -> Values {
      llvm::LoadInst* isReached = builder_.CreateLoad(builder_.getInt1Ty(), testCell(at[1]));
      setRegion(*isReached, region_);
      markPrivate(*isReached);
      Value* entry = entryAt(at[0]);
      return {builder_.CreateNSWAdd(at[0], width_), builder_.CreateNSWAdd(at[1], number(1)),
              update(isReached, entry, at[2], at[3]), entry};
    })[2];
  }

  Value* entryAt(Value* position) { return copyOf(scan_.entry(), position); }

  /// What `value` is in the scan's pass for `position`.
  Value* copyOf(Value* value, Value* position) {
    if (value == scan_.position) return position;
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction == nullptr || instruction->getParent() != scan_.body) return value;
    Instruction* copy = instruction->clone();
    for (llvm::Use& operand : copy->operands()) operand.set(copyOf(operand, position));
    return builder_.Insert(copy);
  }

  const ScanLoop& scan_;
  llvm::GlobalVariable& rowTests_;
  unsigned region_;
  llvm::IRBuilder<> builder_;
  Value* first_ = nullptr;
  Value* width_ = nullptr;
};

}  // namespace

void splitLookupLoops(llvm::Module& module) {
  const PrivateValues privateValues(module);
  std::vector<ScanLoop> scans;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
      if (const std::optional<ScanLoop> scan = scanOf(*loop, privateValues)) scans.push_back(*scan);
    }
  }
  if (scans.empty()) return;

  // No read starts inside another, so one array serves them all.
  auto* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), kMostRows);
  auto* rowTests = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::Constant::getNullValue(type), "secc.rows");
  const unsigned region = countRegions(module);
  for (const ScanLoop& scan : scans) Splitter(scan, *rowTests, region).run();
}

}  // namespace secc::middle
