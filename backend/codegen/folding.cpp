#include "backend/codegen/folding.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include "support/error.h"

namespace secc::backend::codegen {
namespace {

using ir::Intrinsic;
using llvm::Instruction;

/// Folding keeps operands alive for longer, so it is limited in size and in distance.
constexpr size_t kMaxFoldedTerms = 6;
constexpr unsigned kMaxFoldDistance = 12;
constexpr unsigned kMaxFusedDepth = 4;
/// Up to here, additions take no more instructions than a `Scale` record.
constexpr int kMaxAddedFactor = 3;

unsigned resultCount(const llvm::Type* type) {
  if (type->isVoidTy()) return 0;
  return type->isStructTy() ? type->getStructNumElements() : 1;
}

bool isCipherSum(const llvm::Value* value) {
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(value);
  return intrinsic == Intrinsic::CipherAdd || intrinsic == Intrinsic::CipherSubtract;
}

/// A `Select` counts even if nothing uses it, so that `secc cost` is exact.
bool mustRun(const Instruction& instruction) {
  if (!llvm::isa<llvm::CallInst>(instruction)) {
    return instruction.isTerminator() || llvm::isa<llvm::StoreInst>(instruction);
  }
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
  return !isCipherSum(&instruction) && intrinsic != Intrinsic::CipherScale &&
         intrinsic != Intrinsic::CipherLift && intrinsic != Intrinsic::CipherConstant;
}

bool hasOneUserNearby(const Instruction& instruction) {
  if (!instruction.hasOneUse()) return false;
  const Instruction* later = instruction.getNextNode();
  for (unsigned distance = 0; later != nullptr && distance < kMaxFoldDistance; ++distance) {
    if (later == instruction.user_back()) return true;
    later = later->getNextNode();
  }
  return false;
}

bool mayWriteMemory(const Instruction& instruction) {
  return llvm::isa<llvm::StoreInst>(instruction) || ir::calleeOf(instruction) != nullptr ||
         ir::intrinsicOf(&instruction) == Intrinsic::Clear;
}

bool isTested(const llvm::Use& use) {
  const auto& user = *llvm::cast<Instruction>(use.getUser());
  if (isCondition(user) && !llvm::isa<llvm::ICmpInst>(user)) {
    return user.getOpcode() != Instruction::Xor || complementedIn(user) != nullptr;
  }
  return use.getOperandNo() == 0 && (llvm::isa<llvm::BranchInst, llvm::SelectInst>(user) ||
                                     ir::intrinsicOf(&user) == Intrinsic::Fault);
}

}  // namespace

unsigned bitsOf(const llvm::Type* type) {
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 64;
}

std::optional<mpz_class> numberOf(const llvm::Value* value) {
  if (!llvm::isa<llvm::ConstantData>(value)) return std::nullopt;
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant != nullptr ? ir::toNumber(constant->getValue(), true) : mpz_class(0);
}

const llvm::Value* complementedIn(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() != llvm::Instruction::Xor) return nullptr;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return mask != nullptr && mask->isMinusOne() ? instruction.getOperand(0) : nullptr;
}

bool isPlainInput(const Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
  if (intrinsic != Intrinsic::Input) return intrinsic == Intrinsic::PrivateInput;
  return numberOf(instruction.getOperand(1)) != 0 && bitsOf(instruction.getType()) > 1;
}

bool isCondition(const Instruction& instruction) {
  return llvm::isa<llvm::ICmpInst>(instruction) ||
         (instruction.isBitwiseLogicOp() && instruction.getType()->isIntegerTy(1));
}

Folding::Folding(llvm::Function& function, const MemoryLayout& layout, bool liftsOnPort)
    : ranges_(function), layout_(layout), liftsOnPort_(liftsOnPort) {
  for (const llvm::Argument& argument : function.args()) addTemporaries(argument);
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    blocks_.push_back(block);
    for (const Instruction& instruction : *block) classify(instruction);
  }
  findEmitted();
  findDirect();
}

TemporarySum Folding::of(const llvm::Value* value) const {
  if (const auto first = firstTemporaries_.find(value); first != firstTemporaries_.end()) {
    return TemporarySum::of(first->second);
  }
  if (const auto form = folded_.find(value); form != folded_.end()) return form->second;
  if (const Label* address = layout_.addressOf(value)) return TemporarySum::ofAddress(*address);
  // What is left is a constant, or comes to a phi from a block that never runs.
  return TemporarySum::ofNumber(numberOf(value).value_or(0));
}

