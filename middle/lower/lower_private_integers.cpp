#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include <vector>

#include "middle/lower/lower.h"
#include "middle/lower/operators.h"
#include "middle/marks.h"
#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/image/real_format.h"
#include "support/ir/big_numbers.h"
#include "support/ir/fresh_pages.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// What the functions of a module agree on, and the edits that wait until all are lowered, since
/// the analyses speak of the old instructions.
struct Agreement {
  Agreement(Module& module, const Target& target);

  /// Whether a carrier that holds its very value holds it as a signed number.
  bool isSigned(const Value* carrier) const {
    return sharedWithOpenLoads.contains(carrier) || negativeFromTheStart.contains(carrier) ||
           analyses.signedness.isSigned(carrier);
  }

  Analyses analyses;
  MaskBounds bounds;
  /// Open integers lie in their cells as signed numbers, so these regions are read that way.
  DenseSet<const Value*> sharedWithOpenLoads;
  DenseSet<const Value*> negativeFromTheStart;
  unsigned regionCount;

  llvm::MapVector<Function*, Function*> functions;
  std::vector<std::pair<Value*, Value*>> openResults;
  std::vector<Instruction*> replaced;
  std::vector<std::pair<Instruction*, unsigned>> newRegions;
};

Agreement::Agreement(Module& module, const Target& target)
    : analyses(module, target), bounds(module, analyses), regionCount(countRegions(module)) {
  for (const GlobalVariable& global : module.globals()) {
    Interval initial;
    for (const ir::InitialValue& cell : ir::initialValuesOf(global))
      initial = initial.hull({cell.value, cell.value});
    for (const unsigned region : regionsOf(global)) {
      const Value* carrier = analyses.carriers.ofRegion(region);
      if (initial.mayBeNegative()) negativeFromTheStart.insert(carrier);
      if (analyses.privateValues.containsRegion(region))
        bounds.write(carrier, initial.clampedTo(Interval::ofSigned(widthOf(carrier))));
    }
  }
  for (const Instruction& instruction : instructionsIn(module)) {
    if (isa<LoadInst>(instruction) && !analyses.privateValues.contains(&instruction)) {
      sharedWithOpenLoads.insert(analyses.carriers.readBy(&instruction));
    }
  }
}

/// Lowers the instructions of one function in place, beside the old ones.
class FunctionLowering {
 public:
  FunctionLowering(Agreement& agreement, Function& function)
      : agreement_(agreement),
        analyses_(agreement.analyses),
        function_(function),
        cipher_(ir::cipherType(function.getContext())),
        emitter_(function),
        circuit_(emitter_, agreement.bounds, analyses_.target),
        values_(analyses_, emitter_, circuit_),
        operators_(analyses_, emitter_, circuit_, values_) {}

  void run() {
    // Listed first: what the lowering adds must not be visited.
    std::vector<Instruction*> order;
    for (const llvm::DomTreeNode* node : llvm::depth_first(emitter_.dominators.getRootNode())) {
      llvm::append_range(order, llvm::make_pointer_range(*node->getBlock()));
    }
    for (Instruction* instruction : order) {
      if (isa<PHINode>(instruction) && isPrivate(instruction))
        addCarriers(*cast<PHINode>(instruction));
    }
    builder().SetInsertPoint(order.front());
    for (const auto& [old, fresh] :
         llvm::zip(function_.args(), agreement_.functions[&function_]->args())) {
      if (isPrivate(&old)) {
        read(&old, &fresh);
      } else {
        agreement_.openResults.emplace_back(&old, &fresh);
      }
    }
    for (Instruction* instruction : order) {
      builder().SetInsertPoint(instruction);
      if (lower(*instruction)) agreement_.replaced.push_back(instruction);
    }
  }

 private:
  IRBuilder<llvm::NoFolder>& builder() { return emitter_.builder; }
  bool isPrivate(const Value* value) const { return analyses_.privateValues.contains(value); }

  // Carriers.

  void read(const Value* value, Value* ciphertext) {
    const Value* carrier = analyses_.carriers.readBy(value);
    Interval bounds = ir::toInterval(analyses_.ranges.of(carrier), agreement_.isSigned(carrier));
    if (const std::optional<LateGroup> group = analyses_.lateWrapping.groupOf(carrier)) {
      bounds = {-group->held, group->held};
    }
    const Value* holder = isa<PHINode>(value) ? ciphertext : carrier;
    values_.define(value, {{held(ciphertext, holder), bounds}, widthOf(value)});
  }

  AffineExpr held(Value* ciphertext, const Value* holder) {
    return circuit_.atomOf(ciphertext, agreement_.bounds.read(holder));
  }

  Value* handedTo(const Value* holder, const AffineExpr& form) {
    agreement_.bounds.write(holder, form, *builder().GetInsertBlock());
    return circuit_.materialise(form);
  }

  AffineExpr carried(const Use& use) {
    const Value* carrier = analyses_.carriers.writtenBy(use);
    return analyses_.lateWrapping.groupOf(carrier)
               ? values_.entering(use, carrier).number.form
               : values_.exact(use, agreement_.isSigned(carrier)).form;
  }

