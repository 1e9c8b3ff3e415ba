#pragma once

#include <bit>

/// What a pointer or an address may be like, as a set of bits that only grows.
///
/// A pointer's base and count are always open. Its *offset* may be private, in three ways: the
/// index, the rows that lead to the base (`k` in `m[k]` or `items[k].name`), and whether it is
/// null.
namespace secc::middle {

using Traits = unsigned;

namespace trait {

/// Bit n says that the base may lie n subscripts deep in its object; the last, n or more.
inline constexpr Traits kDepths = 0xff;
inline constexpr Traits kOutermost = 1;
inline constexpr unsigned kTooDeep = 7;
/// The same, for a pointer that counts in other elements than those of its array.
inline constexpr unsigned kReshapedShift = 8;
inline constexpr Traits kForms = kDepths | (kDepths << kReshapedShift);

inline constexpr Traits kMoved = 1 << 16;  ///< The index may not be 0.
inline constexpr Traits kMayBeNull = 1 << 17;
inline constexpr Traits kPrivateIndex = 1 << 18;
inline constexpr Traits kPrivateRows = 1 << 19;
inline constexpr Traits kPrivatelyNull = 1 << 20;
inline constexpr Traits kMayDangle = 1 << 21;
/// Private data chooses between an earlier life of a local and its latest one.
inline constexpr Traits kPrivatelyStale = 1 << 22;
inline constexpr Traits kPrivate = kPrivateIndex | kPrivateRows | kPrivatelyNull | kPrivatelyStale;

constexpr Traits depthsIn(Traits traits) {
  return (traits | (traits >> kReshapedShift)) & kDepths;
}

constexpr unsigned greatestDepth(Traits traits) {
  return static_cast<unsigned>(std::bit_width(depthsIn(traits) >> 1));
}

/// The forms after one more subscript.
constexpr Traits deeper(Traits traits) {
  constexpr Traits kDeepest = (1 << kTooDeep) | (1 << (kTooDeep + kReshapedShift));
  return ((traits & kForms & ~kDeepest) << 1) | (traits & kDeepest);
}

constexpr Traits reshaped(Traits traits) {
  return (traits & ~kForms) | (depthsIn(traits) << kReshapedShift);
}

/// Once private data has chosen among such pointers. With `keepsBase` they all share one base.
constexpr Traits chosen(Traits traits, bool keepsBase) {
  if ((traits & kMoved) != 0) traits |= kPrivateIndex;
  if ((traits & kMayBeNull) != 0) traits |= kPrivatelyNull;
  if (!keepsBase && (traits & kMayDangle) != 0) traits |= kPrivatelyStale;
  if (!keepsBase && greatestDepth(traits) > 0) traits |= kPrivateRows;
  return traits;
}

}  // namespace trait
}  // namespace secc::middle
