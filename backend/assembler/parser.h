#pragma once

#include "backend/assembler/program.h"
#include "backend/assembler/sources.h"
#include "backend/assembler/token_stream.h"
#include "runtime/formats/value.h"

namespace secc::assembler {

/// Reads all of `tokens`. Literals become values under `modulus`; names are not yet resolved.
Program parse(TokenStream& tokens, const Sources& sources, const runtime::Modulus& modulus);

}  // namespace secc::assembler
