#include "runtime/host/output_keeper.h"

#include <algorithm>
#include <utility>

#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

[[noreturn]] void refuseResults() {
  throw InputError("the results do not match the program's manifest");
}

}  // namespace

void OutputKeeper::add(Record record) {
  if (record.kind == RecordKind::Print) {
    const auto site = static_cast<uint64_t>(record.operand);
    current_ = site < manifest_.outputs.size() ? &manifest_.outputs[site] : nullptr;
    position_ = 0;
  }
  if (record.kind == RecordKind::Value && current_ != nullptr) addValue(record);
  if (record.kind == RecordKind::Exit) isComplete_ = record.operand == 0;
  followsProducts_ = record.kind == RecordKind::Products;
  next_.add(std::move(record));
}

void OutputKeeper::addValue(const Record& record) {
  if (followsProducts_) {
    throw InputError("--keep cannot keep `" + current_->name +
                     "`: it holds a product that only `decrypt` can finish; build with -O2, and "
                     "give --oracle");
  }
  const auto format = port::ValueScale::formatIn(record.operand);
  const auto divisor =
      descaler_.divisorOf(port::ValueScale::decode(record.operand), record.item.number);
  if (!divisor) return;
  const OutputDeclaration& type = typeAt(*current_, position_++);
  if (format.bits == 0 ||
      format.bits > (record.item.isCiphertext ? port::kPlaintextBits : kMaxValueBits) ||
      (record.item.isCiphertext && !type.isPrivate)) {
    refuseResults();
  }
  mpz_class number = record.item.number;
  if (record.item.isCiphertext) {
    const mpz_class& modulus = key_.modulus();
    if (*divisor != 1 && number % modulus != 1) {
      unreduced_.push_back({items_.size(), format, current_, &type, *divisor});
      unreduced_.back().planDivision();
      return items_.push_back(record.item);
    }
    if (number % modulus != 1) {
      if (!format.isExact) unreduced_.push_back({items_.size(), format, current_, &type});
      return items_.push_back(record.item);
    }
    // The cell was open, and came as 1 + N·m.
    number = ((number / modulus + modulus / 2) % modulus - modulus / 2) / *divisor;
  }
  const mpz_class value =
      widen(wrapped(narrow(number), std::min(format.bits, kMaxValueBits), format.isSigned));
  items_.push_back({type.isPrivate ? key_.unhidden(value) : value, type.isPrivate});
}

// A power of two goes first. An odd divisor goes by a reciprocal, with all the bits that a split
// can reach.
void OutputKeeper::Unreduced::planDivision() {
  shift = mpz_scan1(divisor.get_mpz_t(), 0);
  divisor >>= shift;
  passes = 1;
  if (shift == 0) {
    shift = port::kPlaintextBits - type->bits;
    factor = powerOfTwo(shift) / divisor;
    if (factor < 2) refuseResults();
    passes += type->bits / (bitLength(factor) - 1);
  }
  if (shift >= port::kPlaintextBits) refuseResults();
  const unsigned room = port::kPlaintextBits - shift;
  format = {divisor == 1 ? std::min(room, type->bits) : room, true};
}

// The value is the low bits of x + half, less half; for an unsigned one, half is 0.
void OutputKeeper::reduce(Oracle* oracle, RequestCounts& counts) {
  if (oracle == nullptr || !oracle->isBlind()) {
    const Unreduced& first = unreduced_.front();
    throw InputError(
        "--keep needs an --oracle of protocol 2 to " +
        std::string(first.shift != 0 ? "round " : "bring ") +
        (first.type == first.output ? "`" : "the field `" + first.type->name + "` of `") +
        first.output->name + (first.shift != 0 ? "`" : "` back into its type") +
        "; a plain sum in an `int`, a `long` or a `double` needs none");
  }
  const auto plusHalf = [&](const mpz_class& x, port::ValueFormat format, int sign) -> mpz_class {
    if (!format.isSigned) return x;
    return x * key_.unhidden(sign * powerOfTwo(format.bits - 1)) % key_.modulusSquared();
  };
  const auto times = [&](mpz_class x, const mpz_class& factor) {
    mpz_powm(x.get_mpz_t(), x.get_mpz_t(), factor.get_mpz_t(), key_.modulusSquared().get_mpz_t());
    return x;
  };
  while (!unreduced_.empty()) {
    const size_t left = unreduced_.size() - std::min(kValuesInBatch, unreduced_.size());
    std::vector<Unreduced> values(unreduced_.begin() + std::ptrdiff_t(left), unreduced_.end());
    unreduced_.resize(left);
    Batch batch;
    for (const Unreduced& value : values) {
      batch.requests.emplace_back(
          Split{static_cast<uint32_t>(batch.operands.size()), {{value.shift, value.format.bits}}});
      const mpz_class x = plusHalf(times(items_[value.item].number, value.factor),
                                   {value.shift, value.shift != 0}, 1);
      batch.operands.push_back(
          {plusHalf(x, {value.shift + value.format.bits, value.format.isSigned}, 1),
           port::Bound::none()});
    }
    const std::vector<mpz_class> answers = oracle->answer(batch);
    for (size_t at = 0; at < values.size(); ++at) {
      Unreduced& value = values[at];
      mpz_class& number = items_[value.item].number;
      const mpz_class part = plusHalf(answers[at], value.format, -1);
      const bool isOddPart = value.factor != 1;
      if (isOddPart) value.quotient = value.quotient * part % key_.modulusSquared();
      if (--value.passes != 0) {
        number = number * times(part, -value.divisor) % key_.modulusSquared();
      } else {
        number = isOddPart ? value.quotient : part;
        if (isOddPart || value.divisor == 1) continue;
        value.planDivision();
      }
      unreduced_.push_back(std::move(value));
    }
    counts.splits += values.size();
    ++counts.roundTrips;
  }
}

void OutputKeeper::write(EncWriter::Output output, std::vector<std::string> countedFiles,
                         Oracle* oracle, RequestCounts& counts) {
  if (needsOracle()) reduce(oracle, counts);
  EncHeader header{key_.fingerprint(), std::nullopt, {}, std::move(countedFiles)};
  for (const OutputDeclaration& kept : manifest_.outputs)
    header.inputs.push_back(asStored(kept, 0));
  std::vector<Record> records;
  for (PortItem& item : items_) records.push_back({.item = std::move(item)});
  restoreNumbers(records, key_.rerandomise(takeCiphertexts(records)));
  EncWriter writer(std::move(output), key_, std::move(header));
  for (const Record& record : records) writer.write(record);
  writer.finish();
}

}  // namespace secc::runtime
