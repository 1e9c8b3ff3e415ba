#pragma once

#include <span>

namespace llvm {
class Instruction;
}  // namespace llvm

namespace secc::middle {

/// Replaces `BitField` calls, which stand together after all their operands, by `Split` calls.
/// If it `packs`, narrow operands go side by side into one, and so share a mask.
void mergeFields(std::span<llvm::Instruction* const> fields, bool packs);

}  // namespace secc::middle
