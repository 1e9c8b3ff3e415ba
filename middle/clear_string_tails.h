#pragma once

#include "middle/target.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace secc::middle {

/// In linear form, sends 0 for each character that follows the end of a printed string. A private
/// character can end a string only in a program that needs an oracle anyway, since testing it takes
/// G. Checked by: tests/programs/results.
void clearStringTails(llvm::Module& module, const Target& target);

}  // namespace secc::middle
