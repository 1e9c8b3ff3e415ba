#pragma once

#include <unordered_map>
#include <vector>

#include "backend/codegen/folding.h"

namespace secc::backend::codegen {

/// A function's cells. Temporaries that are never live together share one, so that few dead
/// ciphertexts are kept. Parameter i arrives in slot i.
struct Frame {
  std::vector<unsigned> slots;  ///< By temporary.
  unsigned size = 0;
  /// For each call that may enter the function again, the slots that are needed after it.
  std::unordered_map<const llvm::Instruction*, std::vector<unsigned>> saved;
};

/// A result may share a slot with an operand that is not needed again, but an answer of a `Select`
/// never does.
Frame allocateFrame(const llvm::Function& function, const Folding& folding,
                    const ir::Recursion& recursion);

}  // namespace secc::backend::codegen
