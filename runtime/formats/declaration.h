#pragma once

#include <cstdint>
#include <string>

#include "runtime/formats/json.h"
#include "support/manifest.h"

/// What the files and the host need to know of an `input` variable.
namespace secc::runtime {

/// The most values that one input may have.
inline constexpr uint64_t kMaxInputValues = uint64_t{1} << 24;

inline bool hasUnstatedLength(const InputDeclaration& input) {
  return !input.shape.empty() && input.shape.front() == 0;
}

/// The number of values for each index of the first dimension; 1 for a scalar.
uint64_t rowSize(const InputDeclaration& input);

/// The number of values; 0 if the length is unstated.
uint64_t valueCount(const InputDeclaration& input);

/// Refuses an input that has more than `kMaxInputValues`.
void checkValueCount(const InputDeclaration& input, uint64_t count);

/// `int16_t`, `bool`.
std::string typeName(const InputDeclaration& input);

/// `private int16_t ballots[][4]`, in backticks.
std::string describe(const InputDeclaration& input);

std::string toJson(const InputDeclaration& input);
InputDeclaration declarationFromJson(const Json& json);

}  // namespace secc::runtime
