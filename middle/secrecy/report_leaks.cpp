
#include <algorithm>

#include "middle/diagnostic_kinds.h"
#include "middle/secrecy/explain.h"
#include "middle/secrecy/pointer_choices.h"
#include "middle/secrecy/termination.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using namespace diagnostic;

constexpr const char* kIndexInstead =
    "keep the pointer open and put the private value in an index, as in `a[i]` or `m[i][j]`";
constexpr const char* kChooseValues =
    "choose values or indices instead, as in `c ? *p : *q`; to choose a string, copy it into an "
    "array, as in `if (c) memcpy(text, \"yes\", 4);`";
constexpr const char* kOneArray =
    "choose values instead, as in `c ? *p : *q`, or make the arrays rows of one, as in `m[c]`";

std::string adviseDeclaring(const std::string& what) {
  return "declare " + what + " `private`, or leave out `open`";
}

std::string subjectOf(const Value* instruction) {
  const auto purpose = ir::purposeOf(*cast<Instruction>(instruction));
  return purpose ? purpose->subject : "";
}

/// What a promise is for, if the language makes it and not the user.
std::optional<std::string> fixedUseOf(const Instruction& promise) {
  if (subjectOf(&promise) == "*") return "a `*` width";
  const auto exits = [](const User* user) { return isIntrinsic(user, Intrinsic::Exit); };
  if (llvm::any_of(promise.users(), exits)) return "the exit status";
  return std::nullopt;
}

class LeakFinder {
 public:
  LeakFinder(const Secrecy& secrecy, const Options& options)
      : secrecy_(secrecy), options_(options) {}

  /// In source order.
  std::vector<Diagnostic> run() {
    for (const auto* instances : {&secrecy_.live, &secrecy_.uncalled}) {
      for (const Instance* instance : *instances) check(*instance);
      for (const EndlessRecursion& cycle : findEndlessRecursions(*instances)) report(cycle);
    }
    // Such a read follows from a conversion that is reported, unless that lies in a nested pointer.
    if (leaks_.empty()) llvm::for_each(secrecy_.live, [&](auto* each) { checkOpenReads(*each); });
    std::ranges::stable_sort(leaks_, {}, &Diagnostic::location);
    return std::move(leaks_);
  }

 private:
  Explanation why() { return {secrecy_, endsOfFlows_}; }

  /// A leak inside one of our headers stands on the user's call.
  static SourceLocation placeOf(Site site) {
    const auto place = [&] { return ir::locationOf(*cast<Instruction>(site.value)); };
    while (site.instance->call && isInLibrary(place())) site = site.instance->call;
    return place();
  }

  void report(const DiagnosticKind& kind, Site site, std::string message, Explanation& flow,
              const std::string& fix) {
    const SourceLocation place = placeOf(site);
    leaks_.push_back({kind, place, std::move(message), flow.endWith(place, fix)});
  }

