#include "runtime/oracle/host_shares.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/oracle/messages.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

using wire::Kind;

/// How many items go in one message.
constexpr size_t kSmallItemsInMessage = 1 << 14;
constexpr size_t kCiphertextsInMessage = 1024;

template <typename Item, typename Send>
void inMessages(std::span<const Item> items, size_t atOnce, const Send& send) {
  for (size_t index = 0; index < sliceCount(items.size(), atOnce); ++index) {
    send(sliceAt(index, items.size(), atOnce).of(items));
  }
}

}  // namespace

// Transfers to the host give the base transfers of those that go the other way.
HostShares::HostShares(Session& session, Shares& shares, unsigned piecesAtOnce)
    : session_(session),
      shares_(shares),
      piecesAtOnce_(piecesAtOnce != 0 ? piecesAtOnce : std::max(threadCount() / 2, 1U)) {
  const Label offset = randomOffset();
  std::string message;
  wire::appendCount(message, shares.ringBits());
  const size_t start = message.size();
  message.resize(start + extensionBytes(kColumns));
  const uint64_t extension = session.nextExtension();
  const Labels labels = session.transfers().extend(
      extension, BitString(wire::bytesOf<Label>({&offset, 1})), std::span(message).subspan(start));
  session.ask(Kind::BeginShares, message, 0, kTreesBytes,
              [=, this, pads = session.transfers().padsOf(extension, labels)](auto trees) {
                turning_.emplace(offset, pads, trees, session_.saltToKeyHolder());
              });
}

void HostShares::resize() {
  std::string message;
  wire::appendCount(message, shares_.size());
  session_.tell(Kind::Resize, message);
}

void HostShares::compact(std::span<const mp_limb_t> isLive) {
  session_.tell(Kind::Compact, wire::bytesOf(isLive));
  shares_.compact(isLive);
}

void HostShares::apply(std::span<const TapeEntry> tape) {
  session_.tell(Kind::Tape, wire::bytesOf(tape));
  shares_.apply(tape);
}

void HostShares::load(std::span<const mpz_class> seeds, std::span<const Load> loads) {
  inMessages(seeds, kCiphertextsInMessage, [&](auto some) {
    std::string message;
    wire::appendNumbers(message, some, wire::numberBytes(session_.key()));
    session_.tell(Kind::Seeds, message, some.size());
  });
  while (!loads.empty()) {
    size_t count = 1;
    for (size_t slots = loads.front().count; count < loads.size(); ++count) {
      if ((slots += loads[count].count) > kMostLoadedSlots) break;
    }
    session_.tell(Kind::Load, wire::bytesOf(loads.first(count)));
    loads = loads.subspan(count);
  }
}

// The key holder's share is x + r, and the host's is −r.
void HostShares::import(std::span<const Operand> operands, std::span<const uint32_t> slots) {
  inMessages(operands, kSmallItemsInMessage, [&](auto some) {
    const Masking masking =
        maskAndPack(session_.key(), some, std::bind_front(&Session::freshZeros, &session_));
    std::vector<uint32_t> places(some.size());
    for (size_t index = 0; index < some.size(); ++index) {
      places[masking.slotOf[index]] = slots[index];
      shares_.set(slots[index], toBits256(-masking.masks[index]));
    }
    slots = slots.subspan(some.size());
    std::string message;
    wire::appendPacks(message, masking.packs, session_.key());
    session_.tell(Kind::Import, message.append(wire::bytesOf<uint32_t>(places)),
                  masking.packs.size());
  });
}

void HostShares::run(std::span<const Group> groups) {
  std::vector<Piece> pieces;
  cutIntoPieces(groups, shares_.ringBits(), [&](Piece piece) {
    pieces.push_back(std::move(piece));
    if (pieces.size() == piecesAtOnce_) start(std::exchange(pieces, {}));
  });
  if (!pieces.empty()) start(std::move(pieces));
}

