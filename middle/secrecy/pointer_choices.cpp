#include "middle/secrecy/pointer_choices.h"

#include <llvm/ADT/IntEqClasses.h>

namespace secc::middle {
namespace {

bool runsOnce(const Instance& instance, const Instruction& instruction) {
  const Procedure& procedure = instance.procedure;
  if (procedure.isRecursive || procedure.graph[procedure.blockOf(instruction)].loop != nullptr) {
    return false;
  }
  return !instance.call ||
         (procedure.function.hasOneUse() &&
          runsOnce(*instance.call.instance, *cast<Instruction>(instance.call.value)));
}

/// Whether the object never stands for two arrays at once.
bool isOneArray(const Object& object) {
  if (object.owner == nullptr) return true;
  if (!object.isFromMalloc) return !object.isReentered;
  return runsOnce(*object.owner, *cast<Instruction>(object.address));
}

}  // namespace

bool leadIntoOneArray(const Secrecy& secrecy, FieldSet pointees, Traits traits) {
  // An instance that only served on the way to the fixed point never runs.
  llvm::erase_if(pointees, [&](FieldId id) {
    const Instance* owner = secrecy.fields[id].object->owner;
    return owner != nullptr && !llvm::is_contained(secrecy.live, owner) &&
           !llvm::is_contained(secrecy.uncalled, owner);
  });
  if (pointees.empty()) return true;
  const auto isLiteral = [&](FieldId id) {
    return ir::isStringLiteral(secrecy.fields[id].object->address) && !secrecy.fields[id].isPrivate;
  };
  return std::has_single_bit(traits & trait::kForms) &&
         (llvm::all_of(pointees, isLiteral) ||
          (pointees.size() == 1 && isOneArray(*secrecy.fields[pointees.front()].object)));
}

bool choosesBase(const Instance& instance, const PHINode& phi) {
  return phi.getType()->isStructTy() && instance[phi].isControlled &&
         !instance.procedure.keepsBase(phi);
}

void markChosenObjects(Secrecy& secrecy) {
  llvm::IntEqClasses groups(secrecy.fields.size());
  const auto mark = [&](const FieldSet& pointees) {
    for (const FieldId id : pointees) {
      secrecy.fields[id].object->isChosenFrom = true;
      groups.join(pointees.front(), id);
    }
  };
  for (const Field& field : secrecy.fields) {
    if (field.isChosen) mark(field.pointees);
  }
  for (const Instance* instance : secrecy.live) {
    for (const Instruction& item : llvm::instructions(instance->procedure.function)) {
      const auto* phi = dyn_cast<PHINode>(&item);
      const bool isScan = isa<LoadInst>(item) && instance->isPrivate(item.getOperand(0));
      if (isScan || (phi != nullptr && choosesBase(*instance, *phi))) {
        mark((*instance)[item].pointees);
      }
    }
  }

  DenseMap<unsigned, unsigned> tableOfGroup;
  for (Object& object : secrecy.objects) {
    if (!object.isChosenFrom || !ir::isStringLiteral(object.address)) continue;
    const auto [table, isNew] = tableOfGroup.try_emplace(groups.findLeader(object.fields.at(0)),
                                                         secrecy.literalTables.size());
    if (isNew) secrecy.literalTables.emplace_back();
    object.table = table->second;
    object.row = secrecy.literalTables[object.table].size();
    secrecy.literalTables[object.table].push_back(&object);
  }
}

unsigned rowsKept(const Secrecy& secrecy, const FieldSet& pointees, Traits traits) {
  const unsigned depth = trait::greatestDepth(traits);
  if (depth == 0 || (traits & trait::kPrivateRows) != 0) return depth;
  const auto isChosenFrom = [&](FieldId id) { return secrecy.fields[id].object->isChosenFrom; };
  return llvm::any_of(pointees, isChosenFrom) ? depth : 0;
}

}  // namespace secc::middle
