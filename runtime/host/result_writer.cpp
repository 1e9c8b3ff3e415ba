#include "runtime/host/result_writer.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "support/image/real_format.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

constexpr size_t kResultsInSlice = 16;

/// A multiple of 2^bits, which `decrypt` drops when it reduces the value. It hides the rest of any
/// value below 2^kPlaintextBits up to 2^-40.
mpz_class highMask(port::ValueFormat format) {
  if (format.isExact || format.fits) return 0;
  if (format.bits == 0 || format.bits > kMaskedResultBits) return 0;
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

// A random multiple of a count is 0, or else uniform.
void ResultWriter::hideCounts(std::vector<Record>& records) const {
  std::vector<mpz_class*> counts;
  std::vector<Combination> multiples;
  for (Record& record : records) {
    if (!record.item.isCiphertext) continue;
    if (!isFaultFlag(record.kind) && record.kind != RecordKind::Pad) continue;
    counts.push_back(&record.item.number);
    multiples.push_back({{{counts.back(), randomNonZeroBelow(key_.modulus())}}});
  }
  auto count = counts.begin();
  for (mpz_class& multiple : combine(key_, multiples)) **count++ = std::move(multiple);
}

mpz_class ResultWriter::maskFor(Record& record) {
  PortItem& item = record.item;
  if (record.kind == RecordKind::Pad) {
    releasedBits_ += kPadPartBits;
    return bitsAt(padSeed_, releasedBits_ - kPadPartBits, kPadPartBits);
  }
  const EncHeader& header = writer_.header();
  if (record.kind != RecordKind::Value || !header.program) return 0;
  const auto format = port::ValueFormat::decode(record.operand);
  if (!format.isPrivate && (header.isPadded || header.cells == Cells::Shares)) {
    // The width must not tell of the value, unless that is an overflow to be reported.
    const unsigned bits = port::ValueScale::formatIn(record.operand).bits;
    item.bits =
        std::clamp(format.isExact ? std::max(bits, bitLength(item.number)) + 1 : bits, 1U, 256U);
  }
  const mpz_class pad = header.isPadded ? pad_.takeNumber(padBitsOf(item, key_)) : 0;
  return item.isCiphertext ? pad + highMask(format) : pad;
}

void ResultWriter::process(std::vector<Record> records) {
  hideCounts(records);
  std::vector<mpz_class*> ciphertexts;
  std::vector<mpz_class> masks;
  for (Record& record : records) {
    mpz_class mask = maskFor(record);
    if (record.item.bits != 0) record.item.number += mask;
    // The key holder makes a seed afresh, and a pack is fresh too.
    const bool isFresh = record.kind == RecordKind::Seed || record.kind == RecordKind::Factors;
    if (!record.item.isCiphertext || isFresh) continue;
    ciphertexts.push_back(&record.item.number);
    masks.push_back(std::move(mask));
  }
  masks = key_.encrypt(masks);
  const auto hide = [&](size_t index) {
    *ciphertexts[index] = *ciphertexts[index] * masks[index] % key_.modulusSquared();
  };
  parallelFor(masks.size(), hide, kResultsInSlice);

  for (Record& record : records) {
    if (record.kind == RecordKind::Fault) ending_.fault = faultSiteOf(manifest_, record.operand);
    if (record.kind == RecordKind::Exit) ending_.exitStatus = record.operand;
    hasFlags_ = hasFlags_ || isFaultFlag(record.kind);
    writer_.write(std::move(record));
  }
}

}  // namespace secc::runtime
