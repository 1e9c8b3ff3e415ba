#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "middle/lower/lower.h"
#include "middle/lower/merge_fields.h"
#include "middle/steering/steering.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

constexpr size_t kMostTestsInAGroup = 32;
constexpr size_t kMostFieldsInAGroup = 256;

bool isTest(const Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
  return intrinsic == Intrinsic::IfPositive || intrinsic == Intrinsic::IfNegative ||
         intrinsic == Intrinsic::IfZero;
}

bool isField(const Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == Intrinsic::BitField;
}

/// The tests that wait for another test of something that their loop carries. A test that joined
/// one would wait for the last iteration too.
llvm::DenseSet<const Value*> lateTestsOf(llvm::Function& function) {
  const llvm::LoopInfo loops = loopsOf(function);
  if (loops.empty()) return {};
  llvm::DenseSet<const Value*> carried;
  llvm::DenseSet<const Value*> answered;
  llvm::DenseSet<const Value*> late;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    const llvm::Loop* loop = loops.getLoopFor(block);
    if (loop == nullptr) continue;
    for (const Instruction& step : *block) {
      if (llvm::isa<llvm::PHINode>(step) && block == loop->getHeader()) {
        if (ir::isCipher(step.getType())) carried.insert(&step);
        continue;
      }
      for (const Value* operand : step.operand_values()) {
        if (!carried.contains(operand) ||
            loops.getLoopFor(llvm::cast<Instruction>(operand)->getParent()) != loop) {
          continue;
        }
        carried.insert(&step);
        if (isTest(step) || answered.contains(operand)) answered.insert(&step);
        if (isTest(step) && answered.contains(operand)) late.insert(&step);
      }
    }
  }
  return late;
}

/// An instruction's level is the longest run of requests that it waits for, through operands and
/// through the order of effects. Those on one level cannot wait for each other.
class BlockScheduler {
 public:
  BlockScheduler(llvm::BasicBlock& block, const llvm::DenseSet<const Value*>& late, bool packs)
      : block_(block), late_(late), packs_(packs) {}

  void run() {
    std::vector<Instruction*> order;
    for (Instruction& instruction :
         llvm::make_range(block_.getFirstNonPHIIt(), block_.getTerminator()->getIterator())) {
      order.push_back(&instruction);
      describe(instruction);
    }
    if (groups_.empty()) return;
    for (Instruction* instruction : order) place(instruction);
    for (const Group& group : groups_)
      isField(*group.front()) ? mergeFields(group, packs_) : merge(group);
  }

 private:
  using Group = std::vector<Instruction*>;

  struct Node {
    unsigned level = 0;
    Instruction* earlierEffect = nullptr;
    Group* group = nullptr;
    bool isPlaced = false;
  };

  void describe(Instruction& instruction) {
    Node node;
    if (instruction.mayReadOrWriteMemory())
      node.earlierEffect = std::exchange(lastEffect_, &instruction);
    node.level = nodes_.lookup(node.earlierEffect).level;
    for (const Value* operand : instruction.operand_values())
      node.level = std::max(node.level, nodes_.lookup(operand).level);
    if (isTest(instruction)) {
      Group*& group =
          openGroups_[{instruction.getOperand(0), ++node.level, late_.contains(&instruction)}];
      if (group == nullptr || group->size() == kMostTestsInAGroup) group = &groups_.emplace_back();
      group->push_back(&instruction);
      node.group = group;
    } else if (isField(instruction)) {
      // Fields for one operator of the source are wanted together. Others may be known much sooner.
      Group*& group = fieldGroups_[{instruction.getOperand(0), ++node.level}];
      if (group == nullptr) {
        Group*& neighbours = fieldGroups_[{instruction.getDebugLoc().get(), node.level}];
        if (neighbours == nullptr || neighbours->size() >= kMostFieldsInAGroup)
          neighbours = &groups_.emplace_back();
        group = neighbours;
      }
      group->push_back(&instruction);
      node.group = group;
    } else if (ir::intrinsicOf(&instruction) == Intrinsic::Product) {
      ++node.level;
    }
    nodes_[&instruction] = node;
  }

