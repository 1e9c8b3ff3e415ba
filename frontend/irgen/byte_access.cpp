#include <bit>
#include <cstdlib>
#include <numeric>

#include "frontend/irgen/memory.h"
#include "frontend/irgen/views.h"

namespace secc::frontend {
namespace {

constexpr const char* kSubject = "(view)";
constexpr const char* kPointerBytesMessage = "the bytes of a pointer cannot be read or written";
constexpr const char* kNoPointerMessage = "a pointer is read or written where there is none";

enum WordPart : size_t { kBytes, kPointer, kHoldsPointer };

Place partOf(Emitter& out, const Place& word, WordPart part) {
  return fieldOf(out, word, word.type.definition().fields[part]);
}

Type integerOf(uint64_t bytes) {
  return Type::integer({8 * static_cast<unsigned>(std::bit_ceil(bytes)), false});
}

Value* openOr(Emitter& out, Value* value, bool otherwise) {
  return llvm::isa<llvm::Constant>(value) ? value : out.openOr(value, out.getInt1(otherwise));
}

bool hasBytes(const Type& scalar) {
  return scalar.isInteger() || scalar.isFloating();
}

/// Runs `body` if `offset` lies in `count` bytes from `first`, and tells it how far in.
void whenWithin(Emitter& out, Offset offset, uint64_t first, uint64_t count,
                llvm::function_ref<void(const Offset&)> body) {
  offset.constant -= static_cast<int64_t>(first);
  Value* distance = offset.total(out);
  Value* isWithin =
      count == 1 ? out.CreateIsNull(distance) : out.CreateICmpULT(distance, out.getInt64(count));
  if (isWithin == out.getTrue()) return body(offset);
  if (isWithin != out.getFalse())
    out.when(isWithin, kSubject, [&] { body(count == 1 ? Offset() : offset); });
}

/// What to do with the scalar or the word in which a run of bytes lies.
struct Visitor {
  uint64_t size;  ///< Of the run. It starts at a multiple of this in its scalar.
  llvm::function_ref<void(const Place&, uint64_t)> scalar;
  llvm::function_ref<void(const Place&, const Offset&)> word;
};

void locate(Emitter& out, const Place& place, const Offset& offset, const Visitor& visit) {
  const Type& type = place.type;
  out.module().reporter().charge(1, out.location());
  if (type.isArray()) {
    const auto [index, rest] = offset.divide(out, type.element().bytes());
    locate(out, elementOf(out, place, index), rest, visit);
  } else if (type.isUnion()) {
    locate(out, fieldOf(out, place, type.definition().storage), offset, visit);
  } else if (type.isStoredLike(wordType())) {
    visit.word(place, offset);
  } else if (type.isStruct()) {
    for (const Field& field : type.definition().fields) {
      whenWithin(out, offset, field.byteOffset, field.bytes(), [&](const Offset& inner) {
        locate(out, fieldOf(out, place, field), inner, visit);
      });
    }
  } else {
    const uint64_t bytes = place.bitField != nullptr ? place.bitField->bytes() : type.bytes();
    if (bytes == visit.size && !type.isPointer()) return visit.scalar(place, 0);
    for (uint64_t at = 0; at < bytes; at += visit.size)
      whenWithin(out, offset, at, 1, [&](const Offset& /*inner*/) { visit.scalar(place, at); });
  }
}

/// How many bits of `leaf` lie below its byte `at`. A bit-field may start within that byte.
int bitsBelow(const Place& leaf, uint64_t at) {
  return static_cast<int>(8 * at - (leaf.bitField != nullptr ? leaf.bitField->firstBit : 0));
}

Value* shiftedUp(Emitter& out, Value* value, int bits) {
  if (bits == 0) return value;
  return bits > 0 ? out.CreateShl(value, bits) : out.CreateLShr(value, -bits);
}

Value* bitsOf(Emitter& out, const Place& leaf) {
  Value* value = load(out, leaf).value;
  llvm::Type* type = out.getIntNTy(8 * leaf.type.bytes());
  value = leaf.type.isBool() ? out.CreateZExt(value, type) : out.CreateBitCast(value, type);
  if (leaf.bitField == nullptr || !leaf.type.format().isSigned) return value;
  return out.CreateAnd(value, llvm::maskTrailingOnes<uint64_t>(leaf.bitField->width));
}

Value* readRun(Emitter& out, const Place& array, const Offset& offset, uint64_t size) {
  const Place result = makeTemporary(out, integerOf(size), "bytes");
  const auto scalar = [&](const Place& leaf, uint64_t at) {
    if (!checkHasBytes(out, leaf.type)) return;
    Value* run = out.CreateTrunc(shiftedUp(out, bitsOf(out, leaf), -bitsBelow(leaf, at)),
                                 out.getIntNTy(8 * size));
    if (leaf.bitField != nullptr) run = out.CreateNUWAdd(load(out, result).value, run);
    store(out, result, run);
  };
  const auto word = [&](const Place& place, const Offset& inner) {
    out.faultIf(load(out, partOf(out, place, kHoldsPointer)).value, kPointerBytesMessage);
    store(out, result, load(out, elementOf(out, partOf(out, place, kBytes), inner.total(out))));
  };
  locate(out, array, offset, {size, scalar, word});
  return load(out, result).value;
}

void writeIntoScalar(Emitter& out, const Place& leaf, uint64_t at, Value* run) {
  llvm::Type* own = out.typeOf(leaf.type);
  if (!hasBytes(leaf.type)) {
    // Zeros mean the same in every type, so it can be wiped.
    Value* isZero = openOr(out, out.CreateIsNull(run), false);
    out.when(isZero, kSubject, [&] { store(out, leaf, llvm::Constant::getNullValue(own)); });
    return out.when(out.CreateNot(isZero), kSubject, [&] { checkHasBytes(out, leaf.type); });
  }
  llvm::Type* whole = out.getIntNTy(8 * leaf.type.bytes());
  const auto placed = [&](Value* bits) {
    return shiftedUp(out, out.CreateZExt(bits, whole), bitsBelow(leaf, at));
  };
  Value* value = placed(run);
  Value* kept = out.CreateNot(placed(llvm::Constant::getAllOnesValue(run->getType())));
  if (!llvm::cast<llvm::Constant>(kept)->isNullValue())
    value = out.CreateNUWAdd(out.CreateAnd(bitsOf(out, leaf), kept), value);
  if (leaf.type.isBool() && leaf.bitField == nullptr) value = out.CreateIsNotNull(value);
  store(out, leaf, out.CreateTruncOrBitCast(value, own));
}

void writeRun(Emitter& out, const Place& array, const Offset& offset, Value* run) {
  const auto scalar = [&](const Place& leaf, uint64_t at) { writeIntoScalar(out, leaf, at, run); };
  const auto word = [&](const Place& place, const Offset& inner) {
    store(out, partOf(out, place, kHoldsPointer), out.getFalse());
    store(out, elementOf(out, partOf(out, place, kBytes), inner.total(out)), run);
  };
  locate(out, array, offset, {run->getType()->getIntegerBitWidth() / 8, scalar, word});
}

/// Calls `body` with the largest size of run that both `count` bytes and the array's scalars are
/// made of. Only the run can tell whether a pointer is aligned for it; if not, it goes by bytes.
void withRunSize(Emitter& out, const Place& array, const Offset& offset, uint64_t count,
                 llvm::function_ref<void(const Offset&, uint64_t)> body) {
  uint64_t size =
      std::gcd(std::gcd(count, array.type.granule()), static_cast<uint64_t>(offset.constant));
  for (const auto& [value, factor] : offset.terms) size = std::gcd(size, factor);
  if (size == 1 || offset.start == nullptr) return body(offset, size);
  Value* isAligned = openOr(out, out.CreateIsNull(out.CreateAnd(offset.start, size - 1)), false);
  BasicBlock* end = out.newBlock("view.end");
  out.when(isAligned, kSubject, [&] {
    Offset aligned = offset;
    aligned.terms.emplace_back(
        out.CreateAShr(std::exchange(aligned.start, nullptr), std::countr_zero(size)), size);
    body(aligned, size);
    out.jump(end);
  });
  body(offset, 1);
  out.start(end);
}

/// Whether each run is one cell, so that the runs of an access are little code.
bool isUnrolled(const Place& array, uint64_t count, uint64_t size) {
  return count == size || (array.type.element().isNumber() && array.type.element().bytes() == size);
}

/// Visits the pointer or the word that starts at `offset`, or faults.
void locatePointer(Emitter& out, const Place& array, const Offset& offset,
                   llvm::function_ref<void(const Place&)> visit) {
  const Place isFound = makeTemporary(out, Type::boolType(), "found");
  const auto found = [&](const Place& place) {
    visit(place);
    store(out, isFound, out.getTrue());
  };
  const auto scalar = [&](const Place& leaf, uint64_t /*at*/) {
    if (leaf.type.isPointer()) found(leaf);
  };
  const auto word = [&](const Place& place, const Offset& inner) {
    whenWithin(out, inner, 0, 1, [&](const Offset& /*rest*/) { found(place); });
  };
  locate(out, array, offset, {wordType().bytes(), scalar, word});
  out.faultIf(out.CreateNot(load(out, isFound).value), kNoPointerMessage);
}

}  // namespace

Offset Offset::plus(Value* value, uint64_t factor) const {
  Offset sum = *this;
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    sum.constant += static_cast<int64_t>(known->getZExtValue() * factor);
  } else {
    sum.terms.emplace_back(value, factor);
  }
  return sum;
}

