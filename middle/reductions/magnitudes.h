#pragma once

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

/// Private values that are never negative, unless a signed overflow has made them mean nothing.
namespace secc::middle {

/// `x < 0 ? -x : x`, or `x > y ? x - y : y - x`.
bool isAbsoluteValue(const llvm::Instruction& choice);

/// A sum of squares and absolute values, as a distance is.
bool isMagnitude(llvm::Value* value);

}  // namespace secc::middle
