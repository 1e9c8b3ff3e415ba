#pragma once

#include <cstddef>
#include <span>

namespace secc::runtime {

/// Null but in the constant-time test, which follows secrets through memory and must hear of each
/// deliberate disclosure.
inline void (*onDeclassify)(std::span<const std::byte> bytes) = nullptr;

/// Declares that `values`, though made from secrets, are public. Each call says why.
template <typename Value, size_t kCount>
void declassify(std::span<Value, kCount> values) {
  if (onDeclassify != nullptr) onDeclassify(std::as_bytes(values));
}

}  // namespace secc::runtime
