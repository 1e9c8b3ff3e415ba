#include "middle/secrecy/explain.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace secc::middle {
namespace {

/// A longer flow skips to its end.
constexpr size_t kMostSteps = 24;

/// The name of the local that receives `parameter`, if it has become SSA values.
std::string nameOf(const Procedure& procedure, const Argument& parameter) {
  for (const User* user : parameter.users()) {
    const std::string& name = procedure.localOf(*cast<Instruction>(user)).name;
    if (!name.empty()) return name;
  }
  return "";
}

}  // namespace

Explanation& Explanation::ofValue(Site site) {
  std::vector<Site> passed;
  for (; site; site = step(site)) {
    const auto end = ends_.find({site.instance, site.value});
    if (notes_.size() > kMostSteps && end != ends_.end()) {
      notes_.push_back(end->second);
      break;
    }
    passed.push_back(site);
  }
  for (const Site each : passed) {
    if (!notes_.empty()) ends_[{each.instance, each.value}] = notes_.back();
  }
  return *this;
}

Explanation& Explanation::ofControl(const Instance& instance, const BranchInst* branch) {
  return ofValue(branch != nullptr ? Site{&instance, branch} : stepThroughCallers(instance));
}

Explanation& Explanation::ofField(const Field& field) {
  return ofValue(stepThroughField(field));
}

std::vector<Note> Explanation::endWith(const SourceLocation& location, const std::string& fix) {
  if (notes_.size() > kMostSteps + 1) {
    notes_.erase(notes_.begin() + kMostSteps, notes_.end() - 1);
    notes_[kMostSteps - 1].message += " (further steps are left out)";
  }
  notes_.push_back({location, "to fix this, " + fix});
  return std::move(notes_);
}

Site Explanation::step(Site site) {
  const Instance& instance = *site.instance;
  const Procedure& procedure = instance.procedure;
  const Fact& fact = instance[*site.value];
  if (const auto* parameter = dyn_cast<Argument>(site.value)) {
    const std::string name = nameOf(procedure, *parameter);
    note(instance.call.value, "a private value is passed to " + middle::nameOf(instance) +
                                  (name.empty() ? "" : " as " + quoted(name)) + " here");
    return fact.source;
  }
  const auto& instruction = cast<Instruction>(*site.value);
  if (fact.field) return stepThroughField(secrecy_.fields[*fact.field]);
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    return stepThroughPhi(instance, *phi);
  }
  if (isa<BranchInst>(instruction)) {
    note(&instruction, "this condition is private");
  } else if (isa<LoadInst>(instruction)) {
    note(&instruction, "this element is chosen by a private index");
  } else if (ir::intrinsicOf(&instruction) == Intrinsic::Random) {
    note(&instruction, "this random number is private");
  } else if (fact.callee != nullptr) {
    note(&instruction, middle::nameOf(*fact.callee) + " returns a private value here");
  } else if (const std::string& name = procedure.localOf(instruction).name; !name.empty()) {
    if (!isa<Argument>(instruction.getOperand(0))) {
      note(&instruction, quoted(name) + " gets a private value here");
    }
  } else if (!fact.source) {
    const auto purpose = ir::purposeOf(instruction);
    if (purpose && purpose->role == ir::Role::Cast) {
      note(&instruction, "this cast makes the value private");
    } else {
      noteDeclaration(ir::locationOf(instruction), purpose ? purpose->subject : "", false);
    }
  }
  return fact.source;
}

Site Explanation::stepThroughPhi(const Instance& instance, const PHINode& phi) {
  const Fact& fact = instance[phi];
  const std::string& name = instance.procedure.localOf(phi).name;
  if (name.empty() || fact.source.value != fact.branch) return fact.source;
  const auto assignments = controlledAssignments(instance, phi);
  if (!assignments.empty()) {
    const bool leavesLoop = instance.isPrivateExit(instance.procedure.blockOf(phi));
    note(assignments.front(), quoted(name) + " is assigned here, " +
                                  (leavesLoop ? "in a loop that a private condition can end"
                                              : "under a private condition"));
  }
  return fact.source;
}

