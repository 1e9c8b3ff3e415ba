#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <optional>

#include "middle/lower/emitter.h"
#include "middle/lower/form.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {

/// Writes additions and G calls for linear forms, each at most once. Everything here is an identity
/// on integers, so it holds for the garbage of switched-off code too; a "bit" must be 0 or 1 only
/// where the contract says so. It writes freely what may prove unused: dead code goes afterwards.
class Circuit {
 public:
  explicit Circuit(Emitter& emitter) : emitter_(emitter), values_(emitter), results_(emitter) {}

  /// A form for a ciphertext, or for the signed value of an open integer of more than one bit.
  Form atomOf(llvm::Value* value);
  llvm::Value* materialise(const Form& form);

  /// The same number, with at most `mostTerms` terms.
  Form shortened(const Form& form, size_t mostTerms = kMostTerms);

  bool isOpen(const Form& form) const;

  /// The product of two forms, one of them open. No G.
  Form product(const Form& left, const Form& right);

  /// `x > 0 ? y : 0` and `x == 0 ? y : 0`, for one G and two.
  Form ifPositive(const Form& x, const Form& y);
  Form ifZero(const Form& x, const Form& y);

  /// `bit * y`, for one G at most. If y is 0, so is the result, whatever `bit` holds.
  Form gate(const Form& bit, const Form& y);

  /// `left - right`, with as much cancelled as can be.
  Form difference(const Form& left, const Form& right) const;

  /// Whether each atom is the result of G(x, 1) or a test of zero, and so always a bit.
  bool isSumOfTests(const Form& form) const;

 private:
  static constexpr size_t kMostTerms = 6;

  /// A call of a two-operand intrinsic.
  struct Operation {
    ir::Intrinsic intrinsic;
    Form x;
    Form y;

    bool operator==(const Operation&) const = default;
  };

  struct Atom {
    llvm::Value* value;
    std::optional<Form> definition = {};  ///< The longer form that it stands for.
    std::optional<Operation> test = {};   ///< The G that made it.
  };

  struct Hash {
    size_t operator()(const Form& form) const { return form.hash(); }
    size_t operator()(const Operation& operation) const {
      return (operation.x.hash() * 31 + operation.y.hash()) * 31 +
             static_cast<size_t>(operation.intrinsic);
    }
  };

  unsigned indexOf(llvm::Value* value);
  const Atom* soleAtom(const Form& form) const;
  bool isBetterCondition(const Form& first, const Form& second) const;
  std::optional<Form> impliedProduct(const Form& bit, const Form& y) const;
  Form gateOnce(const Form& bit, const Form& y);
  Form test(ir::Intrinsic kind, const Form& x, const Form& y);
  llvm::Value* sum(const Form& form);
  llvm::Value* scaled(llvm::Value* cipher, const mpz_class& factor);
  llvm::Value* constant(const mpz_class& number);
  llvm::Value* call(ir::Intrinsic intrinsic, std::initializer_list<llvm::Value*> arguments);

  Emitter& emitter_;
  std::deque<Atom> atoms_;
  llvm::DenseMap<llvm::Value*, unsigned> indices_;
  std::unordered_map<Form, Form, Hash> passed_;  ///< For a result of `gate`, its y.
  DominatedMap<Form, llvm::Value*, Hash> values_;
  DominatedMap<Operation, unsigned, Hash> results_;
};

}  // namespace secc::middle
