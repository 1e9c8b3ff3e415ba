#include "runtime/oracle/garbling.h"

namespace secc::runtime {
namespace {

constexpr size_t kGateWords = 4;

/// The first digits of π, as nothing about this key is secret.
constexpr Label kFixedKey{0x243f6a8885a308d3, 0x13198a2e03707344};

}  // namespace

Label GateCounter::both(Label a, Label /*b*/) {
  words_ += kGateWords;
  return a;
}

uint64_t GateCounter::share(Label /*wire*/) {
  ++words_;
  return 0;
}

TableCursor::TableCursor(uint64_t firstWord)
    : firstWord_(firstWord), permutation_(kFixedKey, Aes::Mode::Blocks) {}

template <size_t kCount>
std::array<Label, kCount> TableCursor::hash(std::array<Label, kCount> labels,
                                            std::array<uint64_t, kCount> tweaks) {
  permutation_.apply(std::as_writable_bytes(std::span(labels)));
  std::array<Label, kCount> hashes = labels;
  for (size_t index = 0; index < kCount; ++index) {
    hashes[index].low ^= firstWord_ + position_ + tweaks[index];
  }
  permutation_.apply(std::as_writable_bytes(std::span(hashes)));
  for (size_t index = 0; index < kCount; ++index) hashes[index] = hashes[index] ^ labels[index];
  return hashes;
}

Label Garbler::both(Label a, Label b) {
  const auto [a0, a1, b0, b1] = hash<4>({a, a ^ offset_, b, b ^ offset_}, {0, 0, 1, 1});
  const Label garblerHalf = a0 ^ a1 ^ offset_.times(b.lowestBit());
  const Label evaluatorHalf = b0 ^ b1 ^ a;
  for (const Label half : {garblerHalf, evaluatorHalf}) {
    table_[position_++] = half.low;
    table_[position_++] = half.high;
  }
  return a0 ^ garblerHalf.times(a.lowestBit()) ^ b0 ^ (evaluatorHalf ^ a).times(b.lowestBit());
}

Label GateEvaluator::both(Label a, Label b) {
  const auto [hashOfA, hashOfB] = hash<2>({a, b}, {0, 1});
  const Label garblerHalf{table_[position_], table_[position_ + 1]};
  const Label evaluatorHalf{table_[position_ + 2], table_[position_ + 3]};
  position_ += kGateWords;
  return hashOfA ^ garblerHalf.times(a.lowestBit()) ^ hashOfB ^
         (evaluatorHalf ^ a).times(b.lowestBit());
}

// The evaluator's share is the hash of its label, plus the table's word if the label is odd.
uint64_t Garbler::share(Label wire) {
  const uint64_t valueIfEven = wire.lowestBit();
  const Label even = wire ^ offset_.times(valueIfEven);
  const auto [ifEven, ifOdd] = hash<2>({even, even ^ offset_}, {0, 0});
  const uint64_t own = valueIfEven - ifEven.low;
  table_[position_++] = (1 - valueIfEven) - own - ifOdd.low;
  return own;
}

uint64_t GateEvaluator::share(Label wire) {
  const uint64_t own = hash<1>({wire}, {0}).front().low;
  return own + (table_[position_++] & -wire.lowestBit());
}

}  // namespace secc::runtime
