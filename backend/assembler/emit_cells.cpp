#include <algorithm>
#include <utility>

#include "backend/assembler/steps.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Image;
using runtime::Value;

class Emitter {
 public:
  Emitter(const Expansion& expansion, const Layout& layout, Evaluator& evaluator)
      : expansion_(expansion), layout_(layout), evaluator_(evaluator) {}

  Image emit() && {
    image_.header = expansion_.parameters.header();
    for (size_t index = 0; index < expansion_.instances.size(); ++index) emitStatement(index);
    if (const std::optional<size_t> cell = image_.findOverlap()) failOverlap(*cell);
    return std::move(image_);
  }

 private:
  void emitStatement(size_t index) {
    const auto [statementIndex, frame] = expansion_.instances[index];
    const Statement& statement = expansion_.statement(statementIndex, frame);
    const Element* last = nullptr;
    for (const Element& element : expansion_.program.elementsOf(statement)) {
      if (!element.emitsCells()) continue;
      last = &element;
      const size_t count = layout_.cellsOf(element, arrays_);
      if (element.kind == Element::Kind::Array) ++arrays_;
      for (size_t i = 0; i < count; ++i) {
        step();
        put(valueOf(element, i, frame), statement.hasTilde != element.hasTilde, element, frame);
      }
    }
    if (last == nullptr) return;

    const size_t missing = layout_.firstCells[index + 1] - image_.size();
    if (missing == 2) {
      const Value again = valueOf(*last, 0, frame);  // Before the step: `?` is still A's.
      step();
      put(again, statement.hasTilde != last->hasTilde, *last, frame);
    }
    if (missing != 0) {
      step();
      put(next_, statement.hasTilde, *last, frame);
    }
  }

  Value valueOf(const Element& element, size_t cell, FrameId frame) {
    if (element.kind == Element::Kind::Array) return {};
    Range terms = element.terms;
    if (element.kind == Element::Kind::String) {
      terms.begin += static_cast<uint32_t>(cell);
      terms.end = terms.begin + 1;
    }
    return evaluator_.evaluate(terms, frame, &next_);
  }

  /// Goes to the address of the next cell.
  void step() {
    if (moves_ < layout_.moves.size() && layout_.moves[moves_].cell == image_.size()) {
      next_ = layout_.moves[moves_++].address;
      image_.moveTo(next_);
    }
    next_ = modulus_.successor(next_);
  }

  void put(const Value& value, bool isEncrypted, const Element& element, FrameId frame) {
    const bool startsLine = std::exchange(line_, element.line) != element.line;
    if (!isEncrypted) return image_.append(value, startsLine);
    const auto encrypt = [&] { return expansion_.parameters.encrypt(value); };
    image_.append(expansion_.at({element.position, frame}, encrypt), startsLine);
  }

  [[noreturn]] void failOverlap(size_t cell) const {
    const auto after = std::ranges::upper_bound(layout_.firstCells, cell);
    const auto [statement, frame] = expansion_.instances[after - layout_.firstCells.begin() - 1];
    expansion_.fail({expansion_.statement(statement, frame).position, frame},
                    "an earlier cell already has the address " +
                        quote(modulus_.format(image_.addressOf(cell))));
  }

  const Expansion& expansion_;
  const Layout& layout_;
  Evaluator& evaluator_;
  const runtime::Modulus& modulus_ = expansion_.parameters.modulus();
  Image image_;
  Value next_;  ///< The value of `?` in the present cell.
  size_t moves_ = 0;
  size_t arrays_ = 0;
  uint32_t line_ = 0;
};

}  // namespace

Image emitCells(const Expansion& expansion, const Layout& layout, Evaluator& evaluator) {
  return Emitter(expansion, layout, evaluator).emit();
}

}  // namespace secc::assembler
