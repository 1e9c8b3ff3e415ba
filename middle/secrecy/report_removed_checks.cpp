
#include <map>

#include "middle/diagnostic_kinds.h"
#include "middle/fold.h"
#include "middle/secrecy/explain.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// These keep the search short; past them a check is only not warned of.
constexpr unsigned kDeepestSearch = 16;
constexpr size_t kMostCallsOfOneFunction = 32;

/// The values of something that only ever holds constants and copies of private inputs.
struct Copies {
  ConstantRange range;
  const InputDeclaration* input = nullptr;  ///< One of them, if there is any.

  void add(const Copies& more) {
    range = range.unionWith(more.range);
    if (input == nullptr) input = more.input;
  }
};

using MaybeCopies = std::optional<Copies>;

/// Whether two expressions are written alike, but for their fault sites.
bool isAlike(const Value* first, const Value* second, unsigned depth = 0) {
  first = originOf(first);
  second = originOf(second);
  if (first == second) return true;
  const auto* left = dyn_cast<Instruction>(first);
  const auto* right = dyn_cast<Instruction>(second);
  if (left == nullptr || right == nullptr || depth == kDeepestSearch ||
      !left->isSameOperationAs(right) || isa<PHINode, AllocaInst>(left)) {
    return false;
  }
  const unsigned operands = isIntrinsic(left, Intrinsic::Element) ? 2 : left->getNumOperands();
  return llvm::all_of(llvm::seq(operands), [&](unsigned operand) {
    return isAlike(left->getOperand(operand), right->getOperand(operand), depth + 1);
  });
}

/// In `x == 0 || x == 1` and its like, the constant that x is known not to be when `test` runs.
const ConstantInt* excludedBefore(const ICmpInst& test) {
  const BasicBlock* before = test.getParent()->getSinglePredecessor();
  const auto* branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  if (!test.isEquality() || branch == nullptr || branch->isUnconditional()) return nullptr;
  const auto* earlier = dyn_cast<ICmpInst>(branch->getCondition());
  const bool held = branch->getSuccessor(0) == test.getParent();
  if (earlier == nullptr ||
      earlier->getPredicate() != (held ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ) ||
      earlier->getOperand(1) == test.getOperand(1) ||
      !isAlike(earlier->getOperand(0), test.getOperand(0))) {
    return nullptr;
  }
  return dyn_cast<ConstantInt>(earlier->getOperand(1));
}

/// Follows values back through conversions, locals, memory, parameters and results.
class CopyFinder {
 public:
  explicit CopyFinder(const Secrecy& secrecy) : secrecy_(secrecy) {}

