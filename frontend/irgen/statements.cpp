#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>

#include <unordered_map>

#include "frontend/diagnostic_kinds.h"
#include "frontend/irgen/code.h"
#include "frontend/irgen/operations.h"
#include "frontend/irgen/scopes.h"
#include "frontend/known_names.h"
#include "support/ir/intrinsics.h"

namespace secc::frontend {
namespace {

bool endsTheRun(const llvm::Instruction& instruction) {
  const std::optional<ir::Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
  return intrinsic == ir::Intrinsic::Exit ||
         (intrinsic == ir::Intrinsic::Fault &&
          instruction.getOperand(0) == llvm::ConstantInt::getTrue(instruction.getContext()));
}

bool isBound(const llvm::Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == ir::Intrinsic::Bound;
}

/// Whether some path from the start of its function runs to the end of `target`. A path stops at
/// `exit`, at a fault that is certain, and at an exhausted `bound`.
bool mayRunThrough(const BasicBlock& target) {
  llvm::DenseSet<const BasicBlock*> seen;
  std::vector<const BasicBlock*> pending = {&target.getParent()->getEntryBlock()};
  while (!pending.empty()) {
    const BasicBlock* block = pending.back();
    pending.pop_back();
    if (!seen.insert(block).second || llvm::any_of(*block, endsTheRun)) continue;
    if (block == &target) return true;
    const int faultingSides = llvm::any_of(*block, isBound) ? 1 : 0;
    llvm::append_range(pending, llvm::drop_begin(llvm::successors(block), faultingSides));
  }
  return false;
}

class BodyEmitter {
 public:
  BodyEmitter(ModuleEmitter& module, const Variant& variant)
      : function_(*variant.function),
        emitted_(*module.functionFor(variant)),
        out_(module, emitted_, function_.location, variant),
        scopes_(out_, function_),
        return_(out_.newBlock("return")) {}

  void run() {
    const Type& type = function_.result;
    auto* argument = emitted_.arg_begin();
    if (type.isStruct()) result_ = {argument++, type, function_.name};
    if (type.isScalar()) result_ = makeTemporary(out_, type, function_.name);
    // Also the 0 that a missing `return` gives is private.
    if (type.isNumber() && type.secrecy() == Qualifier::Private) {
      store(out_, result_, {llvm::Constant::getNullValue(emitted_.getReturnType()), type});
    }
    for (const Variable* parameter : function_.parameters) receive(*parameter, *argument++);
    out_.body() = {[this](const Block& block) { emit(block); }, [this] { leaveFor(return_); },
                   argument != emitted_.arg_end() ? argument : nullptr};
    for (const Variable* local : function_.skippable) clear(out_, out_.placeOf(*local));
    if (function_.body) emit(*function_.body);
    const BasicBlock& last = *out_.GetInsertBlock();
    out_.at(function_.end);
    scopes_.leave(0);
    scopes_.startTarget(return_);
    if (type.isScalar()) {
      out_.CreateRet(out_.CreateLoad(emitted_.getReturnType(), result_.address));
    } else {
      out_.CreateRetVoid();
    }
    if (!type.isVoid() && function_.name != "main" && mayRunThrough(last)) warnOfMissingReturn();
    scopes_.finish();
    out_.finish();
    if (function_.hasGoto) orderOrRefuse();
  }

 private:
  /// The hidden state of a `bound`.
  struct Budget {
    Typed limit;
    Place iterations;
  };

  void warnOfMissingReturn() {
    out_.module().reporter().report(
        kMissingReturn, function_.end,
        code(function_.name) + " may reach its end without a `return`, and then gives 0");
  }

  void orderOrRefuse() {
    const llvm::Instruction* jump = orderBlocks(emitted_);
    if (jump == nullptr) return;
    if (function_.reach->isReached) {
      const llvm::DebugLoc& place = jump->getDebugLoc();
      reportExcluded(kGoto, "`goto` makes a loop here that has two entrances",
                     {function_.end.file, place.getLine(), place.getCol()},
                     out_.module().reporter());
    }
    // It never runs, so any valid body will do.
    for (BasicBlock& block : emitted_) block.dropAllReferences();
    emitted_.erase(emitted_.begin(), emitted_.end());
    llvm::IRBuilder<> builder(BasicBlock::Create(emitted_.getContext(), "entry", &emitted_));
    builder.SetCurrentDebugLocation(out_.module().debugLocation(function_.end, emitted_));
    llvm::Type* result = emitted_.getReturnType();
    builder.CreateRet(result->isVoidTy() ? nullptr : llvm::Constant::getNullValue(result));
  }

  BasicBlock* blockAt(Label label) {
    BasicBlock*& block = labels_[label.number];
    if (block == nullptr) block = out_.newBlock("label");
    return block;
  }

  void emit(Label node, Location /*location*/) { scopes_.startTarget(blockAt(node)); }

  void emit(const Goto& node, Location /*location*/) { leaveFor(blockAt(node.target)); }

  void receive(const Variable& parameter, llvm::Argument& argument) {
    argument.setName(parameter.name);
    if (parameter.type.isStruct()) return out_.bind(parameter, &argument);
    out_.at(parameter.location);
    Place place = out_.placeOf(parameter);
    // The caller has made the promise.
    if (place.type.secrecy() == Qualifier::Open) place.type = place.type.unqualified();
    store(out_, place, {&argument, parameter.type});
    for (const Variable* local : parameter.regrouping) emitDefinition(out_, *local);
  }

  void emit(const Block& block) {
    for (const Statement& statement : block) {
      out_.at(statement.location);
      std::visit([&](const auto& node) { emit(node, statement.location); }, statement.node);
      if (statement.depthAfter != UINT_MAX) scopes_.leave(statement.depthAfter + 1);
    }
  }

