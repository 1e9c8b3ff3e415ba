#pragma once

#include "frontend/irgen/memory.h"

/// The constant initialiser of something `private` is encrypted data, unless it is all zeros.
namespace secc::frontend {

/// Whether it gives some private number a constant other than 0.
bool hasPrivateConstant(const Type& type, const Initializer& initializer);

/// Stores every private number of the object, zeros included, from the program's private constants.
/// Gives false, and does nothing, unless the initialiser of each is constant.
bool storePrivateConstants(Emitter& out, const Place& object, const Initializer& initializer);

}  // namespace secc::frontend
