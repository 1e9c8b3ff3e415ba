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
void expandMacros(Expansion& expansion, Evaluator& evaluator, const runtime::Modulus& modulus);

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

  size_t cellCount(size_t instance) const {
    return firstCells[instance + 1] - firstCells[instance];
  }
};

/// Sizes the arrays, gives each cell its address, and then leaves every symbol of `evaluator` with
/// its value. Each of these steps draws from the generator in program order.
Layout layOut(const Expansion& expansion, Evaluator& evaluator, Parameters& parameters);

/// Evaluates and encrypts the cells in program order, and refuses two at one address.
runtime::Image emitCells(const Expansion& expansion, const Layout& layout, Evaluator& evaluator,
                         Parameters& parameters);

}  // namespace secc::assembler
