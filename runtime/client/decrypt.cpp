#include "runtime/client/decrypt.h"

#include <utility>

#include "support/error.h"

namespace secc::runtime {

using port::Tag;

ResultDecrypter::ResultDecrypter(const Manifest& manifest, PrivateKey key)
    : key_(std::move(key)), transcript_(manifest) {}

Outcome ResultDecrypter::takeOutcome() {
  flush();
  return transcript_.takeOutcome();
}

void ResultDecrypter::process(std::vector<Record> records) {
  if (transcript_.hasEnded()) return;
  const auto start = std::chrono::steady_clock::now();
  restoreNumbers(records, key_.decrypt(takeCiphertexts(records)));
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

}  // namespace secc::runtime
