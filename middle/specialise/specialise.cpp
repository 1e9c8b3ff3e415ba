#include "middle/specialise/specialise.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <map>
#include <optional>
#include <set>

#include "middle/analysis/private_values.h"
#include "middle/specialise/residual_code.h"
#include "middle/specialise/source_facts.h"
#include "support/ir/fresh_pages.h"
#include "support/ir/program.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

using Values = SmallVector<Value*, 4>;

constexpr unsigned kDeepestRecursion = 256;
constexpr uint64_t kMostHelperSteps = 400;
/// What the scan of an array takes: for each entry if it is unrolled, and else for its loop.
constexpr uint64_t kStepsOfEntry = 8;
constexpr uint64_t kOpenWorkOfScan = 4;
/// With so many rounds of so much private work, loading the code takes longer than a run on shares.
constexpr uint64_t kManyRounds = 32;
constexpr uint64_t kHeavyRound = 128;

/// What all functions share.
struct Context {
  Context(Module& module, const LoopChoice& isChosen, bool keepsSteadyRounds)
      : isChosen(isChosen),
        keepsLoops(isChosen != nullptr),
        keepsSteadyRounds(keepsSteadyRounds),
        facts(module),
        privateValues(module),
        budget(module.getInstructionCount()) {
    for (const Function& function : module) {
      if (function.hasOneUse()) calledOnce.insert(&function);
    }
  }

  const LoopChoice& isChosen;  ///< Null if every loop may be unrolled.
  bool keepsLoops;
  bool keepsSteadyRounds;
  SourceFacts facts;
  PrivateValues privateValues;
  Budget budget;
  DenseSet<const Function*> calledOnce;
  /// Calls that proved too big to inline, by their constant arguments.
  std::set<std::pair<const Function*, Values>> tooBig;
};

/// One call of a source function.
struct Activation {
  const FunctionShape& shape;
  unsigned depth;         ///< The activations of the same function that enclose it.
  llvm::DebugLoc caller;  ///< The location reported for code in our own headers.
  DenseMap<const Value*, Value*> values{0};
  std::vector<Edge> returns = {};
};

/// One iteration through a loop's body, or through a function's.
struct Iteration {
  const llvm::Loop* loop = nullptr;
  std::map<unsigned, std::pair<const BasicBlock*, std::vector<Edge>>> waiting = {};
  std::vector<Edge> back = {};
  std::vector<std::pair<const BasicBlock*, Edge>> exits = {};

  bool exitsAtRunTime() const { return !exits.empty() && !(waiting.empty() && back.empty()); }
};

/// Walks source functions in topological order and writes one residual function.
class Specialiser {
 public:
  Specialiser(Context& context, Function& residual, const Regions& changedRegions)
      : context_(context), code_(residual, context.budget, changedRegions), residual_(residual) {}

  void run(const Function& source) {
    const Values arguments(llvm::make_pointer_range(residual_.args()));
    for (const Argument& argument : source.args()) {
      if (context_.privateValues.contains(&argument))
        code_.notePrivate(arguments[argument.getArgNo()]);
    }
    if (context_.facts.shapeOf(source).isRecursive) recursion_ = {{}, true};
    if (const auto result = expandCall(source, arguments, {})) code_.returnValue(*result);
    code_.finish();
  }

 private:
  /// The result of a call (null for `void`), or nothing if it never returns.
  using Result = std::optional<Value*>;

  /// The outermost attempt to inline a recursive function: all of it is inlined, or none.
  struct Recursion {
    Effort start;
    bool isGivenUp = false;
  };

  Value* valueOf(Value* source, const Activation& activation) const {
    return isa<Constant>(source) ? source : code_.refined(activation.values.lookup(source));
  }

  bool isAffordableSince(const Effort& start) {
    const Effort effort = context_.budget.spent() - start;
    return context_.budget.allows(effort) &&
           (!context_.keepsLoops || effort.steps <= kMostHelperSteps);
  }

