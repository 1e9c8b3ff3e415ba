#include "backend/evaluate/bytecode.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "support/error.h"
#include "support/ir/heap.h"
#include "support/ir/intrinsics.h"

namespace secc::backend::evaluator {
namespace {

using llvm::Instruction;

Int256 wordOf(const llvm::APInt& number) {
  const llvm::APInt wide = number.sextOrTrunc(256);
  const uint64_t* limbs = wide.getRawData();
  return {Uint128{limbs[1]} << 64 | limbs[0], Uint128{limbs[3]} << 64 | limbs[2]};
}

uint8_t bitsOf(const llvm::Value& value) {
  if (value.getType()->isPointerTy()) return 64;
  const unsigned bits = value.getType()->getIntegerBitWidth();
  ensure(bits <= 128, "open integers have at most 128 bits");
  return static_cast<uint8_t>(bits);
}

bool isOpenCell(const llvm::Value* cipher) {
  const std::optional<ir::Intrinsic> intrinsic = ir::intrinsicOf(cipher);
  return llvm::isa<llvm::Constant>(cipher) || intrinsic == ir::Intrinsic::CipherConstant ||
         intrinsic == ir::Intrinsic::CipherLift;
}

/// For each answer of a request, what first asks for it. One request may serve several lines.
std::vector<const Instruction*> askersOf(const llvm::CallInst& request) {
  std::vector<const Instruction*> askers(request.getType()->getStructNumElements(), &request);
  for (const llvm::User* user : request.users()) {
    const auto* answer = llvm::cast<llvm::ExtractValueInst>(user);
    const Instruction*& asker = askers.at(answer->getIndices()[0]);
    if (asker == &request ||
        (asker->getParent() == answer->getParent() && answer->comesBefore(asker))) {
      asker = answer;
    }
  }
  return askers;
}

bool isInLibrary(const Instruction& instruction) {
  return ir::locationOf(instruction).file.starts_with("<__");
}

/// The intrinsics that are one operation, with their arguments as a and b.
constexpr std::pair<ir::Intrinsic, Opcode> kPlainIntrinsics[] = {
    {ir::Intrinsic::Allocate, Opcode::Allocate},
    {ir::Intrinsic::Clear, Opcode::Clear},
    {ir::Intrinsic::Print, Opcode::Print},
    {ir::Intrinsic::Output, Opcode::Output},
    {ir::Intrinsic::Exit, Opcode::Exit},
    {ir::Intrinsic::Fault, Opcode::Fault},
    {ir::Intrinsic::PrivateFault, Opcode::PrivateFault},
    {ir::Intrinsic::CipherConstant, Opcode::Copy},
    {ir::Intrinsic::CipherLift, Opcode::Copy},
    {ir::Intrinsic::CipherAdd, Opcode::CipherAdd},
    {ir::Intrinsic::CipherSubtract, Opcode::CipherSubtract},
    {ir::Intrinsic::CipherScale, Opcode::CipherScale},
};

class Decoder {
 public:
  explicit Decoder(ir::Program& program) : program_(program), recursion_(*program.module) {}

  Bytecode run() && {
    for (const llvm::GlobalVariable& global : program_.module->globals()) place(global);
    for (const llvm::Function* function : recursion_.functions()) {
      functionNumbers_[function] = code_.functions.size();
      code_.functions.emplace_back().isRoutine =
          function->getName().starts_with("__") ||
          llvm::any_of(function->getEntryBlock(), isInLibrary);
    }
    for (const llvm::Function* function : recursion_.functions()) decodeFunction(*function);
    for (const auto& [jump, block] : jumps_) code_.operations[jump].a = blockStarts_.at(block);
    return std::move(code_);
  }

 private:
  uint32_t position() const { return code_.operations.size(); }

  uint32_t newRegister(const Int256& value = {}) {
    code_.registers.push_back(value);
    return code_.registers.size() - 1;
  }

