#include "middle/secrecy/shadow_counters.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "middle/fold.h"

namespace secc::middle {
namespace {

/// A variable or a field of one: its object, and its offset there.
using NamedCell = std::pair<const Value*, uint64_t>;

/// The cell that an address names without any pointer or subscript; else one with no object.
NamedCell cellNamedBy(const Value* address) {
  uint64_t offset = 0;
  for (; isIntrinsic(address, Intrinsic::Field); address = cast<User>(address)->getOperand(0)) {
    const Value* cells = cast<User>(address)->getOperand(1);
    offset += cast<ConstantInt>(cells)->getZExtValue();
  }
  if (!isa<AllocaInst, GlobalVariable>(address)) return {};
  return {address, offset};
}

class CounterShadows {
 public:
  explicit CounterShadows(Secrecy& secrecy) : secrecy_(secrecy) {}

  bool run() {
    auto instances = llvm::concat<const Instance*>(secrecy_.live, secrecy_.uncalled);
    for (const Instance* instance : instances) findCounters(*instance);
    if (counters_.empty()) return false;
    for (const Instance* instance : instances) noteWrites(*instance);
    for (Procedure& procedure : secrecy_.procedures) {
      const auto found = counters_.find(&procedure.function);
      if (found == counters_.end()) continue;
      for (const auto& [cell, type] : found->second) shadow(procedure, cell, type);
      procedure.update();
    }
    return true;
  }

 private:
  /// Follows the private tests of each loop with a private exit back to the variables that they
  /// read. An open exit beside them may never be taken, so it makes no difference.
  void findCounters(const Instance& instance) {
    const Procedure& procedure = instance.procedure;
    llvm::SetVector<const Value*> work;
    for (const Loop& loop : procedure.graph.loops()) {
      if (instance.blocks[loop.header].privateExit == nullptr) continue;
      for (BlockId block = loop.header; block < loop.latch; ++block) {
        if (const auto* test = procedure.branchOf(block)) work.insert(test->getCondition());
      }
    }
    if (work.empty()) return;
    DenseMap<NamedCell, SmallVector<const Value*>> assigned;
    for (const Instruction& store : llvm::instructions(procedure.function)) {
      if (!isa<StoreInst>(store)) continue;
      assigned[cellNamedBy(store.getOperand(1))].push_back(store.getOperand(0));
    }
    for (size_t next = 0; next < work.size(); ++next) {
      const auto* step = dyn_cast<Instruction>(work[next]);
      if (step == nullptr || !instance.isPrivate(step)) continue;
      work.insert(step->value_op_begin(), step->value_op_end());
      const std::optional<FieldId> field = instance[*step].field;
      if (!field || secrecy_.fields[*field].reason == Field::Reason::Declared) continue;
      const NamedCell cell = cellNamedBy(step->getOperand(0));
      if (cell.first == nullptr || !assigned.contains(cell)) continue;
      counters_[&procedure.function][cell] = step->getType();
      work.insert(assigned[cell].begin(), assigned[cell].end());
      assigned.erase(cell);
    }
  }

  void noteWrites(const Instance& instance) {
    for (const Instruction& store : llvm::instructions(instance.procedure.function)) {
      if (!isa<StoreInst>(store)) continue;
      for (const FieldId id : secrecy_.pointeesOf(instance, store.getOperand(1))) {
        const Field& field = secrecy_.fields[id];
        stores_[{field.object->address, field.offset}].insert(&store);
      }
    }
  }

  /// The stores that may write `cell`, and the calls that may lead to one.
  llvm::SetVector<const Instruction*> writersOf(const NamedCell& cell) {
    llvm::SetVector<const Instruction*> writers = stores_[cell];
    DenseSet<const Function*> functions;
    for (size_t next = 0; next < writers.size(); ++next) {
      const Instruction& writer = *writers[next];
      // Each call of a function has its own locals.
      const bool isOwnLocal = isa<AllocaInst>(cell.first) && isa<StoreInst>(writer) &&
                              cellNamedBy(writer.getOperand(1)) == cell;
      if (isOwnLocal || !functions.insert(writer.getFunction()).second) continue;
      for (const User* call : writer.getFunction()->users()) {
        writers.insert(cast<Instruction>(call));
      }
    }
    return writers;
  }

  /// Whether a global still holds its initial value whenever `function` starts.
  static bool isUntouchedAt(const Function& function,
                            const llvm::SetVector<const Instruction*>& writers) {
    if (!function.hasOneUse()) return false;
    const auto* call = cast<Instruction>(function.user_back());
    return call->getFunction()->getName() == ir::kEntryName &&
           llvm::none_of(writers, [&](const Instruction* writer) {
             return writer != call && writer->getFunction() == call->getFunction();
           });
  }

  void shadow(Procedure& procedure, const NamedCell& cell, Type* type) {
    Function& function = procedure.function;
    const llvm::SetVector<const Instruction*> writers = writersOf(cell);
    std::vector<Instruction*> code;
    llvm::append_range(code, llvm::make_pointer_range(llvm::instructions(function)));

    IRBuilder<> builder(code.front());
    AllocaInst* copy = builder.CreateAlloca(type);
    const auto reload = [&] {
      Value* address = ir::emit(builder, Intrinsic::Field, builder.getPtrTy(),
                                {const_cast<Value*>(cell.first), builder.getInt64(cell.second)});
      builder.CreateStore(builder.CreateLoad(type, address), copy);
    };
    if (isa<GlobalVariable>(cell.first)) {
      if (type->isIntegerTy() && isUntouchedAt(function, writers)) {
        builder.CreateStore(initialValue(*cell.first, static_cast<int64_t>(cell.second), type),
                            copy);
      } else {
        reload();
      }
    }
    for (Instruction* step : code) {
      if (step->isTerminator()) continue;
      builder.SetInsertPoint(step->getNextNode());
      builder.SetCurrentDebugLocation(step->getDebugLoc());
      const Value* address = llvm::getLoadStorePointerOperand(step);
      if (address != nullptr && cellNamedBy(address) == cell) {
        if (isa<LoadInst>(step)) {
          step->setOperand(0, copy);
        } else {
          builder.CreateStore(step->getOperand(0), copy);
        }
      } else if (isIntrinsic(step, Intrinsic::Clear) && step->getOperand(0) == cell.first) {
        builder.CreateStore(Constant::getNullValue(type), copy);
      } else if (writers.contains(step)) {
        reload();
      }
    }
  }

  Secrecy& secrecy_;
  DenseMap<const Function*, llvm::MapVector<NamedCell, Type*>> counters_;
  DenseMap<NamedCell, llvm::SetVector<const Instruction*>> stores_;
};

}  // namespace

bool shadowCounters(Secrecy& secrecy) {
  return CounterShadows(secrecy).run();
}

}  // namespace secc::middle
