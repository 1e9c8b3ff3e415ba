#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <set>

#include "middle/secrecy/explain.h"
#include "middle/secrecy/secrecy.h"

namespace secc::middle {
namespace {

/// Follows one side of a test back to the private elements that it reads, and on to the loops
/// whose counters lead to them.
class ScanningLoops {
 public:
  /// With `isAddress`, `side` leads to the elements and is not one itself.
  ScanningLoops(Site side, bool isAddress) { follow(side, isAddress); }

  /// Whether each has a loop that the other lacks.
  bool crosses(const ScanningLoops& other) const {
    return !llvm::set_is_subset(loops_, other.loops_) && !llvm::set_is_subset(other.loops_, loops_);
  }

 private:
  static constexpr unsigned kMostSteps = 256;

  void follow(Site site, bool isAddress) {
    if (isa<Constant>(site.value) || ++steps_ > kMostSteps) return;
    const Instance& instance = *site.instance;
    if (!isAddress && !instance.isPrivate(site.value)) return;
    if (const auto* parameter = dyn_cast<Argument>(site.value)) {
      if (instance.call) follow(instance.call.operand(parameter->getArgNo()), isAddress);
      return;
    }
    const auto* step = dyn_cast<Instruction>(site.value);
    if (step == nullptr) return;
    const BlockId block = instance.procedure.blockOf(*step);
    if (isa<PHINode>(step) && instance.procedure.graph.isHeader(block)) {
      if (isAddress) loops_.insert(step->getParent());
      return;
    }
    for (const Value* operand : step->operand_values())
      follow({&instance, operand}, isAddress || isa<LoadInst>(step));
  }

  llvm::SmallPtrSet<const BasicBlock*, 4> loops_;  ///< By their headers.
  unsigned steps_ = 0;
};

/// Whether it calls `strcmp` or one of its relatives.
bool comparesTexts(const Instruction& instruction) {
  const Function* callee = ir::calleeOf(instruction);
  return callee != nullptr && callee->getName().starts_with("str") &&
         callee->getName().contains("cmp") && callee->arg_size() >= 2;
}

}  // namespace

std::vector<SourceLocation> findPairwiseTests(const Secrecy& secrecy) {
  std::set<SourceLocation> lines;
  for (const Instance* instance : secrecy.live) {
    for (const Instruction& test : llvm::instructions(instance->procedure.function)) {
      const auto* comparison = dyn_cast<ICmpInst>(&test);
      const bool isOfTexts = comparesTexts(test);
      if (!isOfTexts && (comparison == nullptr || !comparison->isEquality())) continue;
      if (!instance->isPrivate(&test)) continue;
      const ScanningLoops left({instance, test.getOperand(0)}, isOfTexts);
      if (!left.crosses(ScanningLoops({instance, test.getOperand(1)}, isOfTexts))) continue;
      SourceLocation line = ir::locationOf(test);
      line.column = 0;
      if (!isInLibrary(line)) lines.insert(std::move(line));
    }
  }
  return {lines.begin(), lines.end()};
}

}  // namespace secc::middle
