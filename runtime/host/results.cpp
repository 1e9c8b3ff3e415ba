#include "runtime/host/results.h"

#include <utility>

#include "support/error.h"

namespace secc::runtime {
namespace {

using port::Tag;

constexpr size_t kBatchSize = 512;

/// Puts what `transform` makes of them in place of the ciphertexts that are `wanted`.
template <typename Wanted, typename Transform>
void transformCiphertexts(std::vector<Record>& records, Wanted wanted, Transform transform) {
  std::vector<mpz_class*> places;
  std::vector<mpz_class> numbers;
  for (Record& record : records) {
    if (!record.item.isCiphertext || !wanted(record.item.number)) continue;
    places.push_back(&record.item.number);
    numbers.push_back(std::move(record.item.number));
  }
  if (numbers.empty()) return;
  numbers = transform(numbers);
  for (size_t index = 0; index < places.size(); ++index) *places[index] = std::move(numbers[index]);
}

}  // namespace

void RecordBatcher::print(uint64_t site) {
  add({Tag::Print, static_cast<int64_t>(site), {}});
}

void RecordBatcher::value(const port::ValueFormat& format, const PortItem& item) {
  add({Tag::Value, format.encode(), item});
}

void RecordBatcher::fault(uint64_t site) {
  add({Tag::Fault, static_cast<int64_t>(site), {}});
}

void RecordBatcher::privateFault(uint64_t site, const mpz_class& ciphertext) {
  add({Tag::PrivateFault, static_cast<int64_t>(site), {ciphertext, true}});
}

void RecordBatcher::exit(int64_t status) {
  add({Tag::Exit, status, {}});
}

void RecordBatcher::add(Record record) {
  records_.push_back(std::move(record));
  if (records_.size() == kBatchSize) flush();
}

void RecordBatcher::flush() {
  process(std::exchange(records_, {}));
}

ResultDecrypter::ResultDecrypter(const Manifest& manifest, PrivateKey key)
    : key_(std::move(key)), transcript_(manifest) {}

Outcome ResultDecrypter::takeOutcome() {
  flush();
  return transcript_.takeOutcome();
}

void ResultDecrypter::process(std::vector<Record> records) {
  if (transcript_.hasEnded()) return;
  const auto start = std::chrono::steady_clock::now();
  transformCiphertexts(
      records, [](const mpz_class&) { return true; },
      [&](const std::vector<mpz_class>& ciphertexts) { return key_.decrypt(ciphertexts); });
  for (const auto& [tag, operand, item] : records) {
    const bool isFault = tag == Tag::Fault || (tag == Tag::PrivateFault && item.number != 0);
    if (isFault) transcript_.fault(static_cast<uint64_t>(operand));
    if (tag == Tag::Print) transcript_.print(static_cast<uint64_t>(operand));
    if (tag == Tag::Value) addValue(port::ValueFormat::decode(operand), item.number);
    if (tag == Tag::Exit) transcript_.exit(operand);
  }
  timeSpent_ += std::chrono::steady_clock::now() - start;
}

void ResultDecrypter::addValue(port::ValueFormat format, const mpz_class& plaintext) {
  if (format.bits == 0 || format.bits > 64) throw InputError("a result has no valid format");
  mpz_class value;
  mpz_fdiv_r_2exp(value.get_mpz_t(), plaintext.get_mpz_t(), format.bits);
  const bool isNegative = format.isSigned && mpz_tstbit(value.get_mpz_t(), format.bits - 1) != 0;
  if (isNegative) value -= mpz_class(1) << format.bits;
  if (format.isExact && value != plaintext) return transcript_.overflow();
  transcript_.value(isNegative ? value.get_si() : static_cast<int64_t>(value.get_ui()));
}

ResultWriter::ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key)
    : writer_(std::move(writer)),
      key_(std::move(key)),
      rerandomisesAll_(manifest.protection == Protection::Embedded),
      ending_(manifest) {}

Outcome ResultWriter::finish() {
  flush();
  writer_.finish();
  return ending_.takeOutcome();
}

void ResultWriter::process(std::vector<Record> records) {
  transformCiphertexts(
      records, [&](const mpz_class& x) { return rerandomisesAll_ || x % key_.modulus() == 1; },
      [&](const std::vector<mpz_class>& ciphertexts) { return key_.rerandomise(ciphertexts); });
  for (const Record& record : records) {
    writer_.write(record);
    if (record.tag == Tag::PrivateFault) mayHidePrivateFault_ = true;
    if (record.tag == Tag::Fault) ending_.fault(static_cast<uint64_t>(record.operand));
    if (record.tag == Tag::Exit) ending_.exit(record.operand);
  }
}

}  // namespace secc::runtime
