#pragma once

#include <cstdint>

#include "support/image/port_protocol.h"
#include "support/ir/program.h"

namespace secc::backend {

/// Runs a program in source form on this processor, through LLVM's JIT, without encryption.
/// It rewrites the module, and may add fault sites to `program.manifest` before it first calls
/// `host`. The program's locals live on the calling thread's stack, which should be very deep.
/// Random numbers follow from `seed`.
void runNative(ir::Program& program, port::PlainHost& host, uint64_t seed);

/// Makes a program in source form fault once its loops have gone round so often, all together.
void limitIterations(ir::Program& program, uint64_t most);

// Between the rewriting of a program and its run.

/// What native code asks of its host. `Fault` and `Exit` do not return.
enum class Service : uint8_t { Read, Random, Allocate, Print, Value, Fault, Exit };

/// The one external function of native code: `i128 (i64 service, i128 argument)`.
inline constexpr const char* kServiceName = "secc.service";

/// Rewrites a program in source form as ordinary LLVM IR with every check spelt out.
void makeNative(ir::Program& program);

}  // namespace secc::backend
