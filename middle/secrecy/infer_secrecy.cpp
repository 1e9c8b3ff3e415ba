#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <iterator>

#include "middle/secrecy/facts.h"
#include "middle/secrecy/instance_table.h"
#include "middle/secrecy/lifetimes.h"
#include "middle/secrecy/pointer_choices.h"
#include "middle/secrecy/promote_slots.h"
#include "middle/secrecy/shadow_counters.h"
#include "middle/secrecy/worklist.h"
#include "support/error.h"
#include "support/ir/type_tags.h"

namespace secc::middle {
namespace {

/// The cap on one function's patterns of private arguments: at first, its growth, and at last.
constexpr size_t kFirstPatterns = 256;
constexpr size_t kMorePatterns = 16;
constexpr size_t kMostPatterns = 65'536;

/// Adds `more` to `set`, and says whether that changed it.
bool unite(FieldSet& set, const FieldSet& more) {
  if (std::ranges::includes(set, more)) return false;
  FieldSet both;
  std::ranges::set_union(set, more, std::back_inserter(both));
  set = std::move(both);
  return true;
}

/// Whether `address` is made from an `alloca` without going through a pointer.
bool isDirect(const Value* address) {
  if (isIntrinsic(address, Intrinsic::FreedFlag)) {
    address = cast<User>(address)->getOperand(1);
  }
  return isa<AllocaInst>(addressRoot(address));
}

/// Whether a pointer's new count is a multiple of its old one, the tag of a `void *` aside.
bool isScaled(const Value* count) {
  const auto* step = dyn_cast<llvm::BinaryOperator>(count);
  return step != nullptr &&
         (step->getOpcode() == Instruction::Mul || isScaled(step->getOperand(0)));
}

/// Divergence analysis with points-to sets, as one sparse fixed point. Facts only ever grow.
class Solver {
 public:
  Solver(Secrecy& secrecy, const Options& options, size_t mostPatterns,
         const DanglingLocals& dangling)
      : secrecy_(secrecy),
        dangling_(dangling),
        table_(secrecy, mostPatterns),
        work_(std::bind_front(&Solver::visit, this)),
        allowedTraits_(options.strict ? ~trait::kPrivate : ~Traits{0}) {}

  bool hasMergedPatterns() const { return table_.hasMergedPatterns(); }

  void run(const Module& module) {
    for (const GlobalVariable& global : module.globals()) {
      secrecy_.firstFieldOfGlobal[&global] = addObject(global, nullptr);
    }
    const auto entry = llvm::find_if(secrecy_.procedures, [](const Procedure& procedure) {
      return procedure.function.getName() == ir::kEntryName;
    });
    ensure(entry != secrecy_.procedures.end(), "a program has an entry");
    solveFrom(*entry, secrecy_.live);

    for (Object& object : secrecy_.objects) object.isFinal = true;
    for (const Procedure& procedure : secrecy_.procedures) {
      if (!reached_.contains(&procedure)) solveFrom(procedure, secrecy_.uncalled);
    }
    for (const Instance* instance : secrecy_.live) listCallsAndStores(*instance);
  }

 private:
  /// The stores and calls by which an instance writes a field of a caller's local.
  struct OuterWrite {
    bool isControlled = false;
    llvm::SmallSetVector<const Instruction*, 2> writers;
  };

  /// Solves all that `procedure` reaches, and lists the instances that remain in use.
  void solveFrom(const Procedure& procedure, std::vector<const Instance*>& list) {
    Instance& root = table_.addRoot(procedure);
    work_.solveAll(root);
    list.push_back(&root);
    for (size_t next = list.size() - 1; next < list.size(); ++next) {
      reached_.insert(&list[next]->procedure);
      for (const Fact& fact : list[next]->facts) {
        if (fact.callee != nullptr && listed_.insert(fact.callee).second)
          list.push_back(fact.callee);
      }
    }
  }