  /// A request has one for each answer, which every `extractvalue` of that answer shares.
  uint32_t registerOf(const llvm::Value* value, unsigned answer = 0) {
    if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(value))
      return registerOf(part->getAggregateOperand(), part->getIndices()[0]);
    const auto [entry, isNew] = registers_.try_emplace({value, answer});
    if (isNew) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
      entry->second = newRegister(constant != nullptr ? wordOf(constant->getValue()) : Int256{});
    }
    return entry->second;
  }

  uint32_t operand(unsigned index) { return registerOf(current_->getOperand(index)); }

  void add(const Operation& operation) {
    code_.operations.push_back(operation);
    code_.origins.push_back(current_);
  }

  /// Adds an operation that gives the current instruction its value.
  void define(Opcode opcode, uint8_t bits, uint32_t a, uint32_t b = 0, uint32_t c = 0) {
    add({opcode, bits, registerOf(current_), a, b, c});
  }

  void place(const llvm::GlobalVariable& global) {
    registers_[{&global, 0}] = newRegister(Int256::of(code_.firstFreeCell));
    for (const auto& [offset, value] : ir::initialValuesOf(global)) {
      code_.memory.push_back({code_.firstFreeCell + offset, value});
    }
    code_.firstFreeCell += ir::cellsOf(global);
  }

  void decodeFunction(const llvm::Function& function) {
    Function& decoded = code_.functions[functionNumbers_.at(&function)];
    decoded.start = position();
    decoded.stackCells = recursion_.stackCells(function);
    for (const llvm::Argument& argument : function.args()) {
      decoded.parameters.push_back(registerOf(&argument));
    }
    for (const llvm::BasicBlock& block : function) {
      blockStarts_[&block] = position();
      for (const Instruction& instruction : block) decodeInstruction(instruction);
    }
    if (decoded.stackCells) decoded.lasting = lastingRegisters(function);
  }

  /// The parameters, and the values that leave their block or are defined before a call in it.
  std::vector<uint32_t> lastingRegisters(const llvm::Function& function) {
    std::vector<uint32_t> lasting;
    for (const llvm::Argument& argument : function.args()) lasting.push_back(registerOf(&argument));
    for (const llvm::BasicBlock& block : function) {
      const Instruction* nextCall = nullptr;
      const auto isLate = [&](const llvm::User* user) {
        const auto* reader = llvm::cast<Instruction>(user);
        return reader->getParent() != &block || llvm::isa<llvm::PHINode>(reader) ||
               (nextCall != nullptr && nextCall->comesBefore(reader));
      };
      for (const Instruction& value : llvm::reverse(block)) {
        if (llvm::any_of(value.users(), isLate)) lasting.push_back(registerOf(&value));
        if (value.getType()->isStructTy()) {
          for (const llvm::User* answer : value.users()) lasting.push_back(registerOf(answer));
        }
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
        if (call != nullptr && recursion_.mayReenter(*call)) nextCall = call;
      }
    }
    return lasting;
  }