Site Explanation::stepThroughField(const Field& field) {
  const std::string name = middle::nameOf(field);
  if (field.reason == Field::Reason::Declared) {
    const auto isThisInput = [&](const InputDeclaration& input) {
      return input.name == name.substr(0, name.find('.'));
    };
    const bool isInput = field.object->owner == nullptr &&
                         llvm::any_of(secrecy_.program->manifest.inputs, isThisInput);
    noteDeclaration(field.object->variable->location, name, isInput);
    return {};
  }
  const Instance& instance = *field.store.instance;
  const auto& store = cast<StoreInst>(*field.store.value);
  const auto say = [&](const char* what) {
    if (!name.empty()) note(&store, quoted(name) + what);
  };
  if (field.reason == Field::Reason::Value) {
    say(" gets a private value here");
    return {&instance, store.getValueOperand()};
  }
  if (field.reason == Field::Reason::Index) {
    say(" is written at a private index here");
    return {&instance, store.getPointerOperand()};
  }
  say(" is assigned here, under a private condition");
  const BranchInst* branch = instance[store].branch;
  return branch != nullptr ? Site{&instance, branch} : stepThroughCallers(instance);
}

Site Explanation::stepThroughCallers(const Instance& instance) {
  for (const Instance* callee = &instance; callee->call; callee = callee->call.instance) {
    note(callee->call.value,
         middle::nameOf(*callee) + " is called here, under a private condition");
    if (callee->callBranch != nullptr) return {callee->call.instance, callee->callBranch};
  }
  return {};
}

void Explanation::note(const Value* instruction, std::string message) {
  Note next{ir::locationOf(*cast<Instruction>(instruction)), std::move(message)};
  const bool repeats = !notes_.empty() && notes_.back().message == next.message &&
                       notes_.back().location.line == next.location.line;
  if (!repeats && !isInLibrary(next.location)) notes_.push_back(std::move(next));
}

void Explanation::noteDeclaration(const SourceLocation& location, const std::string& name,
                                  bool isInput) {
  if (!notes_.empty() && notes_.back().location == location) notes_.pop_back();
  notes_.push_back({location, quoted(name, "it") + (isInput ? " is a private input, declared here"
                                                            : " is declared `private` here")});
}

std::vector<const Instruction*> controlledAssignments(const Instance& instance,
                                                      const PHINode& phi) {
  const Procedure& procedure = instance.procedure;
  const BlockId fork = procedure.graph[procedure.blockOf(phi)].dominator;
  std::vector<const Instruction*> assignments;
  llvm::SmallPtrSet<const Value*, 8> seen;
  SmallVector<const Value*> work(phi.incoming_values());
  while (!work.empty()) {
    const auto* definition = dyn_cast<Instruction>(work.pop_back_val());
    if (definition == nullptr || procedure.isAvailable(definition, fork)) continue;
    if (!seen.insert(definition).second) continue;
    if (isa<PHINode>(definition)) {
      llvm::append_range(work, definition->operand_values());
    } else if (instance.controlAt(*definition).isWithin(fork)) {
      assignments.push_back(definition);
    }
  }
  std::ranges::sort(assignments, {}, [&](const Value* item) { return procedure.numberOf(item); });
  return assignments;
}

bool isInLibrary(const SourceLocation& location) {
  return location.file.starts_with('<') && location.file.ends_with(".h>");
}

std::string quoted(const std::string& name, const std::string& otherwise) {
  return name.empty() ? otherwise : "`" + name + "`";
}

std::string nameOf(const Field& field) {
  return field.leaf != nullptr ? field.leaf->name : "";
}

std::string nameOf(const Instance& instance) {
  return quoted(instance.procedure.function.getSubprogram()->getName().str());
}

}  // namespace secc::middle
