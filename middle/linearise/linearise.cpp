#include "middle/linearise/linearise.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "middle/linearise/block_emitter.h"
#include "middle/linearise/emit_function.h"
#include "middle/linearise/regions.h"
#include "middle/marks.h"

namespace secc::middle {
namespace {

/// Any other instance may run as if C called it: where C would not, its result is not used.
llvm::DenseSet<const Instance*> instancesThatNeedAPredicate(const Secrecy& secrecy) {
  llvm::DenseMap<const Instance*, std::vector<const Instance*>> callers;
  std::vector<const Instance*> work;
  for (const Instance* instance : secrecy.live) {
    if (!instance->isPredicated) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(instance->procedure.function)) {
      if (needsCallersPredicate(*instance, instruction)) work.push_back(instance);
      if (const Instance* callee = (*instance)[instruction].callee)
        callers[callee].push_back(instance);
    }
  }
  llvm::DenseSet<const Instance*> found;
  while (!work.empty()) {
    const Instance* instance = work.back();
    work.pop_back();
    if (found.insert(instance).second) llvm::append_range(work, callers[instance]);
  }
  return found;
}

Target declareTarget(const Instance& instance, bool takesPredicate, Regions& regions) {
  llvm::Function& source = instance.procedure.function;
  llvm::LLVMContext& context = source.getContext();
  Target target{nullptr, takesPredicate, 0};
  llvm::SmallVector<llvm::Type*> parameters;
  llvm::SmallVector<unsigned> privateParameters;
  for (const llvm::Argument& parameter : source.args()) {
    if (instance.isPrivate(&parameter)) privateParameters.push_back(parameters.size());
    parameters.append(typesOfParts(parameter.getType()));
  }
  if (takesPredicate) {
    privateParameters.push_back(parameters.size());
    parameters.push_back(llvm::Type::getInt1Ty(context));
  }
  llvm::Type* result = source.getReturnType();
  if (result->isStructTy()) {
    parameters.push_back(llvm::PointerType::get(context, 0));
    result = llvm::Type::getVoidTy(context);
    target.resultRegion = regions.reserve();
  }
  const auto linkage =
      instance.call ? llvm::Function::InternalLinkage : llvm::Function::ExternalLinkage;
  target.function = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                           linkage, "", source.getParent());
  for (const unsigned number : privateParameters) markPrivate(*target.function->getArg(number));
  if (instance.hasPrivateResult()) markPrivateResult(*target.function);
  return target;
}

/// Erases the source form, and hands its names to the functions that replace it.
void replaceSources(llvm::Module& module, const Linearisation& linearisation) {
  std::vector<std::pair<llvm::Function*, std::string>> names;
  for (const Instance* instance : linearisation.secrecy.live) {
    names.emplace_back(linearisation.targets.lookup(instance).function,
                       instance->procedure.function.getName());
  }
  const auto& procedures = linearisation.secrecy.procedures;
  for (const Procedure& procedure : procedures) procedure.function.dropAllReferences();
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
  for (const auto& [function, name] : names) function->setName(name);
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
}

}  // namespace

void linearise(ir::Program& program, OwnedSecrecy secrecy) {
  Regions regions(*secrecy);
  Linearisation linearisation{*secrecy, regions, Linearisation::Targets()};
  const auto predicated = instancesThatNeedAPredicate(*secrecy);
  for (const Instance* instance : secrecy->live) {
    linearisation.targets[instance] =
        declareTarget(*instance, predicated.contains(instance), regions);
  }
  for (const Instance* instance : secrecy->live) emitFunction(linearisation, *instance);
  regions.markGlobals(*program.module);
  replaceSources(*program.module, linearisation);
}

}  // namespace secc::middle
