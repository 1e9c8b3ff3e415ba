#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backend/assembler/parameters.h"
#include "backend/assembler/program.h"
#include "backend/assembler/sources.h"
#include "support/error.h"

namespace secc::assembler {

/// An index into `Expansion::frames`.
using FrameId = uint32_t;
inline constexpr FrameId kTopFrame = 0;

/// A global's `NameId`, or one of the numbers after those for a local of one expansion.
using SymbolId = uint32_t;

/// One expansion of a macro. Bodies are never copied: a term is read in a frame, which says what
/// its parameters and locals stand for.
struct Frame {
  FrameId parent = kNone;
  uint32_t call = kNone;   ///< The calling statement, among those of the parent.
  uint32_t macro = kNone;  ///< `kNone` for the top level and the built-in macros.
  Range body{};            ///< In `Program::topLevel` for the top frame, or else `bodies`.
  SymbolId firstLocal = 0;
  FrameId firstChild = kNone;  ///< The frames of the calls in the body follow one another.
};

/// A place in the expanded program.
struct Site {
  Position position = 0;
  FrameId frame = kTopFrame;
};

/// A statement of cells in one frame.
struct Instance {
  uint32_t statement = 0;
  FrameId frame = kTopFrame;
};

/// A program and the expansions of its macro calls.
struct Expansion {
  const Sources& sources;
  Parameters& parameters;  ///< Every step may draw from its generator.
  Program program;
  std::vector<Frame> frames{};
  SymbolId symbolCount = 0;
  std::vector<Instance> instances{};  ///< In program order.

  const Statement& statement(uint32_t index, FrameId frame) const {
    return (frame == kTopFrame ? program.topLevel : program.bodies)[index];
  }
  const Statement& callOf(const Frame& frame) const { return statement(frame.call, frame.parent); }

  /// The expression for a parameter of `frame`; it is read in that frame's parent.
  Range argument(uint32_t parameter, FrameId frame) const {
    return program.elementsOf(callOf(frames[frame]))[parameter].terms;
  }

  /// For a `Name` or a `Local`.
  SymbolId symbolOf(const Term& term, FrameId frame) const {
    return term.kind == Term::Kind::Local ? frames[frame].firstLocal + term.operand : term.operand;
  }
  /// The same term's spelling, in backticks.
  std::string quoteName(const Term& term, FrameId frame) const;

  /// Throws `InputError` with the place, the complaint and the chain of macro calls.
  [[noreturn]] void fail(Site site, Complaint complaint) const;

  /// Returns `action()`, giving the place `site` to any `InputError` from it.
  template <typename Action>
  auto at(Site site, const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(site, error.what());
    }
  }
};

}  // namespace secc::assembler
