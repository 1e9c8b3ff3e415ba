#include "runtime/formats/record.h"

#include <utility>

#include "support/error.h"

namespace secc::runtime {
namespace {

bool hasLoneCiphertext(const Record& record) {
  return record.item.isCiphertext && record.kind != RecordKind::Factors;
}

}  // namespace

void RecordBatcher::add(Record record) {
  constexpr size_t kBatchSize = 1024;
  records_.push_back(std::move(record));
  if (records_.size() == kBatchSize) flush();
}

void RecordBatcher::flush() {
  process(std::exchange(records_, {}));
}

std::vector<mpz_class> takeCiphertexts(std::vector<Record>& records) {
  std::vector<mpz_class> ciphertexts;
  for (Record& record : records) {
    if (hasLoneCiphertext(record)) ciphertexts.push_back(std::move(record.item.number));
  }
  return ciphertexts;
}

void restoreNumbers(std::vector<Record>& records, std::vector<mpz_class> numbers) {
  auto number = numbers.begin();
  for (Record& record : records) {
    if (hasLoneCiphertext(record)) record.item.number = std::move(*number++);
  }
}

const FaultSite& faultSiteOf(const Manifest& manifest, int64_t site) {
  if (static_cast<uint64_t>(site) >= manifest.faults.size()) {
    throw InputError("the results do not match the program's manifest");
  }
  return manifest.faults[site];
}

}  // namespace secc::runtime
