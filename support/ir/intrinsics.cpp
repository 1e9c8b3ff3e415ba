#include "support/ir/intrinsics.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>

namespace secc::ir {
namespace {

constexpr unsigned kCipherAddressSpace = 1;
constexpr llvm::StringLiteral kPrefix = "secc.";

struct Declaration {
  Intrinsic intrinsic;
  const char* name;
  bool isPure;
};

constexpr auto kDeclarations = std::to_array<Declaration>({
    {Intrinsic::Input, "input", false},
    {Intrinsic::Allocate, "allocate", false},
    {Intrinsic::Clear, "clear", false},
    {Intrinsic::Print, "print", false},
    {Intrinsic::Exit, "exit", false},
    {Intrinsic::Take, "take", false},
    {Intrinsic::Block, "block", false},
    {Intrinsic::Release, "release", false},
    {Intrinsic::FreedFlag, "freed_flag", true},
    {Intrinsic::Borrow, "borrow", false},
    {Intrinsic::LocalTicket, "local_ticket", false},
    {Intrinsic::PrivateInput, "private_input", false},
    {Intrinsic::PrivateConstant, "private_constant", false},
    {Intrinsic::Random, "random", false},
    {Intrinsic::PrintValue, "print_value", false},
    {Intrinsic::OutOfRange, "out_of_range", true},
    {Intrinsic::InRange, "in_range", true},
    {Intrinsic::Fault, "fault", false},
    {Intrinsic::Real, "real", true},
    {Intrinsic::Element, "element", false},
    {Intrinsic::Field, "field", true},
    {Intrinsic::Extent, "extent", false},
    {Intrinsic::Address, "address", true},
    {Intrinsic::Lifetime, "lifetime", false},
    {Intrinsic::Alive, "alive", false},
    {Intrinsic::OpenOr, "open_or", true},
    {Intrinsic::Private, "private", true},
    {Intrinsic::Open, "open", false},
    {Intrinsic::OpenPointee, "open_pointee", false},
    {Intrinsic::Bound, "bound", false},
    {Intrinsic::Update, "update", true},
    {Intrinsic::PrivateFault, "private_fault", false},
    {Intrinsic::Subscript, "subscript", true},
    {Intrinsic::Masked, "masked", true},
    {Intrinsic::Pick, "pick", true},
    {Intrinsic::CipherConstant, "constant", true},
    {Intrinsic::CipherLift, "lift", true},
    {Intrinsic::CipherAdd, "add", true},
    {Intrinsic::CipherSubtract, "subtract", true},
    {Intrinsic::CipherScale, "scale", true},
    {Intrinsic::Select, "select", true},
    {Intrinsic::Product, "product", true},
    {Intrinsic::Split, "split", true},
    {Intrinsic::Output, "output", false},
    {Intrinsic::IfPositive, "if_positive", true},
    {Intrinsic::IfNegative, "if_negative", true},
    {Intrinsic::IfZero, "if_zero", true},
    {Intrinsic::BitField, "bit_field", true},
});

std::string suffixOf(const llvm::Type* type) {
  if (type->isIntegerTy()) return "i" + std::to_string(type->getIntegerBitWidth());
  if (isCipher(type)) return "c";
  if (type->isStructTy()) return "s";
  return type->isPointerTy() ? "p" : "v";
}

}  // namespace

llvm::StructType* pointerType(llvm::LLVMContext& context) {
  llvm::Type* word = llvm::Type::getInt64Ty(context);
  return llvm::StructType::get(context, {llvm::PointerType::get(context, 0), word, word, word});
}

bool isStringLiteral(const llvm::Value* address) {
  return llvm::isa<llvm::GlobalVariable>(address) && address->getName().starts_with(kLiteralName);
}

llvm::PointerType* cipherType(llvm::LLVMContext& context) {
  return llvm::PointerType::get(context, kCipherAddressSpace);
}

bool isCipher(const llvm::Type* type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == kCipherAddressSpace;
}

llvm::CallInst* emit(llvm::IRBuilderBase& builder, Intrinsic intrinsic, llvm::Type* result,
                     std::span<llvm::Value* const> arguments) {
  const Declaration& declared =
      *std::ranges::find(kDeclarations, intrinsic, &Declaration::intrinsic);
  if (result == nullptr) result = builder.getVoidTy();
  std::string name = kPrefix.str() + declared.name + "." + suffixOf(result);
  for (const llvm::Value* argument : arguments) name += suffixOf(argument->getType());

  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Function* function = module.getFunction(name);
  if (function == nullptr) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
    function = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                      llvm::Function::ExternalLinkage, name, module);
    function->setDoesNotThrow();
    if (declared.isPure) {
      function->setDoesNotAccessMemory();
      function->setWillReturn();
    }
  }
  return builder.CreateCall(function, llvm::ArrayRef(arguments.data(), arguments.size()));
}

llvm::CallInst* emit(llvm::IRBuilderBase& builder, Intrinsic intrinsic, llvm::Type* result,
                     std::initializer_list<llvm::Value*> arguments) {
  return emit(builder, intrinsic, result, std::span(arguments.begin(), arguments.size()));
}

std::optional<Intrinsic> intrinsicOf(const llvm::Value* value) {
  static const llvm::StringMap<Intrinsic> byName = [] {
    llvm::StringMap<Intrinsic> names;
    for (const Declaration& declared : kDeclarations) names[declared.name] = declared.intrinsic;
    return names;
  }();
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(value)) value = call->getCalledOperand();
  if (!llvm::isa<llvm::Function>(value)) return std::nullopt;
  llvm::StringRef name = value->getName();
  if (!name.consume_front(kPrefix)) return std::nullopt;
  const auto found = byName.find(name.split('.').first);
  if (found == byName.end()) return std::nullopt;
  return found->second;
}

const llvm::Function* calleeOf(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? callee : nullptr;
}

bool countsRows(const llvm::Value* value) {
  const auto allocates = [](const llvm::User* user) {
    return intrinsicOf(user) == Intrinsic::Allocate;
  };
  return intrinsicOf(value) == Intrinsic::Input &&
         llvm::any_of(value->users(), [&](const llvm::User* user) {
           return allocates(user) ||
                  (llvm::isa<llvm::MulOperator>(user) && llvm::any_of(user->users(), allocates));
         });
}

bool followsFromLengths(const llvm::Value* value, unsigned depth) {
  constexpr unsigned kDeepestSearch = 6;
  if (llvm::isa<llvm::Constant>(value) || countsRows(value)) return true;
  return depth < kDeepestSearch && llvm::isa<llvm::CastInst, llvm::BinaryOperator>(value) &&
         llvm::all_of(
             llvm::cast<llvm::Instruction>(value)->operand_values(),
             [&](const llvm::Value* operand) { return followsFromLengths(operand, depth + 1); });
}

bool isObject(const llvm::Value* address) {
  return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(address) ||
         intrinsicOf(address) == Intrinsic::Allocate;
}

}  // namespace secc::ir
