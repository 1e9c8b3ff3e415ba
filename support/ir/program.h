#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/image/manifest.h"
#include "support/source_location.h"

namespace llvm {
class Instruction;
class LLVMContext;
class Module;
}  // namespace llvm

namespace secc::ir {

/// A program in LLVM IR, as the stages hand it on. `intrinsics.h` describes its three forms.
struct Program {
  Program();
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;
  ~Program();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  Manifest manifest;
  /// In lowered form, the lines without which it would need no oracle. Every column is 0.
  std::vector<SourceLocation> oracleLines;
  /// In lowered form, whether it needs an oracle only to cut reals to their printed digits.
  bool needsOracleOnlyForDigits = false;
  /// In lowered form, the first place that draws a random number, if any does.
  std::optional<SourceLocation> firstDraw;
  /// The lines where nested loops test every pair from two private arrays. Every column is 0.
  std::vector<SourceLocation> pairwiseTests;
  /// The initial values of private variables. Only the back ends read them.
  std::vector<int64_t> privateConstants;
  /// The variable that the value of the operation at each place is assigned to.
  std::map<SourceLocation, std::string> assignedNames;
};

/// The function that a run starts in: `void ()`. It reads the inputs, calls `main` and exits.
inline constexpr const char* kEntryName = "secc.start";

/// The module in LLVM's text form.
std::string toText(const Program& program);

/// The source place of an instruction, from its debug location.
SourceLocation locationOf(const llvm::Instruction& instruction);

}  // namespace secc::ir
