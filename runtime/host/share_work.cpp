#include "runtime/host/share_work.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/machine/memory.h"

namespace secc::runtime {
namespace {

/// A window's room, in entries of the tape, and what other things take of it. It holds a million
/// requests or eight million sums.
constexpr int64_t kWindowRoom = int64_t{1} << 23;
constexpr int64_t kRequestRoom = 6;
constexpr int64_t kLoadRoom = 4;
constexpr int64_t kRecordRoom = 16;
constexpr int64_t kRoundRoom = 64;
constexpr int64_t kCiphertextRoom = 128;

static_assert(kWindowRoom / kLoadRoom <= kMostLoadedSlots);

/// A piece's share of a message, besides its rows and its transfers.
constexpr size_t kPieceBytes = 40;

void addTo(Forecast& forecast, const Piece& piece, unsigned ringBits) {
  const Effort& effort = piece.effort;
  for (const Group& group : piece.groups) {
    forecast.effort.add(group.job, group.size());
    forecast.bytes += group.rows.size() * sizeof(uint32_t);
  }
  forecast.extensions += effort.turnedBits == 0 ? 1 : 2;
  forecast.bytes += kPieceBytes + extensionBytes(effort.inputBits) + effort.tableBytes(ringBits) +
                    extensionBytes(effort.turnedBits) + effort.returnBytes(ringBits);
}

}  // namespace

ShareWork::ShareWork(WorkContext context, unsigned ringBits, Forecast* forecast)
    : context_(std::move(context)),
      forecast_(forecast),
      tape_(ringBits, [this](Memory& memory) { makeRoom(memory); }) {
  tape_.setRoom(kWindowRoom);
}

ShareWork::Requests& ShareWork::requestsIn(uint32_t round) {
  if (round >= requests_.size()) {
    tape_.takeRoom(kRoundRoom);
    requests_.resize(round + 1);
  }
  return requests_[round];
}

std::vector<uint32_t>& ShareWork::rowsIn(uint32_t round) {
  std::vector<Group>& groups = requestsIn(round).groups;
  const auto found = std::find_if(groups.rbegin(), groups.rend(),
                                  [&](const Group& group) { return group.job == job_; });
  return found != groups.rend() ? found->rows : groups.emplace_back(Group{job_, {}}).rows;
}

void ShareWork::describe(Circuit circuit, bool isSigned, std::array<uint32_t, 2> values) {
  job_.circuit = circuit;
  job_.isSigned = isSigned;
  job_.values = values;
  job_.fields.clear();
}

Cell ShareWork::admit(mpz_class ciphertext, unsigned bits) {
  if (ciphertext <= 0 || ciphertext >= context_.arithmetic.modulus().nSquared()) {
    throw NotACiphertext();
  }
  Cell cell = tape_.fresh(0);
  imports_.push_back({std::move(ciphertext), port::Bound::below(bits)});
  importSlots_.push_back(cell.slot());
  tape_.takeRoom(kCiphertextRoom);
  return cell;
}

void ShareWork::beginSealed(const mpz_class& seed, uint64_t position) {
  const auto [known, isNew] = seedNumbers_.try_emplace(seed, seedNumbers_.size());
  if (isNew) newSeeds_.push_back(seed);
  seed_ = known->second;
  position_ = position;
}

Cell ShareWork::unseal(const Bits256& sealed, unsigned bits, bool isSigned) {
  return load(seed_, std::exchange(position_, position_ + bits), sealed, bits, isSigned);
}

Cell ShareWork::random(unsigned bits) {
  if (!random_) random_.emplace(randomSeed());
  return load(Load::kRandom, 0, random_->take(bits), bits, /*isSigned=*/false);
}

// The slot first holds the two parties' shares of each bit, and then those of the number.
Cell ShareWork::load(uint32_t seed, uint64_t position, const Bits256& own, unsigned bits,
                     bool isSigned) {
  Cell cell = tape_.fresh(1);
  tape_.shares().set(cell.slot(), own);
  tape_.takeRoom(kLoadRoom);
  Load* last = loads_.empty() ? nullptr : &loads_.back();
  if (last != nullptr && last->seed == seed && last->bits == bits &&
      last->firstSlot + last->count == cell.slot() && last->count < kMostLoadedSlots &&
      (seed == Load::kRandom || last->position + uint64_t{last->count} * bits == position)) {
    ++last->count;
  } else {
    loads_.push_back({position, seed, cell.slot(), 1, bits});
  }
  const unsigned used = std::min(bits, ringBits());
  describe({Circuit::Kind::Xor, used}, isSigned, {});
  job_.fields.push_back({0, used});
  std::vector<uint32_t>& rows = rowsIn(0);
  rows.push_back(cell.slot());
  rows.push_back(cell.slot());
  return cell;
}

uint32_t ShareWork::addSelection(std::span<const BoundedCell> operands,
                                 std::vector<Cell>& answers) {
  uint32_t round = 0;
  for (const auto& [cell, bound] : operands) round = std::max(round, tape_.roundOf(cell));
  if (operands.size() == 1) return round;
  std::vector<uint32_t>& rows = rowsIn(round);
  rows.push_back(tape_.plain(operands.front().cell).slot());
  for (const auto& [cell, bound] : operands.subspan(1)) {
    const Cell value = cell.isShare() ? cell : tape_.lift(cell, round);
    answers.push_back(tape_.fresh(round + 1).invertedIf(value.isInverted()));
    rows.push_back(value.slot());
    rows.push_back(answers.back().slot());
  }
  tape_.takeRoom(kRequestRoom + std::ssize(operands) - 2);
  return round;
}

void ShareWork::select(std::span<const BoundedCell> operands, size_t positiveCount,
                       std::vector<Cell>& answers) {
  const std::array sides = {static_cast<uint32_t>(positiveCount),
                            static_cast<uint32_t>(operands.size() - 1 - positiveCount)};
  describe(Circuit::sign(operands.front().bound, ringBits(), sides[0] != 0, sides[1] != 0),
           /*isSigned=*/false, sides);
  requestsIn(addSelection(operands, answers)).counts += {operands.size() - 1, 1};
}

void ShareWork::selectNonZero(std::span<const BoundedCell> operands,
                              const CellArithmetic& /*arithmetic*/, std::vector<Cell>& answers) {
  const auto values = static_cast<uint32_t>(operands.size() - 1);
  describe(Circuit::nonZero(operands.front().bound, ringBits()), /*isSigned=*/false, {values, 0});
  requestsIn(addSelection(operands, answers)).counts += {2 * uint64_t{values}, 1};
}

uint32_t ShareWork::addSplit(const BoundedCell& x, std::span<const port::Field> fields,
                             std::vector<Cell>& answers) {
  const uint32_t round = tape_.roundOf(x.cell);
  if (fields.empty()) return round;
  unsigned top = 0;
  for (const auto [first, width] : fields) top = std::max(top, first + width);
  describe({Circuit::Kind::Bits, signedBits(x.bound, std::min(top, ringBits()))}, false, {});
  for (const auto [first, width] : fields)
    job_.fields.push_back({first, std::min(width, ringBits())});
  std::vector<uint32_t>& rows = rowsIn(round);
  rows.push_back(tape_.plain(x.cell).slot());
  const Cell first = tape_.fresh(round + 1, fields.size());
  rows.push_back(first.slot());
  for (uint32_t at = 0; at < fields.size(); ++at) {
    answers.push_back(Cell::share(first.slot() + at, first.round()));
  }
  tape_.takeRoom(kRequestRoom + std::ssize(fields));
  return round;
}

void ShareWork::split(const BoundedCell& x, std::span<const port::Field> fields,
                      std::vector<Cell>& answers) {
  ++requestsIn(addSplit(x, fields, answers)).counts.splits;
}

// A bound holds for a value and for its negation, so the answer can take the signs.
Cell ShareWork::addProduct(const Cell& a, const Cell& b, std::array<unsigned, 2> bits,
                           Product::Kind kind) {
  const uint32_t round = std::max(tape_.roundOf(a), tape_.roundOf(b));
  const Cell answer = tape_.fresh(round + 1);
  Requests& requests = requestsIn(round);
  requests.products.push_back({{a.slot(), b.slot()},
                               answer.slot(),
                               {static_cast<uint16_t>(bits[0]), static_cast<uint16_t>(bits[1])},
                               kind});
  requests.counts.products += kind == Product::Kind::Private ? 1 : 0;
  tape_.takeRoom(kRequestRoom);
  return answer.invertedIf(a.isInverted() != b.isInverted());
}

Cell ShareWork::multiply(const BoundedCell& left, const BoundedCell& right) {
  const Cell a = left.cell.isShare() ? left.cell : tape_.lift(left.cell);
  const Cell b = right.cell.isShare() ? right.cell : tape_.lift(right.cell);
  return addProduct(a, b, {signedBits(left.bound, ringBits()), signedBits(right.bound, ringBits())},
                    Product::Kind::Private);
}

Cell ShareWork::scale(const BoundedCell& x, const Cell& factor, int width) {
  if (width == 0) return tape_.multiply(x.cell, CellArithmetic::integer(factor).value());
  return addProduct(
      x.cell, tape_.lift(factor),
      {signedBits(x.bound, ringBits()), std::min<unsigned>(std::abs(width), ringBits())},
      width < 0 ? Product::Kind::OwnSigned : Product::Kind::OwnUnsigned);
}

Cell ShareWork::lift(const Cell& open) {
  tape_.takeRoom(1);
  return tape_.lift(open);
}

Cell ShareWork::ifAny(const Cell& count, const Cell& value) {
  std::vector<Cell> answers;
  describe(Circuit::nonZero({}, ringBits()), /*isSigned=*/false, {1, 0});
  addSelection(std::to_array<BoundedCell>({{count, {}}, {value, {}}}), answers);
  return answers.front();
}

void ShareWork::beginFile(RecordSink& sink) {
  files_.push_back({&sink});
}

void ShareWork::deliver(Record record) {
  if (forecast_ == nullptr) files_.back().records.push_back(std::move(record));
  tape_.takeRoom(kRecordRoom);
}

void ShareWork::addSeal(const Cell& value, unsigned bits) {
  files_.back().seals.push_back({tape_.plain(value).slot(), bits});
  sealRound_ = std::max(sealRound_, tape_.roundOf(value));
}

void ShareWork::deliver(Record record, const Cell& value, unsigned bits) {
  record.item = {{}, true, std::min(bits, ringBits())};
  addSeal(value, record.item.bits);
  deliver(std::move(record));
}

// Sealing adds the stream, which for single bits is the XOR that a file of inputs has.
void ShareWork::deliverAsInput(const Cell& value, unsigned bits) {
  std::vector<port::Field> fields;
  for (unsigned bit = 0; bit < bits; ++bit) fields.push_back({bit, 1});
  std::vector<Cell> answers;
  addSplit({value, {}}, fields, answers);
  for (const Cell& bit : answers) addSeal(bit, 1);
  deliver({.item = {{}, true, bits}});
}

HostShares& ShareWork::host() {
  if (!host_) host_.emplace(context_.oracle().session(), tape_.shares());
  return *host_;
}

void ShareWork::makeRoom(Memory& memory) {
  settle();
  if (tape_.shouldCollect(memory)) compact(&memory);
}

void ShareWork::compact(Memory* memory) {
  const Limbs isLive = tape_.collect(memory);
  forecast_ != nullptr ? tape_.shares().compact(isLive) : host().compact(isLive);
}

void ShareWork::settle() {
  workOff({});
}

std::vector<mpz_class> ShareWork::toCiphertexts(std::span<const Cell> unsealed) {
  std::vector<uint32_t> slots;
  for (const Cell& cell : unsealed) slots.push_back(cell.slot());
  std::vector<mpz_class> ciphertexts;
  workOff([&] { host().exportSlots(slots, ciphertexts); });
  compact(nullptr);
  return ciphertexts;
}

void ShareWork::workOff(const std::function<void()>& inFirstTrip) {
  if (forecast_ == nullptr) {
    host().resize();
    host().load(newSeeds_, loads_);
    host().import(imports_, importSlots_);
  }
  for (uint32_t round = 0; round < tape_.rounds(); ++round) {
    throwIfCancelled(context_.cancel);
    bool isTrip = runRound(round);
    if (round == 0 && inFirstTrip) inFirstTrip();
    if (round == sealRound_) isTrip = sealFiles() || isTrip;
    if (!isTrip) continue;
    if (forecast_ == nullptr) host().wait();
    ++asked_.roundTrips;
    context_.afterTrip();
  }
  deliverFiles();
  newSeeds_.clear();
  loads_.clear();
  imports_.clear();
  importSlots_.clear();
  requests_.clear();
  sealRound_ = 0;
  tape_.beginWindow();
  tape_.setRoom(kWindowRoom);
}

bool ShareWork::runRound(uint32_t round) {
  Requests requests = round < requests_.size() ? std::move(requests_[round]) : Requests();
  productGroups_.add(requests.products, tape_.shares().size(), requests.groups);
  for (const Tape::Entries& entries : tape_.takeEntries(round)) {
    if (forecast_ == nullptr) {
      host().apply(entries);
    } else {
      forecast_->tapeEntries += entries.size();
      forecast_->bytes += entries.size() * sizeof(TapeEntry);
    }
  }
  if (forecast_ == nullptr) {
    host().run(requests.groups);
  } else {
    cutIntoPieces(requests.groups, ringBits(),
                  [&](const Piece& piece) { addTo(*forecast_, piece, ringBits()); });
  }
  asked_ += requests.counts;
  return !requests.groups.empty();
}

bool ShareWork::sealFiles() {
  bool isTrip = false;
  for (File& file : files_) {
    isTrip = isTrip || !file.hasSeed || !file.seals.empty();
    if (forecast_ != nullptr) {
      for (const Seal& seal : file.seals) forecast_->bytes += sizeof(seal) + seal.bits / 8;
      continue;
    }
    if (!file.hasSeed) host().beginFile(file.seed);
    host().seal(file.seals, file.sealed);
  }
  return isTrip;
}

void ShareWork::deliverFiles() {
  for (File& file : files_) {
    File done = std::exchange(file, {file.sink, true});
    if (forecast_ != nullptr) continue;
    if (!done.hasSeed) done.sink->add({RecordKind::Seed, 0, {done.seed, true}});
    size_t position = 0;
    for (Record& record : done.records) {
      PortItem& item = record.item;
      if (std::exchange(item.isCiphertext, false)) {
        item.number = toNumber(wideBitsAt(done.sealed.limbs(), position, item.bits));
        position += item.bits;
      }
      done.sink->add(std::move(record));
    }
  }
  while (files_.size() > 1) files_.pop_front();
}

}  // namespace secc::runtime