  Value* written(const Use& use) {
    return handedTo(analyses_.carriers.writtenBy(use), carried(use));
  }

  bool carriesBits(const PHINode& phi) const {
    return widthOf(&phi) > 1 && analyses_.bitUse.staysBits(&phi) &&
           !analyses_.lateWrapping.groupOf(&phi);
  }

  void addCarriers(PHINode& phi) {
    builder().SetInsertPoint(&phi);
    const unsigned count = carriesBits(phi) ? analyses_.ranges.of(&phi).getActiveBits() : 1;
    std::vector<PHINode*>& carriers = phis_[&phi];
    while (carriers.size() < count)
      carriers.push_back(builder().CreatePHI(cipher_, phi.getNumIncomingValues()));
  }

  void readPhi(const PHINode& phi) {
    builder().SetInsertPoint(builder().GetInsertBlock()->getFirstNonPHI());
    if (!carriesBits(phi)) return read(&phi, phis_[&phi].front());
    Bits bits(widthOf(&phi));
    for (const auto& [bit, carrier] : llvm::zip(bits, phis_[&phi])) bit = held(carrier, carrier);
    values_.define(&phi, std::move(bits));
  }

  void writePhis(BasicBlock& successor) {
    BasicBlock* from = builder().GetInsertBlock();
    for (const PHINode& phi : successor.phis()) {
      if (!isPrivate(&phi)) continue;
      const Use& use = phi.getOperandUse(phi.getBasicBlockIndex(from));
      const std::vector<PHINode*>& carriers = phis_[&phi];
      if (!carriesBits(phi)) {
        carriers.front()->addIncoming(handedTo(carriers.front(), carried(use)), from);
        continue;
      }
      for (const auto& [carrier, bit] : llvm::zip(carriers, values_.bits(use, carriers.size()))) {
        carrier->addIncoming(handedTo(carrier, bit), from);
      }
    }
  }

  // Instructions. Each function tells whether it replaced the instruction.

  bool lowerAccess(Instruction& access) {
    const unsigned region = regionOf(access);
    if (!analyses_.privateValues.containsRegion(region)) return false;
    const bool isLoad = isa<LoadInst>(access);
    if (!isPrivate(isLoad ? &access : access.getOperand(0)) &&
        agreement_.sharedWithOpenLoads.contains(analyses_.carriers.ofRegion(region))) {
      // Some pointer may lead to this open array or to a private one. No ciphertext gets here.
      agreement_.newRegions.emplace_back(&access, agreement_.regionCount + region);
      if (!isLoad) {
        agreement_.bounds.write(
            analyses_.carriers.ofRegion(region),
            agreement_.bounds.ofOpen(access.getOperand(0), *access.getParent(), true));
      }
      return false;
    }
    Value* address = llvm::getLoadStorePointerOperand(&access);
    if (isLoad) {
      LoadInst* load = emitLoad(builder(), cipher_, address, region, false);
      if (agreement_.sharedWithOpenLoads.contains(analyses_.carriers.ofRegion(region)))
        setOpenRegion(*load, agreement_.regionCount + region);
      read(&access, load);
    } else {
      emitStore(builder(), written(access.getOperandUse(0)), address, region);
    }
    return true;
  }

  bool lowerCall(CallInst& call) {
    Function* callee = agreement_.functions[call.getCalledFunction()];
    SmallVector<Value*> arguments;
    for (const auto& [use, parameter] : llvm::zip(call.args(), callee->args())) {
      arguments.push_back(ir::isCipher(parameter.getType()) ? written(use) : use.get());
    }
    CallInst* lowered = builder().CreateCall(callee, arguments);
    if (isPrivate(&call)) {
      read(&call, lowered);
    } else {
      agreement_.openResults.emplace_back(&call, lowered);
    }
    return true;
  }

  void lowerPrint(const CallInst& print) {
    const Printed printed = analyses_.bitUse.printedBy(print);
    port::ValueFormat format{printed.bits, printed.isSigned, false, isMarkedPrivate(print)};
    const auto scale =
        static_cast<int64_t>(print.arg_size() > 3 ? ir::constantArgument(print, 3) : 0);
    const auto send = [&](Value* number) {
      return ir::emit(builder(), Intrinsic::Output, nullptr,
                      {builder().getInt32(format.encode() + scale), number});
    };
    Value* value = printed.value;
    if (!isPrivate(value)) {
      send(builder().CreateTrunc(value, builder().getIntNTy(printed.bits)));
      return;
    }
    const Integer integer = print.arg_size() > 3
                                ? Integer{values_.exact(value, true), widthOf(value)}
                                : values_.congruent(value);
    format.isPrivate = true;
    format.isExact = printed.isSigned && integer.isExact(printed.bits, true);
    const AffineExpr& form = integer.number.form;
    Instruction* output = send(circuit_.materialise(form));
    MaskBounds& bounds = agreement_.bounds;
    if (format.isExact) bounds.addOperand(*output, form);
    bounds.overflows().notePrint(print, value, bounds.nodeOf(form), *output);
  }

