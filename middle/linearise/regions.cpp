#include "middle/linearise/regions.h"

#include <llvm/ADT/Sequence.h>

#include <utility>

#include "middle/linearise/layout.h"
#include "middle/marks.h"

namespace secc::middle {

Regions::Regions(const Secrecy& secrecy) : secrecy_(secrecy), classes_(secrecy.fields.size()) {
  std::vector<std::pair<FieldId, unsigned>> widths;
  for (const Instance* instance : secrecy.live) {
    for (Instruction& access : llvm::instructions(instance->procedure.function)) {
      const Value* address = llvm::getLoadStorePointerOperand(&access);
      if (address == nullptr) continue;
      const FieldSet fields = secrecy.pointeesOf(*instance, address);
      if (fields.empty()) continue;
      for (const FieldId field : fields) classes_.join(fields.front(), field);
      widths.emplace_back(fields.front(), cellsFor(llvm::getLoadStoreType(&access)));
    }
  }
  classes_.compress();
  for (const auto& [field, width] : widths) {
    if (spans_.try_emplace(classes_[field], Span{count_, width}).second) count_ += width;
  }
}

unsigned Regions::at(const Instance& instance, const Value* address) {
  const FieldSet fields = secrecy_.pointeesOf(instance, address);
  return fields.empty() ? reserve(ir::kPointerCells)
                        : spans_.lookup(classes_[fields.front()]).first;
}

unsigned Regions::reserve(unsigned count) {
  return std::exchange(count_, count_ + count);
}

GlobalVariable* Regions::scratchCell(Module& module, unsigned region, bool isPrivate) {
  GlobalVariable*& cell = scratchCells_[{region, isPrivate}];
  if (cell == nullptr) cell = newBuffer(module, 1, kScratchName, {region});
  return cell;
}

void Regions::markGlobals(Module& module, ArrayRef<GlobalVariable*> literalTables) const {
  for (GlobalVariable& global : module.globals()) {
    const auto first = secrecy_.firstFieldOfGlobal.find(&global);
    if (first != secrecy_.firstFieldOfGlobal.end())
      mark(global, secrecy_.fields[first->second].object);
  }
  for (const auto& [table, literals] : llvm::zip(literalTables, secrecy_.literalTables)) {
    mark(*table, literals);
  }
}

void Regions::mark(GlobalVariable& global, ArrayRef<const Object*> objects) const {
  std::vector<unsigned> regions;
  for (const Object* object : objects) {
    for (const auto& [offset, field] : object->fields) {
      const Span span = spans_.lookup(classes_[field]);
      llvm::append_range(regions, llvm::seq(span.first, span.first + span.count));
    }
  }
  llvm::sort(regions);
  regions.erase(llvm::unique(regions), regions.end());
  setRegions(global, regions);
}

}  // namespace secc::middle
