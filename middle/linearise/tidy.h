#pragma once

namespace llvm {
class Function;
}

namespace secc::middle {

/// Removes what the emitters leave behind: identities, dead values and empty blocks. Unlike LLVM's
/// passes it assumes nothing about poison.
void tidy(llvm::Function& function);

}  // namespace secc::middle
