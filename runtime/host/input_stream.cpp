#include "runtime/host/input_stream.h"

#include <algorithm>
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
  for (; input_ < inputs_.size() && position_ == counts_[input_]; ++input_) position_ = part_ = 0;
  if (input_ == inputs_.size()) return;
  const InputDeclaration& input = inputs_.declaration(input_);
  if (position_ == 0 && hasUnstatedLength(input)) {
    ready_.push_back({counts_[input_] / rowSize(input), false});
  }
  const uint64_t atOnce =
      options_.validator != nullptr ? InputValidator::kBatchSize : kValuesPerThread * threadCount();
  const uint64_t count = std::min(counts_[input_] - position_, atOnce);
  if (input.isPrivate && options_.hidesPrivate) {
    ready_.resize(ready_.size() + count, {2, true});
  } else if (inputs_.given(input_)) {
    addClearValues(input, count);
  } else {
    addValuesFromFiles(input, count);
  }
  position_ += count;
  done_ += count;
  if (options_.progress) options_.progress(done_);
}

void InputStream::addClearValues(const InputDeclaration& input, uint64_t count) {
  std::vector<mpz_class> numbers = inputs_.numbers(input_, position_, count);
  if (input.isPrivate) numbers = options_.encrypt(numbers);
  for (mpz_class& number : numbers) ready_.push_back({std::move(number), input.isPrivate});
}

void InputStream::addValuesFromFiles(const InputDeclaration& input, uint64_t count) {
  const bool isChecked = input.isPrivate && options_.validator != nullptr;
  std::vector<mpz_class> numbers;
  std::vector<std::string> origins;
  while (numbers.size() < count) {
    const InputFiles::Part& part = options_.files->partsOf(input_)[part_];
    numbers.push_back(options_.files->read(input, part, positionInPart_).number);
    if (isChecked) origins.push_back(options_.files->nameOf(part));
    if (++positionInPart_ < part.count) continue;
    positionInPart_ = 0;
    ++part_;
  }
  if (isChecked) options_.validator->check(input, numbers, origins);
  for (mpz_class& number : numbers) ready_.push_back({std::move(number), input.isPrivate});
}

}  // namespace secc::runtime
