#include "runtime/client/decrypt.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {

using port::Tag;

ResultDecrypter::ResultDecrypter(const Manifest& manifest, PrivateKey key, Origin origin)
    : manifest_(manifest), key_(std::move(key)), origin_(origin), transcript_(manifest) {}

Outcome ResultDecrypter::takeOutcome() {
  flush();
  if (privateFaults_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return transcript_.takeOutcome();
  }
  Outcome outcome;
  outcome.fault = faultSiteOf(manifest_, privateFaults_.front());
  for (const int64_t site : std::span(privateFaults_).subspan(1)) {
    outcome.otherFaults.push_back(faultSiteOf(manifest_, site));
  }
  return outcome;
}

void ResultDecrypter::process(std::vector<Record> records) {
  if (origin_ == Origin::Machine && transcript_.hasEnded()) return;
  const auto start = std::chrono::steady_clock::now();
  restoreNumbers(records, key_.decrypt(takeCiphertexts(records)));
  for (const Record& record : records) {
    if (record.tag != Tag::PrivateFault) {
      addToTranscript(record);
    } else if (record.item.number != 0) {
      addPrivateFault(record.operand);
    }
  }
  timeSpent_ += std::chrono::steady_clock::now() - start;
}

void ResultDecrypter::addPrivateFault(int64_t site) {
  if (origin_ == Origin::Machine) {
    transcript_.fault(static_cast<uint64_t>(site));
  } else if (std::ranges::find(privateFaults_, site) == privateFaults_.end()) {
    privateFaults_.push_back(site);
  }
}

void ResultDecrypter::addToTranscript(const Record& record) {
  if (failure_ || transcript_.hasEnded()) return;
  const auto& [tag, operand, item] = record;
  try {
    if (tag == Tag::Print) transcript_.print(static_cast<uint64_t>(operand));
    if (tag == Tag::Value) addValue(port::ValueFormat::decode(operand), item.number);
    if (tag == Tag::Fault) transcript_.fault(static_cast<uint64_t>(operand));
    if (tag == Tag::Exit) transcript_.exit(operand);
  } catch (const Error&) {
    if (origin_ == Origin::Machine) throw;
    failure_ = std::current_exception();
  }
}

void ResultDecrypter::addValue(port::ValueFormat format, const mpz_class& plaintext) {
  if (format.bits == 0 || format.bits > 64) throw InputError("a result has no valid format");
  if (bitLength(plaintext) > (format.isExact ? port::kPlaintextBits : kMaskedResultBits + 1)) {
    if (origin_ == Origin::Machine) return transcript_.overflow();
    throw InputError(
        "a result is far outside what the program can make: a ciphertext was damaged on its way, "
        "or a signed value overflowed again and again, which `secc run --plain` would find");
  }
  mpz_class value;
  mpz_fdiv_r_2exp(value.get_mpz_t(), plaintext.get_mpz_t(), format.bits);
  const bool isNegative = format.isSigned && mpz_tstbit(value.get_mpz_t(), format.bits - 1) != 0;
  if (isNegative) value -= mpz_class(1) << format.bits;
  if (format.isExact && value != plaintext) return transcript_.overflow();
  transcript_.value(isNegative ? value.get_si() : static_cast<int64_t>(value.get_ui()));
}

}  // namespace secc::runtime
