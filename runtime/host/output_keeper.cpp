#include "runtime/host/output_keeper.h"

#include <algorithm>
#include <utility>

#include "runtime/formats/declaration.h"
#include "runtime/host/deferred_products.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

[[noreturn]] void refuseResults() {
  throw InputError("the results do not match the program's manifest");
}

bool holdsReal(const OutputDeclaration& output) {
  return output.isFixedPoint() || std::ranges::any_of(output.fields, holdsReal);
}

}  // namespace

unsigned ringToKeep(const Manifest& manifest) {
  return std::ranges::any_of(manifest.outputs, holdsReal) ? port::kPlaintextBits + 1
                                                          : manifest.ringBits;
}

OutputKeeper::OutputKeeper(const WorkContext& context, PrivateWork& work)
    : context_(context), arithmetic_(context.arithmetic), work_(work) {
  work.watch(cells_);
}

void OutputKeeper::print(int64_t site) {
  const std::vector<OutputDeclaration>& outputs = context_.manifest.outputs;
  current_ = static_cast<uint64_t>(site) < outputs.size() ? &outputs[site] : nullptr;
  position_ = 0;
}

void OutputKeeper::value(int64_t code, const Cell& cell) {
  if (current_ == nullptr) return;
  if (DeferredProducts::remainderOf(cell) != 0) {
    throw InputError(
        "--keep cannot keep `" + current_->name +
        "`: it holds a product that only `decrypt` can finish; give --cells shares and "
        "--oracle");
  }
  const auto format = port::ValueScale::formatIn(code);
  const auto divisor = descaler_.divisorOf(port::ValueScale::decode(code),
                                           CellArithmetic::integer(cell).value_or(0));
  if (!divisor) return;
  const OutputDeclaration& type = typeAt(*current_, position_++);
  if (format.bits == 0 || format.bits > (format.isPrivate ? port::kPlaintextBits : kMaxValueBits) ||
      (format.isPrivate && !type.isPrivate)) {
    refuseResults();
  }
  kept_.push_back({current_, &type, format, *divisor});
  cells_.push_back(cell);
}

// x / 2^shift to the nearest. A signed result is the low bits of that plus half, less half.
Cell OutputKeeper::field(const Cell& x, unsigned shift, port::ValueFormat format) {
  const mpz_class half = format.isSigned ? powerOfTwo(format.bits - 1) : 0;
  const Cell offset = arithmetic_.open(mpz_class((powerOfTwo(shift) >> 1) + (half << shift)));
  std::vector<Cell> answers;
  work_.split({arithmetic_.add(x, offset), {}}, std::array{port::Field{shift, format.bits}},
              answers);
  return arithmetic_.subtract(answers.front(), arithmetic_.open(half));
}

// A power of two goes first. An odd divisor goes by a reciprocal, with all the bits that a split
// can reach. That only comes near, so each step divides what the last left over.
Cell OutputKeeper::quotient(Cell x, mpz_class divisor, unsigned bits) {
  constexpr int kFactorWidth = port::kPlaintextBits;
  if (const unsigned twos = mpz_scan1(divisor.get_mpz_t(), 0); twos != 0) {
    if (twos >= port::kPlaintextBits) refuseResults();
    divisor >>= twos;
    const unsigned room = port::kPlaintextBits - twos;
    x = field(x, twos, {divisor == 1 ? std::min(room, bits) : room, true});
  }
  if (divisor == 1) return x;
  const unsigned shift = port::kPlaintextBits - bits;
  const mpz_class factor = powerOfTwo(shift) / divisor;
  if (factor < 2) refuseResults();
  Cell total;
  for (size_t steps = 1 + bits / (bitLength(factor) - 1); steps > 0; --steps) {
    const Cell part =
        field(work_.scale({x, {}}, arithmetic_.open(factor), kFactorWidth), shift, {bits, true});
    total = arithmetic_.add(total, part);
    if (steps == 1) break;
    x = arithmetic_.subtract(x, work_.scale({part, {}}, arithmetic_.open(divisor), kFactorWidth));
  }
  return total;
}

Cell OutputKeeper::toInput(const Kept& kept, const Cell& cell, std::optional<Cell>& faults) {
  const auto& [output, type, format, divisor] = kept;
  if (const std::optional<mpz_class> open = CellArithmetic::integer(cell)) {
    return Cell(
        wrapped(narrow(*open / divisor), std::min(format.bits, kMaxValueBits), format.isSigned));
  }
  if (divisor == 1 && format.fits) return cell;
  if (divisor == 1 && format.isExact) {
    // A ciphertext can go on holding a sum that has outgrown its type. Sealed bits cannot.
    if (work_.cells() == Cells::Ciphertexts || format.bits >= port::kPlaintextBits) return cell;
    const Cell excess = arithmetic_.subtract(cell, field(cell, 0, format));
    faults = arithmetic_.add(faults.value_or(Cell()), work_.ifAny(excess, Cell(1)));
    return cell;
  }
  try {
    context_.oracle();
  } catch (const NoOracle&) {
    throw InputError("--keep needs an --oracle to " +
                     std::string(divisor != 1 ? "round " : "bring ") +
                     (type == output ? "`" : "the field `" + type->name + "` of `") + output->name +
                     (divisor != 1 ? "`" : "` back into its type") +
                     "; a plain sum in an `int`, a `long` or a `double` needs none");
  }
  return divisor == 1 ? field(cell, 0, format) : quotient(cell, divisor, type->bits);
}

void OutputKeeper::write(const OpenKeptFile& open, std::optional<Cell> faults) {
  for (size_t index = 0; index < cells_.size(); ++index) {
    cells_[index] = toInput(kept_[index], cells_[index], faults);
  }
  const std::vector<OutputDeclaration>& outputs = context_.manifest.outputs;
  std::vector<uint64_t> counts(outputs.size());
  for (const Kept& kept : kept_) ++counts[kept.output - outputs.data()];
  work_.beginFile(open(faults.has_value(), counts));
  if (faults) work_.deliverAsInput(work_.ifAny(*faults, Cell(3)), 1);
  for (size_t index = 0; index < cells_.size(); ++index) {
    const OutputDeclaration& type = *kept_[index].type;
    if (type.isPrivate) {
      work_.deliverAsInput(cells_[index], type.bits);
      continue;
    }
    const unsigned bits = work_.cells() == Cells::Shares ? type.bits : 0;
    work_.deliver({.item = {CellArithmetic::integer(cells_[index]).value(), false, bits}});
  }
}

}  // namespace secc::runtime
