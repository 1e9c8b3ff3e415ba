#pragma once

#include <span>

#include "middle/ir.h"

namespace secc::middle {

/// Replaces `BitField` calls, which stand together after all their operands, by `Split` calls.
/// If it `packs`, narrow operands go side by side into one, and so share a mask.
void mergeFields(std::span<Instruction* const> fields, bool packs);

}  // namespace secc::middle
