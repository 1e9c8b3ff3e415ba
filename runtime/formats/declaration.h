#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <string>

#include "runtime/formats/json.h"
#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

/// What the files and the host need to know of an `input` or `output` variable.
namespace secc::runtime {

/// The most values that one input may have.
inline constexpr uint64_t kMaxInputValues = uint64_t{1} << 24;

/// Those of the finest real.
inline constexpr unsigned kMaxValueBits = 1 + kRealWholeBits + kMaxFractionBits;

inline bool hasUnstatedLength(const InputDeclaration& input) {
  return !input.shape.empty() && input.shape.front() == 0;
}

/// The number of values inside the first `axes` dimensions.
uint64_t sizeWithin(const InputDeclaration& input, size_t axes);

/// The number of values for each index of the first dimension; all of them for a scalar or struct.
inline uint64_t rowSize(const InputDeclaration& input) {
  return sizeWithin(input, 1);
}

/// The number of values; 0 if the length is unstated.
inline uint64_t valueCount(const InputDeclaration& input) {
  return sizeWithin(input, 0);
}

/// The number of values among which a `one_hot` input has one 1. A list is a single row.
inline uint64_t hotWidth(const InputDeclaration& input) {
  return input.shape.size() == 1 && !input.isStruct() ? valueCount(input) : rowSize(input);
}

/// Refuses a row of a `one_hot` input, counted from 0, unless it is a single 1 among zeros.
void checkOneHot(const InputDeclaration& input, std::span<const port::Number> values, uint64_t row);

/// Refuses the number of values that one owner gives to a `one_row` input, unless it is one row.
void checkOneRow(const InputDeclaration& input, uint64_t count);

/// What gives value `index` its type: the input itself, or a field that is no struct.
const InputDeclaration& typeAt(const InputDeclaration& input, uint64_t index);

/// Refuses an input that has more than `kMaxInputValues`.
void checkValueCount(const InputDeclaration& input, uint64_t count);

/// The ends of a type's range.
port::Number leastOf(const InputDeclaration& type);
port::Number mostOf(const InputDeclaration& type);

/// The low `bits` bits of `number`, as a C value.
port::Number wrapped(port::Number number, unsigned bits, bool isSigned);

mpz_class widen(port::Number number);
/// The low 128 bits.
port::Number narrow(const mpz_class& number);

/// `int16_t`, `bool`, `double`, `struct`.
std::string typeName(const InputDeclaration& input);

/// `private int16_t ballots[][4]`, in backticks.
std::string describe(const InputDeclaration& input);

/// As a `.enc` file declares `count` values of it: with a stated length, text as bytes, and
/// nothing that is only for owners. A length of 0 then means no rows.
InputDeclaration asStored(InputDeclaration input, uint64_t count);

std::string toJson(const InputDeclaration& input);
InputDeclaration declarationFromJson(const Json& json);

}  // namespace secc::runtime
