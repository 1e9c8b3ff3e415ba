#include <optional>
#include <string>
#include <utility>

#include "backend/assembler/sources.h"
#include "backend/assembler/steps.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Image;
using runtime::Value;

/// An element in one frame.
struct Use {
  const Element* element;
  FrameId frame;

  Site site() const { return {element->position, frame}; }
};

class Placer {
 public:
  Placer(const Expansion& expansion, Evaluator& evaluator)
      : expansion_(expansion), program_(expansion.program), evaluator_(evaluator) {}

  Layout layOut() && {
    evaluator_.enter(Evaluator::Stage::Sizes);
    for (const Instance& instance : expansion_.instances) declareNames(instance);
    layout_.firstCells.reserve(expansion_.instances.size() + 1);
    layout_.firstCells.push_back(0);
    for (const Instance& instance : expansion_.instances) countCells(instance);

    evaluator_.enter(Evaluator::Stage::Addresses);
    moveTo(Value());
    for (size_t index = 0; index < expansion_.instances.size(); ++index) placeCells(index);
    placeFinalLabels();

    evaluator_.enter(Evaluator::Stage::Cells);
    for (const Use& definition : definitions_) valueOf(definition);
    return std::move(layout_);
  }

 private:
  const Statement& statementOf(const Instance& instance) const {
    return expansion_.statement(instance.statement, instance.frame);
  }

  Symbol& symbolOf(const Use& use) {
    return evaluator_.symbol(expansion_.symbolOf(program_.firstTerm(*use.element), use.frame));
  }

  /// The value of the name or literal that starts `use`.
  Value valueOf(const Use& use) {
    const uint32_t first = use.element->terms.begin;
    return evaluator_.evaluate({first, first + 1}, use.frame);
  }

  std::string nameOf(const Use& use) const {
    return expansion_.quoteName(program_.firstTerm(*use.element), use.frame);
  }

  Symbol& declare(const Use& use, Symbol::Kind kind) {
    Symbol& symbol = symbolOf(use);
    if (symbol.kind != Symbol::Kind::Undefined) {
      const Position first = program_.elements[symbol.element].position;
      expansion_.fail(use.site(),
                      nameOf(use) + " is already defined at " + expansion_.sources.describe(first));
    }
    symbol.kind = kind;
    symbol.element = static_cast<uint32_t>(use.element - program_.elements.data());
    symbol.frame = use.frame;
    return symbol;
  }

  void declareNames(const Instance& instance) {
    for (const Element& element : program_.elementsOf(statementOf(instance))) {
      const Use use{&element, instance.frame};
      if (element.kind == Element::Kind::SizeName) {
        declare(use, Symbol::Kind::SizeName);
      } else if (element.kind == Element::Kind::Definition) {
        declare(use, Symbol::Kind::Definition);
        definitions_.push_back(use);
      }
    }
  }

  void countCells(const Instance& instance) {
    const Statement& statement = statementOf(instance);
    const Site site{statement.position, instance.frame};
    size_t count = 0;
    for (const Element& element : program_.elementsOf(statement)) {
      if (element.kind == Element::Kind::Array) sizeArray({&element, instance.frame});
      count += layout_.cellsOf(element, layout_.arraySizes.size() - 1);
    }
    if (statement.kind == Statement::Kind::Instruction && count != 0) {
      if (count > kInstructionCells) {
        expansion_.fail(site, "an instruction has at most 3 cells, not " + std::to_string(count) +
                                  "; data starts with `. `");
      }
      count = kInstructionCells;
    }
    const size_t total = layout_.firstCells.back() + count;
    if (total > Image::kMaxCells) {
      expansion_.fail(site, pastLimit("the program", Image::kMaxCells, "cells"));
    }
    layout_.firstCells.push_back(static_cast<uint32_t>(total));

    for (const Element& element : program_.elementsOf(statement)) {
      if (element.kind != Element::Kind::SizeName) continue;
      const Use use{&element, instance.frame};
      if (count == 0) {
        expansion_.fail(use.site(), nameOf(use) + " names the size of a statement without cells; " +
                                        "for an array of that size, write `[(...)]`");
      }
      symbolOf(use).value = modulus_.fromParts(count, 0);
    }
  }

  void sizeArray(const Use& array) {
    const Value size = evaluator_.evaluate(array.element->terms, array.frame);
    const mpz_class count = modulus_.t(size);
    if (!size.isOpen() || count < 1 || count > kMaxArrayCells) {
      expansion_.fail(array.site(), "an array's size must be from 1 to the limit of " +
                                        std::to_string(kMaxArrayCells) + ", not " +
                                        quote(modulus_.format(size)));
    }
    layout_.arraySizes.push_back(static_cast<uint32_t>(count.get_ui()));
  }