void HostShares::start(std::vector<Piece> pieces) {
  const auto running = std::make_shared<std::vector<Running>>();
  std::string message;
  std::vector<Slice> places;
  size_t answerBytes = 0;
  for (Piece& piece : pieces) {
    piece.extension = session_.nextExtension();
    appendPiece(message, piece);
    places.push_back({message.size(), extensionBytes(piece.effort.inputBits)});
    message.resize(message.size() + places.back().size);
    answerBytes +=
        piece.effort.tableBytes(shares_.ringBits()) + extensionBytes(piece.effort.turnedBits);
    running->push_back({std::move(piece), {}});
  }
  parallelFor(places.size(), [&](size_t index) {
    auto& [piece, wires] = (*running)[index];
    wires = session_.transfers().extend(piece.extension, piece.inputs(shares_, /*isHost=*/true),
                                        places[index].of(message));
  });
  session_.ask(Kind::Jobs, message, 0, answerBytes,
               [this, running](std::string_view answer) { finish(*running, answer); });
}

void HostShares::finish(std::span<const Running> running, std::string_view answer) {
  struct Parts {
    std::string_view table;
    std::string_view transfers;
    Slice returned;
  };
  wire::Reader reader(answer);
  std::vector<Parts> parts;
  size_t returnBytes = 0;
  for (const auto& [piece, wires] : running) {
    parts.push_back({reader.bytes(piece.effort.tableBytes(shares_.ringBits())),
                     reader.bytes(extensionBytes(piece.effort.turnedBits)),
                     {returnBytes, piece.effort.returnBytes(shares_.ringBits())}});
    returnBytes += parts.back().returned.size;
  }
  std::string message(returnBytes, '\0');
  parallelFor(running.size(), [&](size_t index) {
    const auto& [piece, wires] = running[index];
    const BitString own = piece.runForward(
        session_.transfers().evaluator(piece.extension, parts[index].table), wires, {}, shares_);
    Labels turned = turning_->extend(piece.extension, own.size(), parts[index].transfers);
    Gates gates = turning_->garbler(piece.extension, parts[index].returned.of(message));
    gates.flip(turned, own, 0);
    piece.runBack(std::move(gates), turned, shares_);
  });
  if (!message.empty()) session_.tell(Kind::Return, message);
}

void HostShares::beginFile(mpz_class& ciphertext) {
  session_.ask(Kind::NewSeed, {}, 1, wire::numberBytes(session_.key()), [&](auto answer) {
    ciphertext = wire::Reader(answer).ciphertexts(1, session_.key()).front();
  });
}

void HostShares::seal(std::span<const Seal> seals, BitString& sealed) {
  inMessages(seals, kSmallItemsInMessage, [&](auto some) {
    size_t bits = 0;
    for (const Seal& seal : some) bits += seal.bits;
    const auto addOwnShares = [this, some, &sealed](std::string_view answer) {
      const BitString theirs(answer);
      size_t position = 0;
      for (const auto [slot, width] : some) {
        Bits256 sum = wideBitsAt(theirs.limbs(), std::exchange(position, position + width), width);
        mpn_add_n(sum.data(), sum.data(), shares_.get(slot).data(), std::ssize(sum));
        sealed.append(sum, width);
      }
    };
    session_.ask(Kind::Seal, wire::bytesOf(some), 0, sliceCount(bits, 8), addOwnShares);
  });
}

// The host's share is uniform, so the two add up to the value plus 2^K.
void HostShares::exportSlots(std::span<const uint32_t> slots, std::vector<mpz_class>& ciphertexts) {
  const PublicKey& key = session_.key();
  inMessages(slots, kCiphertextsInMessage, [&](auto some) {
    const auto addOwnShares = [&, some](std::string_view answer) {
      std::vector<mpz_class> own;
      for (const uint32_t slot : some) {
        own.push_back(key.unhidden(toNumber(shares_.get(slot)) - powerOfTwo(shares_.ringBits())));
      }
      std::ranges::move(key.add(wire::Reader(answer).ciphertexts(some.size(), key), own),
                        std::back_inserter(ciphertexts));
    };
    session_.ask(Kind::Export, wire::bytesOf(some), some.size(),
                 some.size() * wire::numberBytes(key), addOwnShares);
  });
}

}  // namespace secc::runtime
