#include <algorithm>

#include "frontend/irgen/code.h"
#include "frontend/semantics/constants.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

/// A number that no `int64_t` holds is kept in two parts, of which the low one has so many bits.
constexpr unsigned kLowBits = 32;

bool isPrivateNumber(const Type& type) {
  return type.isNumber() && !type.isInt128() && type.secrecy() == Qualifier::Private;
}

bool takesTwoParts(const Type& number) {
  return number.isFixedPoint() || (number.format().bits == 64 && !number.format().isSigned);
}

bool holdsPrivateNumber(const Type& type) {
  const Type& element = type.innermost();
  if (!element.isStruct()) return isPrivateNumber(element);
  return std::ranges::any_of(element.definition().fields, [&](const Field& field) {
    return holdsPrivateNumber(field.type.within(element.qualifiers()));
  });
}

bool arePrivateNumbersConstant(const Type& type, const Initializer& initializer) {
  if (initializer.value != nullptr && holdsPrivateNumber(type))
    return type.isNumber() && realValue(*initializer.value);
  return std::ranges::all_of(initializer.parts, [&](const auto& part) {
    return arePrivateNumbersConstant(type.part(part.first), part.second);
  });
}

/// In the order of `forEachLeaf`. What no initialiser mentions is 0.
void appendConstants(Emitter& out, const Type& type, const Initializer* initializer) {
  if (!holdsPrivateNumber(type)) return;
  if (!type.isNumber()) {
    const uint64_t count = type.isArray() ? type.length() : type.definition().fields.size();
    for (uint64_t position = 0; position < count; ++position) {
      const bool isMentioned = initializer != nullptr && initializer->parts.contains(position);
      appendConstants(out, type.part(position),
                      isMentioned ? &initializer->parts.at(position) : nullptr);
    }
    return;
  }
  const Expression* given = initializer != nullptr ? initializer->value.get() : nullptr;
  llvm::APInt value(128, 0);
  if (given != nullptr && type.isReal()) {
    value =
        out.module().realConstant(*realValue(*given), type, given->location)->getValue().sext(128);
  } else if (given != nullptr) {
    value = llvm::APInt(128, *constantValue(*given), type.format().isSigned);
  }
  std::vector<int64_t>& constants = out.module().privateConstants();
  if (takesTwoParts(type)) {
    constants.push_back(value.ashr(kLowBits).getSExtValue());
    value = value.getLoBits(kLowBits);
  }
  constants.push_back(value.getSExtValue());
  out.module().reporter().checkLimit(
      constants.size(), kMaxPrivateConstants, out.location(),
      "the initialisers of private variables are over", "ciphertext",
      "; every element is encrypted, so assign those that are no secret in a function");
}

Value* readConstant(Emitter& out, const Place& leaf, const Place& next) {
  const Type& type = leaf.type;
  const auto read = [&](unsigned bits, bool isSigned) {
    Value* index = load(out, next).value;
    store(out, next, out.CreateNSWAdd(index, out.getInt64(1)));
    llvm::CallInst* part = out.call(ir::Intrinsic::PrivateConstant, out.getIntNTy(bits),
                                    {index, out.getInt1(isSigned)});
    ir::describePurpose(*part, {ir::Role::Declaration, leaf.name});
    return part;
  };
  if (!takesTwoParts(type)) return read(type.format().bits, type.format().isSigned);
  const bool isSigned = type.isFixedPoint();
  llvm::IntegerType* whole = out.getIntNTy(isSigned ? out.module().realBits() : 64);
  Value* high = out.CreateIntCast(read(whole->getBitWidth() - kLowBits, isSigned), whole, isSigned);
  high = out.CreateMul(high, llvm::ConstantInt::get(whole, uint64_t{1} << kLowBits), "", !isSigned,
                       isSigned);
  Value* low = out.CreateZExt(read(kLowBits, false), whole);
  return out.CreateSExt(out.CreateAdd(high, low, "", !isSigned, isSigned), out.typeOf(type));
}

}  // namespace

bool hasPrivateConstant(const Type& type, const Initializer& initializer) {
  if (isPrivateNumber(type))
    return initializer.value != nullptr && realValue(*initializer.value).value_or(0) != 0;
  return std::ranges::any_of(initializer.parts, [&](const auto& part) {
    return hasPrivateConstant(type.part(part.first), part.second);
  });
}

bool storePrivateConstants(Emitter& out, const Place& object, const Initializer& initializer) {
  if (object.type.holdsUnion() || !arePrivateNumbersConstant(object.type, initializer))
    return false;
  const Place next{out.allocate(Type::longType(), "constant"), Type::longType(), "constant"};
  store(out, next, out.getInt64(out.module().privateConstants().size()));
  appendConstants(out, object.type, &initializer);
  forEachLeaf(out, object, [&](const Place& leaf) {
    if (isPrivateNumber(leaf.type)) store(out, leaf, readConstant(out, leaf, next));
  });
  return true;
}

}  // namespace secc::frontend
