#include "frontend/irgen/generate.h"

#include <llvm/IR/Verifier.h>

#include "frontend/irgen/expressions.h"
#include "frontend/irgen/statements.h"
#include "support/error.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;

InputDeclaration declarationOf(const Variable& input) {
  const IntegerFormat format = input.type.innermost().format();
  InputDeclaration declaration{
      input.name, input.type.secrecy() == Qualifier::Private, format.bits, format.isSigned, {}};
  for (const Type* type = &input.type; type->isArray(); type = &type->element()) {
    declaration.shape.push_back(type->length());
  }
  return declaration;
}

/// Reads the number of rows of an input of unstated length, and makes room for them.
Place allocateInput(Emitter& out, const Variable& input, llvm::Value* number) {
  llvm::IRBuilder<>& builder = out.builder();
  llvm::Value* rows = out.call(Intrinsic::Input, builder.getInt64Ty(), {number, builder.getTrue()});
  llvm::Value* address =
      out.call(Intrinsic::Allocate, builder.getPtrTy(),
               {builder.CreateNSWMul(rows, builder.getInt64(input.type.element().cells()))});
  out.module().describe(*address, input);
  const UnstatedInput globals = out.module().unstatedInputFor(input);
  builder.CreateStore(address, globals.address);
  builder.CreateStore(rows, globals.rows);
  return {address, input.type, input.name, rows, true};
}

void readInput(Emitter& out, const Variable& input) {
  llvm::IRBuilder<>& builder = out.builder();
  std::vector<InputDeclaration>& inputs = out.module().manifest().inputs;
  llvm::Value* number = builder.getInt32(inputs.size());
  const InputDeclaration& declaration = inputs.emplace_back(declarationOf(input));
  out.at(input.location);
  const Place place =
      input.type.isComplete() ? out.placeOf(input) : allocateInput(out, input, number);
  forEachLeaf(out, place, [&](const Place& item) {
    builder.CreateStore(
        out.call(declaration.isPrivate ? Intrinsic::PrivateInput : Intrinsic::Input,
                 out.module().typeOf(item.type), {number, builder.getInt1(declaration.isSigned)}),
        item.address);
  });
}

void emitEntry(ModuleEmitter& module, const Unit& unit) {
  const Location location = unit.main != nullptr ? unit.main->location : Location{0, 1, 1};
  Emitter out(module, *module.addEntryFunction(location), location);
  for (const Variable& variable : unit.variables) {
    if (variable.storage == Storage::Input) readInput(out, variable);
  }
  for (auto& pending = module.pendingGlobals(); !pending.empty(); pending.pop_front()) {
    emitStaticPointers(out, *pending.front());
  }
  out.at(location);
  llvm::IRBuilder<>& builder = out.builder();
  llvm::Value* status = builder.getInt32(0);
  if (unit.main != nullptr) {
    llvm::Value* result = builder.CreateCall(module.functionFor({unit.main}));
    if (!unit.main->result.isVoid()) status = result;
  }
  out.call(Intrinsic::Exit, nullptr, {status});
  builder.CreateRetVoid();
  out.finish();
}

}  // namespace

ir::Program generate(const Unit& unit, bool checkOverflow, Reporter& reporter) {
  ir::Program program;
  ModuleEmitter module(program, checkOverflow, unit.frees, reporter);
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

  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(*program.module, &stream)) {
    throw InternalError("the front end made invalid IR: " + problems);
  }
  return program;
}

}  // namespace secc::frontend
