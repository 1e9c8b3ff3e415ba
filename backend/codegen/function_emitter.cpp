#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include "backend/codegen/frame.h"
#include "backend/codegen/open_arithmetic.h"
#include "backend/codegen/program_emitter.h"
#include "support/error.h"

namespace secc::backend::codegen {
namespace {

using llvm::BasicBlock;
using llvm::ICmpInst;
using llvm::Instruction;

constexpr uint64_t kMaxCellsClearedInline = 16;

void emitClear(Assembly& out, const Sum& address, uint64_t cells) {
  if (cells == 0) return;
  if (address.terms.empty() && cells <= kMaxCellsClearedInline) {
    for (uint64_t offset = 0; offset < cells; ++offset) out.store({}, address + offset);
    return;
  }
  out.assign(kFirst, address);
  out.assign(kSecond, Sum::ofNumber(cells));
  out.useLibrary("clear");
  out.call("_clear");
}

bool followsExit(const Instruction& instruction) {
  const Instruction* previous = instruction.getPrevNode();
  return previous != nullptr && ir::intrinsicOf(previous) == ir::Intrinsic::Exit;
}

[[noreturn]] void refuse(const std::string& name) {
  throw InternalError("lowered form has no `" + name + "`");
}

/// A recursive function works in its static frame too. It saves what it still needs around the
/// calls that may come back to it, and keeps its `alloca`s on the stack.
class FunctionEmitter {
 public:
  FunctionEmitter(ProgramEmitter& program, llvm::Function& function)
      : program_(program),
        out_(program.out()),
        function_(function),
        name_(program.labelOf(function)),
        folding_(function, program.layout(), !program.embedsG()),
        frame_(allocateFrame(function, folding_, program.recursion())),
        stackCells_(program.recursion().stackCells(function).value_or(0)),
        unplacedCells_(stackCells_),
        epilogue_(out_.newLabel()) {
    for (unsigned slot = 0; slot < frame_.size; ++slot) {
      cells_.push_back(program.slotOf(function, slot));
    }
    for (const BasicBlock* block : folding_.blocks()) blockLabels_[block] = out_.newLabel();
  }

  void run() {
    out_.enter(name_);
    out_.assign(kMinusTop, Sum::of(kMinusTop) - stackCells_);
    auto blocks = llvm::to_vector(llvm::make_pointer_range(function_));
    llvm::erase_if(blocks, [&](const BasicBlock* block) { return !blockLabels_.contains(block); });
    for (size_t index = 0; index < blocks.size(); ++index) {
      nextLabel_ = index + 1 < blocks.size() ? blockLabels_.at(blocks[index + 1]) : epilogue_;
      emitBlock(*blocks[index]);
    }
    out_.label(epilogue_);
    out_.assign(kMinusTop, Sum::of(kMinusTop) + stackCells_);
    emitClear(out_, -Sum::of(kMinusTop), stackCells_);
    out_.leave(name_);
  }

 private:
  Sum inCells(TemporarySum form) const {
    Sum sum{{}, std::move(form.addresses), std::move(form.number)};
    for (const auto& [temporary, isNegative] : form.terms) {
      const auto direct = directCells_.find(folding_.definerOf(temporary));
      sum.terms.push_back(
          {direct != directCells_.end() ? direct->second : cellOf(temporary), isNegative});
    }
    return sum;
  }

  Sum sumOf(const llvm::Value* value) const { return inCells(folding_.of(value)); }

  Operand operandOf(const Instruction& instruction, unsigned index) const {
    const llvm::Use& use = instruction.getOperandUse(index);
    Sum value = sumOf(use);
    Interval range =
        value.isNumber() ? Interval{value.number, value.number} : folding_.rangeAt(use);
    return {std::move(value), std::move(range)};
  }

  const CellName& cellOf(Temporary temporary) const { return cells_[frame_.slots[temporary]]; }
  const CellName& cellOf(const llvm::Value& value) const {
    return cellOf(folding_.defines(value).front());
  }

  void name(Temporary temporary) {
    const llvm::Value* definer = folding_.definerOf(temporary);
    if (frame_.slots[temporary] < cells_.size() && !folding_.isDirect(definer))
      out_.showAs(cellOf(temporary), program_.variableOf(*definer));
  }

  void emitBlock(const BasicBlock& block) {
    if (!block.isEntryBlock()) out_.label(blockLabels_.at(&block));
    for (const Instruction& instruction : folding_.emittedIn(block)) {
      if (llvm::isa<llvm::PHINode>(instruction)) continue;
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      if (branch == nullptr || branch->isConditional()) program_.quote(instruction);
      for (const Temporary read : folding_.reads(instruction)) name(read);
      for (const Temporary result : folding_.defines(instruction)) name(result);
      emitInstruction(instruction);
    }
  }

