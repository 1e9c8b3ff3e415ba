// Holds random decision diagrams to their truth tables.

#include "middle/reductions/diagrams.h"

#include <gtest/gtest.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LLVMContext.h>

#include <array>
#include <map>
#include <random>

namespace secc::middle {
namespace {

/// Bit r is the condition's value where atom k is bit k of r.
using Table = uint16_t;
constexpr std::array<Table, 4> kAtomTables = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};

Table tableOf(const Diagrams& diagrams, Diagrams::Node node) {
  const auto [atom, ifTrue, ifFalse, leaf] = diagrams[node];
  if (leaf != nullptr) return node == Diagrams::kTrue ? 0xFFFF : 0;
  return (kAtomTables.at(atom) & tableOf(diagrams, ifTrue)) |
         (~kAtomTables.at(atom) & tableOf(diagrams, ifFalse));
}

TEST(Diagrams, AgreeWithTruthTablesAndHaveOneNodeForEach) {
  llvm::LLVMContext context;
  Diagrams diagrams(context);
  std::vector<Diagrams::Node> nodes = {Diagrams::kFalse, Diagrams::kTrue};
  for (unsigned atom = 0; atom < kAtomTables.size(); ++atom) nodes.push_back(diagrams.test(atom));
  std::map<Table, Diagrams::Node> byTable;
  std::mt19937 random(1);
  const auto table = [&](Diagrams::Node node) { return tableOf(diagrams, node); };
  for (int round = 0; round < 300; ++round) {
    const Diagrams::Node a = nodes[random() % nodes.size()];
    const Diagrams::Node b = nodes[random() % nodes.size()];
    const Diagrams::Node c = nodes[random() % nodes.size()];
    const Diagrams::Node chosen = nodes.emplace_back(diagrams.choose(a, diagrams.negate(b), c));
    EXPECT_EQ(table(chosen), Table((table(a) & ~table(b)) | (~table(a) & table(c))));
    EXPECT_EQ(byTable.try_emplace(table(chosen), chosen).first->second, chosen);
    EXPECT_EQ(diagrams.implies(a, b), (table(a) & ~table(b)) == 0);
    EXPECT_EQ(table(diagrams.within(a, b)) & table(a), table(b) & table(a));

    const Table upper = table(a) >> 8U;
    const Table either = upper | (table(a) & 0xFFU);
    EXPECT_EQ(table(diagrams.given(a, 3, true)), upper * 0x101);
    EXPECT_EQ(table(diagrams.possibly(a, [](auto atom) { return atom == 3; })), either * 0x101);
  }
  EXPECT_FALSE(diagrams.isExhausted());
  EXPECT_GT(byTable.size(), 50U);
}

TEST(Diagrams, MakeOneNodeOfTwoSpellingsOfAChoice) {
  llvm::LLVMContext context;
  Diagrams diagrams(context);
  const auto number = [&](unsigned value) {
    return diagrams.leaf(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value));
  };
  const Diagrams::Node p = diagrams.test(0);
  const Diagrams::Node q = diagrams.test(1);
  const Diagrams::Node nested =
      diagrams.choose(q, diagrams.choose(p, number(5), number(7)), number(7));
  EXPECT_EQ(nested, diagrams.choose(diagrams.both(p, q), number(5), number(7)));
  EXPECT_EQ(diagrams.leavesOf(nested).size(), 2U);
  EXPECT_EQ(diagrams.within(p, nested), diagrams.choose(q, number(5), number(7)));
}

TEST(Diagrams, GiveUpOnAConditionThatGrowsExponentially) {
  constexpr unsigned kPairs = 24;
  llvm::LLVMContext context;
  Diagrams diagrams(context);
  Diagrams::Node any = Diagrams::kFalse;
  for (unsigned atom = 0; atom < kPairs; ++atom)
    any = diagrams.either(any, diagrams.both(diagrams.test(atom), diagrams.test(kPairs + atom)));
  EXPECT_TRUE(diagrams.isExhausted());
}

}  // namespace
}  // namespace secc::middle