  void decodeInstruction(const Instruction& instruction) {
    current_ = &instruction;
    switch (instruction.getOpcode()) {
      case Instruction::PHI:           // Set on each edge.
      case Instruction::ExtractValue:  // Set by its request.
        return;
      case Instruction::ICmp:
        return decodeComparison(llvm::cast<llvm::ICmpInst>(instruction));
      case Instruction::Trunc:
      case Instruction::PtrToInt:
        return define(Opcode::Truncate, bitsOf(instruction), operand(0));
      case Instruction::ZExt:
        return define(Opcode::ZeroExtend, bitsOf(*instruction.getOperand(0)), operand(0));
      case Instruction::SExt:
      case Instruction::Freeze:
        return define(Opcode::Copy, 0, operand(0));
      case Instruction::Select:
        return define(Opcode::Choose, 0, operand(1), operand(2), operand(0));
      case Instruction::Load:
        return define(Opcode::Load, 0, operand(0));
      case Instruction::Store:
        return add({.opcode = Opcode::Store, .a = operand(1), .b = operand(0)});
      case Instruction::Alloca:
        return define(Opcode::Local, 0, newRegister(Int256::of(ir::cellsOf(instruction))));
      case Instruction::Br:
        return decodeBranch(llvm::cast<llvm::BranchInst>(instruction));
      case Instruction::Ret:
        return add({.opcode = Opcode::Return,
                    .a = instruction.getNumOperands() > 0 ? operand(0) : newRegister()});
      case Instruction::Unreachable:
        return add({.opcode = Opcode::Unreachable});
      case Instruction::Call:
        return decodeCall(llvm::cast<llvm::CallInst>(instruction));
      case Instruction::GetElementPtr:
        return define(Opcode::Add, bitsOf(instruction), operand(0), operand(1));
      default:
        if (!instruction.isBinaryOp())
          throw InternalError(std::string("lowered form has no `") + instruction.getOpcodeName() +
                              "`");
        return define(static_cast<Opcode>(instruction.getOpcode()), bitsOf(instruction), operand(0),
                      operand(1));
    }
  }