Value* Offset::total(Emitter& out) const {
  Value* sum = start;
  const auto add = [&](Value* term) { sum = sum != nullptr ? out.CreateNSWAdd(sum, term) : term; };
  for (const auto& [value, factor] : terms)
    add(factor == 1 ? value : out.CreateNSWMul(value, out.getInt64(factor)));
  if (constant != 0 || sum == nullptr) add(out.getInt64(constant));
  return sum;
}

std::pair<Value*, Offset> Offset::divide(Emitter& out, uint64_t divisor) const {
  const bool isShift = std::has_single_bit(divisor);
  auto all = terms;
  if (start != nullptr) all.emplace_back(start, 1);
  const auto isMultiple = [&](const auto& term) { return term.second % divisor == 0; };
  const auto signedDivisor = static_cast<int64_t>(divisor);
  const int64_t spare = (constant % signedDivisor + signedDivisor) % signedDivisor;
  const bool isExact = llvm::all_of(all, isMultiple);
  // Only a shift rounds down, so any other division takes the whole sum, which is not negative.
  Offset quotient{.constant = isExact || isShift ? (constant - spare) / signedDivisor : 0};
  Offset rest{.constant = isExact || isShift ? spare : constant};
  uint64_t unit = std::gcd(divisor, static_cast<uint64_t>(std::abs(rest.constant)));
  for (const auto& term : all) {
    if (isExact || (isShift && isMultiple(term))) {
      quotient.terms.emplace_back(term.first, term.second / divisor);
    } else {
      unit = std::gcd(unit, rest.terms.emplace_back(term).second);
    }
  }
  if (isExact) return {quotient.total(out), rest};
  for (auto& term : rest.terms) term.second /= unit;
  rest.constant /= static_cast<int64_t>(unit);
  Value* units = rest.total(out);
  Value* each = out.getInt64(divisor / unit);
  quotient.start = isShift ? out.CreateAShr(units, std::countr_zero(divisor / unit))
                           : out.CreateUDiv(units, each);
  Value* remainder =
      isShift ? out.CreateAnd(units, divisor / unit - 1) : out.CreateURem(units, each);
  return {quotient.total(out), {.terms = {{remainder, unit}}}};
}

