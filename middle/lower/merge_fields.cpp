#include "middle/lower/merge_fields.h"

#include <llvm/ADT/MapVector.h>

#include <vector>

#include "middle/target.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

constexpr unsigned kWeightBits = 256;

port::Field fieldOf(const Instruction& request) {
  return port::Field::decode(ir::constantArgument(cast<CallInst>(request), 1));
}

struct Operand {
  std::vector<Instruction*> fields;

  Value* value() const { return fields.front()->getOperand(0); }
  port::Bound bound() const { return ir::boundOf(*fields.front(), 0); }

  /// With 2^(span - 1) added, it fills no more bits than this, and its fields are as before.
  unsigned span() const {
    unsigned top = bound().bits;
    for (const Instruction* request : fields) {
      const port::Field field = fieldOf(*request);
      top = std::max(top, field.first + field.width);
    }
    return top + 1;
  }

  bool isWorthPacking() const {
    constexpr Target kTarget = Target::blindOracle();
    return bound().kind == port::Bound::Kind::Bits &&
           span() * (kTarget.addition + kTarget.maskedBit) < kTarget.masking(bound().bits);
  }
};

/// One `Split` for all the operands, of which the first lies highest.
void emitSplit(IRBuilder<>& builder, ArrayRef<const Operand*> operands) {
  Value* x = operands.front()->value();
  const auto cipher = [&](Intrinsic intrinsic, std::initializer_list<Value*> arguments) {
    return ir::emit(builder, intrinsic, x->getType(), arguments);
  };
  builder.SetCurrentDebugLocation(operands.front()->fields.front()->getDebugLoc());
  for (const Operand* operand : operands.drop_front()) {
    Value* room = builder.getInt(APInt::getOneBitSet(kWeightBits, operand->span()));
    x = cipher(Intrinsic::CipherAdd, {cipher(Intrinsic::CipherScale, {x, room}), operand->value()});
  }

  std::vector<Value*> arguments = {nullptr};
  std::vector<Instruction*> replaced;
  APInt offsets(kWeightBits, 0);
  unsigned width = 0;
  for (const Operand* operand : llvm::reverse(operands)) {
    for (Instruction* request : operand->fields) {
      const port::Field field = fieldOf(*request);
      arguments.push_back(builder.getInt32(port::Field{width + field.first, field.width}.encode()));
      replaced.push_back(request);
    }
    width += operand->span();
    if (operand != operands.front()) offsets.setBit(width - 1);  // The highest may be negative.
  }
  if (!offsets.isZero()) {
    x = cipher(Intrinsic::CipherSubtract,
               {x, cipher(Intrinsic::CipherConstant, {builder.getInt(-offsets)})});
  }
  arguments.front() = x;

  Type* answers =
      llvm::StructType::get(builder.getContext(), std::vector(replaced.size(), x->getType()));
  Instruction* split = ir::emit(builder, Intrinsic::Split, answers, arguments);
  ir::setBounds(*split,
                {operands.size() == 1 ? operands.front()->bound() : port::Bound::below(width)});
  for (const auto& [index, request] : llvm::enumerate(replaced)) {
    builder.SetCurrentDebugLocation(request->getDebugLoc());
    request->replaceAllUsesWith(builder.CreateExtractValue(split, index));
  }
}

}  // namespace

void mergeFields(std::span<Instruction* const> fields, bool packs) {
  llvm::MapVector<Value*, Operand> operands;
  for (Instruction* field : fields) operands[field->getOperand(0)].fields.push_back(field);

  IRBuilder<> builder(fields.front());
  std::vector<const Operand*> pack;
  unsigned width = 0;
  for (const auto& [value, operand] : operands) {
    if (!packs || !operand.isWorthPacking()) {
      emitSplit(builder, &operand);
      continue;
    }
    if (width + operand.span() > port::kPlaintextBits) {
      emitSplit(builder, std::exchange(pack, {}));
      width = 0;
    }
    pack.push_back(&operand);
    width += operand.span();
  }
  if (!pack.empty()) emitSplit(builder, pack);
  for (Instruction* field : fields) field->eraseFromParent();
}

}  // namespace secc::middle