  // Control flow.

  static void route(Iteration& iteration, const Activation& activation, const BasicBlock* target,
                    Edge edge) {
    if (iteration.loop != nullptr && target == iteration.loop->getHeader()) {
      iteration.back.push_back(std::move(edge));
    } else if (iteration.loop != nullptr && !iteration.loop->contains(target)) {
      iteration.exits.emplace_back(target, std::move(edge));
    } else {
      auto& [block, edges] = iteration.waiting[activation.shape.rank.lookup(target)];
      block = target;
      edges.push_back(std::move(edge));
    }
  }

  void follow(Iteration& iteration, const Activation& activation, const BranchInst& branch,
              unsigned side) {
    Edge edge{code_.position(), {}};
    for (const PHINode& phi : branch.getSuccessor(side)->phis()) {
      edge.values.push_back(valueOf(phi.getIncomingValueForBlock(branch.getParent()), activation));
    }
    route(iteration, activation, branch.getSuccessor(side), std::move(edge));
  }

  void runBranch(Iteration& iteration, const Activation& activation, const BranchInst& branch) {
    if (branch.isUnconditional()) return follow(iteration, activation, branch, 0);
    Value* condition = valueOf(branch.getCondition(), activation);
    if (const auto* known = dyn_cast<Constant>(condition)) {
      return follow(iteration, activation, branch, known->isOneValue() ? 0 : 1);
    }
    const auto sides = code_.branch(condition);
    for (const unsigned side : {0U, 1U}) {
      code_.join(Edge{sides[side], {}});
      code_.assume(condition, side == 0);
      follow(iteration, activation, branch, side);
    }
  }

