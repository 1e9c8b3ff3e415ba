#include "runtime/client/decrypt.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/crypto/trapdoor.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The residue between -N/2 and N/2.
mpz_class centred(const mpz_class& number, const mpz_class& modulus) {
  mpz_class shifted = number + modulus / 2;
  mpz_mod(shifted.get_mpz_t(), shifted.get_mpz_t(), modulus.get_mpz_t());
  return shifted - modulus / 2;
}

}  // namespace

ResultDecrypter::ResultDecrypter(const Manifest& manifest, PrivateKey key, Origin origin)
    : manifest_(manifest), key_(std::move(key)), origin_(origin), transcript_(manifest) {}

Outcome ResultDecrypter::takeOutcome() {
  flush();
  if (privateFaults_.empty()) {
    removePad();
    if (failure_) std::rethrow_exception(failure_);
    return transcript_.takeOutcome();
  }
  return {"", privateFaults_.front(), 0, {privateFaults_.begin() + 1, privateFaults_.end()}};
}

void ResultDecrypter::process(std::vector<Record> records) {
  if (origin_ == Origin::Machine && transcript_.hasEnded()) return;
  const auto start = std::chrono::steady_clock::now();
  unpackFactors(records);
  restoreNumbers(records, key_.decrypt(takeCiphertexts(records)));
  for (Record& record : records) {
    unseal(record);
    if (isFaultFlag(record.kind)) {
      if (record.item.number != 0) addPrivateFault(record);
    } else if (record.kind == RecordKind::Seed) {
      sealing_.emplace(toSeed(record.item.number));
    } else if (record.kind == RecordKind::Pad) {
      if (padSeedBits_ == kSeedBits) throw InputError("the results have too long a pad");
      padSeed_ += unsignedValue(record.item.number, kPadPartBits) << padSeedBits_;
      padSeedBits_ += kPadPartBits;
    } else if (record.kind == RecordKind::Products) {
      addProducts(record.terms);
    } else if (record.kind != RecordKind::Factors) {
      if (record.kind == RecordKind::Value) record.item.number = withProducts(record.item.number);
      Plain plain{record.kind, record.operand, std::move(record.item)};
      origin_ == Origin::PaddedFile ? padded_.push_back(std::move(plain)) : addToTranscript(plain);
    }
  }
  timeSpent_ += std::chrono::steady_clock::now() - start;
}

void ResultDecrypter::unseal(Record& record) {
  PortItem& item = record.item;
  const bool isOpen =
      record.kind == RecordKind::Value && !port::ValueFormat::decode(record.operand).isPrivate;
  if (item.bits == 0 || isOpen) return;
  if (!sealing_) throw InputError("the results are sealed, but have no seed");
  item.number = unsignedValue(item.number - sealing_->takeNumber(item.bits), item.bits);
}

// After an open fault there is no seed, and the fault is all that is told.
void ResultDecrypter::removePad() {
  if (padded_.empty()) return;
  if (padSeedBits_ != kSeedBits) {
    if (padded_.back().kind == RecordKind::Fault) addToTranscript(padded_.back());
    return;
  }
  SeedStream pad(toSeed(padSeed_));
  const mpz_class& modulus = key_.publicKey().modulus();
  for (; !padded_.empty(); padded_.pop_front()) {
    PortItem& item = padded_.front().item;
    item.number -= pad.takeNumber(padBitsOf(item, key_.publicKey()));
    if (item.isCiphertext) item.number = centred(item.number, modulus);
    addToTranscript(padded_.front());
  }
}

void ResultDecrypter::unpackFactors(std::vector<Record>& records) {
  std::vector<Pack> packs;
  for (Record& record : records) {
    if (record.kind != RecordKind::Factors) continue;
    packs.push_back({std::move(record.slots), std::move(record.item.number)});
    if (!record.item.isCiphertext || !isWellFormed(packs.back(), key_.publicKey())) {
      throw InputError("the results hold factors that fit no ciphertext");
    }
  }
  std::ranges::move(unpackIntact(key_, packs), std::back_inserter(factors_));
}

void ResultDecrypter::addPrivateFault(const Record& record) {
  if (record.kind == RecordKind::InvalidInput) {
    privateFaults_.push_back(
        {{printable(record.file)}, "a private input in this file lies outside its type"});
  } else if (record.kind == RecordKind::KeptFault) {
    privateFaults_.push_back({{printable(record.file)},
                              "this file was kept from a run with a fault or an invalid input"});
  } else if (origin_ == Origin::Machine) {
    transcript_.fault(static_cast<uint64_t>(record.operand));
  } else if (faultedSites_.insert(record.operand).second) {
    privateFaults_.push_back(faultSiteOf(manifest_, record.operand));
  }
}

void ResultDecrypter::addToTranscript(const Plain& record) {
  if (failure_ || transcript_.hasEnded()) return;
  const int64_t operand = record.operand;
  try {
    if (record.kind == RecordKind::Print) transcript_.print(static_cast<uint64_t>(operand));
    if (record.kind == RecordKind::Value) {
      const auto& [number, isCiphertext, bits] = record.item;
      addValue(operand, bits == 0 ? number : signedValue(number, bits));
    }
    if (record.kind == RecordKind::Fault) transcript_.fault(static_cast<uint64_t>(operand));
    if (record.kind == RecordKind::Exit) transcript_.exit(operand);
  } catch (const Error&) {
    if (origin_ == Origin::Machine) throw;
    failure_ = std::current_exception();
  }
}

void ResultDecrypter::addProducts(std::span<const ProductTerm> terms) {
  std::vector<ProductTerm> products;
  mpz_class sum;
  for (const ProductTerm& term : terms) {
    if (term.right == kNoSlot && term.left < sums_.size()) {
      sum += term.weight * sums_[term.left];
    } else if (std::max(term.left, term.right) < factors_.size()) {
      products.push_back(term);
    } else {
      throw InputError("the results name a factor or a sum that they do not hold");
    }
  }
  sum += toNumber(sumOfMaskedProducts(products, factors_, key_.trapdoor().modulus()));
  mpz_mod(products_.get_mpz_t(), sum.get_mpz_t(), key_.publicKey().modulus().get_mpz_t());
  sums_.push_back(products_);
}

mpz_class ResultDecrypter::withProducts(const mpz_class& plaintext) {
  if (products_ == 0) return plaintext;
  return centred(plaintext + std::exchange(products_, 0), key_.publicKey().modulus());
}

void ResultDecrypter::addValue(int64_t code, const mpz_class& plaintext) {
  const port::ValueFormat format = port::ValueScale::formatIn(code);
  if (code < 0 || format.bits == 0 || format.bits > port::kPlaintextBits)
    throw InputError("a result has no valid format");
  if (bitLength(plaintext) > (format.isExact ? port::kPlaintextBits : kMaskedResultBits + 1)) {
    if (origin_ == Origin::Machine) return transcript_.overflow();
    throw InputError(
        "a result is far outside what the program can make: a ciphertext was damaged on its way, "
        "or a signed value overflowed again and again, which `secc run --plain` would find");
  }
  const mpz_class value = (format.isSigned ? signedValue : unsignedValue)(plaintext, format.bits);
  if (format.isExact && value != plaintext) return transcript_.overflow();
  const std::optional<mpz_class> result = descaler_.take(port::ValueScale::decode(code), value);
  if (!result) return;
  if (bitLength(*result) > kMaxValueBits) return transcript_.overflow();
  transcript_.value(narrow(*result));
}

}  // namespace secc::runtime