  void listCallsAndStores(const Instance& instance) {
    for (const Instruction& step : llvm::instructions(instance.procedure.function)) {
      if (Instance* callee = instance[step].callee) callee->liveCalls.push_back({&instance, &step});
      if (!isa<StoreInst>(step)) continue;
      for (const FieldId id : secrecy_.pointeesOf(instance, step.getOperand(1)))
        secrecy_.fields[id].liveStores.push_back({&instance, &step});
    }
  }

  void visit(Instance& instance, const Value& item) {
    if (const auto* block = dyn_cast<BasicBlock>(&item)) {
      visitBlock(instance, *block);
    } else if (const auto* branch = dyn_cast<BranchInst>(&item)) {
      visitBranch(instance, *branch);
    } else if (const auto* load = dyn_cast<LoadInst>(&item)) {
      visitLoad(instance, *load);
    } else if (const auto* store = dyn_cast<StoreInst>(&item)) {
      visitStore(instance, *store);
    } else if (const auto* instruction = dyn_cast<Instruction>(&item)) {
      if (ir::calleeOf(*instruction) != nullptr) {
        visitCall(instance, cast<CallInst>(item));
      } else {
        visitOperation(instance, *instruction);
      }
    }
  }

  // Values.

  static Fact& factOf(Instance& instance, const Value& item) {
    return instance.facts[instance.procedure.numberOf(&item)];
  }

  /// Says whether this is news.
  bool makePrivate(Instance& instance, const Value& value, Site source) {
    Fact& fact = factOf(instance, value);
    if (fact.isPrivate) return false;
    fact.isPrivate = true;
    fact.source = source;
    work_.revisitUsers(instance, value);
    return true;
  }

  void addPointees(Instance& instance, const Value& value, const FieldSet& pointees) {
    if (unite(factOf(instance, value).pointees, pointees)) work_.revisitUsers(instance, value);
  }

  void flow(Site from, Instance& instance, const Value& to) {
    if (isa<BasicBlock>(from.value)) return;
    if (from.instance->isPrivate(from.value)) makePrivate(instance, to, from);
    if (isAddressLike(isa<ReturnInst>(to) ? from.value->getType() : to.getType())) {
      derive(from, instance, to, from.instance->traitsOf(from.value));
    }
  }

