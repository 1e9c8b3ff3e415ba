#include "middle/specialise/addresses.h"

namespace secc::middle {
namespace {

constexpr unsigned kModulusBits = 32;
constexpr unsigned kDeepestExpression = 10;

bool isWide(const Value* value) {
  return value->getType()->isPointerTy() || value->getType()->getIntegerBitWidth() >= kModulusBits;
}

uint32_t lowWord(const ConstantInt& constant) {
  return static_cast<uint32_t>(constant.getValue().sextOrTrunc(kModulusBits).getZExtValue());
}

}  // namespace

void Addresses::gather(Value* value, uint32_t factor, unsigned depth, Terms& terms,
                       uint32_t& offset) {
  if (const auto* constant = dyn_cast<ConstantInt>(value)) {
    offset += factor * lowWord(*constant);
    return;
  }
  const auto* operation = dyn_cast<llvm::Operator>(value);
  const auto take = [&](unsigned operand, uint32_t times) {
    gather(operation->getOperand(operand), times, depth + 1, terms, offset);
  };
  switch (operation != nullptr && depth < kDeepestExpression ? operation->getOpcode() : 0) {
    case Instruction::GetElementPtr:
    case Instruction::Add:
    case Instruction::Sub:
      take(0, factor);
      take(1, operation->getOpcode() == Instruction::Sub ? 0 - factor : factor);
      return;
    case Instruction::Call:
      // A private subscript stays in its object, at an offset that only it names.
      if (ir::intrinsicOf(value) == Intrinsic::Subscript ||
          ir::intrinsicOf(value) == Intrinsic::Masked) {
        take(0, factor);
      }
      break;
    case Instruction::Mul:
      for (const unsigned side : {0U, 1U}) {
        if (const auto* by = dyn_cast<ConstantInt>(operation->getOperand(side))) {
          take(1 - side, factor * lowWord(*by));
          return;
        }
      }
      break;
    case Instruction::PtrToInt:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc:
      if (!isWide(operation->getOperand(0))) break;
      take(0, factor);
      return;
    default:
      break;
  }
  if ((terms[value] += factor) == 0) terms.erase(value);
}

Address Addresses::of(Value* address) {
  if (const auto found = known_.find(address); found != known_.end()) return found->second;
  Terms terms;
  uint32_t offset = 0;
  gather(address, 1, 0, terms, offset);

  Address split;
  for (const auto& [term, factor] : terms) {
    if (factor == 1 && ir::isObject(term)) split.object = term;
  }
  split.offset = static_cast<int32_t>(offset);
  split.isStatic = split.object != nullptr && terms.size() == 1;
  const auto next = static_cast<unsigned>(bases_.size() + 1);
  split.base = bases_.try_emplace(std::move(terms), next).first->second;
  return known_[address] = split;
}

}  // namespace secc::middle
