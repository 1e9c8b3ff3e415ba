#include "support/ir/lowered.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "support/error.h"
#include "support/ir/program.h"

namespace secc::ir {
namespace {

constexpr llvm::StringLiteral kConstantsName = "secc.constants";
constexpr llvm::StringLiteral kBounds = "secc.bounds";
constexpr llvm::StringLiteral kHostsOwn = "secc.own";
constexpr llvm::StringLiteral kTestOfZero = "secc.zero";

void expandOperands(llvm::Instruction& user) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&user);
  for (llvm::Use& use : user.operands()) {
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(use.get());
    if (expression == nullptr) continue;
    llvm::Instruction* expanded = expression->getAsInstruction();
    expanded->setDebugLoc(user.getDebugLoc());
    if (phi != nullptr) {
      llvm::BasicBlock* from = phi->getIncomingBlock(use);
      expanded->insertBefore(from->getTerminator());
      phi->setIncomingValueForBlock(from, expanded);
    } else {
      expanded->insertBefore(&user);
      use.set(expanded);
    }
    expandOperands(*expanded);
  }
}

uint64_t localCells(const llvm::Function& function) {
  uint64_t cells = 0;
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) cells += cellsOf(instruction);
  }
  return cells;
}

}  // namespace

void expandConstantExpressions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) expandOperands(instruction);
  }
}

std::vector<llvm::CallInst*> callsOf(llvm::Module& module, Intrinsic intrinsic) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Function& function : module) {
    if (intrinsicOf(&function) != intrinsic) continue;
    for (llvm::User* call : function.users()) calls.push_back(llvm::cast<llvm::CallInst>(call));
  }
  return calls;
}

void expandPrivateConstants(llvm::Module& module, std::span<const int64_t> values) {
  const std::vector<llvm::CallInst*> calls = callsOf(module, Intrinsic::PrivateConstant);
  if (calls.empty()) return;
  llvm::Constant* cells = llvm::ConstantDataArray::get(
      module.getContext(), llvm::ArrayRef(values.data(), values.size()));
  auto* table = new llvm::GlobalVariable(module, cells->getType(), true,
                                         llvm::GlobalValue::InternalLinkage, cells, kConstantsName);
  for (llvm::CallInst* call : calls) {
    llvm::IRBuilder<> builder(call);
    llvm::Type* cell = builder.getInt64Ty();
    llvm::Value* address =
        builder.Insert(llvm::GetElementPtrInst::Create(cell, table, call->getArgOperand(0)));
    llvm::Type* type = call->getType();
    call->replaceAllUsesWith(
        builder.CreateTrunc(builder.CreateLoad(isCipher(type) ? type : cell, address), type));
    call->eraseFromParent();
  }
}

bool holdsPrivateConstants(const llvm::Value& object) {
  return object.getName() == kConstantsName;
}

uint64_t cellsOf(const llvm::Value& object) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&object);
  const llvm::Type* type = local != nullptr
                               ? local->getAllocatedType()
                               : llvm::cast<llvm::GlobalVariable>(object).getValueType();
  return type->isArrayTy() ? std::max<uint64_t>(type->getArrayNumElements(), 1) : 1;
}

std::vector<InitialValue> initialValuesOf(const llvm::GlobalVariable& global) {
  std::vector<InitialValue> values;
  const auto* data = llvm::dyn_cast<llvm::ConstantDataArray>(global.getInitializer());
  if (data == nullptr) {
    ensure(global.getInitializer()->isNullValue(), "a global starts as an array of integers");
    return values;
  }
  for (unsigned offset = 0; offset < data->getNumElements(); ++offset) {
    const auto value = static_cast<int64_t>(data->getElementAsInteger(offset));
    if (value != 0) values.push_back({offset, value});
  }
  return values;
}

uint64_t constantArgument(const llvm::CallInst& call, unsigned index) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
  ensure(constant != nullptr, "sites, formats and counts of intrinsics are constants");
  return constant->getZExtValue();
}

void setBounds(llvm::Instruction& request, const std::vector<port::Bound>& bounds) {
  llvm::LLVMContext& context = request.getContext();
  llvm::SmallVector<llvm::Metadata*> codes;
  for (const port::Bound& bound : bounds) {
    codes.push_back(llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::getSigned(llvm::Type::getInt32Ty(context), bound.encode())));
  }
  request.setMetadata(kBounds, llvm::MDNode::get(context, codes));
}

port::Bound boundOf(const llvm::Instruction& request, unsigned index) {
  const llvm::MDNode* codes = request.getMetadata(kBounds);
  if (codes == nullptr) return port::Bound::none();
  ensure(index < codes->getNumOperands(), "a request has a bound for each operand");
  return port::Bound::decode(
      llvm::mdconst::extract<llvm::ConstantInt>(codes->getOperand(index))->getSExtValue());
}

void markTestOfZero(llvm::Instruction& select) {
  select.setMetadata(kTestOfZero, llvm::MDNode::get(select.getContext(), {}));
}

bool isTestOfZero(const llvm::Instruction& select) {
  return select.hasMetadata(kTestOfZero);
}

void markHostsOwn(llvm::Instruction& call) {
  call.setMetadata(kHostsOwn, llvm::MDNode::get(call.getContext(), {}));
}

bool takesHostsOwn(const llvm::Instruction& call) {
  return call.hasMetadata(kHostsOwn);
}

Recursion::Recursion(llvm::Module& module) {
  const llvm::Function* entry = module.getFunction(kEntryName);
  ensure(entry != nullptr, "a program has an entry function");
  llvm::CallGraph graph(module);
  for (auto component = llvm::scc_begin(graph[entry]); !component.isAtEnd(); ++component) {
    for (const llvm::CallGraphNode* node : *component) {
      llvm::Function* function = node->getFunction();
      if (function == nullptr || function->isDeclaration()) continue;
      functions_.push_back(function);
      if (component.hasCycle()) {
        recursive_[function] = {component->front()->getFunction(), localCells(*function)};
      }
    }
  }
  std::ranges::reverse(functions_);
}

std::optional<uint64_t> Recursion::stackCells(const llvm::Function& function) const {
  const auto found = recursive_.find(&function);
  if (found == recursive_.end()) return std::nullopt;
  return found->second.stackCells;
}

bool Recursion::mayReenter(const llvm::CallInst& call) const {
  const auto caller = recursive_.find(call.getFunction());
  const auto callee = recursive_.find(call.getCalledFunction());
  return caller != recursive_.end() && callee != recursive_.end() &&
         caller->second.cycle == callee->second.cycle;
}

}  // namespace secc::ir
