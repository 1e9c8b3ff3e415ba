#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "backend/evaluate/evaluate.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/image.h"

/// Runs hand-written lowered form on the evaluator and on the encrypted machine.
namespace secc::testing {

inline const std::vector<std::string> kArithmetic = {
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"};
inline const std::vector<std::string> kComparisons = {
    "icmp eq",  "icmp ne",  "icmp slt", "icmp sle", "icmp sgt",
    "icmp sge", "icmp ult", "icmp ule", "icmp ugt", "icmp uge"};

inline bool isShift(const std::string& operation) {
  return operation == "shl" || operation.ends_with("shr");
}

inline bool isDivision(const std::string& operation) {
  return operation.ends_with("div") || operation.ends_with("rem");
}

/// Parses LLVM text in which `cipher` is the type of ciphertexts, after a prelude that declares the
/// intrinsics and defines `@show(i64)` and `@reveal(cipher)`, which print the low 64 bits.
/// Inputs 0 and 1 are an `int64_t` and a `uint64_t`. Site 0 prints, and sites 0 to 2 fault.
ir::Program parse(const std::string& text);

/// `text` with every `name` replaced.
std::string substitute(const std::string& text, const std::string& name, const std::string& value);

struct Input {
  int64_t value = 0;
  bool isPrivate = false;
  bool isUnsigned = false;  ///< The evaluator takes `value` as the bits of a `uint64_t`.
};

struct Outcome {
  std::vector<int64_t> values;
  std::optional<std::string> fault;  ///< The message of the first.
  int64_t status = 0;
  uint64_t gCalls = 0;
  uint64_t signTests = 0;

  bool operator==(const Outcome&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

enum class Mode { Oracle, Embedded };

/// The smallest key, under which open arithmetic has the least room.
const runtime::PrivateKey& key();

std::string emit(ir::Program& program, Mode mode = Mode::Oracle);
runtime::Image assemble(ir::Program& program, Mode mode = Mode::Oracle);

Outcome evaluate(ir::Program& program, const std::vector<Input>& inputs = {},
                 backend::CostByLine* costs = nullptr);
Outcome execute(ir::Program& program, const std::vector<Input>& inputs = {},
                Mode mode = Mode::Oracle, uint64_t* instructions = nullptr);

}  // namespace secc::testing