  void visitOperation(Instance& instance, const Instruction& operation) {
    const auto intrinsic = ir::intrinsicOf(&operation);
    if (intrinsic == Intrinsic::Open || intrinsic == Intrinsic::Extent ||
        intrinsic == Intrinsic::OpenOr || intrinsic == Intrinsic::Lifetime) {
      return;
    }
    if (intrinsic == Intrinsic::Field) {
      visitField(instance, operation);
    } else if (intrinsic == Intrinsic::Element) {
      visitElement(instance, operation);
    } else if (intrinsic == Intrinsic::FreedFlag) {
      visitFreedFlag(instance, operation);
    } else if (ir::isObject(&operation) || intrinsic == Intrinsic::Block ||
               intrinsic == Intrinsic::Borrow) {
      if (!instance[operation].pointees.empty()) return;
      Instance* owner = intrinsic == Intrinsic::Allocate ? nullptr : &instance;
      addPointees(instance, operation, {addObject(operation, owner)});
      addTraits(instance, operation, trait::kOutermost, {});
    } else if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&operation)) {
      visitInsert(instance, *insert);
    } else if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&operation)) {
      visitExtract(instance, *extract);
    } else {
      for (const Value* operand : operation.operands()) {
        flow({&instance, operand}, instance, operation);
      }
      if (intrinsic == Intrinsic::Private || intrinsic == Intrinsic::PrivateInput ||
          intrinsic == Intrinsic::PrivateConstant || intrinsic == Intrinsic::Random) {
        makePrivate(instance, operation, {});
      }
      const Fact& fact = instance[operation];
      if (fact.isControlled && operation.getType()->isStructTy()) {
        const bool keepsBase = instance.procedure.keepsBase(cast<PHINode>(operation));
        addTraits(instance, operation, trait::chosen(fact.traits, keepsBase),
                  {&instance, fact.branch});
      }
    }
  }

  // Pointers.

  /// Says whether this makes `pointer` private, which `source` then explains.
  bool addTraits(Instance& instance, const Value& pointer, Traits traits, Site source) {
    if (pointer.getType()->isStructTy()) traits &= allowedTraits_;
    Traits& known = factOf(instance, pointer).traits;
    if ((traits & ~known) == 0) return false;
    known |= traits;
    work_.revisitUsers(instance, pointer);
    return (traits & trait::kPrivate) != 0 && makePrivate(instance, pointer, source);
  }

  /// `to` leads where `from` does.
  void derive(Site from, Instance& instance, const Value& to, Traits traits) {
    const FieldSet pointees = secrecy_.pointeesOf(*from.instance, from.value);
    if (isa<ReturnInst>(to)) {
      markEscaped(pointees, &instance);
      // In a recursion, the caller may now hold two lives of one local.
      for (const FieldId id : pointees) {
        const Object& object = *secrecy_.fields[id].object;
        if (object.mayDangle && object.owner == &instance) markReentered({id});
      }
    }
    addPointees(instance, to, pointees);
    addTraits(instance, to, traits, from);
  }

  void visitInsert(Instance& instance, const llvm::InsertValueInst& insert) {
    const Site pointer{&instance, insert.getAggregateOperand()};
    const Site part{&instance, insert.getInsertedValueOperand()};
    const unsigned position = insert.getIndices().front();
    Traits traits = instance.traitsOf(pointer.value);
    if (position == ir::kBase) {
      // A literal may become a row of a table.
      const Traits ofBase = instance.traitsOf(part.value);
      derive(part, instance, insert,
             ir::isStringLiteral(part.value) ? trait::deeper(ofBase) : ofBase);
      if (!isa<Constant>(pointer.value)) {
        addTraits(instance, insert, traits & ~trait::kForms, pointer);
      }
      return;
    }
    if (position == ir::kIndex) {
      traits |= trait::kMoved;
      if (instance.isPrivate(part.value)) addTraits(instance, insert, trait::kPrivateIndex, part);
    } else if (position == ir::kCount && isScaled(part.value)) {
      traits = trait::reshaped(traits);
    } else if (position == ir::kTicket) {
      const auto mayDangle = [&](FieldId id) { return secrecy_.fields[id].object->mayDangle; };
      if (llvm::any_of(secrecy_.pointeesOf(instance, pointer.value), mayDangle)) {
        traits |= trait::kMayDangle;
      }
    }
    derive(pointer, instance, insert, traits);
  }

  void visitExtract(Instance& instance, const llvm::ExtractValueInst& extract) {
    const Site pointer{&instance, extract.getAggregateOperand()};
    const Traits traits = instance.traitsOf(pointer.value);
    const unsigned position = extract.getIndices().front();
    if (position == ir::kBase) {
      derive(pointer, instance, extract, traits & (trait::kForms | trait::kPrivateRows));
    } else if (position == ir::kIndex && (traits & trait::kPrivateIndex) != 0) {
      makePrivate(instance, extract, pointer);
    }
  }

  void visitElement(Instance& instance, const Instruction& element) {
    const Site base{&instance, element.getOperand(0)};
    const Site index{&instance, element.getOperand(1)};
    const Traits traits = instance.traitsOf(base.value);
    derive(base, instance, element, trait::deeper(traits) | (traits & trait::kPrivateRows));
    if (instance.isPrivate(index.value)) addTraits(instance, element, trait::kPrivateRows, index);
  }

  void visitFreedFlag(Instance& instance, const Instruction& flag) {
    FieldSet flags;
    for (const FieldId id : secrecy_.pointeesOf(instance, flag.getOperand(1))) {
      Object& object = *secrecy_.fields[id].object;
      if (object.hasTicket()) unite(flags, {fieldAt(object, kFreedFlagOffset)});
    }
    addPointees(instance, flag, flags);
  }

  void visitField(Instance& instance, const Instruction& address) {
    const Value* base = address.getOperand(0);
    const uint64_t offset = cast<ConstantInt>(address.getOperand(1))->getZExtValue();
    FieldSet fields = secrecy_.pointeesOf(instance, base);
    for (FieldId& id : fields) {
      id = fieldAt(*secrecy_.fields[id].object, secrecy_.fields[id].offset + offset);
    }
    llvm::sort(fields);
    if (const auto tag = ir::typeTagOf(address)) applyTag(instance, address, *tag, fields);
    addPointees(instance, address, fields);
    addTraits(instance, address, instance.traitsOf(base), {&instance, base});
  }

  /// A cast from `void *` gives only what became a `void *` with that type. The rest faults.
  void applyTag(Instance& instance, const Instruction& conversion, ir::TypeTag tag,
                FieldSet& fields) {
    for (const FieldId id : fields) {
      if (tag.isChecked) {
        work_.addReader(id, instance, conversion);
      } else if (tags_.insert({id, tag.number}).second) {
        work_.revisitReaders(id);
      }
    }
    llvm::erase_if(fields, [&](FieldId id) { return !tags_.contains({id, tag.number}); });
  }

  // Control.

  void raiseControl(Instance& instance, BlockId block, Control control) {
    Control& known = instance.blocks[block].control;
    if (!control || known.isWithin(control.since)) return;
    known = control;
    work_.revisit(instance, *instance.procedure.graph[block].block);
  }

  void visitBlock(Instance& instance, const BasicBlock& block) {
    const FlowGraph& graph = instance.procedure.graph;
    const BlockId id = graph.idOf(&block);
    for (const BlockId child : graph[id].children) {
      raiseControl(instance, child, instance.blocks[id].control);
    }
    for (const Instruction& instruction : block) {
      if (isa<StoreInst>(instruction) || ir::calleeOf(instruction) != nullptr) {
        work_.revisit(instance, instruction);
      }
    }
  }

  void visitBranch(Instance& instance, const BranchInst& branch) {
    if (branch.isUnconditional() || !instance.isPrivate(branch.getCondition())) return;
    if (!makePrivate(instance, branch, {&instance, branch.getCondition()})) return;
    const FlowGraph& graph = instance.procedure.graph;
    const BlockId block = instance.procedure.blockOf(branch);
    const Divergence divergence = divergenceAt(graph, block);
    for (const BlockId arm : divergence.arms) {
      instance.blocks[arm].isArm = true;
      raiseControl(instance, arm, {&branch, block});
    }
    for (const Divergence::Join& join : divergence.joins) visitJoin(instance, branch, join);
    for (const Loop* loop : divergence.loops) visitPrivateExit(instance, branch, *loop);
  }

  /// Only the edges that the branch reaches count: others may bring any value, and leave it open.
  void visitJoin(Instance& instance, const BranchInst& branch, const Divergence::Join& join) {
    const FlowGraph& graph = instance.procedure.graph;
    const auto liesIn = [&](const BlockList& arms, const BasicBlock* block) {
      return llvm::any_of(arms,
                          [&](BlockId arm) { return graph.dominates(arm, graph.idOf(block)); });
    };
    // A branch within an arm of the last one reaches no new edge.
    BlockList& lastArms = lastArms_[{&instance, join.block}];
    if (liesIn(lastArms, branch.getParent())) return;
    lastArms = join.arms;
    for (const PHINode& phi : graph[join.block].block->phis()) {
      const Value* previous = nullptr;
      for (unsigned edge = 0; edge < phi.getNumOperands() && !instance[phi].isControlled; ++edge) {
        const BasicBlock* source = phi.getIncomingBlock(edge);
        if (source != branch.getParent() && !liesIn(join.arms, source)) continue;
        const Value* value = instance.procedure.identityOf(phi.getIncomingValue(edge));
        if (previous != nullptr && previous != value) control(instance, phi, branch);
        previous = value;
      }
    }
  }

  void visitPrivateExit(Instance& instance, const BranchInst& branch, const Loop& loop) {
    const Procedure& procedure = instance.procedure;
    const BlockId preheader = procedure.graph[loop.header].dominator;
    const BranchInst*& firstExit = instance.blocks[loop.header].privateExit;
    if (firstExit == nullptr) firstExit = &branch;
    raiseControl(instance, loop.header, {&branch, preheader});
    for (const BlockId exit : loop.exits) {
      if (!instance.isPrivateExit(exit)) continue;
      for (const PHINode& phi : procedure.graph[exit].block->phis()) {
        if (procedure.identityOf(&phi) == &phi) control(instance, phi, branch);
      }
    }
  }

  void control(Instance& instance, const PHINode& phi, const BranchInst& branch) {
    Fact& fact = factOf(instance, phi);
    if (std::exchange(fact.isControlled, true)) return;
    fact.branch = &branch;
    if (phi.getType()->isStructTy()) {
      work_.revisit(instance, phi);
    } else if (!mustBeOpen(instance.procedure, phi)) {
      makePrivate(instance, phi, {&instance, &branch});
    }
  }

  // Memory.

  FieldId addObject(const Value& address, Instance* owner) {
    Object& object = secrecy_.objects.emplace_back();
    object.address = &address;
    object.owner = owner;
    object.variable = ir::variableOf(address);
    object.isFromMalloc = isIntrinsic(&address, Intrinsic::Block);
    object.mayDangle = dangling_.contains(&address);
    if (const auto* local = dyn_cast<AllocaInst>(&address)) {
      object.scope = scopeOf(owner->procedure.graph, *local);
    } else if (owner != nullptr) {
      object.scope = owner->procedure.blockOf(cast<Instruction>(address));
    }
    if (object.variable) {
      for (const ir::Leaf& leaf : object.variable->leaves) {
        Field& field = secrecy_.fields[fieldAt(object, leaf.offset)];
        field.leaf = &leaf;
        field.isPrivate = leaf.qualifier == ir::Qualifier::Private;
        object.holdsPrivate = object.holdsPrivate || field.isPrivate;
      }
    }
    return fieldAt(object, 0);
  }

  FieldId fieldAt(Object& object, uint64_t offset) {
    const auto [found, isNew] = object.fields.try_emplace(offset, secrecy_.fields.size());
    if (isNew) {
      Field& field = secrecy_.fields.emplace_back();
      field.object = &object;
      field.offset = offset;
    }
    return found->second;
  }

  void visitLoad(Instance& instance, const LoadInst& load) {
    const Value* address = load.getPointerOperand();
    for (const FieldId id : secrecy_.pointeesOf(instance, address)) {
      work_.addReader(id, instance, load);
      const Field& field = secrecy_.fields[id];
      if (isAddressLike(load.getType())) {
        addPointees(instance, load, field.pointees);
        if (addTraits(instance, load, field.traits | trait::kMayBeNull, {})) {
          factOf(instance, load).field = id;
        }
      } else if (field.isPrivate && !isOpenRead(load) && makePrivate(instance, load, {})) {
        factOf(instance, load).field = id;
      }
    }
    if (!instance.isPrivate(address)) return;
    if (load.getType()->isStructTy()) {
      addTraits(instance, load, trait::chosen(instance[load].traits, false), {&instance, address});
    } else {
      makePrivate(instance, load, {&instance, address});
    }
  }

  void visitStore(Instance& instance, const StoreInst& store) {
    const Value* value = store.getValueOperand();
    const Value* address = store.getPointerOperand();
    const FieldSet targets = secrecy_.pointeesOf(instance, address);
    Fact& fact = factOf(instance, store);
    for (const FieldId id : targets) {
      if (secrecy_.fields[id].object->isFromMalloc) work_.addReader(id, instance, store);
      const Controllers controllers = controllersOf(instance, store, id, isDirect(address));
      if (controllers.isLocal && !fact.isControlled) fact.branch = instance.controlAt(store).branch;
      fact.isControlled = fact.isControlled || controllers.isLocal || controllers.isInCaller;
      fact.isControlledByCaller = fact.isControlledByCaller || controllers.isInCaller;
    }

    const Site site{&instance, &store};
    for (const FieldId id : targets) {
      if (secrecy_.fields[id].object->isFinal) continue;
      if (isAddressLike(value->getType())) {
        storePointer(instance, store, id);
      } else if (!instance.procedure.isOpenAssignment(store)) {
        if (instance.isPrivate(value)) taint(id, Field::Reason::Value, site);
        if (instance.isPrivate(address)) taint(id, Field::Reason::Index, site);
        if (fact.isControlled) taint(id, Field::Reason::Control, site);
      }
    }
  }

  void storePointer(Instance& instance, const StoreInst& store, FieldId id) {
    const Value* value = store.getValueOperand();
    const FieldSet pointees = secrecy_.pointeesOf(instance, value);
    markReentered(pointees);
    markEscaped(pointees, nullptr);
    Field& field = secrecy_.fields[id];
    const bool isScan = instance.isPrivate(store.getPointerOperand());
    Traits traits = field.traits | instance.traitsOf(value);
    if (isScan || instance[store].isControlled) {
      field.isChosen = true;
      // The store rewrites each of its targets in one way, so they share what is private.
      work_.addReader(id, instance, store);
      Traits& shared = factOf(instance, store).traits;
      traits = trait::chosen(traits | shared | trait::kMayBeNull, false) & allowedTraits_;
      if (std::exchange(shared, traits & trait::kPrivate) != (traits & trait::kPrivate)) {
        work_.revisit(instance, store);
      }
    }
    if (field.isChosen) traits = trait::chosen(traits, false);
    traits &= field.isDeclaredOpen() ? ~trait::kPrivate : allowedTraits_;
    const bool hasGrown = std::exchange(field.traits, traits) != traits;
    if (unite(field.pointees, pointees) || hasGrown) work_.revisitReaders(id);
    if (instance.isPrivate(value)) {
      taint(id, Field::Reason::Value, {&instance, &store});
    } else if ((traits & trait::kPrivate) != 0) {
      taint(id, isScan ? Field::Reason::Index : Field::Reason::Control, {&instance, &store});
    }
  }

  /// Pointers to these fields are stored, or are returned from `instance`.
  void markEscaped(const FieldSet& fields, const Instance* instance) {
    for (const FieldId id : fields) {
      Object& object = *secrecy_.fields[id].object;
      if (!object.isFromMalloc || (instance != nullptr && instance != object.owner)) continue;
      if (std::exchange(object.escapes, true)) continue;
      for (const auto& [offset, field] : object.fields) work_.revisitReaders(field);
    }
  }

  void taint(FieldId id, Field::Reason reason, Site store) {
    Field& field = secrecy_.fields[id];
    if (field.isPrivate || field.isDeclaredOpen()) return;
    field.isPrivate = field.object->holdsPrivate = true;
    field.reason = reason;
    field.store = store;
    work_.revisitReaders(id);
  }

  struct Controllers {
    bool isLocal = false;
    bool isInCaller = false;
  };

  /// Where the private branches are that decide whether `writer` writes a field. One that ran
  /// before the field's object was declared does not count.
  Controllers controllersOf(Instance& instance, const Instruction& writer, FieldId id,
                            bool isDirectWrite) {
    const Object& object = *secrecy_.fields[id].object;
    const Control& control = instance.controlAt(writer);
    if (object.owner == nullptr || object.escapes) {
      return {static_cast<bool>(control), instance.isPredicated};
    }
    if (object.owner == &instance && (isDirectWrite || !object.isReentered)) {
      return {control.isWithin(object.scope), false};
    }
    auto [write, isNew] = outerWrites_[&instance].try_emplace(id);
    write->second.writers.insert(&writer);
    if (isNew) work_.revisitCallers(instance);
    return {static_cast<bool>(control), write->second.isControlled};
  }

  void markReentered(const FieldSet& fields) {
    for (const FieldId id : fields) {
      Object& object = *secrecy_.fields[id].object;
      if (object.owner == nullptr || !object.owner->procedure.isRecursive) continue;
      if (std::exchange(object.isReentered, true)) continue;
      Instance& owner = secrecy_.instances[object.owner->id];
      for (const BasicBlock& block : owner.procedure.function) work_.revisit(owner, block);
    }
  }

  // Calls.

  void visitCall(Instance& caller, const CallInst& call) {
    Instance& callee = table_.calleeOf(caller, call, caller.isPredicated || caller.controlAt(call));
    factOf(caller, call).callee = &callee;
    work_.addCall(caller, call, callee);
    for (const Argument& parameter : callee.procedure.function.args()) {
      const Value* argument = call.getArgOperand(parameter.getArgNo());
      flow({&caller, argument}, callee, parameter);
      if (caller.procedure.cycle == callee.procedure.cycle) {
        markReentered(secrecy_.pointeesOf(caller, argument));
      }
    }
    work_.solve(callee);
    flow({&callee, &callee.procedure.function.back().back()}, caller, call);
    controlOuterWrites(caller, call, callee);
  }

  /// A call writes what its callee writes, and tells the callee which of that it controls.
  void controlOuterWrites(Instance& caller, const CallInst& call, Instance& callee) {
    auto& writes = outerWrites_[&callee];
    const unsigned cycle = callee.procedure.cycle;
    const auto fields = llvm::to_vector(llvm::make_first_range(writes));
    for (const FieldId id : fields) {
      if (secrecy_.fields[id].object->escapes) continue;
      const unsigned home = secrecy_.fields[id].object->owner->procedure.cycle;
      if (home == cycle && caller.procedure.cycle != cycle) continue;  // It lives within the call.
      const Controllers controllers = controllersOf(caller, call, id, false);
      if (!controllers.isLocal && !controllers.isInCaller) continue;
      if (std::exchange(writes[id].isControlled, true)) continue;
      for (const Instruction* writer : writes[id].writers) work_.revisit(callee, *writer);
    }
    work_.solve(callee);
  }

  Secrecy& secrecy_;
  const DanglingLocals& dangling_;
  InstanceTable table_;
  Worklist work_;
  Traits allowedTraits_;  // Of a C pointer.
  std::map<const Instance*, llvm::MapVector<FieldId, OuterWrite>> outerWrites_;
  DenseMap<std::pair<const Instance*, BlockId>, BlockList> lastArms_;  // By join.
  DenseSet<std::pair<FieldId, unsigned>> tags_;
  DenseSet<const Instance*> listed_;
  DenseSet<const Procedure*> reached_;
};

}  // namespace

OwnedSecrecy inferSecrecy(ir::Program& program, const Options& options) {
  std::deque<Procedure> procedures = prepareProcedures(*program.module);
  bool hasShadows = false;
  bool hasChecks = false;
  DanglingLocals dangling;
  for (size_t mostPatterns = kFirstPatterns;;) {
    auto secrecy = std::make_unique<Secrecy>();
    secrecy->program = &program;
    secrecy->procedures = std::move(procedures);
    Solver solver(*secrecy, options, mostPatterns, dangling);
    solver.run(*program.module);
    if ((std::exchange(hasShadows, true) || !shadowCounters(*secrecy)) &&
        (std::exchange(hasChecks, true) || !checkLifetimes(program, *secrecy, dangling))) {
      markChosenObjects(*secrecy);
      if (!solver.hasMergedPatterns() || mostPatterns >= kMostPatterns) return secrecy;
      // Merging makes more values private, which must not be why a program is refused.
      Diagnostics leaks;
      reportLeaks(*secrecy, options, leaks);
      if (!leaks.hasErrors()) return secrecy;
      mostPatterns *= kMorePatterns;
    }
    procedures = std::move(secrecy->procedures);
  }
}

}  // namespace secc::middle
