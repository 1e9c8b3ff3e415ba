#pragma once

#include <llvm/IR/InstrTypes.h>

#include <cstdint>
#include <vector>

#include "backend/evaluate/int256.h"
#include "support/ir/lowered.h"
#include "support/ir/program.h"

/// Lowered form as a register program. Every value and constant has a register of its own.
namespace secc::backend::evaluator {

/// `r` is the result; `a`, `b` and `c` are registers unless they are given another name.
enum class Opcode : uint8_t {
  // Open arithmetic on a and b, wrapped to `bits`. These have the numbers that LLVM gives them.
  Add = llvm::Instruction::Add,
  Subtract = llvm::Instruction::Sub,
  Multiply = llvm::Instruction::Mul,
  DivideUnsigned = llvm::Instruction::UDiv,
  DivideSigned = llvm::Instruction::SDiv,
  RemainderUnsigned = llvm::Instruction::URem,
  RemainderSigned = llvm::Instruction::SRem,
  ShiftLeft = llvm::Instruction::Shl,
  ShiftRightUnsigned = llvm::Instruction::LShr,
  ShiftRightSigned = llvm::Instruction::AShr,
  And = llvm::Instruction::And,
  Or = llvm::Instruction::Or,
  Xor = llvm::Instruction::Xor,
  Equal = llvm::CmpInst::ICMP_EQ,
  NotEqual = llvm::CmpInst::ICMP_NE,
  LessSigned = llvm::CmpInst::ICMP_SLT,
  LessUnsigned = llvm::CmpInst::ICMP_ULT,
  AtMostSigned = llvm::CmpInst::ICMP_SLE,
  AtMostUnsigned = llvm::CmpInst::ICMP_ULE,
  Truncate = llvm::CmpInst::LAST_ICMP_PREDICATE + 1,  ///< r = a, wrapped to `bits`.
  ZeroExtend,                                         ///< r = the low `bits` bits of a.
  Copy,
  Choose,  ///< r = c ? a : b.

  Load,      ///< r = [a].
  Store,     ///< [a] = b.
  Clear,     ///< Zeroes b cells from a.
  Local,     ///< r = a cells that last until the function returns.
  Allocate,  ///< r = a cells that last.

  Jump,        ///< To position a.
  JumpUnless,  ///< To position a, unless c.
  Call,        ///< r = the result of call site a.
  Return,      ///< With a.
  Unreachable,

  CipherAdd,
  CipherSubtract,
  CipherScale,
  CheckBound,  ///< Throws unless a keeps the `port::Bound` b.
  SignTest,    ///< r = the sign of a.
  IfPositive,  ///< r = b if the sign a is positive, else 0.
  IfNegative,  ///< The same if it is negative.
  Product,     ///< r = a times b.
  Split,       ///< r = a, or anything if that is past the oracle's reach.
  BitField,    ///< r = the `port::Field` b of a.

  Input,         ///< r = the next item, wrapped to `bits`.
  PrivateInput,  ///< r = the next item, unwrapped.
  Random,        ///< r = `bits` new random bits, unsigned.
  Print,         ///< At the site a.
  Output,        ///< b, in the format a.
  Fault,         ///< At the site b, if a.
  PrivateFault,  ///< The same.
  Exit,          ///< With a.
};

struct Operation {
  Opcode opcode = Opcode::Unreachable;
  uint8_t bits = 0;
  uint32_t result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

struct Function {
  uint32_t start = 0;
  std::vector<uint32_t> parameters;
  std::optional<uint64_t> stackCells;  ///< Set if it is recursive.
  std::vector<uint32_t> lasting;       ///< The registers that a recursive call must not destroy.
  bool isRoutine = false;              ///< Of our headers.
};

struct CallSite {
  uint32_t caller = 0;
  uint32_t callee = 0;
  std::vector<uint32_t> arguments;
  bool mayReenter = false;
  bool entersLibrary = false;  ///< From the program's own code into one of our headers.
};

struct Bytecode {
  std::vector<Operation> operations;
  std::vector<const llvm::Instruction*> origins;  ///< Of each operation.
  std::vector<Function> functions;                ///< The entry function is the first.
  std::vector<CallSite> calls;
  std::vector<Int256> registers;  ///< As they start.
  std::vector<ir::InitialValue> memory;
  uint64_t firstFreeCell = 1;

  /// The source line of an operation. Its column is 0.
  SourceLocation lineOf(size_t position) const;
};

Bytecode decode(ir::Program& program);

/// Throws an `InternalError` that names the line of `request`.
[[noreturn]] void refuseRequest(const llvm::Instruction& request, const std::string& flaw);

}  // namespace secc::backend::evaluator
