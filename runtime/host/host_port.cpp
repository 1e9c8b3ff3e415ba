#include "runtime/host/host_port.h"

#include <algorithm>
#include <array>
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
  if (item->isCiphertext) return work_.admit(std::move(item->number));
  return arithmetic_.open(std::move(item->number));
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

void HostPort::finish() {
  work_.settle();
  results_.finish(work_, arithmetic_.modulus().n());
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
    case Tag::Product:
      return 5;
    case Tag::Split:
      return record_.size() < 2 ? 4 : 4 + countField(1);
    case Tag::Scale:
      return 4;
    case Tag::Lift:
    case Tag::Random:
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
  const int64_t first = tag == Tag::Lift ? 0 : field(1);
  hasEnded_ = tag == Tag::Fault || tag == Tag::Exit;
  switch (tag) {
    case Tag::Select:
    case Tag::BoundedSelect:
      return finishSelection(tag == Tag::BoundedSelect);
    case Tag::Product:
      return finishProduct();
    case Tag::Split:
      return finishSplit();
    case Tag::Scale: {
      const mpz_class factor = openField(3);
      const mpz_class magnitude = abs(factor);
      const auto negated = [&](const Cell& cell) { return arithmetic_.subtract(Cell(), cell); };
      Cell product;
      for (size_t bit = mpz_sizeinbase(magnitude.get_mpz_t(), 2); bit-- > 0;) {
        product = arithmetic_.subtract(product, negated(product));
        if (mpz_tstbit(magnitude.get_mpz_t(), bit) == 0) continue;
        product = arithmetic_.subtract(product, factor < 0 ? record_[2] : negated(record_[2]));
      }
      answers_ = {product};
      return;
    }
    case Tag::Lift:
      answers_ = {record_[1]};
      return;
    case Tag::Random:
      failProtocol("asks for a random number");
    case Tag::Print:
      return deliver({RecordKind::Print, first});
    case Tag::Fault:
      return deliver({RecordKind::Fault, first});
    case Tag::Exit:
      return deliver({RecordKind::Exit, first});
    case Tag::Value:
      if (port::ValueFormat::decode(first).isPrivate) {
        return deliverCiphertext(RecordKind::Value, first);
      }
      return deliver({RecordKind::Value, first, {openField(2)}});
    case Tag::PrivateFault:
      return deliverCiphertext(RecordKind::PrivateFault, first);
  }
}

BoundedCell HostPort::operandAt(size_t index, bool mayBeOpen) {
  const auto bound = port::Bound::decode(field(index));
  const Cell& cell = record_[index + 1];
  if (bound == port::Bound::open() && !(mayBeOpen && CellArithmetic::isOpen(cell))) {
    failProtocol("calls a value open that must be masked");
  }
  if (DeferredProducts::remainderOf(cell) != 0) failProtocol("computes on an unfinished product");
  return {cell, bound};
}

void HostPort::finishSelection(bool hasBounds) {
  Selection selection;
  std::vector<BoundedCell> operands;
  const size_t positiveCount = countField(1);
  for (size_t at = 3; at < record_.size(); at += hasBounds ? 2 : 1) {
    const auto index = static_cast<uint32_t>(operands.size());
    operands.push_back(hasBounds ? operandAt(at, index != 0) : BoundedCell{record_[at], {}});
    if (index == 0) continue;
    selection.values[index <= positiveCount ? Selection::kPositive : Selection::kNegative]
        .push_back(index);
  }
  answers_ = work_.request(std::move(selection), operands);
}

void HostPort::finishProduct() {
  const std::array factors = {operandAt(1), operandAt(3)};
  if (manifest_.defersProducts) {
    answers_ = {work_.deferProduct(factors[0], factors[1])};
  } else {
    answers_ = work_.request(ProductSum{{{0, 1}}}, factors);
  }
}

void HostPort::finishSplit() {
  Split split;
  for (size_t at = 4; at < record_.size(); ++at) {
    split.fields.push_back(port::Field::decode(field(at)));
    if (!isValid(split.fields.back())) failProtocol("asks for bits that no value has");
  }
  answers_ = work_.request(std::move(split), std::array{operandAt(2)});
}

void HostPort::deliver(Record record) {
  work_.then([this, kind = record.kind, operand = record.operand, item = std::move(record.item)] {
    results_.add({kind, operand, item});
  });
}

void HostPort::deliverCiphertext(RecordKind kind, int64_t operand) {
  const int64_t remainder = DeferredProducts::remainderOf(record_[2]);
  if (remainder != 0 && kind != RecordKind::Value) failProtocol("faults on an unfinished product");
  work_.then(record_[2], [=, this](const mpz_class& x) {
    results_.add({kind, operand, {x, true}}, remainder);
  });
}

}  // namespace secc::runtime
