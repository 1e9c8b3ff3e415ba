#include "backend/assembler/expansion.h"

#include "support/wording.h"

namespace secc::assembler {

std::string Expansion::quoteName(const Term& term, FrameId frame) const {
  const NameId name = term.kind == Term::Kind::Local
                          ? program.macros[frames[frame].macro].locals[term.operand].name
                          : term.operand;
  return quote(program.names[name]);
}

void Expansion::fail(Site site, Complaint complaint) const {
  std::vector<const Statement*> calls;
  for (FrameId frame = site.frame; frame != kTopFrame; frame = frames[frame].parent) {
    calls.push_back(&callOf(frames[frame]));
  }

  constexpr size_t kShownAtEachEnd = 8;
  std::string& text = complaint.text;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i < kShownAtEachEnd || i + kShownAtEachEnd >= calls.size()) {
      text += "\n  in macro " + quote(program.names[calls[i]->callee]) + ", called at " +
              sources.describe(calls[i]->position);
    } else if (i == kShownAtEachEnd) {
      text += "\n  in " + std::to_string(calls.size() - 2 * kShownAtEachEnd) + " more calls";
    }
  }
  sources.fail(site.position, complaint);
}

}  // namespace secc::assembler
