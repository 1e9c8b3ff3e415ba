#include "runtime/oracle/jobs.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/oracle/requests.h"

namespace secc::runtime {
namespace {

/// A piece has about so many transfers, or as much of a table as so many AND gates.
constexpr size_t kPieceBits = 8192 - 128;

constexpr size_t kMostTableBytes = size_t{1} << 26;

template <typename Word>
using RingWords = std::vector<Word, UnsetAllocator<Word>>;

/// The host multiplies its own share by an open factor.
bool isTurned(const Job& job) {
  return job.circuit.kind != Circuit::Kind::Xor;
}

Factor factorOf(const Job& job, size_t side) {
  return {job.circuit.kind == Circuit::Kind::Sign ? 1 : job.circuit.outputBits(), job.isSigned,
          job.values[side]};
}

/// The wires of `fields`, lane by lane.
Labels gather(Labels outputs, unsigned bits, std::span<const port::Field> fields) {
  if (fields.size() == 1 && fields.front() == port::Field{0, bits}) return outputs;
  size_t width = 0;
  for (const port::Field field : fields) width += field.width;
  Labels wires(outputs.size() / bits * width);
  auto wire = wires.begin();
  for (size_t lane = 0; lane < outputs.size(); lane += bits) {
    for (const auto [first, count] : fields) {
      for (unsigned bit = first; bit < first + count; ++bit) {
        *wire++ = outputs[lane + std::min(bit, bits - 1)];
      }
    }
  }
  return wires;
}

template <typename Word>
void shareFields(const Group& group, Gates& gates, std::span<const Label> wires, Word* slots) {
  const Job& job = group.job;
  // Several fields go through the gates together, as single bits.
  const Factor factor =
      job.fields.size() == 1 ? Factor{job.fields[0].width, job.isSigned} : Factor{};
  RingWords<Word> shares(wires.size() / factor.bits, Word(1));
  gates.multiply(wires, factor, std::span(shares));
  const Word* share = shares.data();
  for (size_t row = 0; row < group.rows.size(); row += 2) {
    Word* answer = slots + group.rows[row + 1];
    for (const port::Field field : job.fields) {
      const size_t parts = job.fields.size() == 1 ? 1 : field.width;
      Word sum(0);
      for (size_t part = parts; part-- > 0;) sum = sum + sum + share[part];
      *answer++ = sum;
      share += parts;
    }
  }
}

/// Multiplies the values of one side, and gives `store` each row's source, value and answer, and
/// this party's share.
template <typename Word, typename Store>
void multiplyValues(const Group& group, size_t side, Gates& gates, std::span<const Label> wires,
                    const Word* slots, const Store& store) {
  const Factor factor = factorOf(group.job, side);
  const size_t rowSize = group.job.rowSize();
  const size_t first = 1 + 2 * side * group.job.values[0];
  RingWords<Word> values(group.size() * factor.values);
  const auto forEach = [&](const auto& visit) {
    Word* value = values.data();
    for (size_t row = 0; row < group.rows.size(); row += rowSize) {
      for (size_t at = row + first; at < row + first + 2 * factor.values; at += 2) {
        visit(group.rows[row], group.rows[at], group.rows[at + 1], *value++);
      }
    }
  };
  forEach([&](uint32_t /*source*/, uint32_t slot, uint32_t /*answer*/, Word& value) {
    value = slots[slot];
  });
  gates.multiply(wires, factor, std::span(values));
  forEach(store);
}

template <typename Word>
void multiplyForward(const Group& group, Gates& gates, const Labels& outputs, Word* slots,
                     BitString& turned) {
  const Job& job = group.job;
  const bool hasOwnPart = !isTurned(job) && !gates.isGarbler();
  const bool hasTwoSides = job.values[0] != 0 && job.values[1] != 0;
  for (unsigned side = 0; side < 2; ++side) {
    if (job.values[side] == 0) continue;
    const Labels ofSide = hasTwoSides ? gather(outputs, 2, {{{side, 1}}}) : Labels();
    const Labels& wires = hasTwoSides ? ofSide : outputs;
    const auto store = [&](uint32_t source, uint32_t value, uint32_t answer, Word share) {
      slots[answer] = hasOwnPart ? share + slots[source] * slots[value] : share;
    };
    if (!job.hasOwnValues) multiplyValues(group, side, gates, wires, slots, store);
    if (!isTurned(job)) continue;
    for (const Label wire : wires) turned.append(wire.low, 1);
  }
}

Job readJob(wire::Reader& reader, unsigned ringBits) {
  using Kind = Circuit::Kind;
  const std::string_view flags = reader.bytes(4);
  Job job{{static_cast<Kind>(flags[0]), reader.count()}, flags[1] != 0};
  job.values = {reader.count(), reader.count()};
  job.fields = reader.list([&] { return port::Field::decode(reader.count()); });
  job.hasOwnValues = flags[3] != 0;
  Circuit& circuit = job.circuit;
  if (circuit.kind == Kind::Sign) {
    circuit = {Kind::Sign, circuit.inputBits, job.values[0] != 0, job.values[1] != 0,
               flags[2] != 0};
  }
  const bool hasValues = job.values != decltype(job.values){};
  const bool isTest = circuit.kind == Kind::Sign || circuit.kind == Kind::NonZero;
  const bool isSound =
      (isTest ? hasValues : circuit.kind == Kind::Xor || circuit.kind == Kind::Bits) &&
      (circuit.kind == Kind::Sign || job.values[1] == 0) &&
      (circuit.kind == Kind::Bits || !job.hasOwnValues);
  requireOfPeer(isSound && hasValues == job.fields.empty(), "a job is of an unknown kind");
  requireOfPeer(circuit.inputBits != 0 && circuit.inputBits <= ringBits &&
                    std::ranges::all_of(job.fields, isValid),
                "a job asks for bits that no value has");
  return job;
}

bool namesOnlySlotsBelow(const Group& group, size_t size) {
  const size_t rowSize = group.job.rowSize();
  const size_t fields = group.job.fields.size();
  bool isSound = true;
  for (size_t row = 0; row < group.rows.size(); row += rowSize) {
    for (size_t at = 0; at < rowSize; ++at) {
      const size_t slot = group.rows[row + at];
      const bool isAnswer = fields != 0 ? at == 1 : at != 0 && at % 2 == 0;
      isSound &= isAnswer ? slot != 0 && slot + std::max<size_t>(fields, 1) <= size : slot < size;
    }
  }
  return isSound;
}

}  // namespace

void Effort::add(const Job& job, uint64_t rows) {
  inputBits += rows * job.circuit.inputBits;
  andGates += rows * job.circuit.andGates();
  for (const port::Field field : job.fields) words += rows * field.width;
  for (size_t side = 0; side < 2; ++side) {
    const Factor factor = factorOf(job, side);
    if (!job.hasOwnValues) words += rows * factor.bits * factor.values;
    if (factor.values == 0 || !isTurned(job)) continue;
    turnedBits += rows * factor.bits;
    returnedWords += rows * factor.bits * factor.values;
  }
}

BitString Piece::inputs(const Shares& shares, bool isHost) const {
  BitString bits;
  shares.visit([&]<typename Word>(const Word* slots) {
    for (const auto& [job, rows] : groups) {
      for (const uint32_t slot : rows) __builtin_prefetch(slots + slot);
      // The circuits subtract, and h + k = k − (−h).
      const bool isNegated = isHost && job.circuit.kind != Circuit::Kind::Xor;
      const size_t rowSize = job.rowSize();
      for (size_t row = 0; row < rows.size(); row += rowSize) {
        const Word share = isNegated ? Word(0) - slots[rows[row]] : slots[rows[row]];
        if constexpr (sizeof(Word) <= sizeof(mp_limb_t)) {
          bits.append(share, job.circuit.inputBits);
        } else {
          using WordLimbs = std::array<mp_limb_t, sizeof(Word) / sizeof(mp_limb_t)>;
          bits.append(std::bit_cast<WordLimbs>(share), job.circuit.inputBits);
        }
      }
    }
  });
  return bits;
}

BitString Piece::runForward(Gates gates, std::span<const Label> r, const BitString& z,
                            Shares& shares) const {
  BitString turned;
  size_t firstBit = 0;
  for (const Group& group : groups) {
    const Circuit& circuit = group.job.circuit;
    const size_t bits = group.size() * circuit.inputBits;
    Labels outputs = circuit.run(gates, r.subspan(firstBit, bits), z, firstBit);
    firstBit += bits;
    shares.visit([&](auto* slots) {
      if (group.job.fields.empty()) return multiplyForward(group, gates, outputs, slots, turned);
      shareFields(group, gates, gather(std::move(outputs), circuit.inputBits, group.job.fields),
                  slots);
    });
  }
  ensure(gates.isTableUsedUp(), "a piece's table is as long as was counted");
  return turned;
}

void Piece::runBack(Gates gates, std::span<const Label> wires, Shares& shares) const {
  for (const Group& group : groups) {
    for (size_t side = 0; side < 2; ++side) {
      if (group.job.values[side] == 0 || !isTurned(group.job)) continue;
      const size_t bits = group.size() * factorOf(group.job, side).bits;
      shares.visit([&]<typename Word>(Word* slots) {
        multiplyValues(group, side, gates, wires.first(bits), slots,
                       [&](uint32_t /*source*/, uint32_t /*value*/, uint32_t answer, Word share) {
                         slots[answer] = slots[answer] + share;
                       });
      });
      wires = wires.subspan(bits);
    }
  }
  ensure(gates.isTableUsedUp(), "a piece's table is as long as was counted");
}

void cutIntoPieces(std::span<const Group> groups, unsigned ringBits,
                   const std::function<void(Piece)>& take) {
  Piece piece;
  size_t used = 0;
  for (const Group& group : groups) {
    Effort ofRow;
    ofRow.add(group.job, 1);
    const size_t bytes = std::max(ofRow.tableBytes(ringBits), ofRow.returnBytes(ringBits));
    const size_t weight = std::max(ofRow.inputBits, bytes / kAndGateBytes);
    for (std::span rest(group.rows); !rest.empty();) {
      if (used != 0 && used + weight > kPieceBits) {
        take(std::exchange(piece, {}));
        used = 0;
      }
      const size_t rows =
          std::clamp<size_t>((kPieceBits - used) / weight, 1, rest.size() / group.job.rowSize());
      const auto taken = rest.first(rows * group.job.rowSize());
      piece.groups.push_back({group.job, {taken.begin(), taken.end()}});
      piece.effort.add(group.job, rows);
      used += rows * weight;
      rest = rest.subspan(taken.size());
    }
  }
  if (used != 0) take(std::move(piece));
}

void appendPiece(std::string& bytes, const Piece& piece) {
  wire::appendList(bytes, piece.groups, [&](const Group& group) {
    const Job& job = group.job;
    bytes += {static_cast<char>(job.circuit.kind), static_cast<char>(job.isSigned),
              static_cast<char>(job.circuit.mayNotFit), static_cast<char>(job.hasOwnValues)};
    for (const uint32_t count : {job.circuit.inputBits, job.values[0], job.values[1]}) {
      wire::appendCount(bytes, count);
    }
    wire::appendList(bytes, job.fields,
                     [&](port::Field field) { wire::appendCount(bytes, field.encode()); });
    wire::appendCount(bytes, group.size());
    bytes += wire::bytesOf<uint32_t>(group.rows);
  });
}

Piece readPiece(wire::Reader& reader, const Shares& shares) {
  Piece piece;
  piece.groups = reader.list([&] {
    Group group{readJob(reader, shares.ringBits()), {}};
    const size_t rows = reader.count();
    requireOfPeer(rows != 0 && rows <= reader.remaining() / group.job.rowSize(),
                  "a job has no rows, or more than the message");
    group.rows = reader.items<uint32_t>(rows * group.job.rowSize());
    requireOfPeer(namesOnlySlotsBelow(group, shares.size()),
                  "a job names a slot that is not there");
    piece.effort.add(group.job, rows);
    const Effort& effort = piece.effort;
    requireOfPeer(std::max(effort.words, effort.returnedWords) <= kMostTableBytes &&
                      effort.tableBytes(shares.ringBits()) <= kMostTableBytes &&
                      effort.returnBytes(shares.ringBits()) <= kMostTableBytes,
                  "the answers to a request would not fit a message");
    return group;
  });
  return piece;
}

}  // namespace secc::runtime