  void runBlock(Iteration& iteration, Activation& activation, const BasicBlock& block,
                ArrayRef<Value*> merged) {
    for (const auto& [phi, value] : llvm::zip(block.phis(), merged))
      activation.values[&phi] = value;
    for (const Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
      ++context_.budget.spent().steps;
      code_.setLocation(placeOf(instruction, activation));
      if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
        runBranch(iteration, activation, *branch);
      } else if (isa<ReturnInst>(instruction)) {
        activation.returns.push_back({code_.position(), operandsOf(instruction, activation)});
      } else if (!runInstruction(activation, instruction)) {
        return;
      }
    }
  }

  /// Runs from `first` until every path has left the loop or come back to its header.
  /// `isUnrolling` ends it early once the number of iterations proves to depend on run-time values.
  Iteration runIteration(Activation& activation, const llvm::Loop* loop, const BasicBlock& first,
                         ArrayRef<Value*> merged, bool isUnrolling) {
    Iteration iteration{loop};
    runBlock(iteration, activation, first, merged);
    while (!iteration.waiting.empty() && !(isUnrolling && iteration.exitsAtRunTime())) {
      const auto [block, edges] =
          std::move(iteration.waiting.extract(iteration.waiting.begin()).mapped());
      const Values values = code_.join(edges);
      const llvm::Loop* inner = activation.shape.loops.getLoopFor(block);
      if (inner == loop) {
        runBlock(iteration, activation, *block, values);
        continue;
      }
      std::optional<Iteration> last = unroll(activation, *inner, values);
      if (!last) last = keepLoop(activation, *inner, values);
      for (auto& [target, edge] : last->exits)
        route(iteration, activation, target, std::move(edge));
    }
    return iteration;
  }

  // Loops.

  /// How far apart the two constants in the header's test were, in the iteration that just ran.
  std::optional<uint64_t> distanceToExit(const Activation& activation,
                                         const llvm::Loop& loop) const {
    const auto* branch = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
    if (branch == nullptr || branch->isUnconditional()) return std::nullopt;
    const auto* test = dyn_cast<ICmpInst>(branch->getCondition());
    if (test == nullptr) return std::nullopt;
    const auto* left = dyn_cast<ConstantInt>(valueOf(test->getOperand(0), activation));
    const auto* right = dyn_cast<ConstantInt>(valueOf(test->getOperand(1), activation));
    if (left == nullptr || right == nullptr) return std::nullopt;
    return (left->getValue() - right->getValue()).abs().getLimitedValue(uint64_t{1} << 32);
  }

  /// Whether each iteration is the same circuit, which unrolling would not simplify: its changing
  /// open values are only addresses and summands, and its state stays out of memory.
  bool isSteady(const llvm::Loop& loop) const {
    const PrivateValues& hidden = context_.privateValues;
    const auto isFixed = [&](const Value* operand) {
      return hidden.contains(operand) || loop.isLoopInvariant(operand);
    };
    return loop.getNumBlocks() <= 2 && context_.facts.writtenBy(loop).empty() &&
           llvm::all_of(instructionsIn(loop.getBlocks()), [&](const Instruction& step) {
             return !hidden.contains(&step) || isa<llvm::AddOperator, LoadInst, PHINode>(step) ||
                    (!isa<CallInst>(step) && llvm::all_of(step.operand_values(), isFixed));
           });
  }

  /// Gives the last iteration, or nothing (and no code) if the loop must stay a loop.
  std::optional<Iteration> unroll(Activation& activation, const llvm::Loop& loop, Values carried) {
    if ((context_.keepsLoops && !context_.isChosen(*loop.getHeader())) ||
        !context_.budget.allowsAttempts())
      return std::nullopt;
    const auto start = code_.checkpoint();
    std::optional<uint64_t> lastDistance;
    uint64_t lastStride = 0;
    for (;;) {
      const Effort before = context_.budget.spent();
      Iteration iteration = runIteration(activation, &loop, *loop.getHeader(), carried, true);
      if (iteration.exitsAtRunTime() ||
          !context_.budget.allows(context_.budget.spent() - start.effort))
        break;
      if (iteration.back.empty()) return iteration;

      // A counter with a steady stride tells early that the loop is far too long.
      const std::optional<uint64_t> distance = distanceToExit(activation, loop);
      if (distance && lastDistance && *distance < *lastDistance) {
        const uint64_t stride = *lastDistance - *distance;
        const uint64_t rest = *distance / stride;
        const Effort each = context_.budget.spent() - before;
        if (stride == lastStride && !context_.budget.allows(each * (rest / 3))) break;
        if (context_.keepsSteadyRounds && rest >= kManyRounds && each.privateWork >= kHeavyRound &&
            isSteady(loop)) {
          break;
        }
        lastStride = stride;
      }
      lastDistance = distance;
      carried = code_.join(iteration.back);
    }
    code_.rollBack(start);
    return std::nullopt;
  }

  Iteration keepLoop(Activation& activation, const llvm::Loop& loop, ArrayRef<Value*> initial) {
    code_.forget(context_.facts.writtenBy(loop));
    code_.setLocation(placeOf(*loop.getHeader()->getTerminator(), activation));
    const Values carried = code_.beginLoop(initial);
    BasicBlock* header = code_.position().block;
    for (const auto& [phi, value] : llvm::zip(loop.getHeader()->phis(), carried)) {
      if (context_.privateValues.contains(&phi)) code_.notePrivate(value);
    }
    Iteration iteration = runIteration(activation, &loop, *loop.getHeader(), carried, false);
    if (!iteration.back.empty()) {
      const Values next = code_.join(iteration.back);
      code_.closeLoop(header, next);
    }
    return iteration;
  }

  // Calls.

  Result expandCall(const Function& callee, ArrayRef<Value*> arguments,
                    const llvm::DebugLoc& caller) {
    Activation activation{context_.facts.shapeOf(callee), active_[&callee]++, caller};
    for (const auto& [parameter, value] : llvm::zip(callee.args(), arguments)) {
      activation.values[&parameter] = value;
    }
    runIteration(activation, nullptr, callee.getEntryBlock(), {}, false);
    --active_[&callee];
    if (activation.returns.empty()) return std::nullopt;
    const Values result = code_.join(activation.returns);
    return result.empty() ? nullptr : result.front();
  }

  Result keepCall(const CallInst& call, ArrayRef<Value*> arguments, const llvm::DebugLoc& place) {
    code_.setLocation(place);
    code_.forget(context_.facts.writtenBy(*call.getCalledFunction()));
    return code_.run(call, arguments, context_.privateValues.contains(&call));
  }

  Result runCall(const CallInst& call, ArrayRef<Value*> arguments, const llvm::DebugLoc& place) {
    const Function& callee = *call.getCalledFunction();
    const bool isRecursive = context_.facts.shapeOf(callee).isRecursive;
    if (ir::isRealRoutine(callee) && !llvm::all_of(arguments, llvm::IsaPred<Constant>))
      return keepCall(call, arguments, place);
    if (!isRecursive && context_.calledOnce.contains(&callee))
      return expandCall(callee, arguments, place);
    if (context_.keepsLoops && (isRecursive || !context_.facts.shapeOf(callee).loops.empty()))
      return keepCall(call, arguments, place);
    if (isRecursive && recursion_) {
      if (active_[&callee] >= kDeepestRecursion || !isAffordableSince(recursion_->start)) {
        recursion_->isGivenUp = true;
      }
      return recursion_->isGivenUp ? keepCall(call, arguments, place)
                                   : expandCall(callee, arguments, place);
    }

    std::pair<const Function*, Values> kind = {&callee, {}};
    for (Value* argument : arguments) kind.second.push_back(dyn_cast<ConstantInt>(argument));
    if (context_.budget.allowsAttempts() && !context_.tooBig.contains(kind)) {
      const auto start = code_.checkpoint();
      if (isRecursive) recursion_ = {start.effort};
      const Result result = expandCall(callee, arguments, place);
      const bool isGivenUp = isRecursive && std::exchange(recursion_, std::nullopt)->isGivenUp;
      if (!isGivenUp && isAffordableSince(start.effort)) return result;
      code_.rollBack(start);
      context_.tooBig.insert(std::move(kind));
    }
    return keepCall(call, arguments, place);
  }

  // Instructions.

  static const llvm::DebugLoc& placeOf(const Instruction& instruction,
                                       const Activation& activation) {
    const llvm::DebugLoc& own = instruction.getDebugLoc();
    return !own || (activation.caller && own->getFilename().starts_with("<")) ? activation.caller
                                                                              : own;
  }

  Values operandsOf(const Instruction& instruction, const Activation& activation) const {
    const auto* call = dyn_cast<CallInst>(&instruction);
    Values operands;
    for (Value* source : call != nullptr ? call->args() : instruction.operands()) {
      Value* value = valueOf(source, activation);
      const bool isUnset = isa<llvm::UndefValue>(value);
      operands.push_back(isUnset ? Constant::getNullValue(value->getType()) : value);
    }
    return operands;
  }

  /// A load at a private index as a `Pick` among its cells, or null if it must stay a load.
  Value* unrollLoad(const Instruction& load, Value* address) {
    const std::optional<PrivateAccess> access = PrivateAccess::at(address);
    if (!access || context_.keepsLoops) return nullptr;
    const auto* count = dyn_cast<ConstantInt>(access->dimensions.front().count);
    const auto entries = count != nullptr ? std::max<int64_t>(count->getSExtValue(), 1) : 0;
    const Effort least = Effort{.privateWork = 1, .steps = kStepsOfEntry} * entries;
    if (count != nullptr && context_.budget.allowsAttempts() && context_.budget.allows(least)) {
      const auto start = code_.checkpoint();
      context_.budget.spent().steps += least.steps;
      Value* pick =
          code_.pick(load, *access, entries, context_.privateValues.findsPrivateCell(load));
      if (isAffordableSince(start.effort)) return pick;
      code_.rollBack(start);
    }
    context_.budget.spent().openWork += kOpenWorkOfScan;
    return nullptr;
  }

  /// Gives false if the path ends here.
  bool runInstruction(Activation& activation, const Instruction& instruction) {
    if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
      activation.values[local] = code_.local(*local, activation.depth);
      return true;
    }
    if (isa<llvm::UnreachableInst>(instruction)) {
      code_.stop();
      return false;
    }
    const Values operands = operandsOf(instruction, activation);
    if (ir::calleeOf(instruction) != nullptr) {
      const Result result =
          runCall(cast<CallInst>(instruction), operands, placeOf(instruction, activation));
      if (result) activation.values[&instruction] = *result;
      return result.has_value();
    }

    if (Value* pick = isa<LoadInst>(instruction) ? unrollLoad(instruction, operands[0]) : nullptr) {
      activation.values[&instruction] = pick;
      return true;
    }

    const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
    const bool isFault = intrinsic == Intrinsic::Fault;
    if (isFault || intrinsic == Intrinsic::PrivateFault) {
      if (operands[0] == ConstantInt::getFalse(instruction.getContext())) return true;
    }
    activation.values[&instruction] =
        code_.run(instruction, operands, context_.privateValues.contains(&instruction));
    if (intrinsic == Intrinsic::Exit || (isFault && isa<ConstantInt>(operands[0]))) {
      code_.stop();
      return false;
    }
    if (isFault) code_.assume(operands[0], false);
    return true;
  }

  Context& context_;
  ResidualCode code_;
  Function& residual_;
  DenseMap<const Function*, unsigned> active_;
  std::optional<Recursion> recursion_;
};