  void decodeComparison(const llvm::ICmpInst& comparison) {
    const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
    if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) {
      define(static_cast<Opcode>(comparison.getSwappedPredicate()), 1, operand(1), operand(0));
    } else {
      define(static_cast<Opcode>(predicate), 1, operand(0), operand(1));
    }
  }

  void decodeBranch(const llvm::BranchInst& branch) {
    if (branch.isUnconditional()) return decodeEdge(*branch.getSuccessor(0));
    const uint32_t test = position();
    add({.opcode = Opcode::JumpUnless, .c = registerOf(branch.getCondition())});
    decodeEdge(*branch.getSuccessor(0));
    code_.operations[test].a = position();
    decodeEdge(*branch.getSuccessor(1));
  }

  /// The phis of a block take their values at once, so one that feeds another is set aside first.
  void decodeEdge(const llvm::BasicBlock& to) {
    std::vector<Operation> copies;
    for (const llvm::PHINode& phi : to.phis()) {
      const llvm::Value* incoming = phi.getIncomingValueForBlock(current_->getParent());
      uint32_t source = registerOf(incoming);
      const auto* other = llvm::dyn_cast<llvm::PHINode>(incoming);
      if (other != nullptr && other->getParent() == &to) {
        add({.opcode = Opcode::Copy, .result = newRegister(), .a = source});
        source = code_.operations.back().result;
      }
      copies.push_back({.opcode = Opcode::Copy, .result = registerOf(&phi), .a = source});
    }
    for (const Operation& copy : copies) add(copy);
    jumps_.emplace_back(position(), &to);
    add({.opcode = Opcode::Jump});
  }

  void decodeCall(const llvm::CallInst& call) {
    if (const auto intrinsic = ir::intrinsicOf(&call)) return decodeIntrinsic(*intrinsic, call);
    const auto callee = functionNumbers_.find(call.getCalledFunction());
    ensure(callee != functionNumbers_.end(), "every called function is defined");
    CallSite site{
        functionNumbers_.at(call.getFunction()), callee->second, {}, recursion_.mayReenter(call)};
    site.entersLibrary = code_.functions[site.callee].isRoutine && !isInLibrary(call);
    for (const llvm::Use& argument : call.args()) site.arguments.push_back(registerOf(argument));
    define(Opcode::Call, 0, code_.calls.size());
    code_.calls.push_back(std::move(site));
  }

  void decodeIntrinsic(ir::Intrinsic intrinsic, const llvm::CallInst& call) {
    using enum ir::Intrinsic;
    const auto number = [&](unsigned index) {
      return static_cast<uint32_t>(ir::constantArgument(call, index));
    };
    if (intrinsic == CipherScale && ir::takesHostsOwn(call))
      checkBound(call.getArgOperand(0), ir::boundOf(call, 0));
    for (const auto& [plain, opcode] : kPlainIntrinsics) {
      if (plain == intrinsic)
        return define(opcode, 0, operand(0), call.arg_size() > 1 ? operand(1) : 0);
    }
    switch (intrinsic) {
      case Input:
        return define(Opcode::Input, bitsOf(call), 0);
      case PrivateInput:
        return define(Opcode::PrivateInput, 64, 0);
      case Random:
        return define(Opcode::Random, number(0), 0);
      case Select:
        return decodeSelect(call);
      case Product:
        for (const unsigned index : {0U, 1U})
          checkBound(call.getArgOperand(index), ir::boundOf(call, index));
        return define(Opcode::Product, 0, operand(0), operand(1));
      case Split:
        checkBound(call.getArgOperand(0), ir::boundOf(call, 0));
        return decodeAnswers(call, Opcode::Split, operand(0), [&](unsigned index) {
          return Operation{.opcode = Opcode::BitField, .b = number(index + 1)};
        });
      default:
        throw InternalError("lowered form has no `" + call.getCalledFunction()->getName().str() +
                            "`");
    }
  }

  void checkBound(const llvm::Value* value, const port::Bound& bound) {
    if (bound.kind != port::Bound::Kind::Open) {
      add({.opcode = Opcode::CheckBound,
           .a = registerOf(value),
           .b = static_cast<uint32_t>(bound.encode())});
    } else if (!isOpenCell(value)) {
      refuseRequest(*current_, "calls a ciphertext open");
    }
  }

  void decodeSelect(const llvm::CallInst& call) {
    checkBound(call.getArgOperand(1), ir::boundOf(call, 0));
    for (const auto& [index, asker] : llvm::enumerate(askersOf(call))) {
      current_ = asker;
      checkBound(call.getArgOperand(index + 2), ir::boundOf(call, index + 1));
    }
    current_ = &call;
    decodeAnswers(call, Opcode::SignTest, operand(1), [&](unsigned index) {
      const bool isPositive = index < ir::constantArgument(call, 0);
      return Operation{.opcode = isPositive ? Opcode::IfPositive : Opcode::IfNegative,
                       .b = operand(index + 2)};
    });
  }

  /// Looks at x once, by `opcode`. From that every answer is computed, used or not.
  void decodeAnswers(const llvm::CallInst& call, Opcode opcode, uint32_t x,
                     llvm::function_ref<Operation(unsigned)> answerAt) {
    const uint32_t seen = newRegister();
    add({.opcode = opcode, .result = seen, .a = x});
    for (const auto& [index, asker] : llvm::enumerate(askersOf(call))) {
      Operation answer = answerAt(index);
      answer.result = registerOf(&call, index);
      answer.a = seen;
      add(answer);
      code_.origins.back() = asker;
    }
  }

  ir::Program& program_;
  ir::Recursion recursion_;
  Bytecode code_;
  const Instruction* current_ = nullptr;
  llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, uint32_t> registers_;
  llvm::DenseMap<const llvm::Function*, uint32_t> functionNumbers_;
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> blockStarts_;
  std::vector<std::pair<uint32_t, const llvm::BasicBlock*>> jumps_;
};

}  // namespace

SourceLocation Bytecode::lineOf(size_t position) const {
  SourceLocation line = ir::locationOf(*origins[position]);
  line.column = 0;
  return line;
}

void refuseRequest(const Instruction& request, const std::string& flaw) {
  const SourceLocation place = ir::locationOf(request);
  throw InternalError(place.file + ":" + std::to_string(place.line) + ": a request " + flaw);
}

Bytecode decode(ir::Program& program) {
  ir::expandHeap(*program.module);
  ir::expandPrivateConstants(*program.module, program.privateConstants);
  ir::expandConstantExpressions(*program.module);
  return Decoder(program).run();
}

}  // namespace secc::backend::evaluator