  void placeCells(size_t index) {
    const Instance& instance = expansion_.instances[index];
    const Statement& statement = statementOf(instance);
    const Site site{statement.position, instance.frame};
    std::optional<Value> resume;
    if (statement.kind == Statement::Kind::Braces && layout_.firstCells[index + 1] != cell_) {
      resume = address();
      moveTo(expansion_.at(site, [&] { return modulus_.fromX(expansion_.parameters.draw()); }));
    }
    for (const Element& element : program_.elementsOf(statement)) {
      placeElement({&element, instance.frame});
    }
    advance(layout_.firstCells[index + 1] - cell_, site);  // The implied operands.
    if (resume) moveTo(*resume);
  }

  void placeElement(const Use& use) {
    const Element& element = *use.element;
    if (element.kind == Element::Kind::Label) {
      waiting_.push_back(use);
    } else if (element.kind == Element::Kind::SizeName && !waiting_.empty()) {
      expansion_.fail(waiting_.back().site(), "a label cannot stand before a size name");
    } else if (element.emitsCells()) {
      if (!waiting_.empty()) placeWaitingLabels();
      advance(layout_.cellsOf(element, arrays_), use.site());
      if (element.kind == Element::Kind::Array) ++arrays_;
    }
  }

  bool isNamed(const Use& label) const {
    const Term::Kind kind = program_.firstTerm(*label.element).kind;
    return kind == Term::Kind::Name || kind == Term::Kind::Local;
  }

  bool setsAddress(const Use& label) {
    return !isNamed(label) || symbolOf(label).kind == Symbol::Kind::Definition;
  }

  void placeWaitingLabels() {
    bool hasMoved = false;
    for (const Use& label : waiting_) {
      if (!setsAddress(label)) continue;
      if (std::exchange(hasMoved, true)) {
        expansion_.fail(label.site(), "another label already sets the address of this cell");
      }
      if (isNamed(label) && std::exchange(symbolOf(label).isUsedAsLabel, true)) {
        expansion_.fail(label.site(), nameOf(label) + " is already used as a label");
      }
      moveTo(valueOf(label));
    }
    for (const Use& label : waiting_) {
      if (!setsAddress(label)) declare(label, Symbol::Kind::Label).value = address();
    }
    waiting_.clear();
  }

  /// Labels at the very end name the address after the last cell, unless they end a macro.
  void placeFinalLabels() {
    for (const Use& label : waiting_) {
      if (label.frame != kTopFrame && cell_ != 0) {
        expansion_.fail(label.site(), "this label ends a macro, and no cell follows the call");
      }
    }
    placeWaitingLabels();
  }

  Value address() const {
    const Layout::Move& move = layout_.moves.back();
    return modulus_.successor(move.address, cell_ - move.cell);
  }

  void moveTo(Value address) {
    // With N = 0, only negative addresses run into -1.
    const mpz_class room = modulus_.n() - 1 - modulus_.t(address);
    const bool isEndless = room > Image::kMaxCells || (room < 0 && modulus_.isZero());
    cellLimit_ = cell_ + (isEndless ? Image::kMaxCells : room < 0 ? 0 : room.get_ui());
    if (!layout_.moves.empty() && layout_.moves.back().cell == cell_) layout_.moves.pop_back();
    layout_.moves.push_back({cell_, std::move(address)});
  }

  void advance(size_t cells, Site site) {
    cell_ += cells;
    if (cell_ <= cellLimit_) return;
    cell_ = cellLimit_;
    expansion_.fail(site, "no cell can have the address " + quote(modulus_.format(address())) +
                              ": its t part must stay below N - 1");
  }

  const Expansion& expansion_;
  const Program& program_;
  Evaluator& evaluator_;
  const runtime::Modulus& modulus_ = expansion_.parameters.modulus();
  Layout layout_;
  std::vector<Use> definitions_;
  std::vector<Use> waiting_;  ///< Labels that go to the next cell.
  size_t cell_ = 0;           ///< The number of the next cell to place.
  size_t cellLimit_ = 0;      ///< The number of the cell that would lie at t = N - 1.
  size_t arrays_ = 0;         ///< How many have been placed.
};

}  // namespace

Layout layOut(const Expansion& expansion, Evaluator& evaluator) {
  return Placer(expansion, evaluator).layOut();
}

}  // namespace secc::assembler
