#pragma once

#include "middle/secrecy/procedure.h"

namespace secc::middle {

/// The `phi`s of C pointers that give only null, or one earlier pointer with some other index.
llvm::DenseSet<const llvm::PHINode*> findPhisThatKeepBase(const Procedure& procedure);

}  // namespace secc::middle
