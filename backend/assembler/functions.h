#pragma once

#include <span>
#include <string_view>

#include "backend/assembler/parameters.h"
#include "runtime/formats/value.h"

namespace secc::assembler {

/// A `$` function. `apply` throws `InputError` for arguments or pragmas that do not suit it.
struct Function {
  std::string_view name;
  size_t arity;
  runtime::Value (*apply)(Parameters& parameters, std::span<const runtime::Value> arguments);
};

std::span<const Function> functions();

/// The t part of `value`, which must be open.
mpz_class openInteger(const runtime::Modulus& modulus, const runtime::Value& value);

}  // namespace secc::assembler
