#pragma once

#include <deque>
#include <span>
#include <unordered_set>
#include <vector>

#include "frontend/reporter.h"

/// What secure C leaves out is refused only where the program can reach it.
namespace secc::frontend {

/// A declaration outside all functions, or a function, global or struct that such ones declare.
struct Reach {
  struct Need {
    Reach* what;
    Location use;  ///< Line 0 leads from a thing to its own declarations.
  };

  std::vector<Need> needs;
  std::vector<Diagnostic> diagnostics;  ///< Held until `releaseDiagnostics`.
  bool isLeftOut = false;  ///< It uses what secure C lacks or, in the end, needs one that does.
  bool isReached = false;
  bool callsExit = false;
  bool callsIndirectly = false;
  Location firstReal;  ///< Where it first computes with a real, if it does.
  Location reachedAt;  ///< A use in reached code; line 0 for a root.
  std::vector<Reach*> users;
};

/// Marks all that `roots` lead to.
void markReached(std::span<Reach* const> roots);

/// Spreads `isLeftOut`, and reports what is held. What is left out and not reached stays silent,
/// since its other mistakes may only follow from that.
void releaseDiagnostics(std::deque<Reach>& all, Reporter& reporter);

/// `targets`, and all that need one of them, directly or not. It follows `releaseDiagnostics`.
std::unordered_set<const Reach*> allThatLeadTo(std::vector<const Reach*> targets);

}  // namespace secc::frontend
