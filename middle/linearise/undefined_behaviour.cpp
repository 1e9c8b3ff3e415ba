#include "middle/linearise/undefined_behaviour.h"

#include <llvm/ADT/SetVector.h>

#include "middle/secrecy/termination.h"

namespace secc::middle {
namespace {

/// A counter with a step below 2^16 overflows only after it has run for very long anyway.
constexpr unsigned kSmallStepBits = 17;

bool mayBeSwitchedOff(const Instance& instance, BlockId block) {
  return instance.isPredicated || instance.blocks[block].control;
}

bool mayGoWrong(const Instruction& operation) {
  const auto constant = [&](unsigned operand) {
    return dyn_cast<ConstantInt>(operation.getOperand(operand));
  };
  if (isIntrinsic(&operation, Intrinsic::Element)) {
    return constant(1) == nullptr || constant(2) == nullptr ||
           constant(1)->getValue().uge(constant(2)->getValue());
  }
  if (!operation.isBinaryOp() || operation.getType()->getIntegerBitWidth() > 64) return false;
  if (operation.isShift() || operation.isIntDivRem()) {
    return constant(1) == nullptr || ir::purposeOf(operation).has_value();
  }
  if (!isa<llvm::OverflowingBinaryOperator>(operation) || !operation.hasNoSignedWrap()) {
    return false;
  }
  return operation.getOpcode() == Instruction::Mul || constant(1) == nullptr ||
         !constant(1)->getValue().isSignedIntN(kSmallStepBits);
}

/// The tests that decide by which edge control reaches `join`.
std::vector<const Value*> testsThatLeadTo(const Procedure& procedure, const BasicBlock& join) {
  const FlowGraph& graph = procedure.graph;
  const BlockId end = graph.idOf(&join);
  if (graph.isHeader(end)) return {};
  std::vector<const Value*> tests;
  for (BlockId block = graph[end].dominator; block < end; ++block) {
    if (const auto* branch = procedure.branchOf(block)) tests.push_back(branch->getCondition());
  }
  return tests;
}

/// How open values flow into some tests: through operands, choices, calls and memory.
class Flows {
 public:
  /// A value in an instance, or a field in none.
  using Node = std::pair<const Instance*, const void*>;

  explicit Flows(const Secrecy& secrecy) : secrecy_(secrecy) {}

  void addTest(const Instance& instance, BlockId block) { needed_.insert(testAt(instance, block)); }

  /// Gives the operations that may go wrong, and that a test depends on.
  std::vector<Site> solve() {
    std::vector<Site> causes;
    for (size_t next = 0; next < needed_.size();) {  // `visit` adds to it.
      const Node node = needed_[next++];
      visit(node);
      if (node.first == nullptr) continue;
      const auto* step = dyn_cast<Instruction>(static_cast<const Value*>(node.second));
      if (step != nullptr && mayGoWrong(*step) &&
          mayBeSwitchedOff(*node.first, node.first->procedure.blockOf(*step))) {
        causes.push_back({node.first, step});
        affected_.insert(node);
      }
    }
    for (size_t next = 0; next < affected_.size(); ++next) {
      for (const Node& user : users_[affected_[next]]) affected_.insert(user);
    }
    return causes;
  }

  bool isAffected(const Instance& instance, BlockId block) const {
    return affected_.contains(testAt(instance, block));
  }

 private:
  static Node testAt(const Instance& instance, BlockId block) {
    return {&instance, instance.procedure.branchOf(block)->getCondition()};
  }