/// Writes a residual function for the entry and for each function that is still called.
/// Gives them beside their sources.
llvm::MapVector<Function*, Function*> writeResidualFunctions(Module& module, Context&& context) {
  llvm::MapVector<Function*, Function*> functions;
  const auto residualOf = [&](Function* source) {
    Function*& residual = functions[source];
    if (residual == nullptr) {
      residual = Function::Create(source->getFunctionType(), source->getLinkage(), "", module);
      residual->setAttributes(source->getAttributes());
    }
    return residual;
  };

  Function* entry = module.getFunction(ir::kEntryName);
  residualOf(entry);
  const Regions none;
  for (size_t written = 0; written < functions.size();) {  // It grows as calls are found.
    const auto [source, residual] = functions.begin()[written++];
    const Regions& changed = source == entry ? none : context.facts.writtenBy(*entry);
    Specialiser(context, *residual, changed).run(*source);
    for (Instruction& instruction : llvm::instructions(*residual)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call != nullptr && !ir::intrinsicOf(call)) {
        call->setCalledFunction(residualOf(call->getCalledFunction()));
      }
    }
  }
  return functions;
}

void replaceFunctions(Module& module, const LoopChoice& isChosen, bool keepsSteadyRounds = false) {
  ir::useFreshPages();
  const auto sources = llvm::to_vector(llvm::make_pointer_range(definitionsIn(module)));
  for (const auto& [source, residual] :
       writeResidualFunctions(module, {module, isChosen, keepsSteadyRounds}))
    residual->takeName(source);
  for (Function* source : sources) source->dropAllReferences();
  for (Function* source : sources) source->eraseFromParent();
}

}  // namespace

void specialise(Module& module, const Target& target) {
  replaceFunctions(module, nullptr, target.hasProductAndSplit);
}

void inlineHelpers(Module& module) {
  replaceFunctions(module, [](const BasicBlock&) { return false; });
}

void unrollLoops(Module& module, const LoopChoice& isChosen) {
  replaceFunctions(module, isChosen);
}

}  // namespace secc::middle
