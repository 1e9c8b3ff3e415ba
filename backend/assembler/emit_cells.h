#pragma once

#include "backend/assembler/evaluator.h"
#include "backend/assembler/expansion.h"
#include "backend/assembler/layout.h"
#include "backend/assembler/parameters.h"
#include "runtime/formats/image.h"

namespace secc::assembler {

/// Evaluates and encrypts the cells in program order, and refuses two at one address.
runtime::Image emitCells(const Expansion& expansion, const Layout& layout, Evaluator& evaluator,
                         Parameters& parameters);

}  // namespace secc::assembler