  bool defineInput(const CallInst& call, Value* ciphertext, bool isSigned) {
    const Interval type = Interval::ofType(widthOf(&call), isSigned);
    values_.define(&call, {{circuit_.atomOf(ciphertext, type), type}, widthOf(&call)});
    return true;
  }

  bool lowerIntrinsic(CallInst& call, Intrinsic intrinsic) {
    switch (intrinsic) {
      case Intrinsic::PrivateInput:
      case Intrinsic::PrivateConstant: {
        const bool isSigned = cast<ConstantInt>(call.getArgOperand(1))->isOne();
        Value* input = ir::emit(builder(), intrinsic, cipher_, {call.getArgOperand(0)});
        if (call.arg_size() > 2) {
          Value* addend = circuit_.materialise(values_.exact(call.getArgOperand(2), isSigned).form);
          input = ir::emit(builder(), Intrinsic::CipherAdd, cipher_, {input, addend});
        }
        return defineInput(call, input, isSigned);
      }
      case Intrinsic::Random:
        return defineInput(
            call, ir::emit(builder(), intrinsic, cipher_, {builder().getInt32(widthOf(&call))}),
            false);
      case Intrinsic::PrintValue:
        lowerPrint(call);
        return true;
      case Intrinsic::PrivateFault:
        if (const AffineExpr happens = values_.bit(call.getArgOperand(0)); happens != 0) {
          agreement_.bounds.addFault(
              *ir::emit(builder(), intrinsic, nullptr,
                        {circuit_.materialise(happens), call.getArgOperand(1)}));
        }
        return true;
      default:
        return lowerOperator(call);
    }
  }

  bool lowerOperator(Instruction& operation) {
    if (isPrivate(&operation)) operators_.lower(operation);
    return isPrivate(&operation);
  }

  bool lowerTerminator(Instruction& terminator) {
    for (BasicBlock* successor : llvm::successors(&terminator)) writePhis(*successor);
    if (!isa<ReturnInst>(terminator) ||
        !ir::isCipher(agreement_.functions[&function_]->getReturnType())) {
      return false;
    }
    builder().CreateRet(written(terminator.getOperandUse(0)));
    return true;
  }

  bool lower(Instruction& instruction) {
    if (instruction.isTerminator()) return lowerTerminator(instruction);
    if (isa<LoadInst, StoreInst>(instruction)) return lowerAccess(instruction);
    if (auto* call = dyn_cast<CallInst>(&instruction)) {
      const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(call);
      return intrinsic ? lowerIntrinsic(*call, *intrinsic) : lowerCall(*call);
    }
    const auto* phi = dyn_cast<PHINode>(&instruction);
    if (phi == nullptr) return lowerOperator(instruction);
    if (isPrivate(phi)) readPhi(*phi);
    return isPrivate(phi);
  }

  Agreement& agreement_;
  const Analyses& analyses_;
  Function& function_;
  Type* cipher_;
  Emitter emitter_;
  Circuit circuit_;
  Representations values_;
  Operators operators_;
  std::map<const PHINode*, std::vector<PHINode*>> phis_;
};

/// An empty function like `old`, with ciphertexts for its private parameters and result.
Function* declareLowered(Function& old) {
  Type* cipher = ir::cipherType(old.getContext());
  SmallVector<Type*> parameters;
  for (const Argument& argument : old.args()) {
    parameters.push_back(isMarkedPrivate(argument) ? cipher : argument.getType());
  }
  Type* result = hasPrivateResult(old) && widthOf(&old) != 0 ? cipher : old.getReturnType();
  return Function::Create(llvm::FunctionType::get(result, parameters, false), old.getLinkage(), "",
                          old.getParent());
}

void applyEdits(const Agreement& agreement) {
  for (const auto& [access, region] : agreement.newRegions) setRegion(*access, region);
  for (const auto& [old, fresh] : agreement.openResults) old->replaceAllUsesWith(fresh);
  for (Instruction* instruction : agreement.replaced) instruction->dropAllReferences();
  for (Instruction* instruction : agreement.replaced) {
    ensure(instruction->use_empty(), "no open instruction uses a private value");
    instruction->eraseFromParent();
  }
  for (const auto& [old, fresh] : agreement.functions) {
    fresh->splice(fresh->end(), old);
    fresh->takeName(old);
    old->eraseFromParent();
  }
}

}  // namespace

OverflowChecks lowerPrivateIntegers(Module& module, const Target& target) {
  dropOpenOperandChecks(module);
  const auto functions = llvm::to_vector(llvm::make_pointer_range(definitionsIn(module)));
  // A conversion for a `phi` runs on its own edge only.
  for (Function* function : functions) llvm::SplitAllCriticalEdges(*function);
  Agreement agreement(module, target);
  for (Function* function : functions) agreement.functions[function] = declareLowered(*function);
  ir::useFreshPages();
  for (Function* function : functions) FunctionLowering(agreement, *function).run();
  OverflowChecks missing = agreement.bounds.finish();
  applyEdits(agreement);
  for (Instruction& instruction : instructionsIn(module)) setOrigin(instruction, std::nullopt);
  return missing;
}

}  // namespace secc::middle