Value* readBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count) {
  const Place result = makeTemporary(out, integerOf(count), "bytes");
  llvm::Type* type = out.typeOf(result.type);
  withRunSize(out, array, offset, count, [&](const Offset& first, uint64_t size) {
    const uint64_t runs = count / size;
    if (runs == 1) return store(out, result, readRun(out, array, first, size));
    // A weighted sum, from the highest run down.
    Value* weight = out.getInt(llvm::APInt::getOneBitSet(type->getIntegerBitWidth(), 8 * size));
    const auto add = [&](Value* iteration) {
      Value* run = readRun(
          out, array, first.plus(out.CreateSub(out.getInt64(runs - 1), iteration), size), size);
      Value* higher = out.CreateNUWMul(load(out, result).value, weight);
      store(out, result, out.CreateNUWAdd(higher, out.CreateZExt(run, type)));
    };
    if (!isUnrolled(array, count, size)) return out.repeat(out.getInt64(runs), kSubject, add);
    for (uint64_t iteration = 0; iteration < runs; ++iteration) add(out.getInt64(iteration));
  });
  return load(out, result).value;
}

void writeBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count,
                Value* value) {
  withRunSize(out, array, offset, count, [&](const Offset& first, uint64_t size) {
    const uint64_t runs = count / size;
    const bool isLoop = !isUnrolled(array, count, size);
    const Place pieces =
        isLoop ? makeTemporary(out, Type::arrayOf(integerOf(size), runs), "bytes") : Place();
    for (uint64_t at = 0; at < runs; ++at) {
      Value* run = out.CreateTrunc(shiftedUp(out, value, -static_cast<int>(8 * size * at)),
                                   out.getIntNTy(8 * size));
      if (isLoop) {
        store(out, elementOf(out, pieces, out.getInt64(at)), run);
      } else {
        writeRun(out, array, first.plus(out.getInt64(at), size), run);
      }
    }
    if (!isLoop) return;
    out.repeat(out.getInt64(runs), kSubject, [&](Value* at) {
      writeRun(out, array, first.plus(at, size), load(out, elementOf(out, pieces, at)).value);
    });
  });
}

