#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/garbling/circuits.h"
#include "runtime/oracle/wire.h"

/// The requests on shares, as both parties work on them. This is arithmetic sharing joined to
/// garbling, as in ABY (Demmler, Schneider and Zohner, 2015).
///
/// A circuit on the two shares of a *source* gives garbled bits b. `Gates::multiply` then shares
/// b·k, for a number k of the key holder's. For b·h, with an h of the host's, the wire is *turned*:
/// b is the XOR of the lowest bits of the two labels, so the key holder feeds its bit into a wire
/// that the host garbles, and the host flips that by its own.
namespace secc::runtime {

/// What is done for each of some rows of slots.
///
///     a selection   `Sign`, times `values` on each side; or `NonZero`, times those of one
///     a product     `Bits` of one factor, times the others
///     an open factor  `Xor` on a slot that only the host fills, times one value
///     many of them  a product, with `hasOwnValues`
///     a split       `fields` of `Bits`. The top bit of the source repeats above it
///     unsealing     one field of `Xor`
///
/// A row with fields is the source and the first of the answers' slots. Any other is the source,
/// and then the slots of each value and its answer.
struct Job {
  Circuit circuit;
  bool isSigned = false;  ///< Whether the top bit of a factor or a field counts as negative.
  std::array<uint32_t, 2> values{};
  std::vector<port::Field> fields{};
  bool hasOwnValues = false;  ///< The key holder's shares of the values are 0, and take no work.

  size_t rowSize() const { return fields.empty() ? 1 + 2 * (size_t{values[0]} + values[1]) : 2; }
  bool operator==(const Job&) const = default;
};

struct Group {
  Job job;
  std::vector<uint32_t> rows;

  size_t size() const { return rows.size() / job.rowSize(); }
};

/// What some rows take.
struct Effort {
  uint64_t inputBits = 0;
  uint64_t andGates = 0;
  uint64_t words = 0;  ///< That the key holder sends.
  uint64_t turnedBits = 0;
  uint64_t returnedWords = 0;

  void add(const Job& job, uint64_t rows);
  size_t tableBytes(unsigned ringBits) const {
    return andGates * kAndGateBytes + words * ringBits / 8;
  }
  size_t returnBytes(unsigned ringBits) const { return returnedWords * ringBits / 8; }
};

/// Groups that share one extension of the transfers each way. It is small, and so stays in the
/// processor's cache.
struct Piece {
  std::vector<Group> groups;
  Effort effort{};
  uint64_t extension = 0;

  /// A party's shares of the sources, as the circuits take them.
  BitString inputs(const Shares& shares, bool isHost) const;

  /// Runs the circuits, and sets each answer to this side's share of the key holder's part. Returns
  /// this side's bits of the wires to turn. Only the key holder has `z`.
  BitString runForward(Gates gates, std::span<const Label> r, const BitString& z,
                       Shares& shares) const;
  /// Adds the share of the host's part, given the turned wires.
  void runBack(Gates gates, std::span<const Label> wires, Shares& shares) const;
};

/// Cuts groups into pieces, and hands each to `take`.
void cutIntoPieces(std::span<const Group> groups, unsigned ringBits,
                   const std::function<void(Piece)>& take);

void appendPiece(std::string& bytes, const Piece& piece);
/// The result names only slots that there are, and writes none to slot 0.
Piece readPiece(wire::Reader& reader, const Shares& shares);

/// Slots that get the next bits of a sealed file's stream, for the key holder's shares.
struct Load {
  /// The seed of a stream that the key holder makes up.
  static constexpr uint32_t kRandom = UINT32_MAX;

  uint64_t position;  ///< In the stream.
  uint32_t seed;      ///< Seeds are numbered as they are sent.
  uint32_t firstSlot;
  uint32_t count;
  uint32_t bits;  ///< Of each.
};

/// The low bits of a slot, which are to go into a sealed file.
struct Seal {
  uint32_t slot;
  uint32_t bits;
};

/// The most slots that one message loads.
inline constexpr size_t kMostLoadedSlots = size_t{1} << 21;

}  // namespace secc::runtime