  void emit(const ExpressionPtr& node, Location /*location*/) { emitExpression(out_, *node); }

  void emit(const Definition& node, Location /*location*/) { scopes_.define(*node.variable); }

  void emit(const If& node, Location location) {
    BasicBlock* then = out_.newBlock("if.then");
    BasicBlock* end = out_.newBlock("if.end");
    BasicBlock* otherwise = node.otherwise.empty() ? end : out_.newBlock("if.else");
    emitBranch(out_, *node.condition, then, otherwise, {{ir::Role::Statement, "if"}, location});
    out_.start(then);
    emit(node.then);
    if (!node.otherwise.empty()) {
      out_.jump(end);
      out_.start(otherwise);
      emit(node.otherwise);
    }
    out_.start(end);
  }

  void emit(const Switch& node, Location location) {
    const Typed value = emitExpression(out_, *node.value);
    out_.at(location);
    for (const Variable* local : node.skippable) {
      scopes_.allowSkipping(*local);
      clear(out_, out_.placeOf(*local));
    }
    BasicBlock* end = out_.newBlock("switch.end");
    BasicBlock* fallback = end;
    for (const Section& section : node.sections) {
      if (section.isDefault) fallback = blockAt(section.start);
      for (const Case& label : section.cases) emitCaseTest(value, label, blockAt(section.start));
    }
    leaveFor(fallback);
    breakTargets_.push_back(end);
    emit(node.body);
    breakTargets_.pop_back();
    scopes_.startTarget(end);
  }

  void emitCaseTest(const Typed& value, const Case& label, BasicBlock* entry) {
    const auto compare = [&](Operator op, uint64_t bound) {
      Value* constant =
          llvm::ConstantInt::get(value.value->getType(), bound, value.type.format().isSigned);
      return emitComparison(out_, op, value, {constant, value.type});
    };
    const ir::Purpose purpose{ir::Role::Statement, "switch"};
    BasicBlock* next = out_.newBlock("switch.next");
    if (label.first != label.last) {
      BasicBlock* upper = out_.newBlock("switch.range");
      out_.branch(compare(Operator::GreaterOrEqual, label.first), upper, next, purpose);
      out_.start(upper);
    }
    out_.branch(
        compare(label.first == label.last ? Operator::Equal : Operator::LessOrEqual, label.last),
        entry, next, purpose);
    out_.start(next);
  }

  void emit(const Loop& node, Location location) {
    const std::optional<Budget> budget =
        node.bound != nullptr ? std::optional(startBudget(node)) : std::nullopt;
    const BranchOrigin origin{{ir::Role::Statement, std::string(node.keyword)}, location};
    const bool testsLast = node.keyword == "do";
    BasicBlock* head = out_.newBlock("loop");
    BasicBlock* next = out_.newBlock("loop.next");
    BasicBlock* end = out_.newBlock("loop.end");
    const auto emitTest = [&](const char* name) {
      BasicBlock* passed = out_.newBlock(name);
      emitBranch(out_, *node.condition, passed, end, origin);
      out_.start(passed);
    };

    out_.at(location);
    out_.start(head);
    if (node.condition != nullptr && !testsLast) emitTest("loop.body");
    if (budget) spend(*budget, node.boundLocation, end);
    breakTargets_.push_back(end);
    continueTargets_.push_back(next);
    emit(node.body);
    continueTargets_.pop_back();
    breakTargets_.pop_back();
    scopes_.startTarget(next);
    if (testsLast) emitTest("loop.again");
    if (node.step != nullptr) emitExpression(out_, *node.step);
    out_.at(location);
    out_.jump(head);
    scopes_.startTarget(end);
  }

  Budget startBudget(const Loop& node) {
    const Typed limit = emitExpression(out_, *node.bound);
    out_.at(node.boundLocation);
    const Type type = limit.type.isLike(Type::sizeType()) ? Type::sizeType() : Type::longType();
    return {emitConversion(out_, limit, type), makeTemporary(out_, type, "iterations")};
  }

  void spend(const Budget& budget, Location location, BasicBlock* end) {
    out_.at(location);
    const Typed iterations = load(out_, budget.iterations);
    Value* exhausted = emitComparison(out_, Operator::GreaterOrEqual, iterations, budget.limit);
    out_.call(ir::Intrinsic::Bound, nullptr,
              {exhausted, out_.faultSite("the loop needs more iterations than its `bound`")});
    BasicBlock* within = out_.newBlock("loop.within");
    out_.branch(exhausted, end, within, {ir::Role::Statement, "bound"});
    out_.start(within);
    store(out_, budget.iterations, out_.CreateNSWAdd(iterations.value, out_.getInt64(1)));
  }

  void emit(Jump node, Location /*location*/) {
    leaveFor((node == Jump::Break ? breakTargets_ : continueTargets_).back());
  }

  void emit(const Return& node, Location location) {
    if (node.value != nullptr) {
      const Typed value = emitExpression(out_, *node.value);
      out_.at(location);
      store(out_, result_, value, ir::Role::Result);
    }
    leaveFor(return_);
  }

  void leaveFor(BasicBlock* target) {
    scopes_.jump(target);
    out_.start(out_.newBlock("unreached"));
  }

  const Function& function_;
  llvm::Function& emitted_;
  Emitter out_;
  Scopes scopes_;
  BasicBlock* return_;
  Place result_;
  std::unordered_map<size_t, BasicBlock*> labels_;
  std::vector<BasicBlock*> breakTargets_;
  std::vector<BasicBlock*> continueTargets_;
};

}  // namespace

void emitFunctionBody(ModuleEmitter& module, const Variant& variant) {
  BodyEmitter(module, variant).run();
}

}  // namespace secc::frontend
