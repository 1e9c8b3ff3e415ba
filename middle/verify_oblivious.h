#pragma once

#include "middle/ir.h"

namespace secc::middle {

/// Checks, on lowered form and without the secrecy analysis, that no branch, address or open value
/// derives from a ciphertext. Throws `InternalError`, naming the place, if one does.
///
/// Ciphertexts have a type of their own, so it is enough that each use keeps them in that type,
/// and that no region of memory that takes one is read as anything else.
/// Trusts: that different regions share no cell.
/// Checked by: tests/backend/codegen/verify_oblivious_test.cpp.
void verifyOblivious(const Module& module);

}  // namespace secc::middle
