#include "runtime/host/forecast.h"

#include <vector>

#include "runtime/machine/machine.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// Answers every G with an open 0, and counts.
class RehearsalPort final : public Port {
 public:
  RehearsalPort(const Modulus& modulus, InputSource& inputs) : modulus_(modulus), inputs_(inputs) {}

  Value read() override {
    const std::optional<PortItem> item = inputs_.next();
    return item ? modulus_.open(item->number) : Value();
  }

  void write(const Value& value) override {
    using port::Tag;
    if (toSkip_ > 0) {
      --toSkip_;
      return;
    }
    head_.push_back(static_cast<uint64_t>(value.small()));
    const auto tag = static_cast<Tag>(head_.front());
    if (tag == Tag::Select && head_.size() < 3) return;
    if (tag == Tag::Select) {
      gCalls_ += head_[1] + head_[2];
      toSkip_ = 1 + head_[1] + head_[2];
    } else {
      toSkip_ = tag == Tag::Value || tag == Tag::PrivateFault ? 2 : 1;
    }
    head_.clear();
  }

  void echo() override {}

  uint64_t gCalls() const { return gCalls_; }

 private:
  const Modulus& modulus_;
  InputSource& inputs_;
  std::vector<uint64_t> head_;  ///< The tag, and the counts of a `Select`.
  uint64_t toSkip_ = 0;
  uint64_t gCalls_ = 0;
};

}  // namespace

std::optional<uint64_t> forecastGCalls(const Image& image, InputSource& inputs, uint64_t maxSteps) {
  MachineOptions options;
  options.maxSteps = maxSteps;
  options.growMemory = true;
  RehearsalPort port(image.header.modulus, inputs);
  try {
    Machine(image, options).run(port);
  } catch (const RunError&) {
    return std::nullopt;
  }
  return port.gCalls();
}

}  // namespace secc::runtime
