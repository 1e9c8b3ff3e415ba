#pragma once

#include <cstdint>

/// What a compiled program says on the machine's I/O port.
///
/// It first reads every input, in the manifest's order, row by row and field by field; an input of
/// unstated length starts with its open number of rows. A private item encrypts its C value. An
/// open item is its C value too, negative or not. After that the program writes records, each led
/// by an open tag.
///
/// An open value is *public* if it follows from the program, the lengths of its inputs and its
/// counts of iterations. Any other open value is *the host's own*. It meets private values only as
/// the factor of `Scale`, the value of `Lift`, or an operand whose bound is `Bound::open()`.
namespace secc::port {

/// A C value in clear: any integer, or a real as the number of its smallest units.
using Number = __int128;

enum class Tag : int64_t {
  /// Open counts p and n, then x, p values for x > 0 and n values for x < 0. The program then reads
  /// p + n answers in that order: each a fresh encryption of its value or of 0. Only images of
  /// version 1 write it.
  Select = 1,
  /// An open print site. Its values follow as `Value` records.
  Print = 2,
  /// An open `ValueFormat`, then the value.
  Value = 3,
  /// An open fault site. The program then halts.
  Fault = 4,
  /// An open fault site, then a ciphertext that is not 0 if the fault happened. The run goes on.
  PrivateFault = 5,
  /// The open exit status. The program then halts.
  Exit = 6,
  /// As `Select`, but x and each value follow their own open `Bound`.
  BoundedSelect = 7,
  /// An open `Bound`, x, an open `Bound`, y. The program then reads an encryption of x·y.
  Product = 8,
  /// An open count, an open `Bound`, x, and so many open `Field`s. The program then reads an
  /// encryption of each field of x.
  Split = 9,
  /// An open width, x, and an open factor w. The program then reads x·w. A width of 0 says that w
  /// is public. Any other says that w is the host's own, and lies in [0, 2^width); or, if the width
  /// is negative, that w is a two's complement of -width bits. Such a w is followed by the open
  /// `Bound` of x.
  Scale = 10,
  /// An open value that is the host's own. The program then reads it as a private value.
  Lift = 11,
  /// An open width. The program then reads a private number that is uniform below 2^width, and that
  /// neither the host nor the key holder knows or picks.
  Random = 12,
  /// An open count, then x and so many values y, each after its open `Bound`. The program then
  /// reads
  /// G(x, y) + G(-x, y) for each: y unless x is 0. That counts as both calls.
  SelectNonZero = 13,
};

/// What the compiler knows of a value that the host must mask. It holds for all inputs inside their
/// types, in switched-off code and after an overflow too, and never depends on a run-time value.
struct Bound {
  enum class Kind { None, Bits, Open };

  Kind kind = Kind::None;
  unsigned bits = 0;

  static constexpr Bound none() { return {}; }
  /// |value| < 2^bits.
  static constexpr Bound below(unsigned bits) { return {Kind::Bits, bits}; }
  /// The cell is open, so the host need not send it.
  static constexpr Bound open() { return {Kind::Open}; }

  constexpr int64_t encode() const {
    if (kind == Kind::Bits) return bits;
    return kind == Kind::None ? -1 : -2;
  }
  static constexpr Bound decode(int64_t code) {
    if (code == -2) return open();
    return code >= 0 && code <= kMaxBits ? below(static_cast<unsigned>(code)) : none();
  }

  bool operator==(const Bound&) const = default;

  /// No key has room for a mask on more.
  static constexpr int64_t kMaxBits = 8192;
};

/// The unsigned number in some adjacent bits of a two's complement. Whatever x is, it lies below
/// 2^width; it is right for |x| < 2^kPlaintextBits.
struct Field {
  unsigned first = 0;
  unsigned width = 1;  ///< With `first`, at most `kPlaintextBits`.

  constexpr int64_t encode() const { return int64_t{first} * 256 + width; }
  static constexpr Field decode(int64_t code) {
    return {static_cast<unsigned>(code / 256), static_cast<unsigned>(code % 256)};
  }

  bool operator==(const Field&) const = default;
};

/// How to turn the integer of a `Value` record into the C value.
struct ValueFormat {
  unsigned bits = 0;  ///< Reduce modulo 2^bits, into the signed or the unsigned range.
  bool isSigned = false;
  bool isExact = false;    ///< It must be sent whole: outside its type, a signed overflow happened.
  bool isPrivate = false;  ///< It may be a ciphertext.
  bool fits = false;       ///< It is proven to lie inside its type, and so is not `isExact`.

  /// The bits between this one and `bits` are a `ValueScale`.
  static constexpr int64_t kFits = int64_t{1} << 20;

  constexpr int64_t encode() const {
    return int64_t{bits} * 8 + (isSigned ? 4 : 0) + (isExact ? 2 : 0) + (isPrivate ? 1 : 0) +
           (fits ? kFits : 0);
  }
  static constexpr ValueFormat decode(int64_t code) {
    return {static_cast<uint8_t>(code / 8), (code & 4) != 0, (code & 2) != 0, (code & 1) != 0,
            (code & kFits) != 0};
  }
};

/// The fault of a value whose format `isExact`, but which lies outside its type.
inline constexpr const char* kPrintOverflowMessage =
    "signed overflow: a printed value does not fit its type";

/// Every live x that G tests, and every live output, has |x| < 2^kPlaintextBits, for every key.
inline constexpr unsigned kPlaintextBits = 192;

/// The widest `Random`.
inline constexpr unsigned kRandomBits = 128;

/// No input has more rows: the machine has no more cells.
inline constexpr uint64_t kMaxRows = uint64_t{1} << 28;

/// The most calls of recursive functions that may be active at once.
inline constexpr int64_t kMaxCallDepth = 100'000;

/// The most cells that their frames may take together.
inline constexpr int64_t kMaxStackCells = int64_t{1} << 24;

/// The host's side of the port for runs without encryption: `--plain` and the IR evaluator.
class PlainHost {
 public:
  virtual ~PlainHost() = default;
  /// The next input item.
  virtual Number read() = 0;
  virtual void print(uint64_t site) = 0;
  /// A C value of the current print site. A `uint64_t` may come as its bit pattern.
  virtual void value(Number value) = 0;
  /// Ends the run, as does `exit`. Exactly one of the two is called, once.
  virtual void fault(uint64_t site) = 0;
  virtual void exit(int64_t status) = 0;
};

}  // namespace secc::port