  void visit(const Node& node) {
    const auto needNode = [&](const Node& input) {
      needed_.insert(input);
      users_[input].push_back(node);
    };
    const auto need = [&](Site input) {
      if (isa<Constant>(input.value) || input.instance->isPrivate(input.value)) return;
      needNode({input.instance, input.value});
    };
    if (node.first == nullptr) {
      for (const Site& store : static_cast<const Field*>(node.second)->liveStores)
        need(store.operand(0));
      return;
    }
    const Instance& instance = *node.first;
    const auto* value = static_cast<const Value*>(node.second);
    if (const auto* parameter = dyn_cast<Argument>(value)) {
      for (const Site& call : instance.liveCalls) need(call.operand(parameter->getArgNo()));
      return;
    }
    if (const auto* join = dyn_cast<BasicBlock>(value)) {
      for (const Value* test : testsThatLeadTo(instance.procedure, *join)) {
        need({&instance, test});
      }
      return;
    }
    const auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr || isIntrinsic(step, Intrinsic::Extent)) return;
    // The library's loops end with their arrays, whatever those hold.
    if (isIntrinsic(step, Intrinsic::OpenOr)) return;
    if (const Instance* callee = instance[*step].callee) {
      need({callee, &callee->procedure.function.back().back()});
    }
    for (const Value* operand : step->operand_values()) need({&instance, operand});
    if (isa<PHINode>(step) && instance.procedure.identityOf(step) == step) {
      needNode({&instance, static_cast<const Value*>(step->getParent())});
    }
    if (!isa<LoadInst>(step)) return;
    for (const FieldId id : secrecy_.pointeesOf(instance, step->getOperand(0))) {
      needNode({nullptr, &secrecy_.fields[id]});
    }
  }

  const Secrecy& secrecy_;
  DenseMap<Node, SmallVector<Node, 2>> users_;
  llvm::SetVector<Node> needed_;
  llvm::SetVector<Node> affected_;
};

/// The open tests of a loop, each with its side that ends it; or those of a recursive function.
struct Tests {
  const Instance* instance;
  std::vector<std::pair<BlockId, unsigned>> sides;
  bool endRecursion;
};

std::vector<Tests> testsInSwitchedOffCode(const Secrecy& secrecy) {
  std::vector<Tests> all;
  for (const Instance* instance : secrecy.live) {
    const Procedure& procedure = instance->procedure;
    for (const Loop& loop : procedure.graph.loops()) {
      if (!mayBeSwitchedOff(*instance, loop.header)) continue;
      all.push_back({instance, waysOut(*instance, loop), false});
    }
    if (!procedure.isRecursive || !instance->isPredicated) continue;
    all.push_back({instance, {}, true});
    for (BlockId block = 0; block < procedure.graph.size(); ++block) {
      if (procedure.branchOf(block) != nullptr && !instance->hasPrivateBranch(block)) {
        all.back().sides.emplace_back(block, 0);
      }
    }
  }
  return all;
}

}  // namespace

UndefinedBehaviour::UndefinedBehaviour(const Secrecy& secrecy) {
  const std::vector<Tests> all = testsInSwitchedOffCode(secrecy);
  if (all.empty()) return;
  Flows flows(secrecy);
  for (const Tests& tests : all) {
    for (const auto& [block, side] : tests.sides) flows.addTest(*tests.instance, block);
  }
  SmallVector<const Instance*> work;
  for (const Site& cause : flows.solve()) {
    watched_.insert({cause.instance, cast<Instruction>(cause.value)});
    work.push_back(cause.instance);
  }
  for (const Tests& tests : all) {
    const auto isAffected = [&](const auto& way) {
      return flows.isAffected(*tests.instance, way.first);
    };
    if (llvm::none_of(tests.sides, isAffected)) continue;
    work.push_back(tests.instance);
    if (tests.endRecursion) {
      recursions_.insert(tests.instance);
    } else {
      for (const auto& [block, side] : tests.sides) waysOut_[{tests.instance, block}] = side;
    }
  }
  while (!work.empty()) {
    const Instance* instance = work.pop_back_val();
    if (!instances_.insert(instance).second || !instance->isPredicated) continue;
    for (const Site& call : instance->liveCalls) work.push_back(call.instance);
  }
}

std::optional<unsigned> UndefinedBehaviour::wayOut(const Instance& instance, BlockId block) const {
  const auto found = waysOut_.find({&instance, block});
  return found != waysOut_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace secc::middle
