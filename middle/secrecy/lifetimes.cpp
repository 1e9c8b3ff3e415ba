#include "middle/secrecy/lifetimes.h"

#include <llvm/ADT/MapVector.h>

#include <array>

#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// The ways in which an object can die, as bits.
constexpr unsigned kFreed = 1;
constexpr unsigned kOutOfScope = 2;
constexpr std::array kLateUseMessages = {
    "", "use after `free`", "use of a local variable after its block has ended",
    "use after `free`, or of a local after its block has ended"};

/// If `step` makes a new pointer, as `&` does, the address that it starts from.
Value* rootOfNewPointer(const Instruction& step) {
  const auto* insert = dyn_cast<llvm::InsertValueInst>(&step);
  if (insert == nullptr || insert->getIndices().front() != ir::kBase ||
      !isa<Constant>(insert->getAggregateOperand())) {
    return nullptr;
  }
  Value* address = insert->getOperand(1);
  const auto isExtent = [](const User* user) { return isIntrinsic(user, Intrinsic::Extent); };
  if (isa<Constant>(address) || llvm::none_of(address->users(), isExtent)) {
    return nullptr;
  }
  return const_cast<Value*>(addressRoot(address));
}

std::vector<CallInst*> lifetimeMarksOf(Value& local) {
  std::vector<CallInst*> marks;
  for (User* user : local.users()) {
    if (isIntrinsic(user, Intrinsic::Lifetime)) marks.push_back(cast<CallInst>(user));
  }
  return marks;
}

class LifetimeChecks {
 public:
  LifetimeChecks(ir::Program& program, Secrecy& secrecy, DanglingLocals& dangling)
      : sites_(program.manifest.faults),
        secrecy_(secrecy),
        dangling_(dangling),
        builder_(*program.context) {}

  bool run() {
    forEachStep(&LifetimeChecks::findHome);
    forEachStep(&LifetimeChecks::findEscape);
    forEachStep(&LifetimeChecks::findLateUse);
    if (accesses_.empty() && tickets_.empty()) return false;
    for (auto& [root, ticket] : tickets_) ticket = giveTicket(*root);
    for (const auto& [pointer, deaths] : newPointers_) handOnTicket(*pointer);
    for (const auto& [element, deaths] : accesses_) check(*element, deaths);
    for (Procedure& procedure : secrecy_.procedures) procedure.update();
    return true;
  }

 private:
  /// Where pointers to a local are made. For a struct that is passed by value, that is the callee.
  struct Home {
    const Procedure* procedure;
    Value* root;
    unsigned depth;  ///< 0 if it lives until that function returns.
  };

  void forEachStep(void (LifetimeChecks::*visit)(const Instance&, Instruction&)) {
    for (const Instance* instance : secrecy_.live) {
      for (Instruction& step : llvm::instructions(instance->procedure.function)) {
        (this->*visit)(*instance, step);
      }
    }
  }

  void findHome(const Instance& instance, Instruction& step) {
    Value* root = rootOfNewPointer(step);
    if (root == nullptr ||
        (!isa<AllocaInst, Argument>(root) && !isIntrinsic(root, Intrinsic::Borrow))) {
      return;
    }
    for (const FieldId id : secrecy_.pointeesOf(instance, root)) {
      const auto [home, isNew] =
          homes_.try_emplace(secrecy_.fields[id].object, Home{&instance.procedure, root, 0});
      if (isNew && !lifetimeMarksOf(*root).empty()) {
        home->second.depth = ir::depthOf(*cast<Instruction>(root));
      }
    }
  }

  void findEscape(const Instance& instance, Instruction& step) {
    if (!isa<StoreInst, llvm::FreezeInst, ReturnInst>(step) || step.getNumOperands() == 0 ||
        !step.getOperand(0)->getType()->isStructTy()) {
      return;
    }
    for (const FieldId id : secrecy_.pointeesOf(instance, step.getOperand(0))) {
      const Object* object = secrecy_.fields[id].object;
      const auto home = homes_.find(object);
      if (home == homes_.end() || !mayOutlive(instance, step, home->second)) continue;
      dangling_.insert(object->address);
      tickets_[home->second.root] = nullptr;
    }
  }

  /// Whether the place where `step` puts a pointer may outlive the local that it leads to.
  bool mayOutlive(const Instance& instance, const Instruction& step, const Home& home) const {
    const Procedure& procedure = instance.procedure;
    const bool isAtHome = home.procedure == &procedure;
    if (isa<ReturnInst>(step)) return isAtHome;
    if (isa<llvm::FreezeInst>(step)) {
      return isAtHome && procedure.localOf(step).depth < home.depth;
    }
    // The locals of this call are the youngest of all.
    const Value* target = step.getOperand(1);
    if (const auto* own = dyn_cast<AllocaInst>(addressRoot(target))) {
      return isAtHome && ir::depthOf(*own) < home.depth;
    }
    if (home.depth == 0 && lastsTheRun(home.procedure->function)) return false;
    return llvm::any_of(secrecy_.pointeesOf(instance, target), [&](FieldId id) {
      const Object& holder = *secrecy_.fields[id].object;
      if (holder.owner == nullptr || holder.isFromMalloc) return true;
      const Procedure& owner = holder.owner->procedure;
      if (&owner != home.procedure) return owner.cycle >= home.procedure->cycle;
      return owner.isRecursive || ir::depthOf(*cast<Instruction>(holder.address)) < home.depth;
    });
  }

