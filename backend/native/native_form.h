#pragma once

#include <cstdint>

#include "support/ir/program.h"

namespace secc::backend {

/// What native code asks of its host. `Fault` and `Exit` do not return.
enum class Service : uint8_t { Read, Random, Allocate, Print, Value, Fault, Exit };

/// The one external function of native code: `i128 (i64 service, i128 argument)`.
inline constexpr const char* kServiceName = "secc.service";

/// Rewrites a program in source form as ordinary LLVM IR with every check spelt out.
void makeNative(ir::Program& program);

}  // namespace secc::backend