  /// Moves `value` to the end, after all that it or its group waits for.
  void place(Value* value) {
    const auto found = nodes_.find(value);
    if (found == nodes_.end() || found->second.isPlaced) return;
    const Node& node = found->second;
    auto* instruction = llvm::cast<Instruction>(value);
    const auto together =
        node.group != nullptr ? llvm::ArrayRef(*node.group) : llvm::ArrayRef(instruction);
    place(node.earlierEffect);
    for (Instruction* member : together) {
      for (Value* operand : member->operand_values()) place(operand);
    }
    for (Instruction* member : together) {
      member->moveBefore(block_.getTerminator());
      nodes_[member].isPlaced = true;
    }
  }

  static void merge(const Group& group) {
    constexpr std::array kSides = {Intrinsic::IfPositive, Intrinsic::IfNegative};
    std::array<std::vector<Value*>, 2> offered;
    std::array<std::vector<port::Bound>, 2> bounds = {{{ir::boundOf(*group.front(), 0)}, {}}};
    for (const Instruction* test : group) {
      for (const unsigned side : {0U, 1U}) {
        const bool isNeeded = ir::intrinsicOf(test) != kSides[1 - side];
        if (isNeeded && !llvm::is_contained(offered[side], test->getOperand(1))) {
          offered[side].push_back(test->getOperand(1));
          bounds[side].push_back(ir::boundOf(*test, 1));
        }
      }
    }

    llvm::IRBuilder<> builder(group.front());
    llvm::Type* cipher = group.front()->getType();
    std::vector<Value*> arguments = {builder.getInt32(offered[0].size()),
                                     group.front()->getOperand(0)};
    for (const std::vector<Value*>& side : offered) llvm::append_range(arguments, side);
    llvm::Type* answers =
        llvm::StructType::get(builder.getContext(), std::vector(arguments.size() - 2, cipher));
    Instruction* select = ir::emit(builder, Intrinsic::Select, answers, arguments);
    llvm::append_range(bounds[0], bounds[1]);
    ir::setBounds(*select, bounds[0]);
    const auto testsZero = [](const Instruction* test) {
      return ir::intrinsicOf(test) == Intrinsic::IfZero;
    };
    if (llvm::all_of(group, testsZero)) ir::markTestOfZero(*select);

    for (Instruction* test : group) {
      builder.SetCurrentDebugLocation(test->getDebugLoc());
      Value* y = test->getOperand(1);
      const auto answer = [&](unsigned side) {
        const auto index = llvm::find(offered[side], y) - offered[side].begin();
        return builder.CreateExtractValue(select, side * offered[0].size() + index);
      };
      const std::optional<Intrinsic> kind = ir::intrinsicOf(test);
      Value* result = kind == Intrinsic::IfZero ? y : answer(kind == kSides[0] ? 0 : 1);
      for (unsigned side = 0; kind == Intrinsic::IfZero && side < 2; ++side) {
        result = ir::emit(builder, Intrinsic::CipherSubtract, cipher, {result, answer(side)});
      }
      test->replaceAllUsesWith(result);
    }
    for (Instruction* test : group) test->eraseFromParent();
  }

  llvm::BasicBlock& block_;
  const llvm::DenseSet<const Value*>& late_;
  bool packs_;
  Instruction* lastEffect_ = nullptr;
  llvm::DenseMap<const Value*, Node> nodes_;
  llvm::DenseMap<std::tuple<const Value*, unsigned, unsigned>, Group*> openGroups_;
  std::map<std::pair<const void*, unsigned>, Group*> fieldGroups_;  ///< By x, and by place.
  std::deque<Group> groups_;
};

}  // namespace

void shareSignTests(llvm::Module& module) {
  // A pack saves masks on ciphertext cells, which steered programs get. Shares have no masks, and
  // would only need a wider ring.
  const bool packs = !ir::callsOf(module, Intrinsic::BitField).empty() && isSteered(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const llvm::DenseSet<const Value*> late = lateTestsOf(function);
    for (llvm::BasicBlock& block : function) BlockScheduler(block, late, packs).run();
  }
}

}  // namespace secc::middle
