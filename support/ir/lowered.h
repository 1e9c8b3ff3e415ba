#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "support/image/port_protocol.h"
#include "support/ir/intrinsics.h"

namespace llvm {
class CallInst;
class Function;
class GlobalVariable;
class Instruction;
class Module;
class Value;
}  // namespace llvm

/// What the evaluator and the code generator, which both read lowered form, must agree on.
namespace secc::ir {

/// Replaces each constant expression by instructions, so that readers meet only plain constants.
void expandConstantExpressions(llvm::Module& module);

/// Every call of one intrinsic, found without a walk through the code.
std::vector<llvm::CallInst*> callsOf(llvm::Module& module, Intrinsic intrinsic);

/// Turns each `PrivateConstant` into a load from one new global, which holds `values`.
void expandPrivateConstants(llvm::Module& module, std::span<const int64_t> values);

/// Whether `object` is that global, whose cells an image must hold encrypted.
bool holdsPrivateConstants(const llvm::Value& object);

/// The size of a global or an `alloca`.
uint64_t cellsOf(const llvm::Value& object);

struct InitialValue {
  uint64_t offset = 0;
  int64_t value = 0;
};

/// The cells of a global that do not start at zero, in order.
std::vector<InitialValue> initialValuesOf(const llvm::GlobalVariable& global);

/// The value of a call's argument that must be a constant.
uint64_t constantArgument(const llvm::CallInst& call, unsigned index);

/// The bounds of the ciphertexts that a request or an `Output` sends, x first. Without any, each is
/// `none`. That of a `PrivateFault` is on the sum of all that it sends in one run.
void setBounds(llvm::Instruction& request, const std::vector<port::Bound>& bounds);
port::Bound boundOf(const llvm::Instruction& request, unsigned index);

/// Marks a `CipherLift` or a `CipherScale` whose open operand is the host's own.
void markHostsOwn(llvm::Instruction& call);
bool takesHostsOwn(const llvm::Instruction& call);

/// Marks a `Select` with the same values on both sides, whose two answers are only used as a sum.
void markTestOfZero(llvm::Instruction& select);
bool isTestOfZero(const llvm::Instruction& select);

/// The fault of a call that would pass `port::kMaxCallDepth` or `port::kMaxStackCells`.
inline constexpr const char* kStackFaultMessage = "stack exhausted: the recursion is too deep";

/// Which functions a run can reach, and which of them lie on cycles of calls.
class Recursion {
 public:
  explicit Recursion(llvm::Module& module);

  /// Callers come before their callees, cycles aside; the entry function is the first.
  std::span<llvm::Function* const> functions() const { return functions_; }

  /// For a recursive function, what a call counts against `port::kMaxStackCells`: its `alloca`s.
  std::optional<uint64_t> stackCells(const llvm::Function& function) const;

  /// Whether the caller may be entered again before this call returns.
  bool mayReenter(const llvm::CallInst& call) const;

 private:
  struct Member {
    const llvm::Function* cycle = nullptr;  ///< One function that stands for the whole cycle.
    uint64_t stackCells = 0;
  };

  std::vector<llvm::Function*> functions_;
  std::unordered_map<const llvm::Function*, Member> recursive_;
};

}  // namespace secc::ir
