#include "runtime/host/host_port.h"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/machine/fault.h"

namespace secc::runtime {
namespace {

using port::Tag;

/// The most values on either side of a `Select` record.
constexpr int64_t kMaxSelectValues = int64_t{1} << 20;

[[noreturn]] void failProtocol(const std::string& how) {
  throw MachineFault("the image does not behave as secc's programs do: it " + how);
}

}  // namespace

Cell HostPort::read() {
  if (!answers_.empty()) {
    Cell answer = std::move(answers_.back());
    answers_.pop_back();
    return answer;
  }
  std::optional<PortItem> item = inputs_.next();
  if (!item) failProtocol("reads more inputs than it declares");
  return item->isCiphertext ? work_.admit(item->number) : arithmetic_.open(std::move(item->number));
}

void HostPort::write(const Cell& cell) {
  if (hasEnded_) failProtocol("writes after its last record");
  if (!answers_.empty()) failProtocol("leaves answers unread");
  record_.push_back(cell);
  if (record_.size() < recordSize()) return;
  finishRecord();
  record_.clear();
  std::ranges::reverse(answers_);
  if (!arithmetic_.defers()) work_.settle();
}

void HostPort::echo() {
  failProtocol("echoes its input");
}

void HostPort::requireEnd() const {
  if (!hasEnded_) failProtocol("halts without an exit status");
}

mpz_class HostPort::openField(size_t index) {
  record_[index] = arithmetic_.settled(record_[index]);
  std::optional<mpz_class> integer = CellArithmetic::integer(record_[index]);
  if (!integer) failProtocol("writes a ciphertext where an open number is due");
  return std::move(*integer);
}

int64_t HostPort::field(size_t index) {
  const Cell& cell = record_[index];
  if (cell.isIndexBelow(kMaxSelectValues)) return static_cast<int64_t>(cell.index());
  const mpz_class integer = openField(index);
  if (!integer.fits_slong_p()) failProtocol("writes a number too large for its record");
  return integer.get_si();
}

size_t HostPort::countField(size_t index) {
  const int64_t count = field(index);
  if (count < 0 || count > kMaxSelectValues) {
    failProtocol("asks for " + std::to_string(count) + " answers at once");
  }
  return count;
}

size_t HostPort::recordSize() {
  switch (static_cast<Tag>(field(0))) {
    case Tag::Select:
      return record_.size() < 3 ? 4 : 4 + countField(1) + countField(2);
    case Tag::BoundedSelect:
      return record_.size() < 3 ? 4 : 5 + 2 * (countField(1) + countField(2));
    case Tag::Print:
    case Tag::Fault:
    case Tag::Exit:
      return 2;
    case Tag::Value:
    case Tag::PrivateFault:
      return 3;
  }
  failProtocol("writes the unknown tag " + std::to_string(field(0)));
}

void HostPort::finishRecord() {
  const auto tag = static_cast<Tag>(field(0));
  const int64_t first = field(1);
  hasEnded_ = tag == Tag::Fault || tag == Tag::Exit;
  switch (tag) {
    case Tag::Select:
    case Tag::BoundedSelect:
      return finishSelection(tag == Tag::BoundedSelect);
    case Tag::Print:
    case Tag::Fault:
    case Tag::Exit:
      return deliver({tag, first, {}});
    case Tag::Value:
      if (!port::ValueFormat::decode(first).isPrivate) return deliver({tag, first, {openField(2)}});
      return deliverCiphertext(tag, first);
    case Tag::PrivateFault:
      return deliverCiphertext(tag, first);
  }
}

void HostPort::finishSelection(bool hasBounds) {
  std::vector<Cell> operands;
  const size_t step = hasBounds ? 2 : 1;
  for (size_t at = 2 + step; at < record_.size(); at += step) operands.push_back(record_[at]);
  answers_ = work_.select(std::move(operands), field(1));
}

void HostPort::deliver(Record record) {
  work_.then([this, record = std::move(record)] { sink_.add(record); });
}

void HostPort::deliverCiphertext(Tag tag, int64_t operand) {
  work_.then(record_[2],
             [this, tag, operand](const mpz_class& x) { sink_.add({tag, operand, {x, true}}); });
}

}  // namespace secc::runtime
