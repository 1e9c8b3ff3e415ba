#include "runtime/host/input_stream.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/formats/declaration.h"

namespace secc::runtime {
namespace {

/// Enough to keep a thread busy, and few enough for a prompt answer to an interrupt.
constexpr size_t kValuesPerThread = 256;

void feedItem(PortItem item, const InputDeclaration& type, InputSink& sink) {
  if (item.isCiphertext) return sink.addCiphertext(std::move(item.number), type.bits);
  sink.addOpen(narrow(item.number));
}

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

bool InputStream::feed(InputSink& sink) {
  if (!std::exchange(hasBegun_, true)) feedFlags(sink);
  if (input_ == inputs_.size()) return false;
  const InputDeclaration& input = inputs_.declaration(input_);
  if (!std::exchange(hasLength_, true) && hasUnstatedLength(input)) {
    sink.addOpen(counts_[input_] / rowSize(input));
  }
  const uint64_t atOnce =
      options_.validator != nullptr ? InputValidator::kBatchSize : kValuesPerThread * threadCount();
  uint64_t count = std::min(counts_[input_] - position_, atOnce);
  if (inputs_.given(input_) || (options_.isRehearsal && !input.hasOpenValues())) {
    feedGiven(input, count, sink);
  } else if (count != 0) {
    count = feedFiles(input, count, sink);
  }
  if (options_.progress) options_.progress(done_ += count);
  if ((position_ += count) == counts_[input_]) {
    ++input_;
    hasLength_ = false;
    position_ = part_ = 0;
  }
  return true;
}

void InputStream::feedFlags(InputSink& sink) {
  if (options_.files == nullptr) return;
  InputFiles& files = *options_.files;
  const InputDeclaration flag = keptFaultFlag();
  std::vector<mpz_class> ciphertexts(files.flags().size());
  std::vector<InputValidator::Value> checked;
  for (const InputFiles::Part& part : files.flags()) {
    if (files.isSealed(part)) {
      files.readSealed(flag, part, {0, 1}, sink);
    } else if (options_.validator == nullptr) {
      feedItem(files.read(flag, part, 0), flag, sink);
    } else {
      mpz_class& ciphertext = ciphertexts[checked.size()] = files.read(flag, part, 0).number;
      checked.push_back({ciphertext, flag, files.nameOf(part)});
      continue;
    }
    sink.takeAsFlag(RecordKind::KeptFault, files.nameOf(part));
  }
  for (size_t batch = 0; batch < sliceCount(checked.size(), InputValidator::kBatchSize); ++batch) {
    options_.validator->check(
        sliceAt(batch, checked.size(), InputValidator::kBatchSize).of(checked),
        RecordKind::KeptFault, sink);
  }
}

void InputStream::feedGiven(const InputDeclaration& input, uint64_t count, InputSink& sink) {
  const bool isSealed = options_.cells == Cells::Shares;
  if (input.isPrivate && !isSealed && !options_.isRehearsal) {
    uint64_t index = position_;
    for (PortItem& item : inputs_.items(input_, position_, count, options_.encrypt)) {
      feedItem(std::move(item), typeAt(input, index++), sink);
    }
    return;
  }
  if (input.isPrivate && isSealed) {
    if (!sealing_) {
      const Seed seed = randomSeed();
      sealing_.emplace(seed);
      if (!options_.isRehearsal) seed_ = options_.encrypt(std::array{toNumber(seed)}).front();
    }
    sink.beginSealed(seed_, sealing_->position());
  }
  const auto& given = inputs_.given(input_);
  for (uint64_t index = position_; index < position_ + count; ++index) {
    const InputDeclaration& type = typeAt(input, index);
    const port::Number value = given ? given->values[index] : 0;
    if (!type.isPrivate) {
      sink.addOpen(value);
    } else if (isSealed) {
      sink.addSealed(sealing_->seal(toBits256(value), type.bits), type);
    } else {
      sink.addCiphertext({}, type.bits);
    }
  }
}

// It stops where sealed files give way to others, so that those are validated in one batch.
uint64_t InputStream::feedFiles(const InputDeclaration& input, uint64_t count, InputSink& sink) {
  InputFiles& files = *options_.files;
  const std::vector<InputFiles::Part>& parts = files.partsOf(input_);
  if (const InputFiles::Part& part = parts[part_]; files.isSealed(part)) {
    count = std::min(count, part.count - positionInPart_);
    files.readSealed(input, part, {positionInPart_, count}, sink);
    advance(count);
    return count;
  }
  std::vector<PortItem> items;
  items.reserve(count);
  std::vector<InputValidator::Value> checked;
  while (items.size() < count && !files.isSealed(parts[part_])) {
    const InputFiles::Part& part = parts[part_];
    PortItem& item = items.emplace_back(files.read(input, part, positionInPart_));
    if (item.isCiphertext && options_.validator != nullptr) {
      checked.push_back({item.number, typeAt(input, positionInPart_), files.nameOf(part)});
    }
    advance(1);
  }
  if (!checked.empty()) options_.validator->check(checked, RecordKind::InvalidInput, sink);
  for (size_t index = 0; index < items.size(); ++index) {
    feedItem(std::move(items[index]), typeAt(input, position_ + index), sink);
  }
  return items.size();
}

void InputStream::advance(uint64_t count) {
  positionInPart_ += count;
  if (positionInPart_ < options_.files->partsOf(input_)[part_].count) return;
  positionInPart_ = 0;
  ++part_;
}

}  // namespace secc::runtime
