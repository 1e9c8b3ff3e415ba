

#include <algorithm>

#include "middle/lower/lower.h"
#include "support/image/real_format.h"
#include "support/ir/lowered.h"
#include "support/ir/open_loops.h"

namespace secc::middle {
namespace {

constexpr unsigned kWidestRing = 256;

/// The two's complement bits of the first operand that `call` sends.
unsigned signedBitsOf(const CallInst& call) {
  const port::Bound bound = ir::boundOf(call, 0);
  return bound.kind == port::Bound::Kind::Bits ? bound.bits + 1 : kWidestRing;
}

unsigned bitsToSplit(const CallInst& split) {
  unsigned top = 0;
  for (unsigned index = 1; index < split.arg_size(); ++index) {
    const auto field =
        port::Field::decode(static_cast<int64_t>(ir::constantArgument(split, index)));
    top = std::max(top, field.first + field.width);
  }
  return std::min(top, signedBitsOf(split));
}

/// An exact result is sent whole, so that its reader sees an overflow. One that fits its
/// type is sign-extended from the ring.
unsigned bitsToSend(const CallInst& output) {
  const auto format =
      port::ValueScale::formatIn(static_cast<int64_t>(ir::constantArgument(output, 0)));
  if (!format.isPrivate) return 0;
  if (format.fits) return std::min(signedBitsOf(output), format.bits);
  return format.isExact ? signedBitsOf(output) : format.bits;
}

mpz_class mostFaultsAt(const CallInst& fault) {
  const port::Bound bound = ir::boundOf(fault, 0);
  if (bound.kind != port::Bound::Kind::Bits) return {ir::kMostIterations};
  return powerOfTwo(bound.bits) - 1;
}

}  // namespace

void chooseRing(ir::Program& program) {
  using enum Intrinsic;
  unsigned bits = 1;
  mpz_class faults;
  for (const CallInst* call : ir::callsOf(*program.module, Select))
    bits = std::max(bits, signedBitsOf(*call));
  for (const CallInst* call : ir::callsOf(*program.module, Split))
    bits = std::max(bits, bitsToSplit(*call));
  for (const CallInst* call : ir::callsOf(*program.module, Output))
    bits = std::max(bits, bitsToSend(*call));
  for (const CallInst* call : ir::callsOf(*program.module, PrivateFault))
    faults += mostFaultsAt(*call);
  program.manifest.hasPrivateFaults = !ir::callsOf(*program.module, PrivateFault).empty();
  program.manifest.ringBits = std::min(std::max(bits, bitLength(faults)), kWidestRing);
}

}  // namespace secc::middle
