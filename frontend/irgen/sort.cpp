#include "frontend/irgen/sort.h"

#include "frontend/irgen/expressions.h"

namespace secc::frontend {
namespace {

using llvm::Value;

constexpr const char* kSortName = "qsort";

/// Sorted runs are merged in pairs, by comparing across ever smaller gaps.
void forEachPair(Emitter& out, Value* count, llvm::function_ref<void(Value*, Value*)> visit) {
  llvm::IRBuilder<>& builder = out.builder();
  const auto sum = [&](Value* a, Value* b) { return builder.CreateAdd(a, b); };
  const auto least = [&](Value* a, Value* b) {
    return builder.CreateSelect(builder.CreateICmpSLT(a, b), a, b);
  };
  const auto range = [&](Value* first, Value* end, Value* step,
                         llvm::function_ref<void(Value*)> body) {
    out.loop(
        first, [&](Value* at) { return builder.CreateICmpSLT(at, end); },
        [&](Value* at) { return sum(at, step); }, kSortName, body);
  };
  Value* zero = builder.getInt64(0);
  Value* one = builder.getInt64(1);

  const auto compareAcross = [&](Value* run, Value* gap) {
    Value* twoRuns = sum(run, run);
    Value* twoGaps = sum(gap, gap);
    Value* skipped = builder.CreateSelect(builder.CreateICmpEQ(gap, run), zero, gap);
    range(zero, count, twoRuns, [&](Value* start) {
      Value* end = builder.CreateSub(least(sum(start, twoRuns), count), gap);
      range(sum(start, skipped), end, twoGaps, [&](Value* group) {
        range(group, least(sum(group, gap), end), one, [&](Value* at) { visit(at, sum(at, gap)); });
      });
    });
  };
  const auto merge = [&](Value* run) {
    out.loop(
        run, [&](Value* gap) { return builder.CreateICmpSGT(gap, zero); },
        [&](Value* gap) { return builder.CreateLShr(gap, one); }, kSortName,
        [&](Value* gap) { compareAcross(run, gap); });
  };
  out.loop(
      one, [&](Value* run) { return builder.CreateICmpSLT(run, count); },
      [&](Value* run) { return sum(run, run); }, kSortName, merge);
}

}  // namespace

void emitSort(Emitter& out, const Sort& sort) {
  llvm::IRBuilder<>& builder = out.builder();
  const Location location = out.location();
  const auto valueOf = [&](const Expression& expression) {
    Value* value = emitExpression(out, expression).value;
    out.at(location);
    return value;
  };
  Value* elements = valueOf(*sort.elements);
  Value* count = openSize(out, valueOf(*sort.count), "the number of elements to sort");
  out.faultIf(builder.CreateNot(valueOf(*sort.isRightSize)),
              "`qsort` is not given the size of one element");
  if (sort.setUp != nullptr) valueOf(*sort.setUp);

  const Pointer array = unpack(out, elements);
  out.faultIf(builder.CreateICmpUGT(count, builder.CreateSub(array.count, array.index)),
              "`qsort` goes past the end of the array");
  // Switched-off code goes on past that fault.
  count =
      builder.CreateSelect(builder.CreateICmpUGT(count, array.count), builder.getInt64(0), count);

  const Type& element = sort.elements->type.element();
  const std::string name = nameOf(*sort.elements);
  forEachPair(out, count, [&](Value* low, Value* high) {
    for (const auto& [hand, index] : {std::pair(sort.left, low), std::pair(sort.right, high)}) {
      store(out, out.placeOf(*hand),
            {movePointer(out, elements, Operator::Add, {index, Type::longType()}), hand->type});
    }
    out.when(builder.CreateICmpSGT(valueOf(*sort.order), builder.getInt32(0)), kSortName, [&] {
      const Place first = pointeeOf(out, array, low, element, name);
      forEachLeaf(out, first, pointeeOf(out, array, high, element, name),
                  [&](const Place& left, const Place& right) {
                    const Typed kept = load(out, left);
                    store(out, left, load(out, right));
                    store(out, right, kept);
                  });
    });
  });
}

}  // namespace secc::frontend