std::optional<TemporarySum> Folding::linearForm(const Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
  switch (instruction.getOpcode()) {
    case Instruction::GetElementPtr:
      ensure(
          llvm::cast<llvm::GetElementPtrInst>(instruction).getSourceElementType()->isIntegerTy(64),
          "addresses step by cells in lowered form");
      [[fallthrough]];
    case Instruction::Add:
      return operand(0) + operand(1);
    case Instruction::Sub:
      return operand(0) - operand(1);
    case Instruction::Xor:
      if (isCondition(instruction) || complementedIn(instruction) == nullptr) return std::nullopt;
      return -operand(0) - 1;
    case Instruction::ZExt:
      if (instruction.getOperand(0)->getType()->isIntegerTy(1)) return -operand(0);
      if (rangeAt(instruction.getOperandUse(0)).mayBeNegative()) return std::nullopt;
      [[fallthrough]];
    case Instruction::SExt:
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::Freeze:
      return operand(0);
    case Instruction::ExtractValue:
      return TemporarySum::of(firstTemporaries_.at(instruction.getOperand(0)) +
                              llvm::cast<llvm::ExtractValueInst>(instruction).getIndices()[0]);
    case Instruction::Call:
      return linearCall(instruction);
    default:
      return std::nullopt;
  }
}

std::optional<TemporarySum> Folding::linearCall(const Instruction& call) const {
  const auto operand = [&](unsigned index) { return of(call.getOperand(index)); };
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&call);
  if (liftsOnPort_ && ir::takesHostsOwn(call)) return std::nullopt;
  if (intrinsic == Intrinsic::CipherAdd) return operand(0) + operand(1);
  if (intrinsic == Intrinsic::CipherSubtract) return operand(0) - operand(1);
  if (intrinsic == Intrinsic::CipherConstant || intrinsic == Intrinsic::CipherLift) {
    return operand(0);
  }
  if (intrinsic != Intrinsic::CipherScale) return std::nullopt;
  const TemporarySum factor = operand(1);
  if (!factor.isNumber() || abs(factor.number) > kMaxAddedFactor) return std::nullopt;
  TemporarySum sum;
  for (int count = 0; count < abs(factor.number); ++count) sum = sum + operand(0);
  return factor.number < 0 ? -sum : sum;
}

Interval Folding::rangeAt(const llvm::Use& use) const {
  if (!use->getType()->isIntegerTy()) return Interval::ofSigned(bitsOf(use->getType()));
  return ir::toInterval(ranges_.at(use, ir::placeOf(use)), true);
}

Interval Folding::unwrappedRangeOf(const Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return rangeAt(instruction.getOperandUse(index)); };
  if (instruction.getOpcode() == Instruction::Add) return operand(0) + operand(1);
  if (instruction.getOpcode() == Instruction::Sub) return operand(0) - operand(1);
  return llvm::isa<llvm::TruncInst, llvm::PtrToIntInst>(instruction) ? operand(0)
                                                                     : rangeOf(&instruction);
}

Temporaries Folding::defines(const llvm::Value& value) const {
  Temporaries temporaries;
  for (unsigned index = 0; index < resultCount(value.getType()); ++index) {
    temporaries.push_back(firstTemporaries_.at(&value) + index);
  }
  return temporaries;
}

Temporaries Folding::reads(const Instruction& instruction) const {
  Temporaries temporaries;
  for (const llvm::Value* operand : instruction.operands()) {
    if (isFused(operand)) {
      temporaries.append(reads(*llvm::cast<Instruction>(operand)));
    } else if (!llvm::isa<llvm::Constant, llvm::BasicBlock>(operand)) {
      for (const Term<Temporary>& term : of(operand).terms) temporaries.push_back(term.name);
    }
  }
  return temporaries;
}

void Folding::classify(const Instruction& instruction) {
  if (layout_.addressOf(&instruction) != nullptr) return;
  if (instruction.getType()->isIntegerTy()) {
    if (const Interval range = rangeOf(&instruction); range.isPoint()) {
      folded_[&instruction] = TemporarySum::ofNumber(range.low);
      return;
    }
  }
  if (isCondition(instruction) && tryFuse(instruction)) return;
  if (std::optional<TemporarySum> form = linearForm(instruction);
      form && shouldFold(instruction, *form)) {
    folded_[&instruction] = std::move(*form);
    return;
  }
  addTemporaries(instruction);
}

bool Folding::tryFuse(const Instruction& condition) {
  if (!hasOneUserNearby(condition) || !isTested(*condition.use_begin())) return false;
  unsigned depth = 1;
  for (const llvm::Value* part : condition.operands()) {
    depth = std::max(depth, 1 + fusedDepths_.lookup(part));
  }
  if (depth > kMaxFusedDepth) return false;
  fusedDepths_[&condition] = depth;
  return true;
}

