#include "runtime/host/input_stream.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/formats/declaration.h"

namespace secc::runtime {
namespace {

/// Enough to keep a thread busy, and few enough for a prompt answer to an interrupt.
constexpr size_t kValuesPerThread = 256;

}  // namespace

InputStream::InputStream(const Inputs& inputs, Options options)
    : inputs_(inputs), options_(std::move(options)) {
  for (size_t input = 0; input < inputs_.size(); ++input) {
    counts_.push_back(countOf(input));
    checkValueCount(inputs_.declaration(input), counts_.back());
    total_ += counts_.back();
  }
}

uint64_t InputStream::countOf(size_t input) const {
  if (const auto& given = inputs_.given(input)) return given->values.size();
  if (options_.files == nullptr) return 0;
  uint64_t count = 0;
  for (const InputFiles::Part& part : options_.files->partsOf(input)) count += part.count;
  return count;
}

std::optional<PortItem> InputStream::next() {
  if (ready_.empty()) refill();
  if (ready_.empty()) return std::nullopt;
  PortItem item = std::move(ready_.front());
  ready_.pop_front();
  return item;
}

void InputStream::refill() {
  for (; input_ < inputs_.size() && position_ == counts_[input_]; ++input_) {
    if (counts_[input_] == 0) ready_.push_back({0, false});  // Its number of rows.
    position_ = part_ = 0;
  }
  if (input_ == inputs_.size()) return;
  const InputDeclaration& input = inputs_.declaration(input_);
  if (position_ == 0 && hasUnstatedLength(input)) {
    ready_.push_back({counts_[input_] / rowSize(input), false});
  }
  const uint64_t atOnce =
      options_.validator != nullptr ? InputValidator::kBatchSize : kValuesPerThread * threadCount();
  const uint64_t count = std::min(counts_[input_] - position_, atOnce);
  const Encrypt hide = [](std::span<const mpz_class> values) {
    return std::vector<mpz_class>(values.size(), 2);
  };
  if (options_.hidesPrivate && !input.hasOpenValues()) {
    ready_.resize(ready_.size() + count, {2, true});
  } else {
    const Encrypt& encrypt = options_.hidesPrivate ? hide : options_.encrypt;
    std::ranges::move(inputs_.given(input_) ? inputs_.items(input_, position_, count, encrypt)
                                            : readFiles(input, count),
                      std::back_inserter(ready_));
  }
  position_ += count;
  done_ += count;
  if (options_.progress) options_.progress(done_);
}

std::vector<PortItem> InputStream::readFiles(const InputDeclaration& input, uint64_t count) {
  std::vector<PortItem> items(count);
  std::vector<InputValidator::Value> checked;
  for (PortItem& item : items) {
    const InputFiles::Part& part = options_.files->partsOf(input_)[part_];
    item = options_.files->read(input, part, positionInPart_);
    if (item.isCiphertext && options_.validator != nullptr) {
      checked.push_back(
          {item.number, typeAt(input, positionInPart_), options_.files->nameOf(part)});
    }
    if (++positionInPart_ < part.count) continue;
    positionInPart_ = 0;
    ++part_;
  }
  if (!checked.empty()) options_.validator->check(checked);
  return items;
}

}  // namespace secc::runtime