  void emitInstruction(const Instruction& instruction) {
    const auto operand = [&](unsigned index) { return sumOf(instruction.getOperand(index)); };
    if (std::optional<TemporarySum> form = folding_.linearForm(instruction)) {
      out_.assign(cellOf(instruction), inCells(std::move(*form)));
      if (instruction.getType()->isIntegerTy())
        emitWrap(out_, {cellOf(instruction), bitsOf(instruction.getType()),
                        folding_.unwrappedRangeOf(instruction)});
      return;
    }
    if (isCondition(instruction)) {
      return emitChoice(cellOf(instruction),
                        [&](const Targets& targets) { emitTest(instruction, targets); },
                        Sum::ofNumber(-1), {});
    }
    switch (instruction.getOpcode()) {
      case Instruction::ZExt:
        return emitUnsigned(out_, cellOf(instruction), operandOf(instruction, 0),
                            bitsOf(instruction.getOperand(0)->getType()));
      case Instruction::Select:
        return emitChoice(
            cellOf(instruction),
            [&](const Targets& targets) { branchOn(instruction.getOperand(0), targets); },
            operand(1), operand(2));
      case Instruction::Alloca:
        out_.assign(cellOf(instruction), -Sum::of(kMinusTop) - unplacedCells_);
        unplacedCells_ -= ir::cellsOf(instruction);
        return;
      case Instruction::Load:
        return emitLoad(instruction);
      case Instruction::Store:
        return emitStore(instruction);
      case Instruction::Call:
        return emitCall(llvm::cast<llvm::CallInst>(instruction));
      case Instruction::Br:
        return emitBranch(llvm::cast<llvm::BranchInst>(instruction));
      case Instruction::Ret:
        if (instruction.getNumOperands() > 0) out_.assign(kAnswer, -operand(0));
        return out_.jump(epilogue_);
      case Instruction::Unreachable:
        if (!followsExit(instruction)) out_.halt();
        return;
      default:
        if (!instruction.isBinaryOp()) refuse(instruction.getOpcodeName());
        return emitBinary(
            out_, instruction.getOpcode(),
            {cellOf(instruction), bitsOf(instruction.getType()), folding_.rangeOf(&instruction)},
            operandOf(instruction, 0), operandOf(instruction, 1));
    }
  }

  void emitLoad(const Instruction& load) {
    CellName cell = out_.cellAt(sumOf(load.getOperand(0)));
    if (!folding_.isDirect(&load)) return out_.assign(cellOf(load), Sum::of(cell));
    directCells_[&load] = std::move(cell);
  }

  void emitStore(const Instruction& store) {
    const Sum address = sumOf(store.getOperand(1));
    const TemporarySum value = folding_.of(store.getOperand(0));
    const llvm::Value* source =
        value.isVariable() ? folding_.definerOf(value.terms[0].name) : nullptr;
    if (llvm::isa_and_present<llvm::CallInst>(source) && folding_.isDirect(source))
      return out_.read(out_.cellAt(address));
    out_.store(inCells(value), address);
  }

  void emitChoice(const CellName& to, const std::function<void(const Targets&)>& test,
                  const Sum& ifTrue, const Sum& ifFalse) {
    out_.choose(test, [&] { out_.assign(to, ifTrue); }, [&] { out_.assign(to, ifFalse); });
  }

  void branchOn(const llvm::Value* condition, const Targets& targets) {
    if (folding_.isFused(condition)) return emitTest(*llvm::cast<Instruction>(condition), targets);
    out_.branch(sumOf(condition) + 1, targets);
  }

  void emitTest(const Instruction& condition, const Targets& targets) {
    if (const auto* comparison = llvm::dyn_cast<ICmpInst>(&condition)) {
      return emitComparison(comparison->getPredicate(), operandOf(condition, 0),
                            operandOf(condition, 1), targets);
    }
    if (const llvm::Value* negated = complementedIn(condition)) {
      return branchOn(negated, targets.swapped());
    }
    if (condition.getOpcode() == Instruction::Xor) {
      return emitComparison(ICmpInst::ICMP_NE, operandOf(condition, 0), operandOf(condition, 1),
                            targets);
    }
    const Label second = out_.newLabel();
    branchOn(condition.getOperand(0), condition.getOpcode() == Instruction::And
                                          ? Targets{second, targets.ifFalse, second}
                                          : Targets{targets.ifTrue, second, second});
    out_.label(second);
    branchOn(condition.getOperand(1), targets);
  }