bool Folding::shouldFold(const Instruction& instruction, const TemporarySum& form) const {
  const llvm::Type* type = instruction.getType();
  if (type->isIntegerTy() && !unwrappedRangeOf(instruction).fits(bitsOf(type))) return false;
  if (form.terms.size() + form.addresses.size() > kMaxFoldedTerms) return false;
  if (form.terms.empty() || form.isVariable()) return true;
  // A phi's value is best made in the phi's own cell.
  if (llvm::any_of(instruction.users(), llvm::IsaPred<llvm::PHINode>)) return false;
  if (ir::isCipher(type)) {
    if (form.isOneTerm() && llvm::all_of(instruction.users(), isCipherSum)) return true;
    if (!hasOneUserNearby(instruction)) return false;
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction.user_back());
    return store != nullptr ? isFixed(store->getPointerOperand())
                            : isCipherSum(instruction.user_back());
  }
  return form.terms.size() == 1 || hasOneUserNearby(instruction);
}

void Folding::addTemporaries(const llvm::Value& value) {
  const unsigned count = resultCount(value.getType());
  if (count > 0) firstTemporaries_[&value] = definers_.size();
  definers_.insert(definers_.end(), count, &value);
}

void Folding::findEmitted() {
  llvm::SmallVector<const Instruction*> pending;
  const auto need = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction != nullptr && emitted_.insert(instruction).second)
      pending.push_back(instruction);
  };
  for (const llvm::BasicBlock* block : blocks_) {
    for (const Instruction& instruction : *block) {
      if (mustRun(instruction)) need(&instruction);
    }
  }
  while (!pending.empty()) {
    for (const Temporary temporary : reads(*pending.pop_back_val())) need(definers_[temporary]);
  }
}

bool Folding::isFixed(const llvm::Value* address) const {
  const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  if (step == nullptr) return layout_.addressOf(address) != nullptr;
  return step->hasAllConstantIndices() && isFixed(step->getPointerOperand());
}

// A cell that is not fixed may be named only once. A store clears its target before it reads, and
// knows that cell from its value only by their names.
bool Folding::mayTakeFromMemory(const Instruction& reader, bool isFixedCell) const {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&reader))
    return isFixedCell && isFixed(store->getPointerOperand());
  if (isFixedCell) return !llvm::isa<llvm::PHINode, llvm::LoadInst>(reader);
  using enum Intrinsic;
  const std::optional<Intrinsic> kind = ir::intrinsicOf(&reader);
  if (kind == CipherScale) return liftsOnPort_ && !linearForm(reader);
  return kind == Select || kind == Product || kind == Split || kind == Output ||
         kind == CipherLift || linearForm(reader);
}

void Folding::findDirect() {
  std::vector<llvm::SmallVector<const Instruction*, 1>> readers(definers_.size());
  // Equal counts say that two instructions are in one block, with no write or no call between.
  llvm::DenseMap<const Instruction*, unsigned> writesBefore;
  llvm::DenseMap<const Instruction*, unsigned> callsBefore;
  unsigned writes = 0;
  unsigned calls = 0;
  for (const llvm::BasicBlock* block : blocks_) {
    for (const Instruction& step : emittedIn(*block)) {
      for (const Temporary read : reads(step)) readers[read].push_back(&step);
      writesBefore[&step] = writes;
      if (mayWriteMemory(step) || step.isTerminator()) ++writes;
      if (llvm::isa<llvm::CallInst>(step)) ++calls;
      callsBefore[&step] = calls;
    }
    ++calls;
  }
  for (const auto& [definer, itsReaders] : llvm::zip(definers_, readers)) {
    const auto* made = llvm::dyn_cast<Instruction>(definer);
    if (made == nullptr || itsReaders.empty()) continue;
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(made)) {
      const bool isFixedCell = isFixed(load->getPointerOperand());
      const auto mayTake = [&](const Instruction* reader) {
        return writesBefore[reader] == writesBefore[load] &&
               mayTakeFromMemory(*reader, isFixedCell);
      };
      if ((isFixedCell || itsReaders.size() == 1) && llvm::all_of(itsReaders, mayTake))
        direct_.insert(load);
    } else if (isPlainInput(*made) && itsReaders.size() == 1) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(itsReaders.front());
      if (store == nullptr || callsBefore[store] != callsBefore[made]) continue;
      const TemporarySum stored = of(store->getValueOperand());
      if (stored.isVariable() && definers_[stored.terms[0].name] == made) direct_.insert(made);
    }
  }
}

}  // namespace secc::backend::codegen