  /// With the parameters that `call` passes, or else those of the first call.
  MaybeCopies of(Site site, Site call = {}, unsigned depth = 0) {
    const auto& [instance, value] = site;
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
      return Copies{constant->getValue()};
    }
    if (++depth > kDeepestSearch || !value->getType()->isIntegerTy()) return std::nullopt;
    if (const auto* parameter = dyn_cast<Argument>(value)) {
      if (!call && !instance->liveCalls.empty()) call = instance->liveCalls.front();
      return call ? of(call.operand(parameter->getArgNo()), {}, depth) : std::nullopt;
    }
    const auto* instruction = dyn_cast<Instruction>(value);
    return instruction != nullptr ? ofResult(*instance, *instruction, call, depth) : std::nullopt;
  }

 private:
  MaybeCopies ofResult(const Instance& instance, const Instruction& instruction, Site call,
                       unsigned depth) {
    const unsigned width = instruction.getType()->getIntegerBitWidth();
    if (isIntrinsic(&instruction, Intrinsic::PrivateInput)) {
      const uint64_t number = ir::constantArgument(cast<CallInst>(instruction), 0);
      return Copies{ConstantRange::getFull(width), &secrecy_.program->manifest.inputs[number]};
    }
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      return ofLoad(instance, *load, depth);
    }
    if (const Instance* callee = instance[instruction].callee) {
      const Value* result = callee->procedure.function.back().back().getOperand(0);
      return of({callee, result}, {&instance, &instruction}, depth);
    }
    const auto* conversion = dyn_cast<CastInst>(&instruction);
    if (conversion == nullptr && originOf(&instruction) == &instruction) return std::nullopt;
    MaybeCopies copies = of({&instance, instruction.getOperand(0)}, call, depth);
    if (!copies) return std::nullopt;
    if (conversion == nullptr) {
      // The first value of something like `lowest = 1000` is no limit.
      const Instruction* last = instance.procedure.localOf(instruction).lastAssignment;
      return copies->input != nullptr || last == nullptr || last == &instruction ? copies
                                                                                 : std::nullopt;
    }
    const ConstantRange converted = copies->range.castOp(conversion->getOpcode(), width);
    // What is cut down to a narrower type is no longer the input.
    if (converted.isFullSet()) return std::nullopt;
    return Copies{converted, copies->input};
  }

  MaybeCopies ofLoad(const Instance& instance, const LoadInst& load, unsigned depth) {
    const FieldSet fields = secrecy_.pointeesOf(instance, load.getPointerOperand());
    Copies all{ConstantRange::getEmpty(load.getType()->getIntegerBitWidth())};
    for (const FieldId id : fields) {
      // A field that is reached again on the way stays unknown.
      if (held_.try_emplace(id).second) held_[id] = ofField(id, *load.getType(), depth);
      if (!held_[id]) return std::nullopt;
      all.add(*held_[id]);
    }
    return all;
  }

  MaybeCopies ofField(FieldId id, Type& type, unsigned depth) {
    Copies all{APInt(type.getIntegerBitWidth(), 0)};
    const Value* object = secrecy_.fields[id].object->address;
    if (const auto* global = dyn_cast<GlobalVariable>(object)) {
      const bool isScalar = ir::cellsOf(*global) == 1;
      if (!isScalar && !global->getInitializer()->isNullValue()) return std::nullopt;
      all.range = cast<ConstantInt>(initialValue(*global, 0, &type))->getValue();
    }
    for (const Site& store : secrecy_.fields[id].liveStores) {
      const MaybeCopies copies = of(store.operand(0), {}, depth);
      if (!copies) return std::nullopt;
      all.add(*copies);
    }
    return all;
  }

  const Secrecy& secrecy_;
  std::map<FieldId, MaybeCopies> held_;
};

/// Reports `test` if, within `call`, it compares an input with a constant to a foregone result.
void check(CopyFinder& finder, const Instance& instance, const ICmpInst& test, Site call,
           Diagnostics& diagnostics) {
  MaybeCopies left = finder.of({&instance, test.getOperand(0)}, call);
  const MaybeCopies right = left ? finder.of({&instance, test.getOperand(1)}, call) : std::nullopt;
  if (!right) return;
  const bool isOnLeft = left->input != nullptr;
  const InputDeclaration* input = isOnLeft ? left->input : right->input;
  if (input == nullptr || !(isOnLeft ? right : left)->range.isSingleElement()) return;
  if (const ConstantInt* excluded = excludedBefore(test); excluded != nullptr && isOnLeft) {
    left->range = left->range.difference(excluded->getValue());
  }
  const bool holds = left->range.icmp(test.getPredicate(), right->range);
  if (!holds && !left->range.icmp(test.getInversePredicate(), right->range)) return;
  diagnostics.report(diagnostic::kRemovedRangeCheck, ir::locationOf(test),
                     "the type of the private input " + quoted(input->name) +
                         " makes this test always " + (holds ? "true" : "false") +
                         ", so it is removed; to catch a value that was encrypted outside its "
                         "type, run `secc exec --validate`");
}

}  // namespace

void reportRemovedChecks(const Secrecy& secrecy, Diagnostics& diagnostics) {
  CopyFinder finder(secrecy);
  for (const Instance* instance : secrecy.live) {
    for (const Instruction& instruction : llvm::instructions(instance->procedure.function)) {
      const auto* test = dyn_cast<ICmpInst>(&instruction);
      if (test == nullptr || !instance->isPrivate(test)) continue;
      const bool isByUser = ir::purposeOf(*test) && !isInLibrary(ir::locationOf(*test));
      if (!isByUser) continue;
      for (const Site call : ArrayRef(instance->liveCalls).take_front(kMostCallsOfOneFunction)) {
        check(finder, *instance, *test, call, diagnostics);
      }
    }
  }
}

}  // namespace secc::middle
