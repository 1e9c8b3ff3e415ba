#pragma once

#include <cstddef>
#include <cstdint>

/// The innermost loops: Montgomery's product modulo M², and look-up in a table, on several numbers
/// side by side, one in each lane. Nothing in them branches on a value or takes an address from
/// one.
///
/// A number x is kept as two digits, with x·R = low + high·M modulo M² and R = 2^(wordBits·words).
/// Since M·M vanishes,
///
///     (a + b·M)·(c + d·M)/R = r + ((a·d + b·c − m)/R)·M,   where a·c + m·M = r·R.
///
/// That takes 5 products of the size of M, and a square 3.5, where Montgomery's method modulo M²
/// takes 8 and 6. As R ≥ 16·M, each digit stays below 2·M with no conditional subtraction.
///
/// Files that are compiled for special processors include this one, so it defines no function.
namespace secc::runtime {

using Word = uint64_t;

inline constexpr size_t kMaxLanes = 8;
inline constexpr unsigned kSpareBits = 4;
inline constexpr unsigned kMaxRootBits = 8192;

/// In memory a number is the words of its low digit, lowest first, then those of its high digit.
/// Each word is there once for every lane, and arrays are aligned to `kMaxLanes` words.
struct DigitShape {
  size_t words = 0;  ///< In a digit.
  unsigned wordBits = 0;
  const Word* root = nullptr;     ///< M, as a digit.
  const Word* reducer = nullptr;  ///< -1/M modulo 2^wordBits.
};

/// A table holds the first `kTableBlock` words of each entry in turn, then the next, and so on.
inline constexpr size_t kTableBlock = 8;
/// Words of at most so many bits are stored in pairs, the high digit's above the low digit's.
inline constexpr unsigned kPairedWordBits = 32;

struct TableShape {
  const Word* words = nullptr;
  size_t entries = 0;
  /// Whether a word is there once for all lanes. Such a table holds the first word of each entry,
  /// then the second, and so on, and has a multiple of 2·`kMaxLanes` entries.
  bool isShared = false;
};

struct Kernel {
  const char* name;
  size_t lanes;
  /// One with fewer lanes that is done sooner, or null.
  const Kernel* narrow;
  /// The longest word that is safe for an M of so many bits.
  unsigned (*wordBits)(unsigned rootBits);
  /// x ← x·y, and x ← x·x.
  void (*multiply)(const DigitShape& shape, Word* x, const Word* y);
  void (*square)(const DigitShape& shape, Word* x);
  /// x ← the entry at each lane's index, reading all entries.
  void (*lookUp)(const DigitShape& shape, Word* x, const TableShape& table, const Word* indices);
};

extern const Kernel kPortableKernel;
#if defined(__x86_64__)
extern const Kernel kAvx2Kernel;
extern const Kernel kIfmaKernel;
#endif

}  // namespace secc::runtime
