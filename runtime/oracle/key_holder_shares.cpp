#include "runtime/oracle/key_holder_shares.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/crypto/trapdoor.h"
#include "runtime/oracle/messages.h"

namespace secc::runtime {
namespace {

/// Far more than any connection holds on its way.
constexpr size_t kMostWaitingWords = size_t{1} << 26;

unsigned readRingBits(wire::Reader& reader) {
  const uint32_t bits = reader.count();
  requireOfPeer(bits == ringFor(bits), "a ring has 32, 64, 128 or 256 bits");
  return bits;
}

}  // namespace

KeyHolderShares::KeyHolderShares(const PrivateKey& key, const TransferSender& transfers,
                                 uint64_t& extensions, Label saltToKeyHolder, wire::Reader& reader,
                                 std::string& answer)
    : key_(key), transfers_(transfers), extensions_(extensions), shares_(readRingBits(reader)) {
  const uint64_t extension = extensions_++;
  const Labels labels = transfers.extend(extension, kColumns, reader.bytes(reader.remaining()));
  turning_.emplace(transfers.padsOf(extension, labels), answer, saltToKeyHolder);
}

void KeyHolderShares::requireSlots(size_t first, size_t count) const {
  requireOfPeer(first + count <= shares_.size(), "a step names a slot that is not there");
}

void KeyHolderShares::requireNothingWaits() const {
  requireOfPeer(waiting_.empty(), "a step comes before the last one is finished");
}

void KeyHolderShares::resize(wire::Reader& reader) {
  const size_t size = reader.count();
  requireOfPeer(size >= shares_.size() && size <= TapeEntry::kLimit,
                "the slots shrink, or grow past their limit");
  shares_.growTo(size);
}

void KeyHolderShares::compact(wire::Reader& reader) {
  requireNothingWaits();
  const auto isLive = reader.items<mp_limb_t>(sliceCount(shares_.size(), GMP_NUMB_BITS));
  requireOfPeer(bitsAt(isLive, 0, 1) != 0, "slot 0 is given up");
  shares_.compact(isLive);
}

void KeyHolderShares::apply(wire::Reader& reader) {
  const auto tape = reader.lastItems<TapeEntry>();
  for (const TapeEntry& entry : tape) {
    requireOfPeer(entry.operation <= TapeEntry::kMultiply, "a step is of an unknown kind");
    const uint32_t right = entry.operation == TapeEntry::kMultiply ? 0 : entry.right;
    requireSlots(std::max({entry.result, entry.left, right}));
  }
  shares_.apply(tape);
}

void KeyHolderShares::addSeeds(wire::Reader& reader) {
  const PublicKey& key = key_.publicKey();
  std::vector<Pack> packs;
  for (mpz_class& seed : reader.ciphertexts(reader.remaining() / wire::numberBytes(key), key)) {
    packs.push_back({{port::Bound::none()}, std::move(seed)});
  }
  for (const Limbs& plaintext : unpack(key_, packs)) seeds_.push_back({plaintext[0], plaintext[1]});
}

void KeyHolderShares::load(wire::Reader& reader) {
  size_t total = 0;
  std::optional<SeedStream> stream;
  uint32_t streamSeed = Load::kRandom;
  for (const auto [position, seed, firstSlot, count, bits] : reader.lastItems<Load>()) {
    requireSlots(firstSlot, count);
    requireOfPeer((total += count) <= kMostLoadedSlots && bits <= port::kPlaintextBits,
                  "a message loads too much");
    if (seed != Load::kRandom && (seed != streamSeed || position != stream->position())) {
      requireOfPeer(seed < seeds_.size(), "a step names a seed that is not there");
      stream.emplace(seeds_[seed], position);
      streamSeed = seed;
    }
    SeedStream& source = seed == Load::kRandom ? random_ : *stream;
    for (uint32_t slot = firstSlot; slot < firstSlot + count; ++slot) {
      shares_.set(slot, source.take(bits));
    }
  }
}

void KeyHolderShares::import(wire::Reader& reader) {
  for (const Limbs& masked : unpack(key_, wire::readPacks(reader, key_.publicKey()))) {
    const uint32_t slot = reader.items<uint32_t>(1).front();
    requireSlots(slot);
    shares_.set(slot, wideBitsAt(masked, 0, shares_.ringBits()));
  }
}

std::string KeyHolderShares::run(wire::Reader& reader) {
  struct Parts {
    std::string_view transfers;
    Slice table;
    Slice turning;
  };
  std::vector<Waiting> pieces;
  std::vector<Parts> parts;
  size_t answerBytes = 0;
  size_t returnedWords = 0;
  const auto room = [&](size_t bytes) {
    return Slice{std::exchange(answerBytes, answerBytes + bytes), bytes};
  };
  while (!reader.atEnd()) {
    Piece piece = readPiece(reader, shares_);
    piece.extension = extensions_++;
    parts.push_back({reader.bytes(extensionBytes(piece.effort.inputBits)),
                     room(piece.effort.tableBytes(shares_.ringBits())),
                     room(extensionBytes(piece.effort.turnedBits))});
    returnedWords += piece.effort.returnedWords;
    pieces.push_back({std::move(piece), {}});
  }
  requireOfPeer(answerBytes <= wire::kMaxPayloadBytes,
                "the answers to a request would not fit a message");
  requireOfPeer((waitingWords_ += returnedWords) <= kMostWaitingWords,
                "too many jobs wait for their other half");

  std::string answer(answerBytes, '\0');
  parallelFor(pieces.size(), [&](size_t index) {
    auto& [piece, turned] = pieces[index];
    const Labels wires =
        transfers_.extend(piece.extension, piece.effort.inputBits, parts[index].transfers);
    const BitString own =
        piece.runForward(transfers_.garbler(piece.extension, parts[index].table.of(answer)), wires,
                         piece.inputs(shares_, /*isHost=*/false), shares_);
    turned = turning_->extend(piece.extension, own, parts[index].turning.of(answer));
  });
  if (returnedWords != 0) waiting_.push_back(std::move(pieces));
  return answer;
}

void KeyHolderShares::finish(wire::Reader& reader) {
  requireOfPeer(!waiting_.empty(), "a job is finished that was not begun");
  const std::vector<Waiting> pieces = std::move(waiting_.front());
  waiting_.pop_front();
  std::vector<std::string_view> tables;
  for (const auto& [piece, turned] : pieces) {
    tables.push_back(reader.bytes(piece.effort.returnBytes(shares_.ringBits())));
    waitingWords_ -= piece.effort.returnedWords;
  }
  parallelFor(pieces.size(), [&](size_t index) {
    const auto& [piece, turned] = pieces[index];
    piece.runBack(turning_->evaluator(piece.extension, tables[index]), turned, shares_);
  });
}

Limbs KeyHolderShares::beginFile() {
  const Seed seed = randomSeed();
  file_.emplace(seed);
  return {seed.begin(), seed.end()};
}

// The stream only moves on, so no two answers have one pad.
std::string KeyHolderShares::seal(wire::Reader& reader) {
  BitString sealed;
  for (const auto [slot, bits] : reader.lastItems<Seal>()) {
    requireSlots(slot);
    requireOfPeer(file_ && bits <= shares_.ringBits(), "a value has no file, or too many bits");
    Bits256 sum = file_->take(bits);
    mpn_add_n(sum.data(), sum.data(), shares_.get(slot).data(), std::ssize(sum));
    sealed.append(sum, bits);
  }
  return std::string(sealed.bytes());
}

std::vector<Limbs> KeyHolderShares::exportSlots(wire::Reader& reader) const {
  const auto slots = reader.lastItems<uint32_t>();
  requireOfPeer(slots.size() * wire::numberBytes(key_.publicKey()) <= wire::kMaxPayloadBytes,
                "the answers to a request would not fit a message");
  std::vector<Limbs> plaintexts;
  for (const uint32_t slot : slots) {
    requireSlots(slot);
    const Bits256 share = shares_.get(slot);
    plaintexts.push_back(key_.trapdoor().modulus().reduce({share.begin(), share.end()}));
  }
  return plaintexts;
}

}  // namespace secc::runtime
