#pragma once

#include "frontend/irgen/module_emitter.h"

namespace secc::frontend {

void emitFunctionBody(ModuleEmitter& module, const Variant& variant);

}  // namespace secc::frontend
