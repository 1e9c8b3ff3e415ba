#include "middle/verify_oblivious.h"

#include <llvm/Support/raw_ostream.h>

#include "middle/marks.h"
#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/ir/program.h"

namespace secc::middle {
namespace {

[[noreturn]] void refuse(const Instruction& instruction, const char* leak) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  const SourceLocation place = ir::locationOf(instruction);
  if (place.line != 0) stream << place.file << ':' << place.line << ": ";
  stream << leak << " in `" << instruction.getFunction()->getName() << "`:" << instruction;
  throw InternalError(message);
}

bool holdsCipher(const Type* type) {
  return ir::isCipher(type) || llvm::any_of(type->subtypes(), holdsCipher);
}

bool isHarmlessArgument(const CallInst& call, unsigned index) {
  using enum Intrinsic;
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&call);
  if (!intrinsic) {
    // Null for an indirect call, and for one whose type is not the callee's.
    const Function* callee = call.getCalledFunction();
    return callee != nullptr && !callee->isDeclaration() && index < callee->arg_size();
  }
  switch (*intrinsic) {
    case CipherAdd:
    case CipherSubtract:
    case Product:
      return ir::isCipher(call.getType());
    case CipherScale:
      return index == 0 && ir::isCipher(call.getType());
    case Select:
    case Split:
      return (index == 0) == (intrinsic == Split) && call.getType()->isStructTy() &&
             llvm::all_of(call.getType()->subtypes(), ir::isCipher);
    case PrivateFault:
      return index == 0 && call.getType()->isVoidTy();
    case Output: {
      const auto* format = dyn_cast<ConstantInt>(call.getArgOperand(0));
      return format != nullptr && port::ValueFormat::decode(format->getSExtValue()).isPrivate &&
             call.getType()->isVoidTy();
    }
    default:
      return false;
  }
}

/// Whether this use of a ciphertext gives nothing but ciphertexts, and steers nothing.
bool isHarmless(const Use& use) {
  const auto& user = *cast<Instruction>(use.getUser());
  switch (user.getOpcode()) {
    case Instruction::PHI:
    case Instruction::Select:
    case Instruction::Freeze:
    case Instruction::Ret:
      return true;  // Their types keep it a ciphertext.
    case Instruction::ExtractValue:
      return ir::isCipher(user.getType());
    case Instruction::Store:
      return use.getOperandNo() != StoreInst::getPointerOperandIndex();
    case Instruction::Call:
      return isHarmlessArgument(cast<CallInst>(user), use.getOperandNo());
    default:
      return false;
  }
}

void verifyValues(const Instruction& instruction) {
  for (const Use& use : instruction.operands()) {
    if (holdsCipher(use->getType()) && !isHarmless(use)) {
      refuse(instruction, "a ciphertext is used as an open value");
    }
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr) return;
  if (call->getCalledFunction() == nullptr) refuse(*call, "a call does not match its function");
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(call);
  if ((intrinsic == Intrinsic::PrivateInput || intrinsic == Intrinsic::PrivateConstant) &&
      !ir::isCipher(call->getType())) {
    refuse(*call, "a private input is read as an open value");
  }
  if (intrinsic == Intrinsic::Random && !ir::isCipher(call->getType())) {
    refuse(*call, "a random number is drawn as an open value");
  }
}

}  // namespace

void verifyOblivious(const Module& module) {
  DenseSet<unsigned> cipherRegions;
  std::vector<const Instruction*> openLoads;
  for (const Function& function : module) {
    for (const Instruction& instruction : llvm::instructions(function)) {
      verifyValues(instruction);
      if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        if (holdsCipher(store->getValueOperand()->getType()))
          cipherRegions.insert(regionOf(*store));
      } else if (isa<LoadInst>(instruction) && !ir::isCipher(instruction.getType())) {
        openLoads.push_back(&instruction);
      }
    }
  }
  for (const Instruction* load : openLoads) {
    if (cipherRegions.contains(regionOf(*load))) {
      refuse(*load, "memory that holds ciphertexts is read as an open value");
    }
  }
}

}  // namespace secc::middle
