#pragma once

#include "backend/assembler/expansion.h"

namespace secc::assembler {

/// Resolves each name in the body of `frame`'s macro to a parameter, a global or a local, and
/// refuses undeclared and unused ones. Done once for a macro, at its first expansion.
void bindMacro(Expansion& expansion, FrameId frame);

}  // namespace secc::assembler
