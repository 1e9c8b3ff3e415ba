#pragma once

#include <string>
#include <vector>

#include "middle/middle.h"

namespace secc::middle {

/// A name at one place in the source.
struct Question {
  enum class About { Variable, Field, Call };

  About about = About::Variable;
  std::string name;
  SourceLocation expression;
  SourceLocation declaration;
};

/// What the secrecy analysis found for one value. It may be private in one call, or at one
/// assignment, and open in another.
struct Verdict {
  std::string subject;  ///< As messages name it.
  bool isEverPrivate = false;
  bool isEverOpen = false;
  bool isDeclaredOpen = false;
  bool isUnderPrivateCondition = false;
  std::vector<Note> flow{};  ///< Why it is private, as for a leak.
};

/// The verdicts on a name: one for each field of a struct, and for what a pointer may lead to.
/// None in code that is left out. The program, in source form, is of no further use.
std::vector<Verdict> judge(ir::Program& program, const Options& options, const Question& question);

}  // namespace secc::middle
