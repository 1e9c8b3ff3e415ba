#include "runtime/host/result_writer.h"

#include "runtime/crypto/random.h"

namespace secc::runtime {
namespace {

/// A multiple of 2^bits, which `decrypt` drops when it reduces the value. It hides the rest of any
/// value below 2^kPlaintextBits up to 2^-40.
mpz_class highMask(port::ValueFormat format) {
  if (format.isExact || format.bits > kMaskedResultBits) return 0;
  return randomBits(kMaskedResultBits - format.bits) << format.bits;
}

}  // namespace

ResultWriter::ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key)
    : writer_(std::move(writer)), manifest_(manifest), key_(std::move(key)) {}

Outcome ResultWriter::finish() {
  flush();
  writer_.finish();
  return ending_;
}

void ResultWriter::process(std::vector<Record> records) {
  std::vector<Record> others;
  std::vector<mpz_class> masks;
  for (Record& record : records) {
    if (record.kind == RecordKind::PrivateFault || record.kind == RecordKind::InvalidInput) {
      mergeFault(std::move(record));
      continue;
    }
    if (record.kind == RecordKind::Value && record.item.isCiphertext) {
      masks.push_back(highMask(port::ValueFormat::decode(record.operand)));
    }
    others.push_back(std::move(record));
  }
  restoreNumbers(others, key_.add(takeCiphertexts(others), key_.encrypt(masks)));

  for (const Record& record : others) {
    if (record.kind == RecordKind::Fault) ending_.fault = faultSiteOf(manifest_, record.operand);
    if (record.kind == RecordKind::Exit) ending_.exitStatus = record.operand;
    if (record.kind == RecordKind::Fault || record.kind == RecordKind::Exit) writeFaults();
    writer_.write(record);
  }
}

// Each holds 1 or 0, so a sum is 0 only if all are.
void ResultWriter::mergeFault(Record record) {
  const auto [place, isNew] =
      faultPlaces_.try_emplace({record.operand, record.file}, faults_.size());
  if (isNew) return faults_.push_back(std::move(record));
  mpz_class& sum = faults_[place->second].item.number;
  sum = sum * record.item.number % key_.modulusSquared();
}

// A random multiple of a count is 0, or else uniform.
void ResultWriter::writeFaults() {
  std::vector<Combination> multiples;
  for (const Record& fault : faults_) {
    multiples.push_back({{{&fault.item.number, randomNonZeroBelow(key_.modulus())}}});
  }
  restoreNumbers(faults_, key_.rerandomise(combine(key_, multiples)));
  for (const Record& fault : faults_) writer_.write(fault);
}

}  // namespace secc::runtime
