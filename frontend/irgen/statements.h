#pragma once

#include "frontend/irgen/module_emitter.h"

namespace secc::frontend {

void emitFunctionBody(ModuleEmitter& module, const Function& function);

}  // namespace secc::frontend
