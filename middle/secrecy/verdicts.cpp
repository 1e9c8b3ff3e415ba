#include "middle/verdicts.h"

#include <algorithm>

#include "middle/secrecy/explain.h"

namespace secc::middle {
namespace {

/// The metadata of an instruction whose verdict is wanted.
constexpr const char* kProbe = "secc.probe";

void markAsProbe(Instruction& instruction) {
  instruction.setMetadata(kProbe, llvm::MDNode::get(instruction.getContext(), {}));
}

/// The accesses that the name at `question.expression` stands for: a read, or else the next
/// assignment on its line. Its declaration stands for all assignments.
std::vector<Instruction*> accessesMeant(AllocaInst& local, const Question& question) {
  std::vector<Instruction*> reads;
  std::vector<Instruction*> writes;
  for (Instruction& access : llvm::instructions(*local.getFunction())) {
    if (llvm::getLoadStorePointerOperand(&access) != &local) continue;
    const SourceLocation place = ir::locationOf(access);
    if (isa<LoadInst>(access)) {
      if (place == question.expression) reads.push_back(&access);
    } else if (place >= question.expression) {
      writes.push_back(&access);
    }
  }
  if (question.expression == question.declaration) return writes;
  std::erase_if(
      writes, [&](auto* write) { return ir::locationOf(*write).line != question.expression.line; });
  if (!reads.empty() || writes.empty()) return reads;
  return {std::ranges::min(writes, {}, [](auto* write) { return ir::locationOf(*write); })};
}

/// The analysis turns locals into SSA values, and their loads go. A `freeze` of a load stays.
void probeLocal(AllocaInst& local, const Question& question) {
  for (Instruction* access : accessesMeant(local, question)) {
    IRBuilder<> builder(access->getNextNode());
    builder.SetCurrentDebugLocation(access->getDebugLoc());
    Value* value = builder.CreateLoad(local.getAllocatedType(), &local);
    markAsProbe(*builder.Insert(new llvm::FreezeInst(value)));
  }
}

bool isProbedInPlace(const Instruction& instruction, const Question& question) {
  if (question.about == Question::About::Variable) return false;
  const bool suits = question.about == Question::About::Field
                         ? isIntrinsic(&instruction, Intrinsic::Field)
                         : ir::calleeOf(instruction) && !instruction.getType()->isVoidTy();
  return suits && ir::locationOf(instruction) == question.expression;
}

/// Gives the qualifier of the local that it probed, if any.
ir::Qualifier placeProbes(Module& module, const Question& question) {
  std::vector<AllocaInst*> locals;
  ir::Qualifier qualifier = ir::Qualifier::Inferred;
  for (Instruction& instruction : instructionsIn(module)) {
    if (isProbedInPlace(instruction, question)) markAsProbe(instruction);
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || local->getAllocatedType()->isArrayTy()) continue;
    const auto variable = ir::variableOf(*local);
    if (!variable || variable->location != question.declaration) continue;
    if (variable->leaves.empty() || variable->leaves.front().name != question.name) continue;
    locals.push_back(local);
    qualifier = variable->leaves.front().qualifier;
  }
  for (AllocaInst* local : locals) probeLocal(*local, question);
  return qualifier;
}

/// Gathers the facts of all instances.
class Jury {
 public:
  Jury(const Secrecy& secrecy, const Question& question, ir::Qualifier qualifier)
      : secrecy_(secrecy), question_(question), qualifier_(qualifier) {}

  std::vector<Verdict> run() {
    std::vector<const Instance*> instances = secrecy_.live;
    llvm::append_range(instances, secrecy_.uncalled);
    for (const Instance* instance : instances) {
      for (const Instruction& each : llvm::instructions(instance->procedure.function)) {
        if (each.hasMetadata(kProbe)) hearProbe(*instance, each);
      }
    }
    if (!verdicts_.empty() || question_.about != Question::About::Variable) return verdicts_;
    for (const Object& object : secrecy_.objects) {
      if (object.variable && object.variable->location == question_.declaration &&
          (object.owner == nullptr || llvm::is_contained(instances, object.owner))) {
        hearObject(object);
      }
    }
    return verdicts_;
  }

 private:
  /// `explain` is called for the first private sighting.
  Verdict& record(const std::string& subject, bool isPrivate,
                  llvm::function_ref<void(Explanation&)> explain) {
    const auto found = std::ranges::find(verdicts_, subject, &Verdict::subject);
    Verdict& verdict = found != verdicts_.end() ? *found : verdicts_.emplace_back(Verdict{subject});
    if (isPrivate && !verdict.isEverPrivate) {
      Explanation why(secrecy_, ends_);
      explain(why);
      verdict.flow = why.endWith({}, "");
      verdict.flow.pop_back();  // There is nothing to fix.
    }
    (isPrivate ? verdict.isEverPrivate : verdict.isEverOpen) = true;
    return verdict;
  }

  void hearProbe(const Instance& instance, const Instruction& probe) {
    if (question_.about != Question::About::Field) hearValue(instance, probe);
    if (!isAddressLike(probe.getType())) return;
    for (const FieldId field : secrecy_.pointeesOf(instance, &probe)) {
      hearObject(*secrecy_.fields[field].object);
    }
  }

  void hearValue(const Instance& instance, const Instruction& probe) {
    const char* what = question_.about == Question::About::Call ? "the result of "
                       : isAddressLike(probe.getType())         ? "the pointer "
                                                                : "";
    const std::string name = quoted(question_.name);
    const bool isDeclared = qualifier_ == ir::Qualifier::Private;
    Verdict& verdict =
        record(what + name, isDeclared || instance.isPrivate(&probe), [&](Explanation& why) {
          if (!isDeclared) why.ofValue({&instance, &probe});
        });
    if (isDeclared) verdict.flow = {{question_.declaration, name + " is declared `private` here"}};
    verdict.isDeclaredOpen = qualifier_ == ir::Qualifier::Open;
    verdict.isUnderPrivateCondition |= static_cast<bool>(instance.controlAt(probe));
  }

  void hearObject(const Object& object) {
    for (const auto& [offset, id] : object.fields) {
      const Field& field = secrecy_.fields[id];
      const std::string name = nameOf(field);
      if (question_.about == Question::About::Field && !name.empty() &&
          (name + ".").find("." + question_.name + ".") == std::string::npos) {
        continue;
      }
      const auto explain = [&](Explanation& why) { why.ofField(field); };
      Verdict& verdict = record(quoted(name, "what it leads to"), field.isPrivate, explain);
      verdict.isDeclaredOpen = field.isDeclaredOpen();
      for (const FieldId pointee : field.pointees) {
        const Object* next = secrecy_.fields[pointee].object;
        if (followed_.insert(next).second) hearObject(*next);
      }
    }
  }

  const Secrecy& secrecy_;
  const Question& question_;
  ir::Qualifier qualifier_;
  Explanation::Ends ends_;
  DenseSet<const Object*> followed_;
  std::vector<Verdict> verdicts_;
};

}  // namespace

std::vector<Verdict> judge(ir::Program& program, const Options& options, const Question& question) {
  const ir::Qualifier qualifier = placeProbes(*program.module, question);
  const OwnedSecrecy secrecy = inferSecrecy(program, options);
  return Jury(*secrecy, question, qualifier).run();
}

}  // namespace secc::middle