  void check(const Instance& instance) {
    for (const Instruction& instruction : llvm::instructions(instance.procedure.function)) {
      if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
        checkChoice(instance, *phi);
      } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        checkStore(instance, *store);
      } else if (isa<BranchInst>(instruction)) {
        checkBranch(instance, instruction);
      } else if (instruction.getType()->isStructTy() && ir::calleeOf(instruction) == nullptr) {
        checkPointer(instance, instruction);
      } else if (isa<llvm::FreezeInst>(instruction)) {
        checkLastAssignment(instance, instruction);
      } else if (const auto intrinsic = ir::intrinsicOf(&instruction)) {
        checkIntrinsic(instance, instruction, *intrinsic);
      }
    }
    for (const Loop& loop : instance.procedure.graph.loops()) checkLoop(instance, loop);
  }

  void checkIntrinsic(const Instance& instance, const Instruction& call, Intrinsic intrinsic) {
    if (intrinsic == Intrinsic::Open) checkPromise(instance, call);
    if (intrinsic == Intrinsic::OpenPointee) checkPointeePromise(instance, call);
    if (intrinsic == Intrinsic::Extent) checkExtent(instance, call);
    if (intrinsic == Intrinsic::Print || intrinsic == Intrinsic::Exit) checkOutput(instance, call);
  }

  // leak-assign

  void checkPromise(const Instance& instance, const Instruction& promise) {
    if (!instance.isPrivate(promise.getOperand(0))) return;
    const ir::Purpose purpose = ir::purposeOf(promise).value_or(ir::Purpose{ir::Role::Cast, ""});
    const std::string name = quoted(purpose.subject, "its target");
    std::string what = "stored in " + name + ", which is `open`";
    std::string fix = adviseDeclaring(name);
    if (purpose.role == ir::Role::Argument) what = "passed as " + name + ", which is `open`";
    if (purpose.role == ir::Role::Size) {
      what = "used as " + purpose.subject + ", which the host sees";
      fix = "use an open size: the most that any input needs";
    } else if (const auto use = fixedUseOf(promise)) {
      what = "used as " + *use + ", which is open";
      fix = "print the private value or `assert` it, and use an open one here";
      if (purpose.subject != "*") fix += "; or give `--private-output`";
    } else if (purpose.role == ir::Role::Cast) {
      what = "cast to `open`";
      fix = "remove the cast and keep the value private: only `secc decrypt` can open it";
    } else if (purpose.role == ir::Role::Result) {
      what = "returned from " + nameOf(instance) + ", whose result is `open`";
      fix = fixForResult(instance);
    }
    report(kLeakAssign, {&instance, &promise}, "private value is " + what,
           why().ofValue({&instance, promise.getOperand(0)}), fix);
  }

  static std::string fixForResult(const Instance& instance) {
    if (instance.procedure.function.getName() == "main") {
      return "print the private value or `assert` it, and return an open status; or give "
             "`--private-output`";
    }
    return adviseDeclaring("the result of " + nameOf(instance));
  }

  void reportOpenResult(Site site, const BranchInst* branch) {
    const Instance& instance = *site.instance;
    report(kLeakAssign, site,
           "the result of " + nameOf(instance) + " is `open`, but a private condition chooses it",
           why().ofControl(instance, branch), fixForResult(instance));
  }

  void checkPointeePromise(const Instance& instance, const Instruction& promise) {
    const uint64_t offset = cast<ConstantInt>(promise.getOperand(1))->getZExtValue();
    for (const FieldId id : secrecy_.pointeesOf(instance, promise.getOperand(0))) {
      const Field& start = secrecy_.fields[id];
      const auto found = start.object->fields.find(start.offset + offset);
      if (found == start.object->fields.end()) continue;
      if (checkSeenAsOpen({&instance, &promise}, secrecy_.fields[found->second])) return;
    }
  }

  void checkOpenReads(const Instance& instance) {
    for (const Instruction& instruction : llvm::instructions(instance.procedure.function)) {
      const auto* load = dyn_cast<LoadInst>(&instruction);
      if (load == nullptr || !isOpenRead(*load)) continue;
      for (const FieldId id : secrecy_.pointeesOf(instance, load->getPointerOperand())) {
        checkSeenAsOpen({&instance, load}, secrecy_.fields[id]);
      }
    }
  }

  /// Says whether it is a leak.
  bool checkSeenAsOpen(Site site, const Field& field) {
    if (!field.isPrivate) return false;
    report(kLeakAssign, site,
           quoted(nameOf(field)) + " is private, but this pointer promises `open` data",
           why().ofField(field), adviseDeclaring("the pointer's target"));
    return true;
  }

  // leak-branch

  void checkOutput(const Instance& instance, const Instruction& call) {
    const Control& control = instance.controlAt(call);
    if (!control && !instance.isPredicated) return;
    const bool exits = isIntrinsic(&call, Intrinsic::Exit);
    // An `output` variable is sent only before an exit, which is reported itself.
    const Manifest& manifest = secrecy_.program->manifest;
    const uint64_t site = exits ? 0 : ir::constantArgument(cast<CallInst>(call), 0);
    if (!exits && (site < manifest.outputs.size() || manifest.prints[site].hasFlag)) return;
    report(kLeakBranch, {&instance, &call},
           std::string(exits ? "`exit`" : "output") + " under a private condition",
           why().ofControl(instance, control.branch),
           exits ? "use `assert`, whose failure stays encrypted; or give `--private-output`"
                 : "always print, and let the condition choose the value, as in "
                   "`printf(\"%d\", c ? x : 0)`; or give `--private-output`");
  }

  void reportOpenWrite(Site write, const std::string& name, const BranchInst* branch,
                       bool leavesLoop) {
    const std::string target = quoted(name, "its target");
    const std::string fix = adviseDeclaring(target);
    report(kLeakBranch, write,
           quoted(name, "this") + " is `open`, but is written " +
               (leavesLoop ? "in a loop that a private condition can end, and read after it"
                           : "under a private condition"),
           why().ofControl(*write.instance, branch), fix);
  }

  /// A private value in an open place is reported as that alone.
  static bool breaksPromise(const Instance& instance, const Value* value) {
    return isIntrinsic(value, Intrinsic::Open) &&
           instance.isPrivate(cast<Instruction>(value)->getOperand(0));
  }

  void checkStore(const Instance& instance, const StoreInst& store) {
    const Value* value = store.getValueOperand();
    const Value* address = store.getPointerOperand();
    const Site site{&instance, &store};
    const Fact& fact = instance[store];
    if (isAddressLike(value->getType())) return checkPointerStore(instance, store);
    const auto name = openTargetOf(instance, store);
    if (!name || breaksPromise(instance, value)) return;
    const std::string target = quoted(*name, "its target");
    if (instance.isPrivate(value)) {
      report(kLeakAssign, site, "private value is stored in " + target + ", which is `open`",
             why().ofValue({&instance, value}), adviseDeclaring(target));
    } else if (instance.isPrivate(address)) {
      report(kLeakAssign, site, target + " is `open`, but is written at a private index",
             why().ofValue({&instance, address}), adviseDeclaring(target));
    } else if (fact.isControlled && isOpenFor(value, ir::Role::Result)) {
      if (chosenStructResults_.insert(&instance.procedure).second)
        reportOpenResult(site, fact.branch);
    } else if (fact.isControlled) {
      reportOpenWrite(site, *name, fact.branch, false);
    }
  }

  /// The name of what `store` writes, if that is declared `open`.
  std::optional<std::string> openTargetOf(const Instance& instance, const StoreInst& store) const {
    for (const FieldId id : secrecy_.pointeesOf(instance, store.getPointerOperand())) {
      if (secrecy_.fields[id].isDeclaredOpen()) return nameOf(secrecy_.fields[id]);
    }
    if (instance.procedure.isOpenAssignment(store)) return subjectOf(store.getValueOperand());
    return std::nullopt;
  }

  /// What is neither read under its condition nor overwritten can only be meant for the outside.
  void checkLastAssignment(const Instance& instance, const Instruction& assignment) {
    const Local& local = instance.procedure.localOf(assignment);
    if (!local.isDeclaredOpen || local.lastAssignment != &assignment) return;
    if (!assignment.use_empty() || breaksPromise(instance, assignment.getOperand(0))) return;
    const Control& control = instance.controlAt(assignment);
    if (control.isWithin(local.scope)) {
      reportOpenWrite({&instance, &assignment}, local.name, control.branch, false);
    }
  }

  /// A private branch chooses the value of something that must be open.
  void checkChoice(const Instance& instance, const PHINode& phi) {
    const Procedure& procedure = instance.procedure;
    if (!instance[phi].isControlled) return;
    const bool isPointer = isAddressLike(phi.getType());
    if (isPointer ? mayChoose(instance, phi) : !mustBeOpen(procedure, phi)) return;
    const Local& local = procedure.localOf(phi);
    const BranchInst* branch = instance[phi].branch;
    std::vector<const Instruction*> writes = controlledAssignments(instance, phi);
    if (writes.empty()) writes = {branch};
    if (local.name.empty()) dropFallback(writes);
    for (const Instruction* write : writes) {
      const Site site{&instance, write};
      // The nearest branch explains best, if it is among those that choose.
      const Control& control = instance.controlAt(*write);
      const bool leavesLoop = instance.isPrivateExit(procedure.blockOf(phi));
      const BranchInst* cause = control && write != branch ? control.branch : branch;
      if (isPointer) {
        reportPointerChoice(site, local.name, cause, options_.strict || local.isDeclaredOpen,
                            leavesLoop && !local.name.empty() ? kIndexInstead : kChooseValues);
      } else if (breaksPromise(instance, write->getOperand(0))) {
        continue;
      } else if (local.isOpenResult) {
        reportOpenResult(site, cause);
      } else {
        reportOpenWrite(site, local.name, cause, leavesLoop);
      }
    }
  }

  /// Of the `return`s or arms of `?:` among `writes`, the last is what the others depart from.
  static void dropFallback(std::vector<const Instruction*>& writes) {
    const Value* fallback = originOf(writes.back());
    const auto agrees = [&](const Instruction* write) { return originOf(write) == fallback; };
    if (!llvm::all_of(writes, agrees)) std::erase_if(writes, agrees);
  }

  // leak-address

  bool mayChoose(const Instance& instance, const PHINode& phi) const {
    if (options_.strict || instance.procedure.localOf(phi).isDeclaredOpen) return false;
    return !choosesBase(instance, phi) ||
           leadIntoOneArray(secrecy_, instance[phi].pointees, instance[phi].traits);
  }

  /// With `isAnyChoice`, even one within an array is refused, and `fix` mends that.
  void reportPointerChoice(Site site, const std::string& name, const BranchInst* branch,
                           bool isAnyChoice, const char* fix) {
    const std::string pointer = quoted(name, "this pointer");
    report(kLeakAddress, site,
           "a private condition chooses " + (isAnyChoice
                                                 ? "where " + pointer + " points"
                                                 : "the array that " + pointer + " points into"),
           why().ofControl(*site.instance, branch), isAnyChoice ? fix : kOneArray);
  }

  /// Refuses a pointer that is made from `cause`, if that is private.
  void refuseOffset(Site site, const Value* cause, const std::string& reason) {
    if (!site.instance->isPrivate(cause)) return;
    report(kLeakAddress, site, "pointer depends on private data, " + reason,
           why().ofValue({site.instance, cause}), kIndexInstead);
  }

  void checkPointer(const Instance& instance, const Instruction& pointer) {
    const Site site{&instance, &pointer};
    const Value* last = pointer.getOperand(pointer.getNumOperands() - 1);
    const Fact& fact = instance[pointer];
    if (options_.strict) {
      // A private base is reported at its `Extent`.
      if (isa<llvm::InsertValueInst>(pointer) && last->getType()->isPointerTy()) return;
      refuseOffset(site, last, "which `--strict` refuses");
    } else if (instance.procedure.localOf(pointer).isDeclaredOpen) {
      refuseOffset(site, last, "but is declared `open`");
    } else if (isa<LoadInst>(pointer) && instance.isPrivate(last) &&
               !leadIntoOneArray(secrecy_, fact.pointees, fact.traits)) {
      reportArrayChoice(site, last);
    }
  }

  void reportArrayChoice(Site site, const Value* address) {
    report(kLeakAddress, site, "a private index chooses among pointers into different arrays",
           why().ofValue({site.instance, address}), kOneArray);
  }

  void checkExtent(const Instance& instance, const Instruction& extent) {
    const Value* base = extent.getOperand(0);
    if (options_.strict)
      return refuseOffset({&instance, &extent}, base, "which `--strict` refuses");
    refuseOffset({&instance, &extent}, extent.getOperand(1), "and so cannot be cast to rows");
    if (rowsKept(secrecy_, secrecy_.pointeesOf(instance, base), instance.traitsOf(base)) >=
        trait::kTooDeep) {
      reportTooDeep({&instance, &extent}, "lie at most 6 subscripts");
    }
  }

  void reportTooDeep(Site site, const std::string& limit) {
    report(kLeakAddress, site,
           "where private data chooses rows of an array, a pointer may " + limit + " deep in it",
           why().ofValue({}), kIndexInstead);
  }

  void checkPointerStore(const Instance& instance, const StoreInst& store) {
    const Value* value = store.getValueOperand();
    const Value* address = store.getPointerOperand();
    const Site site{&instance, &store};
    const Fact& fact = instance[store];
    const bool mustBeOpen = options_.strict || openTargetOf(instance, store);
    const auto mayBeChosen = [&](FieldId id) {
      return leadIntoOneArray(secrecy_, secrecy_.fields[id].pointees, secrecy_.fields[id].traits);
    };
    const bool mayChoose = !mustBeOpen && (fact.isControlled || instance.isPrivate(address)) &&
                           llvm::all_of(secrecy_.pointeesOf(instance, address), mayBeChosen);
    if (fact.isControlled && !mayChoose) {
      reportPointerChoice(site, "", fact.branch, mustBeOpen, kChooseValues);
    } else if (mustBeOpen) {
      refuseOffset(site, instance.isPrivate(value) ? value : address,
                   options_.strict ? "which `--strict` refuses" : "but is declared `open`");
    } else if (instance.isPrivate(address) && !mayChoose) {
      reportArrayChoice(site, address);
    } else if (rowsKept(secrecy_, secrecy_.pointeesOf(instance, value), instance.traitsOf(value)) >
               1) {
      reportTooDeep(site, "be stored in memory only if it lies one subscript");
    }
  }

  // leak-loop, leak-recursion and private-branch

  void checkLoop(const Instance& instance, const Loop& loop) {
    const FlowGraph& graph = instance.procedure.graph;
    const BranchInst* exit = instance.blocks[loop.header].privateExit;
    if (exit == nullptr) return;
    const Site keyword{&instance, graph[loop.latch].block->getTerminator()};
    for (BlockId block = loop.header; block < loop.latch; ++block) {
      if (graph[block].loop != &loop || !instance.hasPrivateBranch(block)) continue;
      if (!instance.procedure.testsBound(block)) continue;
      return report(kLeakLoop, keyword, "the `bound` of this loop is private",
                    why().ofValue({&instance, instance.procedure.branchOf(block)->getCondition()}),
                    "give an open bound: the most iterations that any input needs");
    }
    if (hasOpenExit(instance, loop)) return;
    report(kLeakLoop, keyword, "the number of iterations of this loop depends on private data",
           why().ofValue({&instance, exit}), fixForLoop(instance, loop));
  }

  std::string fixForLoop(const Instance& instance, const Loop& loop) const {
    const Procedure& procedure = instance.procedure;
    // A counter in memory is private only because the loop may have ended before its write.
    for (const Instruction& instruction : *procedure.graph[loop.header].block) {
      if (!instance[instruction].field) continue;
      const Field& field = secrecy_.fields[*instance[instruction].field];
      if (field.reason != Field::Reason::Control || field.store.instance != &instance) continue;
      const Control& control = instance.controlAt(*cast<Instruction>(field.store.value));
      if (control.branch != instance.blocks[loop.header].privateExit) continue;
      return "count in a local integer whose address is not taken: " + quoted(nameOf(field)) +
             " is private because this loop writes it";
    }
    return "put `bound(n)` before its body, with the most iterations that it needs, or add an open "
           "test that every iteration makes, as in `i < n && ...`; or give `--bound N`";
  }

  void report(const EndlessRecursion& cycle) {
    const Site call = cycle.closingCall;
    report(kLeakRecursion, call,
           "only private conditions guard this recursive call of " +
               nameOf(*(*call.instance)[*call.value].callee),
           why().ofValue(cycle.branch),
           "add an open depth parameter, and return before the call when it runs out; or give "
           "`--bound N`");
  }

  void checkBranch(const Instance& instance, const Instruction& branch) {
    if (!options_.strict || !instance[branch].isPrivate) return;
    const auto purpose = ir::purposeOf(branch);
    if (!purpose || purpose->role != ir::Role::Statement) return;
    report(kPrivateBranch, {&instance, &branch},
           quoted(purpose->subject, "statement") +
               " branches on a private value, which `--strict` refuses",
           why().ofValue(instance[branch].source),
           "choose values with `?:`, or leave out `--strict`");
  }

  const Secrecy& secrecy_;
  const Options& options_;
  std::vector<Diagnostic> leaks_;
  Explanation::Ends endsOfFlows_;
  DenseSet<const Procedure*> chosenStructResults_;  // Reported at one `return` only.
};

}  // namespace

void reportLeaks(const Secrecy& secrecy, const Options& options, Diagnostics& diagnostics) {
  for (Diagnostic& leak : LeakFinder(secrecy, options).run()) {
    diagnostics.report(leak.kind, leak.location, std::move(leak.message), std::move(leak.notes));
  }
}

}  // namespace secc::middle
