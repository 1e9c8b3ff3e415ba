#pragma once

#include "support/image/port_protocol.h"
#include "support/ir/program.h"

namespace secc::backend {

/// Runs a program in source form on this processor, through LLVM's JIT, without encryption.
/// It takes the module, and may add fault sites to `program.manifest` before it first calls `host`.
/// The program's locals live on the calling thread's stack, which should be very deep.
/// Random numbers follow from `seed`.
void runNative(ir::Program& program, port::PlainHost& host, uint64_t seed);

/// Makes a program in source form fault once its loops have gone round so often, all together.
void limitIterations(ir::Program& program, uint64_t most);

}  // namespace secc::backend