  static bool lastsTheRun(const Function& function) {
    return function.hasOneUse() &&
           cast<Instruction>(function.user_back())->getFunction()->getName() == ir::kEntryName;
  }

  void findLateUse(const Instance& instance, Instruction& step) {
    const bool isAccess =
        isIntrinsic(&step, Intrinsic::Element) && isa<llvm::ExtractValueInst>(step.getOperand(0));
    if (!isAccess && rootOfNewPointer(step) == nullptr) return;
    unsigned deaths = 0;
    for (const FieldId id : instance[step].pointees) {
      const Object& object = *secrecy_.fields[id].object;
      if (object.fields.contains(kFreedFlagOffset)) deaths |= kFreed;
      if (dangling_.contains(object.address)) deaths |= kOutOfScope;
    }
    if (deaths != 0) (isAccess ? accesses_ : newPointers_)[&step] |= deaths;
  }

  Value* giveTicket(Value& local) {
    auto* parameter = dyn_cast<Argument>(&local);
    Function& function =
        parameter != nullptr ? *parameter->getParent() : *cast<Instruction>(local).getFunction();
    Instruction* start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    std::vector<Instruction*> ends;
    for (CallInst* mark : lifetimeMarksOf(local)) {
      if (ir::constantArgument(*mark, 1) != 0) {
        start = mark;
      } else {
        ends.push_back(mark);
      }
    }
    if (lifetimeMarksOf(local).empty()) ends.push_back(function.back().getTerminator());

    builder_.SetInsertPoint(start);
    Value* site = addSite(ir::locationOf(*start), "no memory is left to keep track of a local");
    Value* ticket = ir::emit(builder_, Intrinsic::LocalTicket, builder_.getInt64Ty(), {site});
    for (Instruction* end : ends) {
      builder_.SetInsertPoint(end);
      builder_.CreateStore(builder_.getTrue(), flagOf(ticket, &local));
    }
    return ticket;
  }

  /// A new pointer takes the ticket of its local, or of the pointer that it was made through.
  void handOnTicket(Instruction& pointer) {
    Value* root = rootOfNewPointer(pointer);
    builder_.SetInsertPoint(pointer.getNextNode());
    auto* base = dyn_cast<llvm::ExtractValueInst>(root);
    Value* ticket = base != nullptr ? ticketBeside(*base) : tickets_.lookup(root);
    if (ticket == nullptr) return;
    Value* whole = builder_.CreateInsertValue(&pointer, ticket, ir::kTicket);
    pointer.replaceUsesWithIf(whole, [&](const Use& use) { return use.getUser() != whole; });
  }

  void check(Instruction& element, unsigned deaths) {
    builder_.SetInsertPoint(&element);
    auto* base = cast<llvm::ExtractValueInst>(element.getOperand(0));
    Value* own = builder_.CreateExtractValue(base->getAggregateOperand(), ir::kBase);
    Value* isDead = builder_.CreateLoad(builder_.getInt1Ty(), flagOf(ticketBeside(*base), own));
    const uint64_t access = ir::constantArgument(cast<CallInst>(element), 4);
    ir::emit(builder_, Intrinsic::Alive, nullptr,
             {isDead, own, addSite(sites_[access].location, kLateUseMessages[deaths])});
    element.setOperand(0, own);
  }

  Value* ticketBeside(llvm::ExtractValueInst& base) {
    return builder_.CreateExtractValue(base.getAggregateOperand(), ir::kTicket);
  }

  Value* flagOf(Value* ticket, Value* address) {
    return ir::emit(builder_, Intrinsic::FreedFlag, builder_.getPtrTy(), {ticket, address});
  }

  Value* addSite(SourceLocation location, const char* message) {
    const auto [number, isNew] = siteNumbers_.try_emplace({location, message}, sites_.size());
    if (isNew) sites_.push_back({std::move(location), message});
    return builder_.getInt32(number->second);
  }

  std::vector<FaultSite>& sites_;
  Secrecy& secrecy_;
  DanglingLocals& dangling_;
  IRBuilder<> builder_;
  DenseMap<const Object*, Home> homes_;
  llvm::MapVector<Value*, Value*> tickets_;  // By the root of a home.
  llvm::MapVector<Instruction*, unsigned> newPointers_;
  llvm::MapVector<Instruction*, unsigned> accesses_;
  std::map<std::pair<SourceLocation, std::string>, size_t> siteNumbers_;
};

}  // namespace

bool checkLifetimes(ir::Program& program, Secrecy& secrecy, DanglingLocals& dangling) {
  return LifetimeChecks(program, secrecy, dangling).run();
}

}  // namespace secc::middle
