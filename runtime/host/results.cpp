#include "runtime/host/results.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/random.h"
#include "runtime/crypto/seed_stream.h"
#include "support/image/real_format.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// So many flags cannot add up to 0 in the narrowest ring.
constexpr uint64_t kMostSummands = uint64_t{1} << 30;

constexpr unsigned kAllBits = 256;

}  // namespace

Results::Results(const WorkContext& context, PrivateWork& work, const RunOptions& options,
                 RecordSink& sink)
    : arithmetic_(context.arithmetic), work_(work), options_(options) {
  if (options.keep) keeper_.emplace(context, work);
  work.watch(counts_);
  work.beginFile(sink);
}

void Results::print(int64_t site) {
  if (keeper_) keeper_->print(site);
  work_.deliver({RecordKind::Print, site});
}

void Results::value(int64_t format, const Cell& cell) {
  if (keeper_) keeper_->value(format, cell);
  const port::ValueFormat type = port::ValueScale::formatIn(format);
  if (type.isPrivate) {
    return work_.deliver({RecordKind::Value, format}, cell,
                         type.isExact ? kAllBits : std::max(type.bits, 1U));
  }
  work_.deliver({RecordKind::Value, format, {CellArithmetic::integer(cell).value()}});
}

void Results::privateFault(int64_t site, const Cell& count) {
  if (options_.tellsEachFault) work_.deliver({RecordKind::PrivateFault, site}, count, kAllBits);
  // On shares the flags take a round trip, which every run should count alike.
  if (!options_.tellsEachFault || work_.cells() == Cells::Shares) {
    this->count({RecordKind::PrivateFault, site}, count);
  }
}

void Results::addFlag(RecordKind kind, const std::string& file, const Cell& count) {
  this->count({.kind = kind, .file = file}, count);
}

void Results::count(Record flag, const Cell& count) {
  const auto [place, isNew] =
      places_.try_emplace({flag.kind, flag.operand, flag.file}, flags_.size());
  if (isNew) {
    flags_.push_back(std::move(flag));
    counts_.emplace_back();
  }
  counts_[place->second] = arithmetic_.add(counts_[place->second], count);
  if (++summands_ % kMostSummands != 0) return;
  for (Cell& each : counts_) each = work_.ifAny(each, Cell(1));
}

void Results::end(Record record) {
  const bool isExit = record.kind == RecordKind::Exit;
  const bool keeps = keeper_ && isExit && record.operand == 0;
  Cell total;
  for (size_t index = 0; index < flags_.size(); ++index) {
    work_.deliver(flags_[index], work_.ifAny(counts_[index], Cell(1)), 1);
    total = arithmetic_.add(total, counts_[index]);
  }
  if (isExit && options_.padsResults) {
    for (unsigned bits = 0; bits < kSeedBits; bits += kPadPartBits) {
      // On ciphertexts, `ResultWriter` makes the multiple uniform.
      const mpz_class noise = work_.cells() == Cells::Shares ? randomBits(kPadPartBits) : 1;
      work_.deliver({RecordKind::Pad}, work_.ifAny(total, arithmetic_.open(noise)), kPadPartBits);
    }
  }
  work_.deliver(std::move(record));
  if (keeps) keeper_->write(options_.keep, flags_.empty() ? std::nullopt : std::optional(total));
}

}  // namespace secc::runtime
