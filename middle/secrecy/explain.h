#pragma once

#include <string>
#include <vector>

#include "middle/secrecy/facts.h"
#include "support/diagnostics.h"

namespace secc::middle {

/// Builds the notes of one diagnostic: the recorded reasons, a step a note, back to an `input` or
/// a `private` declaration.
class Explanation {
 public:
  /// The last note of the flow from each site that was explained, so that none is followed twice.
  using Ends = DenseMap<std::pair<const Instance*, const Value*>, Note>;

  Explanation(const Secrecy& secrecy, Ends& ends) : secrecy_(secrecy), ends_(ends) {}

  /// Why a value or a branch is private.
  Explanation& ofValue(Site site);
  /// `ofValue` for `branch`. If that is null, why `instance` is called under a private condition.
  Explanation& ofControl(const Instance& instance, const BranchInst* branch);
  Explanation& ofField(const Field& field);

  /// The notes, and then `fix`. A very long flow loses its middle.
  std::vector<Note> endWith(const SourceLocation& location, const std::string& fix);

 private:
  // Each adds its notes and gives the next site to explain, or none.
  Site step(Site site);
  Site stepThroughPhi(const Instance& instance, const PHINode& phi);
  Site stepThroughField(const Field& field);
  Site stepThroughCallers(const Instance& instance);

  void note(const Value* instruction, std::string message);
  void noteDeclaration(const SourceLocation& location, const std::string& name, bool isInput);

  const Secrecy& secrecy_;
  Ends& ends_;
  std::vector<Note> notes_;
};

/// The assignments, in source order, among which a private branch chooses at `phi`.
std::vector<const Instruction*> controlledAssignments(const Instance& instance, const PHINode& phi);

/// Whether this place lies in one of our own headers, which are named as in `<secure.h>`.
bool isInLibrary(const SourceLocation& location);

/// `name` in backticks, or `otherwise` if it is empty.
std::string quoted(const std::string& name, const std::string& otherwise = "a value");
std::string nameOf(const Field& field);
std::string nameOf(const Instance& instance);

}  // namespace secc::middle
