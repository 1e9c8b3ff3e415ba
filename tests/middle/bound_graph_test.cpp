// The solver of bounds, on graphs whose answers are known.

#include "middle/bounds/bound_graph.h"

#include <gtest/gtest.h>

namespace secc::middle {
namespace {

class BoundSolver : public testing::Test {
 protected:
  using Kind = BoundGraph::Kind;
  using Node = BoundGraph::Node;

  Node add(const BoundGraph::Rule& rule) {
    graph_.rules.push_back(rule);
    return graph_.rules.size() - 1;
  }

  Node range(int low, int high) {
    graph_.ranges.push_back({low, high});
    return add({Kind::Range, 0, static_cast<unsigned>(graph_.ranges.size() - 1)});
  }

  /// factor * first + second.
  Node sum(int factor, Node first, Node second) {
    WeightedSum& total = graph_.sums.emplace_back();
    total.terms = {{first, factor}, {second, 1}};
    return add({Kind::Sum, 0, static_cast<unsigned>(graph_.sums.size() - 1)});
  }

  /// A value that starts at `first`, and becomes `next` of itself in each of so many iterations.
  Node loop(Node first, double iterations, const std::function<Node(Node)>& next) {
    const Clock& clock = clocks_.emplace_back(Clock{nullptr, iterations});
    std::vector<BoundGraph::Write>& writes = graph_.writes.emplace_back();
    const Node phi = add({Kind::LoopPhi, 0, static_cast<unsigned>(graph_.writes.size() - 1)});
    writes = {{first, &clock}, {next(phi), &clock}};
    return phi;
  }

  std::string boundOf(Node node, bool premisesHold = true) const {
    const std::optional<Interval> bound = solve(graph_, [&](const Premise& premise) {
      return premisesHold || premise.kind == Premise::Nothing;
    })[node];
    return bound ? bound->low.get_str() + " to " + bound->high.get_str() : "none";
  }

 private:
  BoundGraph graph_;
  std::deque<Clock> clocks_;
};

TEST_F(BoundSolver, FollowsEachRule) {
  const Node a = range(-3, 10);
  const Node b = range(4, 6);
  EXPECT_EQ(boundOf(sum(-2, a, b)), "-16 to 12");
  EXPECT_EQ(boundOf(add({Kind::Product, a, b})), "-18 to 60");
  EXPECT_EQ(boundOf(add({Kind::OneOf, b, range(20, 21)})), "4 to 21");
  EXPECT_EQ(boundOf(add({Kind::Magnitude, a})), "0 to 10");
  EXPECT_EQ(boundOf(add({Kind::Remainder, range(5, 9), b})), "0 to 9");
}

TEST_F(BoundSolver, FallsBackWhereAPremiseFails) {
  const Node choice =
      add({Kind::OneOf, range(0, 1), range(2, 3), {Premise::InRange}, range(-9, 9)});
  EXPECT_EQ(boundOf(choice), "0 to 3");
  EXPECT_EQ(boundOf(choice, false), "-9 to 9");
}

TEST_F(BoundSolver, KeepsAMaximumInsideItsInputs) {
  const Node x = range(-100, 100);
  EXPECT_EQ(boundOf(loop(x, 1e9, [&](Node best) { return add({Kind::OneOf, best, x}); })),
            "-100 to 100");
}

TEST_F(BoundSolver, BoundsASumByItsIterations) {
  const Node x = range(0, 5);
  const auto addsX = [&](Node total) { return sum(1, total, x); };
  EXPECT_EQ(boundOf(loop(range(0, 0), 3, addsX)), "0 to 20");
  // Past its first rounds, the solver widens both ends by the growth that it has seen.
  EXPECT_EQ(boundOf(loop(range(0, 0), 1000, addsX)), "-4970 to 5010");
}

TEST_F(BoundSolver, GivesNoBoundToWhatOutgrowsAPlaintext) {
  const Node bit = range(0, 1);
  const auto doubles = [&](Node total) { return sum(2, total, bit); };
  EXPECT_NE(boundOf(loop(bit, 100, doubles)), "none");
  EXPECT_EQ(boundOf(loop(bit, 200, doubles)), "none");
  EXPECT_EQ(boundOf(loop(range(2, 2), 100, [&](Node x) { return add({Kind::Product, x, x}); })),
            "none");
}

}  // namespace
}  // namespace secc::middle
