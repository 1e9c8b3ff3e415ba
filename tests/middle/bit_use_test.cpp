#include "middle/analysis/bit_use.h"

#include <gtest/gtest.h>

#include "middle/lower/analyses.h"
#include "support/ir/lowered.h"
#include "tests/middle/random_loop.h"

namespace secc::middle {
namespace {

using llvm::APInt;
using llvm::Instruction;

constexpr unsigned kLoops = 2000;

const llvm::CallInst* asPrint(const Instruction& instruction) {
  const bool isPrint = ir::intrinsicOf(&instruction) == ir::Intrinsic::PrintValue;
  return isPrint ? llvm::cast<llvm::CallInst>(&instruction) : nullptr;
}

/// The low bits that a print shows of `value`, which is extended if it has fewer.
uint64_t shown(const llvm::CallInst& print, const APInt& value, bool isSigned) {
  const auto bits = static_cast<unsigned>(ir::constantArgument(print, 2));
  return (isSigned ? value.sextOrTrunc(bits) : value.zextOrTrunc(bits)).getZExtValue();
}

TEST(BitUse, BitsThatAreNotDemandedChangeNoOutput) {
  std::mt19937_64 random(1);
  size_t scrambled = 0;
  for (unsigned seed = 0; seed < kLoops; ++seed) {
    RandomLoop loop(seed);
    const Analyses analyses(loop.module());
    std::vector<uint64_t> wanted;
    loop.run([&](const Instruction& instruction) {
      if (const llvm::CallInst* print = asPrint(instruction)) {
        wanted.push_back(shown(*print, loop.valueOf(print->getArgOperand(0)), false));
      }
    });

    std::vector<uint64_t> printed;
    const auto scramble = [&](const Instruction& instruction) {
      if (const llvm::CallInst* print = asPrint(instruction)) {
        const auto [value, bits, isSigned] = analyses.bitUse.printedBy(*print);
        printed.push_back(shown(*print, loop.valueOf(value).trunc(bits), isSigned));
      } else if (analyses.privateValues.contains(&instruction)) {
        const APInt noise = APInt(64, random()).trunc(widthOf(&instruction))
                            << analyses.bitUse.demandOf(&instruction);
        loop.replace(&instruction, loop.valueOf(&instruction) ^ noise);
        scrambled += printed.size() < wanted.size() && !noise.isZero() ? 1 : 0;
      }
    };
    loop.run(scramble, RandomLoop::IfUndefined::GoOn);
    printed.resize(wanted.size());
    ASSERT_EQ(printed, wanted) << "seed " << seed;
  }
  EXPECT_GT(scrambled, 10'000U) << "to demand every bit is trivially sound";
}

/// What `wiring` says that `instruction` gives.
APInt wired(const Instruction& instruction, const Wiring& wiring, const RandomLoop& loop) {
  const unsigned width = widthOf(&instruction);
  const APInt& operand = loop.valueOf(wiring.operand);
  const bool extendsSign = llvm::isa<llvm::SExtInst, llvm::AShrOperator>(instruction);
  switch (wiring.kind) {
    case Wiring::Kind::ShiftLeft:
      return operand << wiring.count;
    case Wiring::Kind::ShiftRight:
      return extendsSign ? operand.ashr(wiring.count) : operand.lshr(wiring.count);
    case Wiring::Kind::KeepLow:
      return operand.getLoBits(wiring.count);
    case Wiring::Kind::Invert:
      return ~operand;
    case Wiring::Kind::Concatenate:
      return operand.getLoBits(wiring.count) |
             (loop.valueOf(wiring.high).lshr(wiring.count) << wiring.count);
    default:
      return extendsSign ? operand.sext(width) : operand.zextOrTrunc(width);
  }
}

TEST(BitUse, WiringsGiveWhatTheirInstructionsGive) {
  std::map<Wiring::Kind, size_t> seen;
  for (unsigned seed = 0; seed < kLoops; ++seed) {
    RandomLoop loop(seed);
    const Analyses analyses(loop.module());
    loop.run([&](const Instruction& instruction) {
      const Wiring wiring = analyses.bitUse.wiringOf(&instruction);
      if (wiring.kind == Wiring::Kind::None) return;
      ++seen[wiring.kind];
      ASSERT_TRUE(wired(instruction, wiring, loop) == loop.valueOf(&instruction))
          << "seed " << seed << ": " << instruction.getOpcodeName();
    });
  }
  EXPECT_EQ(seen.size(), static_cast<size_t>(Wiring::Kind::Concatenate)) << "every kind occurs";
}

}  // namespace
}  // namespace secc::middle
