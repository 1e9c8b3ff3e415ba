#include "middle/analysis/value_ranges.h"

#include "middle/marks.h"

namespace secc::middle {

ValueRanges::ValueRanges(Module& module, const Carriers& carriers, const PrivateValues* leftOut)
    : carriers_(carriers), leftOut_(leftOut) {
  if (leftOut != nullptr) loops_.emplace(module);
  const std::vector<Instruction*> order = ir::inFlowOrder(module);
  for (const Instruction* load : order) {
    if (isa<LoadInst>(load) && widthOf(load) != 0)
      write(carriers.readBy(load), {APInt(widthOf(load), 0)}, 0);
  }
  for (const GlobalVariable& global : module.globals()) {
    const auto* cells = dyn_cast<llvm::ConstantDataArray>(global.getInitializer());
    for (const unsigned region : regionsOf(global)) {
      const Value* carrier = carriers.ofRegion(region);
      if (carrier == nullptr || widthOf(carrier) == 0) continue;
      ConstantRange range(APInt(widthOf(carrier), 0));
      for (unsigned cell = 0; cells != nullptr && cell < cells->getNumElements(); ++cell)
        range = range.unionWith({cells->getElementAsAPInt(cell).sextOrTrunc(widthOf(carrier))});
      write(carrier, range, 0);
    }
  }
  solve(order);
}

bool ValueRanges::isLeftOut(const Value* value) const {
  return widthOf(value) == 0 || (leftOut_ != nullptr && leftOut_->contains(value));
}

ConstantRange ValueRanges::evaluate(const Instruction& operation, ir::RangeOf rangeOf) const {
  const std::optional<unsigned> limit = loops_ ? std::nullopt : limitOf(operation);
  if (!limit) return Ranges::evaluate(operation, rangeOf);
  return {APInt(widthOf(&operation), 0), APInt(widthOf(&operation), *limit + 1)};
}

}  // namespace secc::middle
