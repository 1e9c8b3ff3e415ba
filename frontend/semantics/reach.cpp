#include "frontend/semantics/reach.h"

#include <algorithm>
#include <array>
#include <utility>

namespace secc::frontend {
namespace {

bool refusesFeature(const Diagnostic& diagnostic) {
  static constexpr auto kKinds =
      std::to_array({kFloatingPoint, kFunctionPointer, kGoto, kVariableLengthArray, kDynamicMemory,
                     kVariadic, kStreamInput, kPointerCast, kUnsupported, kBadFormat});
  return std::ranges::find(kKinds, diagnostic.kind.code, &DiagnosticKind::code) != kKinds.end();
}

void spreadLeftOut(std::deque<Reach>& all) {
  std::vector<const Reach*> leftOut;
  for (Reach& reach : all) {
    for (const Reach::Need& need : reach.needs) need.what->users.push_back(&reach);
    reach.isLeftOut |= std::ranges::any_of(reach.diagnostics, refusesFeature);
    // It may call any function of C's <math.h>.
    reach.isLeftOut |= !reach.isReached && reach.firstReal.line != 0;
    if (reach.isLeftOut) leftOut.push_back(&reach);
  }
  const std::unordered_set<const Reach*> affected = allThatLeadTo(std::move(leftOut));
  for (Reach& reach : all) reach.isLeftOut = affected.contains(&reach);
}

}  // namespace

void markReached(std::span<Reach* const> roots) {
  std::vector<Reach*> pending(roots.begin(), roots.end());
  for (Reach* root : roots) root->isReached = true;
  for (size_t next = 0; next < pending.size(); ++next) {
    const Reach& user = *pending[next];
    for (const auto& [what, use] : user.needs) {
      if (std::exchange(what->isReached, true)) continue;
      what->reachedAt = use.line != 0 ? use : user.reachedAt;
      pending.push_back(what);
    }
  }
}

void releaseDiagnostics(std::deque<Reach>& all, Reporter& reporter) {
  spreadLeftOut(all);
  for (Reach& reach : all) {
    if (reach.isLeftOut && !reach.isReached) continue;
    const auto refusal = std::ranges::find_if(reach.diagnostics, refusesFeature);
    if (refusal != reach.diagnostics.end() && reach.reachedAt.line != 0) {
      refusal->notes.push_back(reporter.note(reach.reachedAt, "the program reaches it from here"));
    }
    for (Diagnostic& diagnostic : reach.diagnostics) reporter.release(std::move(diagnostic));
  }
}

std::unordered_set<const Reach*> allThatLeadTo(std::vector<const Reach*> targets) {
  std::unordered_set<const Reach*> found(targets.begin(), targets.end());
  for (size_t next = 0; next < targets.size(); ++next) {
    for (const Reach* user : targets[next]->users) {
      if (found.insert(user).second) targets.push_back(user);
    }
  }
  return found;
}

}  // namespace secc::frontend
