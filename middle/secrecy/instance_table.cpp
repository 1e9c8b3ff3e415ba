#include "middle/secrecy/instance_table.h"

namespace secc::middle {
namespace {

constexpr size_t kSpareItems = 100'000;
constexpr size_t kGrowthFactor = 4;

}  // namespace

InstanceTable::InstanceTable(Secrecy& secrecy, size_t mostPatterns)
    : secrecy_(secrecy), mostPatterns_(mostPatterns), itemBudget_(kSpareItems) {
  for (const Procedure& procedure : secrecy.procedures) {
    procedures_[&procedure.function] = &procedure;
    itemBudget_ += kGrowthFactor * procedure.items().size();
  }
}

Instance& InstanceTable::addRoot(const Procedure& procedure) {
  const unsigned id = lineages_.size();
  return add(procedure, {id, id});
}

Instance& InstanceTable::calleeOf(const Instance& caller, const CallInst& call, bool isPredicated) {
  const Procedure* procedure = procedures_.lookup(call.getCalledFunction());
  const Signature pattern = patternOf(caller, call);
  const auto key = [&](Detail detail, unsigned family) {
    Signature signature = {static_cast<unsigned>(detail), family, isPredicated, pattern.empty()};
    llvm::append_range(signature, pattern);
    llvm::append_range(signature, pointeesOf(caller, call, detail));
    return std::pair(procedure, std::move(signature));
  };
  Lineage lineage = lineages_[caller.id];
  const bool recurses = procedure->cycle == caller.procedure.cycle;
  // All functions that nothing calls are one family, apart from the program that runs.
  const unsigned family = lineage.root == 0 ? 0 : 1;
  auto wanted =
      recurses ? key(Detail::Recursion, lineage.cycleEntry) : key(Detail::Pointees, family);
  if (!recurses && items_ > itemBudget_ && !instances_.contains(wanted)) {
    wanted = key(Detail::PrivacyOfPointees, family);
  }
  Instance*& callee = instances_[std::move(wanted)];
  if (callee != nullptr) return *callee;

  if (!recurses) lineage.cycleEntry = lineages_.size();
  callee = &add(*procedure, lineage);
  callee->isPredicated = isPredicated;
  callee->call = {&caller, &call};
  callee->callBranch = caller.controlAt(call).branch;
  if (procedure->isRecursive) instances_[key(Detail::Recursion, lineage.cycleEntry)] = callee;
  return *callee;
}

InstanceTable::Signature InstanceTable::patternOf(const Instance& caller, const CallInst& call) {
  Signature pattern;
  for (const Value* argument : call.args()) {
    const bool isPointer = argument->getType()->isStructTy();
    pattern.push_back(isPointer ? caller.traitsOf(argument) & trait::kPrivate
                                : static_cast<unsigned>(caller.isPrivate(argument)));
  }
  std::set<Signature>& known = patterns_[call.getCalledFunction()];
  if (known.size() < mostPatterns_ || llvm::none_of(pattern, std::identity()))
    known.insert(pattern);
  if (known.contains(pattern)) return pattern;
  hasMergedPatterns_ = true;
  return {};
}

InstanceTable::Signature InstanceTable::pointeesOf(const Instance& caller, const CallInst& call,
                                                   Detail detail) const {
  const auto holdsPrivate = [&](FieldId id) { return secrecy_.fields[id].object->holdsPrivate; };
  Signature signature;
  for (const Value* argument : call.args()) {
    const FieldSet pointees = secrecy_.pointeesOf(caller, argument);
    if (detail == Detail::Pointees) {
      signature.push_back(pointees.size());
      llvm::append_range(signature, pointees);
    } else if (detail == Detail::PrivacyOfPointees) {
      signature.push_back(llvm::any_of(pointees, holdsPrivate));
    }
  }
  return signature;
}

Instance& InstanceTable::add(const Procedure& procedure, Lineage lineage) {
  items_ += procedure.items().size();
  lineages_.push_back(lineage);
  return secrecy_.instances.emplace_back(procedure, lineages_.size() - 1);
}

}  // namespace secc::middle