Value* readPointer(Emitter& out, const Place& array, const Offset& offset) {
  const Place result = makeTemporary(out, Type::voidPointer(), "pointer");
  locatePointer(out, array, offset, [&](const Place& place) {
    if (place.type.isPointer()) {
      const Typed own{load(out, place).value, out.module().inMemory(place.type)};
      store(out, result, emitPointerCast(out, own, result.type));
      return;
    }
    // Once bytes are written over a pointer it is null, but private data must not choose that.
    Value* holdsPointer = load(out, partOf(out, place, kHoldsPointer)).value;
    out.when(openOr(out, holdsPointer, true), kSubject, [&] {
      const Typed pointer = store(out, result, load(out, partOf(out, place, kPointer)));
      out.faultIf(
          out.CreateAnd(out.CreateNot(holdsPointer), out.CreateIsNotNull(addressOf(out, pointer))),
          kNoPointerMessage);
    });
  });
  return load(out, result).value;
}

void writePointer(Emitter& out, const Place& array, const Offset& offset, Value* value) {
  const Typed erased{value, Type::voidPointer()};
  locatePointer(out, array, offset, [&](const Place& place) {
    if (place.type.isPointer()) {
      const Type own = out.module().inMemory(place.type);
      store(out, place, {emitPointerCast(out, erased, own), own});
    } else {
      store(out, partOf(out, place, kPointer), erased);
      store(out, partOf(out, place, kHoldsPointer), out.getTrue());
    }
  });
}

bool checkHasBytes(Emitter& out, const Type& scalar) {
  if (hasBytes(scalar)) return true;
  out.faultIf(out.getTrue(), scalar.isPointer()
                                 ? kPointerBytesMessage
                                 : "a fixed-point real has no bytes to read or write");
  return false;
}

}  // namespace secc::frontend
