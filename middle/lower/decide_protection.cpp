

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include "middle/analysis/carriers.h"
#include "middle/lower/lower.h"
#include "middle/marks.h"
#include "support/image/print_format.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

constexpr unsigned kMostRaises = 6;
constexpr unsigned kTermBits = 48;  // No run adds more often.

/// Of a signed factor.
unsigned factorBits(const Value* factor) {
  if (const auto* constant = dyn_cast<ConstantInt>(factor))
    return constant->getValue().abs().ceilLogBase2();
  const bool isExtended = isa<llvm::SExtInst, llvm::ZExtInst>(factor);
  return widthOf(isExtended ? cast<Instruction>(factor)->getOperand(0) : factor);
}

/// Follows the products of a module to where they end.
class ProductFlow {
 public:
  explicit ProductFlow(Module& module) : carriers_(module) {
    const ir::Recursion calls(module);
    for (Function* function : calls.functions()) {
      for (const Value& argument : function->args()) addUses(argument);
      for (Instruction& instruction : llvm::instructions(*function)) {
        addUses(instruction);
        classify(instruction);
      }
    }
    for (const Instruction* product : products) reach(product, 0);
    while (!pending_.empty()) {
      const Value* node = pending_.pop_back_val();
      for (const Use* use : uses_.lookup(node)) follow(*use, scaledBy_[node]);
    }
  }

  std::vector<Instruction*> products;        ///< With the gates.
  std::vector<const Instruction*> blocking;  ///< What needs an oracle even so.
  bool hasHiddenWeights = false;
  unsigned weightBits = 0;  ///< Of one term.

 private:
  void addUses(const Value& value) {
    if (!ir::isCipher(value.getType())) return;
    for (const Use& use : value.uses()) uses_[carriers_.nodeOf(&value)].push_back(&use);
  }

  void classify(Instruction& instruction) {
    using enum Intrinsic;
    const std::optional<Intrinsic> kind = ir::intrinsicOf(&instruction);
    if (kind == Product || (kind == IfPositive && isGate(instruction))) {
      products.push_back(&instruction);
    } else if (kind == IfPositive || kind == IfNegative || kind == IfZero || kind == BitField ||
               kind == Random) {
      blocking.push_back(&instruction);
    }
  }

  void reach(const Value* node, unsigned bits) {
    const auto [found, isNew] = scaledBy_.try_emplace(node, bits);
    if (!isNew && bits <= found->second) return;
    // What grows again and again is scaled in a loop.
    if (!isNew) found->second = ++raises_[node] < kMostRaises ? bits : port::kPlaintextBits;
    pending_.push_back(node);
  }

  void follow(const Use& use, unsigned bits) {
    if (const Value* carrier = carriers_.writtenBy(use)) return reach(carrier, bits);
    const auto* user = cast<Instruction>(use.getUser());
    const std::optional<Intrinsic> kind = ir::intrinsicOf(user);
    if (kind == Intrinsic::Output) {
      weightBits = std::max(weightBits, bits);
    } else if (kind == Intrinsic::CipherScale) {
      hasHiddenWeights = hasHiddenWeights || !ir::followsFromLengths(user->getOperand(1));
      reach(user, std::min(bits + factorBits(user->getOperand(1)), port::kPlaintextBits));
    } else if (!kind || kind == Intrinsic::CipherAdd || kind == Intrinsic::CipherSubtract) {
      reach(user, bits);
    } else {
      blocking.push_back(user);
    }
  }

  Carriers carriers_;
  DenseMap<const Value*, SmallVector<const Use*, 2>> uses_;  ///< By node.
  DenseMap<const Value*, unsigned> scaledBy_;  ///< In bits, for the nodes that are reached.
  DenseMap<const Value*, unsigned> raises_;
  SmallVector<const Value*> pending_;
};

/// Where the program's own text makes the requests, or calls the headers' functions that do. A
/// request that has lost its place gives an empty one.
std::set<SourceLocation> placesOf(SmallVector<const Instruction*> requests) {
  std::set<SourceLocation> places;
  DenseSet<const Function*> seen;
  while (!requests.empty()) {
    const Instruction* request = requests.pop_back_val();
    const SourceLocation place = ir::locationOf(*request);
    const Function* function = request->getFunction();
    if (!place.file.starts_with("<__")) {
      places.insert(place);
    } else if (function->use_empty()) {
      places.emplace();
    } else if (seen.insert(function).second) {
      for (const User* call : function->users()) requests.push_back(cast<Instruction>(call));
    }
  }
  return places;
}

std::set<SourceLocation> placesThatPrintReals(const Manifest& manifest) {
  std::set<SourceLocation> places;
  for (const PrintSite& site : manifest.prints) {
    for (const FormatPiece& piece : splitFormat(site.format)) {
      if (piece.conversion && piece.conversion->isReal()) places.insert(site.location);
    }
  }
  return places;
}

void makeProduct(Instruction& gate) {
  IRBuilder<> builder(&gate);
  Instruction* product = ir::emit(builder, Intrinsic::Product, gate.getType(),
                                  {gate.getOperand(0), gate.getOperand(1)});
  ir::setBounds(*product, {ir::boundOf(gate, 0), ir::boundOf(gate, 1)});
  gate.replaceAllUsesWith(product);
  gate.eraseFromParent();
}

}  // namespace

void decideProtection(ir::Program& program) {
  const ProductFlow flow(*program.module);
  Manifest& manifest = program.manifest;
  std::set<SourceLocation> lines;
  const std::set<SourceLocation> places = placesOf({flow.blocking.begin(), flow.blocking.end()});
  for (SourceLocation line : places) {
    line.column = 0;
    lines.insert(std::move(line));
  }
  for (const Instruction* draw : ir::callsOf(*program.module, Intrinsic::Random)) {
    const SourceLocation place = ir::locationOf(*draw);
    if (!program.firstDraw || place < *program.firstDraw) program.firstDraw = place;
  }
  program.oracleLines.assign(lines.begin(), lines.end());
  const std::set<SourceLocation> cuts = placesThatPrintReals(manifest);
  program.needsOracleOnlyForDigits =
      !lines.empty() && !program.firstDraw && std::ranges::includes(cuts, places);
  manifest.protection = lines.empty() ? Protection::Encryption : Protection::Oracle;
  manifest.defersProducts = lines.empty() && !flow.products.empty();
  if (!manifest.defersProducts) return;
  // With no open input, every open value follows from the lengths.
  if (flow.hasHiddenWeights &&
      llvm::any_of(manifest.inputs, std::mem_fn(&InputDeclaration::hasOpenValues)))
    manifest.productWeightBits = std::min(flow.weightBits + kTermBits, port::kPlaintextBits);
  for (Instruction* product : flow.products) {
    if (isGate(*product)) makeProduct(*product);
  }
}

}  // namespace secc::middle
