#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <optional>

#include "middle/bounds/mask_bounds.h"
#include "middle/lower/emitter.h"
#include "middle/lower/linear_form.h"
#include "support/ir/intrinsics.h"
#include "support/port_protocol.h"

namespace secc::middle {

/// Writes additions and requests for linear forms, each at most once. Everything here is an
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
  LinearForm atomOf(llvm::Value* value, MaskBounds::Node node);
  LinearForm atomOf(llvm::Value* value, const Interval& always) {
    return atomOf(value, bounds_.inside(always));
  }
  /// A form for an atom that a request made.
  LinearForm answerOf(unsigned atom) const { return LinearForm::ofAtom(atom, atoms_[atom].answer); }
  llvm::Value* materialise(const LinearForm& form);

  /// The same number, with at most `mostTerms` terms.
  LinearForm shortened(const LinearForm& form, size_t mostTerms = kMostTerms);

  bool isOpen(const LinearForm& form) const;

  /// The product of two forms, one of them open. No G.
  LinearForm product(const LinearForm& left, const LinearForm& right);

  /// The product of two private forms, and a field of one. Each is one request.
  LinearForm blindProduct(const LinearForm& x, const LinearForm& y);
  LinearForm field(const LinearForm& x, port::Field field);

  struct FieldOf {
    LinearForm x;
    port::Field field;
  };

  /// Null unless `form` is just the answer of `field`.
  const FieldOf* asField(const LinearForm& form) const;

  /// `x > 0 ? y : 0` and `x == 0 ? y : 0`, for one G and two.
  LinearForm ifPositive(const LinearForm& x, const LinearForm& y);
  LinearForm ifZero(const LinearForm& x, const LinearForm& y);

  /// `bit * y`, for one G at most. If y is 0, so is the result, whatever `bit` holds.
  LinearForm gate(const LinearForm& bit, const LinearForm& y);

  /// What it takes for `gated`, which is `gate(bit, y)`, to be y or 0.
  Premise::Kind premiseOfGate(const LinearForm& gated, const LinearForm& bit,
                              const LinearForm& y) const;

  /// `left - right`, with as much cancelled as can be.
  LinearForm difference(const LinearForm& left, const LinearForm& right) const;

  /// Whether each atom is the result of G(x, 1) or a test of zero, and so always a bit.
  bool isSumOfTests(const LinearForm& form) const;

 private:
  static constexpr size_t kMostTerms = 6;

  /// A call of a two-operand intrinsic.
  struct Operation {
    ir::Intrinsic intrinsic;
    LinearForm x;
    LinearForm y;

    bool operator==(const Operation&) const = default;
  };

  struct Atom {
    llvm::Value* value;
    std::optional<LinearForm> definition = {};  ///< The longer form that it stands for.
    std::optional<Operation> test = {};         ///< The G that made it.
    std::optional<FieldOf> field = {};
    MaskBounds::Node answer = 0;  ///< Set if a request made it.
  };

  struct Hash {
    size_t operator()(const LinearForm& form) const { return form.hash(); }
    size_t operator()(const Operation& operation) const {
      return (operation.x.hash() * 31 + operation.y.hash()) * 31 +
             static_cast<size_t>(operation.intrinsic);
    }
  };

  unsigned indexOf(llvm::Value* value);
  const Atom* soleAtom(const LinearForm& form) const;
  bool isBetterCondition(const LinearForm& first, const LinearForm& second) const;
  std::optional<LinearForm> impliedProduct(const LinearForm& bit, const LinearForm& y) const;
  LinearForm gateOnce(const LinearForm& bit, const LinearForm& y);
  /// The atom for `operation`; `make` emits it, the first time.
  unsigned once(const Operation& operation, llvm::function_ref<Atom()> make);
  LinearForm test(ir::Intrinsic kind, const LinearForm& x, const LinearForm& y);
  llvm::Value* sum(const LinearForm& form);
  llvm::Value* scaled(llvm::Value* cipher, const mpz_class& factor);
  llvm::Value* constant(const mpz_class& number);
  llvm::Instruction* call(ir::Intrinsic intrinsic, std::initializer_list<llvm::Value*> arguments);

  Emitter& emitter_;
  MaskBounds& bounds_;
  const Target& target_;
  std::deque<Atom> atoms_;
  llvm::DenseMap<llvm::Value*, unsigned> indices_;
  std::unordered_map<LinearForm, LinearForm, Hash> passed_;  ///< For a result of `gate`, its y.
  DominatedMap<LinearForm, llvm::Value*, Hash> values_;
  DominatedMap<Operation, unsigned, Hash> results_;
};

}  // namespace secc::middle
