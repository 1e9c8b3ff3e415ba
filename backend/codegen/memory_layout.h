#pragma once

#include <string>
#include <unordered_map>

#include "backend/codegen/assembly.h"
#include "support/ir/lowered.h"

namespace secc::backend::codegen {

/// Holds minus the address of the first cell that no object, `Allocate` or stack frame has taken.
inline constexpr const char* kMinusTop = "_minus_top";

/// Places the objects that have a fixed address: globals, and the locals of functions that do not
/// recurse. Small or dense ones go into the image. The others, then what `Allocate` takes, then the
/// stack, start in the image's heap and run on past its end.
class MemoryLayout {
 public:
  /// Emits the code that gives objects outside the image their initial values.
  MemoryLayout(const llvm::Module& module, const ir::Recursion& recursion, Assembly& out);

  /// Null for a local on the stack.
  const Label* addressOf(const llvm::Value* object) const;

  /// The end of the program's text.
  std::string text() const;

 private:
  void place(const llvm::Value& object, const std::vector<ir::InitialValue>& values, Assembly& out);
  /// `mark` stands before each of the values.
  void placeInImage(const Label& name, uint64_t cells, const std::vector<ir::InitialValue>& values,
                    const std::string& mark = "");

  std::unordered_map<const llvm::Value*, Label> addresses_;
  std::string objects_;
  std::string definitions_;
  uint64_t zerosInImage_ = 0;
  uint64_t cellsOutside_ = 0;
};

}  // namespace secc::backend::codegen
