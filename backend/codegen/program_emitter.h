#pragma once

#include <initializer_list>
#include <map>
#include <unordered_map>

#include "backend/codegen/assembly.h"
#include "backend/codegen/emit_ceal.h"
#include "backend/codegen/emit_g.h"
#include "backend/codegen/memory_layout.h"
#include "support/image/port_protocol.h"

namespace secc::backend::codegen {

/// What the functions of one program share while they are emitted.
class ProgramEmitter {
 public:
  ProgramEmitter(ir::Program& program, const Target& target, const Diagnostics& sources);

  /// All of the text but its heading.
  std::string run() &&;

  Assembly& out() { return out_; }
  const ir::Recursion& recursion() const { return recursion_; }
  const MemoryLayout& layout() const { return layout_; }
  /// Whether this is the papers' machine, which asks its host for no arithmetic.
  bool embedsG() const { return target_.embeddedG.has_value(); }

  const Label& labelOf(const llvm::Function& function) const;
  /// A cell of a function's static frame.
  CellName slotOf(const llvm::Function& function, unsigned slot);

  /// The variable that `value` is computed for, or nothing.
  std::string_view variableOf(const llvm::Value& value) const;
  /// Quotes the source line, unless it was the last one quoted.
  void quote(const llvm::Instruction& instruction);
  void select(const Selection& selection);
  /// Writes a record of `support/image/port_protocol.h`.
  void record(port::Tag tag, std::initializer_list<Sum> items);
  /// Code that reports the fault and halts.
  Label faultLabel(uint64_t site);
  Label stackFaultLabel(const llvm::Instruction& call);

 private:
  struct Names {
    Label label;
    std::string slotPrefix;
  };

  Manifest& manifest_;
  const std::map<SourceLocation, std::string>& assignedNames_;
  const Target& target_;
  const Diagnostics& sources_;
  Assembly out_;
  ir::Recursion recursion_;
  MemoryLayout layout_;
  std::unordered_map<const llvm::Function*, Names> names_;
  std::map<SourceLocation, uint64_t> stackFaults_;
  SourceLocation quoted_;
};

/// Emits one function: a routine that takes its arguments in its first slots, and leaves its result
/// negated in `kAnswer`.
void emitFunction(ProgramEmitter& program, llvm::Function& function);

}  // namespace secc::backend::codegen
