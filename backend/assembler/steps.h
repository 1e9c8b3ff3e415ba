#pragma once

#include <cstdint>
#include <vector>

#include "backend/assembler/evaluator.h"
#include "backend/assembler/token_stream.h"
#include "runtime/formats/image.h"

/// The steps of assembly, in their order.
namespace secc::assembler {

/// Reads all of `tokens`. Literals become values under `modulus`; names are not yet resolved.
Program parse(TokenStream& tokens, const Sources& sources, const runtime::Modulus& modulus);

/// Fills in the frames and the instances of `expansion`. Calls are expanded breadth first, since
/// that is the order in which the arguments of built-in macros draw from the generator.
void expandMacros(Expansion& expansion, Evaluator& evaluator);

inline constexpr size_t kInstructionCells = 3;

/// Where the cells of an expanded program go. Cells are numbered in program order.
struct Layout {
  /// Cell number `cell` lies at `address`, and later ones follow on up to the next move.
  struct Move {
    size_t cell = 0;
    runtime::Value address;
  };

  std::vector<uint32_t> arraySizes;  ///< In program order.
  std::vector<uint32_t> firstCells;  ///< By instance, and then the number of all cells.
  std::vector<Move> moves;

  /// If `element` is an array, it is the one with the number `array`.
  size_t cellsOf(const Element& element, size_t array) const {
    if (element.kind == Element::Kind::Array) return arraySizes[array];
    if (element.kind == Element::Kind::String) return element.terms.size();
    return element.kind == Element::Kind::Cell ? 1 : 0;
  }
};

/// Sizes the arrays, gives each cell its address, and then leaves every symbol of `evaluator` with
/// its value. Each of these steps draws from the generator in program order.
Layout layOut(const Expansion& expansion, Evaluator& evaluator);

/// Evaluates and encrypts the cells in program order, and refuses two at one address.
runtime::Image emitCells(const Expansion& expansion, const Layout& layout, Evaluator& evaluator);

}  // namespace secc::assembler
