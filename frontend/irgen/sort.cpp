#include <array>

#include "frontend/irgen/code.h"
#include "frontend/irgen/library.h"
#include "frontend/irgen/memory.h"

namespace secc::frontend {
namespace {

constexpr const char* kSortName = "qsort";

/// Faults unless `count` elements follow the pointer. Switched-off code goes on, with none.
Value* countWithin(Emitter& out, const Typed& pointer, Value* count) {
  const Pointer array = unpack(out, pointer);
  out.faultIf(out.CreateICmpUGT(count, out.CreateSub(array.count, array.index)),
              "`qsort` goes past the end of the array");
  return out.CreateSelect(out.CreateICmpUGT(count, array.count), out.getInt64(0), count);
}

void exchange(Emitter& out, const Place& first, const Place& second) {
  forEachLeaf(out, first, second, [&](const Place& left, const Place& right) {
    const Typed kept = load(out, left);
    store(out, left, load(out, right));
    store(out, right, kept);
  });
}

// Behind a `void *`, what is sorted is a run of as many elements as fill `size` bytes.

/// Given the pointer, the count and the size: the stride of a run, or 0 if nothing is to be sorted.
Value* measureRun(Emitter& out, std::span<const Typed> values) {
  const Type& element = values[0].type.element();
  Value* bytes = out.getInt64(element.bytes());
  out.faultIf(out.CreateIsNotNull(out.CreateURem(values[2].value, bytes)),
              "the size is not a whole number of elements");
  Value* length = out.CreateUDiv(values[2].value, bytes);
  Value* total = countWithin(out, values[0], cappedProduct(out, values[1].value, length));
  return out.CreateSelect(out.CreateIsNull(total), total,
                          out.CreateMul(length, out.getInt64(erasedStride(out, element))));
}

/// Given the two pointers and the size.
Value* exchangeRuns(Emitter& out, std::span<const Typed> values) {
  const Type& element = values[0].type.element();
  Value* length = out.CreateUDiv(values[2].value, out.getInt64(element.bytes()));
  out.repeat(length, kSortName, [&](Value* index) {
    const Place first = pointeeOf(out, unpack(out, values[0].value), index, element, "(element)");
    exchange(out, first, pointeeOf(out, unpack(out, values[1].value), index, element, "(element)"));
  });
  return nullptr;
}

}  // namespace

void emitSort(Emitter& out, const Sort& sort) {
  const Location location = out.location();
  const auto valueOf = [&](const Expression& expression) {
    Value* value = emitExpression(out, expression).value;
    out.at(location);
    return value;
  };
  const Typed elements{valueOf(*sort.elements), sort.elements->type};
  const bool isUntyped = elements.type.isVoidPointer();
  Value* count = openSize(out, valueOf(*sort.count), "the number of elements to sort");
  Typed size{valueOf(*sort.size), Type::sizeType()};
  if (sort.setUp != nullptr) valueOf(*sort.setUp);

  Value* stride = nullptr;
  if (isUntyped) {
    size.value = openSize(out, size.value, "the size of an element to sort");
    stride = emitForPointee(out, kSortName, std::array{elements, Typed{count, size.type}, size},
                            size.type, measureRun);
    count = out.CreateSelect(out.CreateIsNull(stride), stride, count);
  } else {
    out.faultIf(out.CreateICmpNE(size.value, valueOf(*sort.wantedSize)),
                "`qsort` is not given the size of one element");
    count = countWithin(out, elements, count);
  }

  const Pointer array = unpack(out, elements);
  const auto pointerAt = [&](Value* index) {
    const Typed offset{isUntyped ? out.CreateMul(index, stride) : index, Type::longType()};
    return Typed{movePointer(out, elements, Operator::Add, offset), sort.left->type};
  };
  const auto elementAt = [&](Value* index) {
    return pointeeOf(out, array, index, elements.type.element(), nameOf(*sort.elements));
  };
  const auto order = [&](Value* low, Value* high) {
    out.at(location);
    const std::array pair{pointerAt(low), pointerAt(high), size};
    store(out, out.placeOf(*sort.left), pair[0]);
    store(out, out.placeOf(*sort.right), pair[1]);
    out.when(out.CreateICmpSGT(valueOf(*sort.order), out.getInt32(0)), kSortName, [&] {
      if (isUntyped) {
        emitForPointee(out, kSortName, pair, Type::voidType(), exchangeRuns);
      } else {
        const Place first = elementAt(low);
        exchange(out, first, elementAt(high));
      }
    });
  };
  const Function& network = out.module().routineNamed("__secc_sort_network");
  out.body().sort = {location, order};
  store(out, out.placeOf(*network.parameters.front()), count);
  out.body().emit(*network.body);
  out.body().sort.reset();
  out.at(location);
}

}  // namespace secc::frontend