  void emitComparison(ICmpInst::Predicate predicate, const Operand& a, const Operand& b,
                      const Targets& targets) {
    if (predicate == ICmpInst::ICMP_EQ) return emitBranchIfEqual(out_, a, b, targets);
    if (ICmpInst::isGT(predicate)) {
      return emitComparison(ICmpInst::getSwappedPredicate(predicate), b, a, targets);
    }
    if (!ICmpInst::isLT(predicate)) {
      return emitComparison(ICmpInst::getInversePredicate(predicate), a, b, targets.swapped());
    }
    emitBranchIfLess(out_, a, b, ICmpInst::isSigned(predicate), targets);
  }

  struct Edge {
    std::vector<Assignment> phis;
    Label block;
    Label start;  ///< Of the code that sets the phis, or else of the block.
  };

  Edge edgeOf(const llvm::BranchInst& branch, unsigned successor) {
    const BasicBlock* to = branch.getSuccessor(successor);
    Edge edge{{}, blockLabels_.at(to), {}};
    for (const llvm::PHINode& phi : to->phis()) {
      if (!folding_.isEmitted(phi)) continue;
      const llvm::Value* incoming = phi.getIncomingValueForBlock(branch.getParent());
      Assignment assignment{cellOf(phi), sumOf(incoming)};
      if (assignment.changesNothing()) continue;
      if (branch.isUnconditional()) name(folding_.defines(phi).front());
      edge.phis.push_back(std::move(assignment));
    }
    edge.start = edge.phis.empty() ? edge.block : out_.newLabel();
    return edge;
  }

  void emitBranch(const llvm::BranchInst& branch) {
    if (branch.isUnconditional()) {
      const Edge edge = edgeOf(branch, 0);
      out_.assignInParallel(edge.phis);
      return out_.jump(edge.block);
    }
    std::vector<Edge> edges = {edgeOf(branch, 0), edgeOf(branch, 1)};
    Targets targets{edges[0].start, edges[1].start, nextLabel_};
    if (edges[0].block == nextLabel_) std::swap(edges[0], edges[1]);  // The last may fall through.
    std::erase_if(edges, [](const Edge& edge) { return edge.phis.empty(); });
    if (!edges.empty()) targets.next = edges.front().start;
    branchOn(branch.getCondition(), targets);
    for (const Edge& edge : edges) {
      out_.label(edge.start);
      out_.assignInParallel(edge.phis);
      out_.jump(edge.block);
    }
  }

  void emitCall(const llvm::CallInst& call) {
    if (const auto intrinsic = ir::intrinsicOf(&call)) return emitIntrinsic(*intrinsic, call);
    const llvm::Function& callee = *call.getCalledFunction();
    if (callee.isDeclaration()) refuse(callee.getName().str());

    const std::vector<Charge> charges = chargesFor(callee);
    for (const auto& [budget, amount] : charges) {
      out_.subtractAndJump(amount, budget, program_.stackFaultLabel(call));
    }
    const std::vector<CellName> saved = savedAround(call);
    for (const CellName& cell : saved) out_.macro("push", {cell});
    std::vector<Assignment> arguments;
    for (const llvm::Use& argument : call.args()) {
      arguments.push_back({program_.slotOf(callee, argument.getOperandNo()), sumOf(argument)});
    }
    out_.assignInParallel(arguments);
    out_.call(program_.labelOf(callee));
    for (const CellName& cell : llvm::reverse(saved)) out_.macro("pop", {cell});
    for (const auto& [budget, amount] : charges) out_.assign(budget, Sum::of(budget) + amount);
    if (!call.use_empty()) out_.assign(cellOf(call), -Sum::of(kAnswer));
  }

  /// What a call takes from a limit on recursion. The budget holds one more than is left.
  struct Charge {
    CellName budget;
    uint64_t amount = 0;
  };

  std::vector<Charge> chargesFor(const llvm::Function& callee) {
    const std::optional<uint64_t> cells = program_.recursion().stackCells(callee);
    if (!cells) return {};
    std::vector<Charge> charges = {
        {out_.variable("_calls_left", std::to_string(port::kMaxCallDepth + 1)), 1}};
    if (*cells > 0) {
      charges.push_back(
          {out_.variable("_stack_left", std::to_string(port::kMaxStackCells + 1)), *cells});
    }
    return charges;
  }

  std::vector<CellName> savedAround(const llvm::CallInst& call) {
    const auto slots = frame_.saved.find(&call);
    if (slots == frame_.saved.end()) return {};
    out_.useLibrary("stack");
    std::vector<CellName> cells = {Assembly::exitOf(name_)};
    for (const unsigned slot : slots->second) cells.push_back(cells_[slot]);
    return cells;
  }

