#include "frontend/irgen/generate.h"

#include <llvm/IR/Verifier.h>

#include "frontend/irgen/code.h"
#include "frontend/irgen/library.h"
#include "support/error.h"

namespace secc::frontend {
namespace {

void emitEntry(ModuleEmitter& module, const Unit& unit) {
  const Location location = unit.main != nullptr ? unit.main->location : Location{0, 1, 1};
  llvm::Function* entry = module.addFunction(
      ir::kEntryName, llvm::FunctionType::get(module.typeOf(Type::voidType()), false), location);
  Emitter out(module, *entry, location);
  for (const Variable& variable : unit.variables) {
    if (variable.storage == Storage::Input) readInput(out, variable);
  }
  for (auto& pending = module.pendingGlobals(); !pending.empty(); pending.pop_front()) {
    emitPendingGlobal(out, pending.front());
  }
  out.at(location);
  Value* status = out.getInt32(0);
  if (unit.main != nullptr) {
    llvm::Function* main = module.functionFor({unit.main});
    Value* result = out.CreateCall(main, std::vector<Value*>(main->arg_size(), out.getInt64(0)));
    if (!unit.main->result.isVoid()) status = result;
    if (module.mayExit(*unit.main)) {
      Value* hasExited = load(out, out.placeOf(module.hasExited())).value;
      status =
          out.CreateSelect(hasExited, load(out, out.placeOf(module.exitStatus())).value, status);
    }
  }
  emitEnd(out, status);
  out.CreateRetVoid();
  out.finish();
}

}  // namespace

ir::Program generate(const Unit& unit, const Options& options, unsigned precision,
                     Reporter& reporter) {
  ir::Program program;
  ModuleEmitter module(program, unit, options, precision, reporter);
  // What is stored in these variables is added to an encrypted 0.
  if (!options.privateNames.empty()) program.privateConstants.push_back(0);
  for (const Variable& variable : unit.variables) {
    if (variable.isOutput) declareOutput(module, variable);
  }
  // Functions of our own headers are emitted only if they are called.
  for (const Function& function : unit.functions) {
    if (function.body && function.reach != nullptr && !function.reach->isLeftOut &&
        !reporter.isInLibrary(function.location)) {
      module.functionFor({&function});
    }
  }
  for (auto& pending = module.pendingFunctions(); !pending.empty(); pending.pop_front()) {
    emitFunctionBody(module, pending.front());
  }
  emitEntry(module, unit);
  for (const auto& emitBody : module.lastBodies()) emitBody();

  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(*program.module, &stream)) {
    throw InternalError("the front end made invalid IR: " + problems);
  }
  return program;
}

}  // namespace secc::frontend
