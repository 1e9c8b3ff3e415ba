#include "runtime/host/host_port.h"

#include <cstdlib>
#include <string>
#include <utility>

#include "runtime/host/deferred_products.h"
#include "runtime/machine/fault.h"

namespace secc::runtime {
namespace {

using port::Tag;

/// The most values on either side of a `Select` record.
constexpr int64_t kMaxSelectValues = int64_t{1} << 20;
constexpr int64_t kMaxFactorBits = 1024;

[[noreturn]] void failProtocol(const std::string& how) {
  throw MachineFault("the image does not behave as secc's programs do: it " + how);
}

}  // namespace

HostPort::HostPort(const CellArithmetic& arithmetic, PrivateWork& work, InputSource& inputs,
                   Results& results)
    : arithmetic_(arithmetic), work_(work), inputs_(inputs), results_(results) {
  for (std::vector<Cell>* cells : {&record_, &answers_, &items_}) work.watch(*cells);
}

Cell HostPort::read() {
  if (readAnswers_ < answers_.size()) return std::move(answers_[readAnswers_++]);
  while (readItems_ == items_.size()) {
    items_.clear();
    readItems_ = 0;
    if (!inputs_.feed(*this)) failProtocol("reads more inputs than it declares");
  }
  return std::move(items_[readItems_++]);
}

void HostPort::addOpen(port::Number value) {
  items_.push_back(arithmetic_.open(value));
}

void HostPort::addCiphertext(mpz_class ciphertext, unsigned bits) {
  items_.push_back(work_.admit(std::move(ciphertext), bits));
}

void HostPort::beginSealed(const mpz_class& seed, uint64_t position) {
  work_.beginSealed(seed, position);
}

void HostPort::addSealed(const Bits256& sealed, const InputDeclaration& type) {
  items_.push_back(work_.unseal(sealed, type.bits, type.isSigned));
}

void HostPort::takeAsFlag(RecordKind kind, const std::string& file) {
  results_.addFlag(kind, file, items_.back());
  items_.pop_back();
}

[[gnu::flatten]] void HostPort::write(const Cell& cell) {
  record_.push_back(cell);
  if (record_.size() >= dueCells_) advance();
}

[[gnu::noinline]] void HostPort::advance() {
  if (hasEnded_) failProtocol("writes after its last record");
  if (readAnswers_ < answers_.size()) failProtocol("leaves answers unread");
  dueCells_ = recordSize();
  if (record_.size() < dueCells_) return;
  answers_.clear();
  readAnswers_ = 0;
  finishRecord();
  record_.clear();
  dueCells_ = 1;
  if (!arithmetic_.defers() && arithmetic_.tape() == nullptr) work_.settle();
}

void HostPort::echo() {
  failProtocol("echoes its input");
}

void HostPort::requireEnd() const {
  if (!hasEnded_) failProtocol("halts without an exit status");
}

const Cell& HostPort::openField(size_t index) {
  Cell& cell = record_[index];
  if (cell.isWord()) return cell;
  cell = arithmetic_.settled(cell);
  if (!CellArithmetic::integer(cell))
    failProtocol("writes a ciphertext where an open number is due");
  return cell;
}

[[gnu::always_inline]] inline int64_t HostPort::field(size_t index) {
  const Cell& cell = record_[index].isWord() ? record_[index] : openField(index);
  const auto value = static_cast<int64_t>(cell.index());
  if (!cell.is(value)) failProtocol("writes a number too large for its record");
  return value;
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
      return record_.size() < 3 ? 3 : 4 + countField(1) + countField(2);
    case Tag::BoundedSelect:
      return record_.size() < 3 ? 3 : 5 + 2 * (countField(1) + countField(2));
    case Tag::SelectNonZero:
      return record_.size() < 2 ? 2 : 4 + 2 * countField(1);
    case Tag::Product:
      return 5;
    case Tag::Split:
      return record_.size() < 2 ? 2 : 4 + countField(1);
    case Tag::Scale:
      return record_.size() < 4 || field(1) == 0 ? 4 : 5;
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
    case Tag::SelectNonZero:
      return finishSelection(tag);
    case Tag::Product:
      return answers_.push_back(work_.multiply(operandAt(1), operandAt(3)));
    case Tag::Split:
      return finishSplit();
    case Tag::Scale:
      return answers_.push_back(scaled(first));
    case Tag::Lift:
      return answers_.push_back(work_.lift(openField(1)));
    case Tag::Random:
      if (first < 1 || first > port::kRandomBits) failProtocol("asks for too many random bits");
      return answers_.push_back(work_.random(first));
    case Tag::Print:
      return results_.print(first);
    case Tag::Fault:
      return results_.end({RecordKind::Fault, first});
    case Tag::Exit:
      return results_.end({RecordKind::Exit, first});
    case Tag::Value:
      return results_.value(first,
                            port::ValueFormat::decode(first).isPrivate ? record_[2] : openField(2));
    case Tag::PrivateFault:
      if (DeferredProducts::remainderOf(record_[2]) != 0) {
        failProtocol("faults on an unfinished product");
      }
      return results_.privateFault(first, record_[2]);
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

void HostPort::finishSelection(Tag tag) {
  const bool hasBounds = tag != Tag::Select;
  const size_t first = tag == Tag::SelectNonZero ? 2 : 3;
  for (size_t at = first; at < record_.size(); at += hasBounds ? 2 : 1) {
    operands_.push_back(hasBounds ? operandAt(at, at != first) : BoundedCell{record_[at], {}});
  }
  if (tag == Tag::SelectNonZero) {
    work_.selectNonZero(operands_, arithmetic_, answers_);
  } else {
    work_.select(operands_, countField(1), answers_);
  }
  operands_.clear();
}

void HostPort::finishSplit() {
  fields_.clear();
  for (size_t at = 4; at < record_.size(); ++at) {
    fields_.push_back(port::Field::decode(field(at)));
    if (!isValid(fields_.back())) failProtocol("asks for bits that no value has");
  }
  work_.split(operandAt(2), fields_, answers_);
}

Cell HostPort::scaled(int64_t width) {
  if (std::abs(width) > kMaxFactorBits) failProtocol("has a factor that is too wide");
  const Cell& x = record_[2];
  const Cell& factor = openField(3);
  // A public 0 leaves nothing to wait for.
  if (width == 0 && factor.is(0)) return {};
  const port::Bound bound = width == 0 ? port::Bound::none() : port::Bound::decode(field(4));
  if (!CellArithmetic::isOpen(x)) return work_.scale({x, bound}, factor, static_cast<int>(width));
  Cell product = arithmetic_.open(mpz_class(CellArithmetic::integer(openField(2)).value() *
                                            CellArithmetic::integer(factor).value()));
  return width == 0 ? product : work_.lift(product);
}

}  // namespace secc::runtime