  void emitIntrinsic(ir::Intrinsic intrinsic, const llvm::CallInst& call) {
    using enum ir::Intrinsic;
    const auto argument = [&](unsigned index) { return sumOf(call.getArgOperand(index)); };
    switch (intrinsic) {
      case Input:
      case PrivateInput:
        return emitInput(call);
      case Allocate:
        // Through a register, since the result may share its cell with the size.
        out_.assign(kFirst, Sum::of(kMinusTop));
        out_.assign(kMinusTop, Sum::of(kMinusTop) - argument(0));
        return out_.assign(cellOf(call), -Sum::of(kFirst));
      case Clear:
        return emitClear(out_, argument(0), ir::constantArgument(call, 1));
      case Print:
        return program_.record(port::Tag::Print, {argument(0)});
      case Output:
        return program_.record(port::Tag::Value, {argument(0), argument(1)});
      case Exit:
        program_.record(port::Tag::Exit, {argument(0)});
        return out_.halt();
      case Fault:
        return emitFault(call);
      case PrivateFault:
        return program_.record(port::Tag::PrivateFault, {argument(1), argument(0)});
      case CipherScale:
        return emitScaling(call);
      case CipherLift:
        program_.record(port::Tag::Lift, {argument(0)});
        return out_.read(cellOf(call));
      case Random:
        program_.record(port::Tag::Random, {argument(0)});
        return out_.read(cellOf(call));
      case Select:
        return emitSelect(call);
      case Product:
        program_.record(port::Tag::Product,
                        {boundOf(call, 0), argument(0), boundOf(call, 1), argument(1)});
        return out_.read(cellOf(call));
      case Split:
        return emitSplit(call);
      default:
        refuse(call.getCalledFunction()->getName().str());
    }
  }

  void emitScaling(const llvm::CallInst& call) {
    const Sum value = sumOf(call.getArgOperand(0));
    const auto [factor, range] = operandOf(call, 1);
    if (program_.embedsG()) return emitScale(out_, cellOf(call), value, factor);
    int width = 0;
    if (ir::takesHostsOwn(call) && !factor.isNumber()) {
      width = std::max(static_cast<int>(range.width()), 1) * (range.mayBeNegative() ? -1 : 1);
    }
    program_.record(port::Tag::Scale, {Sum::ofNumber(width), value, factor});
    if (width != 0) out_.write(boundOf(call, 0));
    out_.read(cellOf(call));
  }

  void emitInput(const llvm::CallInst& call) {
    if (folding_.isDirect(&call)) return;
    out_.read(cellOf(call));
    const unsigned bits = bitsOf(call.getType());
    if (!isPlainInput(call)) emitWrap(out_, {cellOf(call), bits, Interval::ofUnsigned(bits)});
  }

  void emitFault(const llvm::CallInst& call) {
    const llvm::Value* happens = call.getArgOperand(0);
    if (folding_.rangeOf(happens).low == 0) return;
    const Label passed = out_.newLabel();
    branchOn(happens, {program_.faultLabel(ir::constantArgument(call, 1)), passed, passed});
    out_.label(passed);
  }

  static Sum boundOf(const llvm::CallInst& call, unsigned index) {
    return Sum::ofNumber(ir::boundOf(call, index).encode());
  }

  void emitSplit(const llvm::CallInst& call) {
    program_.record(port::Tag::Split, {Sum::ofNumber(call.arg_size() - 1), boundOf(call, 0)});
    for (const llvm::Use& item : call.args()) out_.write(sumOf(item));
    for (const Temporary answer : folding_.defines(call)) out_.read(cellOf(answer));
  }

  void emitSelect(const llvm::CallInst& call) {
    Selection selection{sumOf(call.getArgOperand(1)), {}, ir::constantArgument(call, 0), {}, {}};
    for (unsigned index = 0; index + 1 < call.arg_size(); ++index) {
      selection.bounds.push_back(ir::boundOf(call, index));
    }
    for (const llvm::Use& value : llvm::drop_begin(call.args(), 2)) {
      selection.values.push_back(sumOf(value));
    }
    for (const Temporary answer : folding_.defines(call)) {
      selection.answers.push_back(cellOf(answer));
    }
    selection.testsZero = ir::isTestOfZero(call);
    program_.select(selection);
  }

  ProgramEmitter& program_;
  Assembly& out_;
  const llvm::Function& function_;
  const Label& name_;
  Folding folding_;
  Frame frame_;
  uint64_t stackCells_;
  uint64_t unplacedCells_;  ///< The part of them that no `alloca` has taken yet.
  Label epilogue_;
  std::vector<CellName> cells_;                               ///< By slot.
  llvm::DenseMap<const llvm::Value*, CellName> directCells_;  ///< By load.
  llvm::DenseMap<const BasicBlock*, Label> blockLabels_;
  Label nextLabel_;
};

}  // namespace

void emitFunction(ProgramEmitter& program, llvm::Function& function) {
  FunctionEmitter(program, function).run();
}

}  // namespace secc::backend::codegen
