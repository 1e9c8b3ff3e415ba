#include "middle/linearise/linearise.h"

#include "middle/linearise/block_emitter.h"
#include "middle/linearise/regions.h"
#include "middle/linearise/undefined_behaviour.h"
#include "middle/marks.h"
#include "middle/tidy/tidy.h"
#include "support/ir/fresh_pages.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// Any other instance may run as if C called it: where C would not, its result is not used.
DenseSet<const Instance*> instancesThatNeedAPredicate(const Secrecy& secrecy,
                                                      const UndefinedBehaviour& undefined) {
  SmallVector<const Instance*> work;
  for (const Instance* instance : secrecy.live) {
    if (!instance->isPredicated) continue;
    if (undefined.concerns(*instance)) work.push_back(instance);
    for (const Instruction& instruction : llvm::instructions(instance->procedure.function)) {
      if (needsCallersPredicate(*instance, instruction)) work.push_back(instance);
    }
  }
  DenseSet<const Instance*> found;
  while (!work.empty()) {
    const Instance* instance = work.pop_back_val();
    if (!instance->isPredicated || !found.insert(instance).second) continue;
    for (const Site& call : instance->liveCalls) work.push_back(call.instance);
  }
  return found;
}

Target declareTarget(const Secrecy& secrecy, const Instance& instance, bool takesPredicate,
                     Regions& regions) {
  Function& source = instance.procedure.function;
  llvm::LLVMContext& context = source.getContext();
  Target target{nullptr, takesPredicate, 0};
  SmallVector<Type*> parameters;
  SmallVector<unsigned> privateParameters;
  for (const Argument& parameter : source.args()) {
    for (const Part& part : layoutOf(secrecy, instance, parameter)) {
      if (part.isPrivate) privateParameters.push_back(parameters.size());
      parameters.push_back(part.type);
    }
  }
  if (takesPredicate) {
    privateParameters.push_back(parameters.size());
    parameters.push_back(Type::getInt1Ty(context));
  }
  Type* result = source.getReturnType();
  if (result->isStructTy()) {
    parameters.push_back(llvm::PointerType::get(context, 0));
    result = Type::getVoidTy(context);
    target.resultRegion =
        regions.reserve(layoutOf(secrecy, instance, source.back().back()).back().position + 1);
  }
  const auto linkage = instance.call ? Function::InternalLinkage : Function::ExternalLinkage;
  target.function = Function::Create(llvm::FunctionType::get(result, parameters, false), linkage,
                                     "", source.getParent());
  for (const unsigned number : privateParameters) markPrivate(*target.function->getArg(number));
  if (instance.hasPrivateResult() && !result->isVoidTy()) markPrivateResult(*target.function);
  return target;
}

/// One array with a row for each literal, all as long as the longest.
GlobalVariable* tabulate(Module& module, const std::vector<const Object*>& literals) {
  uint64_t width = 0;
  for (const Object* literal : literals) width = std::max(width, ir::cellsOf(*literal->address));
  std::vector<int64_t> cells(literals.size() * width);
  for (const Object* literal : literals) {
    for (const auto& [offset, value] :
         ir::initialValuesOf(*cast<GlobalVariable>(literal->address))) {
      cells[literal->row * width + offset] = value;
    }
  }
  Constant* values = llvm::ConstantDataArray::get(module.getContext(), cells);
  return new GlobalVariable(module, values->getType(), true, llvm::GlobalValue::InternalLinkage,
                            values, "strings");
}

/// Erases the source form, and hands its names to the functions that replace it.
void replaceSources(Module& module, const Linearisation& linearisation) {
  std::vector<std::pair<Function*, std::string>> names;
  for (const Instance* instance : linearisation.secrecy.live) {
    names.emplace_back(linearisation.targets.lookup(instance).function,
                       instance->procedure.function.getName());
  }
  const auto& procedures = linearisation.secrecy.procedures;
  for (const Procedure& procedure : procedures) procedure.function.dropAllReferences();
  removeUnusedGlobals(module);
  for (const auto& [function, name] : names) function->setName(name);
}

}  // namespace

void linearise(ir::Program& program, OwnedSecrecy secrecy) {
  Regions regions(*secrecy);
  const UndefinedBehaviour undefined(*secrecy);
  Linearisation linearisation{*secrecy, regions, undefined, program.manifest,
                              Linearisation::Targets()};
  linearisation.mayBeLiveRegion = regions.reserve(1);
  for (const auto& literals : secrecy->literalTables) {
    linearisation.literalTables.push_back(tabulate(*program.module, literals));
  }
  const auto predicated = instancesThatNeedAPredicate(*secrecy, undefined);
  for (const Instance* instance : secrecy->live) {
    linearisation.targets[instance] =
        declareTarget(*secrecy, *instance, predicated.contains(instance), regions);
  }
  ir::useFreshPages();
  for (const Instance* instance : secrecy->live) emitFunction(linearisation, *instance);
  regions.markGlobals(*program.module, linearisation.literalTables);
  replaceSources(*program.module, linearisation);
}

}  // namespace secc::middle
