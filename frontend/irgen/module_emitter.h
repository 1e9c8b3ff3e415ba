#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "frontend/frontend.h"
#include "frontend/semantics/tree.h"
#include "support/ir/program.h"

namespace secc::frontend {

/// Where an input of unstated length is found, once it is read.
struct UnstatedInput {
  llvm::GlobalVariable* address;
  llvm::GlobalVariable* rows;
};

/// A function is emitted once for each of these.
struct Variant {
  const Function* function = nullptr;
  /// Of one that returns `void *`: what the caller casts that to, and so what `malloc` makes in it.
  Type allocated = {};
  /// Of one in the prelude: the program's call, where its faults are reported.
  std::optional<Location> call = {};
};

/// A global whose initial value does not fit the cells of an image.
struct PendingGlobal {
  const Variable* variable;
  bool hasOpenNumbers;  ///< In its cells already.
};

/// The module that is being emitted. Globals and functions come into it when first asked for.
class ModuleEmitter {
 public:
  ModuleEmitter(ir::Program& program, const Unit& unit, const Options& options, unsigned precision,
                Reporter& reporter);

  const Options& options() const { return options_; }
  bool hasViews() const { return unit_.hasViews; }
  /// The type, with its targets, that such a pointer has in memory.
  Type inMemory(const Type& pointer) const;
  /// With `--private-output`, `exit` sets these two, and every function on its way then returns.
  const Variable& hasExited() const { return hasExited_; }
  const Variable& exitStatus() const { return exitStatus_; }
  bool mayExit(const Function& function) const;

  unsigned precision() const { return precision_; }
  /// Of a real's units, with the sign.
  unsigned realBits() const { return 1 + kRealWholeBits + precision_; }
  Reporter& reporter() const { return reporter_; }
  Manifest& manifest() { return program_.manifest; }
  std::vector<int64_t>& privateConstants() { return program_.privateConstants; }

  /// A struct's value is its address.
  llvm::Type* typeOf(const Type& type) const;

  /// The nearest real, with a warning if that is far off.
  llvm::ConstantInt* realConstant(double value, const Type& type, Location location) const;

  /// A function of our headers, and its code.
  const Function& routineNamed(std::string_view name) const { return *routines_.at(name); }
  llvm::Function* routine(std::string_view name) { return functionFor({&routineNamed(name)}); }

  /// A struct result goes through a first parameter.
  llvm::Function* functionFor(const Variant& variant);
  llvm::Function* addFunction(const std::string& name, llvm::FunctionType* type, Location location);
  llvm::GlobalVariable* globalFor(const Variable& variable);
  UnstatedInput unstatedInputFor(const Variable& input);

  /// Functions whose bodies are still to be emitted, and globals that the run must initialise.
  std::deque<Variant>& pendingFunctions() { return pendingFunctions_; }
  std::deque<PendingGlobal>& pendingGlobals() { return pendingGlobals_; }
  /// In the manifest's order.
  std::vector<const Variable*>& outputs() { return outputs_; }

  /// A number from 1 for each way in which elements are stored.
  unsigned tagOf(const Type& element);
  const std::vector<Type>& taggedTypes() const { return taggedTypes_; }
  /// Each emits the body of a function that must wait until all tags are known.
  std::vector<std::function<void()>>& lastBodies() { return lastBodies_; }

  /// Notes that `value` is assigned, here, to the variable `name`.
  void noteAssignment(const llvm::Value& value, Location location, const std::string& name);
  void describe(llvm::Value& object, const Variable& variable) const;
  llvm::DILocation* debugLocation(Location location, llvm::Function& function);
  uint32_t faultSite(Location location, const std::string& message);

 private:
  bool fillCells(std::span<uint64_t> cells, const Type& type, const Initializer& initializer,
                 unsigned width = 0) const;
  llvm::GlobalVariable* addGlobal(const std::string& name, uint64_t cells);
  llvm::DIFile* debugFile(uint32_t file);

  ir::Program& program_;
  const Unit& unit_;
  const Options& options_;
  unsigned precision_;
  Reporter& reporter_;
  Variable hasExited_{"(exited)", {}, Type::boolType(), Storage::Static};
  Variable exitStatus_{"(exit status)", {}, Type::intType(), Storage::Static};
  std::unordered_set<const Reach*> exiting_;
  bool exitsIndirectly_ = false;
  std::unordered_map<uint32_t, llvm::DIFile*> debugFiles_;
  llvm::DICompileUnit* debugUnit_ = nullptr;
  std::map<std::tuple<const Function*, unsigned, SourceLocation>, llvm::Function*> functions_;
  std::unordered_map<const Variable*, llvm::GlobalVariable*> globals_;
  std::unordered_map<const Variable*, UnstatedInput> unstatedInputs_;
  std::unordered_map<std::string_view, const Function*> routines_;
  std::vector<const Variable*> outputs_;
  std::vector<Type> taggedTypes_;
  std::vector<std::function<void()>> lastBodies_;
  std::deque<Variant> pendingFunctions_;
  std::deque<PendingGlobal> pendingGlobals_;
  std::map<std::pair<SourceLocation, std::string>, uint32_t> faultSites_;
};

}  // namespace secc::frontend
