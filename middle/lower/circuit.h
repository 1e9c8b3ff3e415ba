#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/NoFolder.h>

#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "middle/bounds/mask_bounds.h"
#include "middle/ir.h"
#include "middle/lower/affine_expr.h"
#include "support/image/port_protocol.h"

namespace secc::middle {

/// Where the lowering writes. It visits a function's blocks in a preorder of the dominator tree.
/// The builder does not fold, since LLVM's folder makes poison.
struct Emitter {
  explicit Emitter(Function& function) : builder(function.getContext()), dominators(function) {
    dominators.updateDFSNumbers();
  }

  IRBuilder<llvm::NoFolder> builder;
  llvm::DominatorTree dominators;
};

/// A map whose entries are seen only where the block that made them dominates.
template <typename Key, typename Mapped, typename Hash = std::hash<Key>>
class DominatedMap {
 public:
  explicit DominatedMap(const Emitter& emitter) : emitter_(emitter) {}

  /// The pointer lasts until the next `set` of that key.
  const Mapped* find(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    auto& versions = found->second;
    const BasicBlock* here = emitter_.builder.GetInsertBlock();
    while (!versions.empty() && !emitter_.dominators.dominates(versions.back().first, here)) {
      versions.pop_back();
    }
    return versions.empty() ? nullptr : &versions.back().second;
  }

  const Mapped& set(const Key& key, Mapped mapped) {
    return entries_[key].emplace_back(emitter_.builder.GetInsertBlock(), std::move(mapped)).second;
  }

 private:
  const Emitter& emitter_;
  std::unordered_map<Key, std::vector<std::pair<const BasicBlock*, Mapped>>, Hash> entries_;
};

/// Writes additions and requests for predicated forms, each at most once. Everything here is an
/// identity on integers, so it holds for the garbage of switched-off code too; a "bit" must be 0 or
/// 1 only where the contract says so. It writes freely what may prove unused: dead code goes
/// afterwards.
class Circuit {
 public:
  Circuit(Emitter& emitter, MaskBounds& bounds, const Target& target)
      : emitter_(emitter), bounds_(bounds), target_(target), values_(emitter), results_(emitter) {}

  const Target& target() const { return target_; }
  MaskBounds& bounds() { return bounds_; }

  /// A form for a ciphertext, or for the signed value of an open integer of more than one bit.
  AffineExpr atomOf(Value* value, MaskBounds::Node node);
  AffineExpr atomOf(Value* value, const Interval& always) {
    return atomOf(value, bounds_.inside(always));
  }
  /// A form for an atom that a request made.
  AffineExpr answerOf(unsigned atom) const { return AffineExpr::ofAtom(atom, atoms_[atom].answer); }
  Value* materialise(const AffineExpr& form);

  /// The same number, with at most `mostTerms` terms.
  AffineExpr shortened(const AffineExpr& form, size_t mostTerms = kMostTerms);

  bool isOpen(const AffineExpr& form) const;

  /// The product of two forms, one of them open. No G.
  AffineExpr product(const AffineExpr& left, const AffineExpr& right);

  /// The product of two private forms, and a field of one. Each is one request.
  AffineExpr blindProduct(const AffineExpr& x, const AffineExpr& y);
  AffineExpr field(const AffineExpr& x, port::Field field);

  struct FieldOf {
    AffineExpr x;
    port::Field field;
  };

  /// Null unless `form` is just the answer of `field`.
  const FieldOf* asField(const AffineExpr& form) const;

  /// `x > 0 ? y : 0` and `x == 0 ? y : 0`, for one G and two.
  AffineExpr ifPositive(const AffineExpr& x, const AffineExpr& y);
  AffineExpr ifZero(const AffineExpr& x, const AffineExpr& y);

  /// `bit * y`, for one G at most. If y is 0, so is the result, whatever `bit` holds.
  AffineExpr gate(const AffineExpr& bit, const AffineExpr& y);

  /// What it takes for `gated`, which is `gate(bit, y)`, to be y or 0.
  Premise::Kind premiseOfGate(const AffineExpr& gated, const AffineExpr& bit,
                              const AffineExpr& y) const;

  /// `left - right`, with as much cancelled as can be.
  AffineExpr difference(const AffineExpr& left, const AffineExpr& right) const;

  /// Whether each atom is the result of G(x, 1) or a test of zero, and so always a bit.
  bool isSumOfTests(const AffineExpr& form) const;

 private:
  static constexpr size_t kMostTerms = 6;

  /// A call of a two-operand intrinsic.
  struct Operation {
    Intrinsic intrinsic;
    AffineExpr x;
    AffineExpr y;

    bool operator==(const Operation&) const = default;
  };

  struct Atom {
    Value* value;
    std::optional<AffineExpr> definition = {};  ///< The longer form that it stands for.
    std::optional<Operation> test = {};         ///< The G that made it.
    std::optional<FieldOf> field = {};
    MaskBounds::Node answer = 0;  ///< Set if a request made it.
  };

  struct Hash {
    size_t operator()(const AffineExpr& form) const { return form.hash(); }
    size_t operator()(const Operation& operation) const {
      return (operation.x.hash() * 31 + operation.y.hash()) * 31 +
             static_cast<size_t>(operation.intrinsic);
    }
  };

  unsigned indexOf(Value* value);
  const Atom* soleAtom(const AffineExpr& form) const;
  bool isBetterCondition(const AffineExpr& first, const AffineExpr& second) const;
  std::optional<AffineExpr> impliedProduct(const AffineExpr& bit, const AffineExpr& y) const;
  AffineExpr gateOnce(const AffineExpr& bit, const AffineExpr& y);
  /// The atom for `operation`; `make` emits it, the first time.
  unsigned once(const Operation& operation, llvm::function_ref<Atom()> make);
  AffineExpr test(Intrinsic kind, const AffineExpr& x, const AffineExpr& y);
  Value* sum(const AffineExpr& form);
  Value* scaled(Value* cipher, const mpz_class& factor);
  Value* constant(const mpz_class& number);
  Instruction* call(Intrinsic intrinsic, std::initializer_list<Value*> arguments);

  Emitter& emitter_;
  MaskBounds& bounds_;
  const Target& target_;
  std::deque<Atom> atoms_;
  DenseMap<Value*, unsigned> indices_;
  std::unordered_map<AffineExpr, AffineExpr, Hash> passed_;  ///< For a result of `gate`, its y.
  DominatedMap<AffineExpr, Value*, Hash> values_;
  DominatedMap<Operation, unsigned, Hash> results_;
};

}  // namespace secc::middle
