#include "middle/bounds/bound_graph.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <cmath>

#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/ir/open_loops.h"

namespace secc::middle {
namespace {

struct Vertex {
  SmallVector<Vertex*, 2> sources;
  unsigned rank = 0;  ///< Above that of its sources, unless it closes a cycle.
  unsigned component = 0;
  bool keepsRule = true;  ///< Its premise holds.
};

}  // namespace
}  // namespace secc::middle

template <>
struct llvm::GraphTraits<secc::middle::Vertex*> {
  using NodeRef = secc::middle::Vertex*;
  using ChildIteratorType = NodeRef*;
  static NodeRef getEntryNode(NodeRef vertex) { return vertex; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->sources.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->sources.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace secc::middle {
namespace {

using Kind = BoundGraph::Kind;
using Node = BoundGraph::Node;
using Bound = std::optional<Interval>;

/// Times round a cycle before its growth is extrapolated.
constexpr unsigned kRounds = 8;

/// If the carriers of the cycle at hand widen by t, `bound` widens by `gain` t at most.
struct Estimate {
  Bound bound;
  double gain = 0;
};

double roundedUp(const mpz_class& magnitude) {
  return std::abs(magnitude.get_d()) * (bitLength(magnitude) > 32 ? 1 + 1e-9 : 1);
}

class Solver {
 public:
  Solver(const BoundGraph& graph, const std::function<bool(const Premise&)>& holds)
      : graph_(graph),
        vertices_(graph.rules.size()),
        bounds_(graph.rules.size()),
        gains_(graph.rules.size()) {
    llvm::append_range(root_.sources, llvm::make_pointer_range(vertices_));
    for (Node node = 0; node < vertices_.size(); ++node) {
      vertices_[node].keepsRule = holds(graph.rules[node].premise);
      if (!isCarrier(node)) link(node);
    }
    unsigned rank = 0;
    for (Vertex* vertex : llvm::post_order(&root_)) vertex->rank = rank++;
    for (Node node = 0; node < vertices_.size(); ++node) {
      if (isCarrier(node)) link(node);
    }
  }

  std::vector<Bound> run() && {
    unsigned count = 0;
    // Components come after all their sources.
    for (auto next = llvm::scc_begin(&root_); next->front() != &root_; ++next) {
      if (!next.hasCycle()) {
        evaluate(nodeOf(next->front()));
        continue;
      }
      Cycle cycle{++count};
      for (Vertex* vertex : *next) {
        vertex->component = count;
        (isCarrier(nodeOf(vertex)) ? cycle.carriers : cycle.others).push_back(nodeOf(vertex));
      }
      ensure(!cycle.carriers.empty(), "every cycle of values passes a loop, memory or a call");
      std::ranges::sort(cycle.others, {}, [&](Node node) { return vertices_[node].rank; });
      solveCycle(cycle);
    }
    return std::move(bounds_);
  }

 private:
  struct Cycle {
    unsigned component;
    std::vector<Node> carriers = {};
    std::vector<Node> others = {};
  };

  Node nodeOf(const Vertex* vertex) const { return vertex - vertices_.data(); }

  bool isCarrier(Node node) const {
    return graph_.rules[node].kind == Kind::LoopPhi || graph_.rules[node].kind == Kind::Store;
  }

  void link(Node node) {
    const BoundGraph::Rule& rule = graph_.rules[node];
    const auto add = [&](Node source) { vertices_[node].sources.push_back(&vertices_[source]); };
    if (!vertices_[node].keepsRule) return add(rule.otherwise);
    switch (rule.kind) {
      case Kind::Range:
        return;
      case Kind::Sum:
        for (const WeightedSum::Term& term : graph_.sums[rule.b].terms) add(term.atom);
        return;
      case Kind::OneOf:
      case Kind::Product:
      case Kind::Remainder:
        add(rule.a);
        return add(rule.b);
      case Kind::Within:
      case Kind::Magnitude:
        return add(rule.a);
      case Kind::Join:
      case Kind::LoopPhi:
      case Kind::Store:
        for (const BoundGraph::Write& write : graph_.writes[rule.b]) add(write.value);
    }
  }

  Estimate hullOfSources(Node node) const {
    Estimate result;
    if (graph_.rules[node].kind == Kind::Store) result.bound = Interval{};
    for (const Vertex* vertex : vertices_[node].sources) {
      const Node source = nodeOf(vertex);
      result.bound = result.bound ? result.bound->hull(*bounds_[source]) : bounds_[source];
      result.gain = std::max(result.gain, gains_[source]);
    }
    return result;
  }

  Estimate total(const WeightedSum& sum) const {
    Interval range{sum.constant, sum.constant};
    double gain = 0;
    for (const auto& [atom, factor] : sum.terms) {
      const Interval& term = *bounds_[atom];
      mpz_addmul(range.low.get_mpz_t(), (factor > 0 ? term.low : term.high).get_mpz_t(),
                 factor.get_mpz_t());
      mpz_addmul(range.high.get_mpz_t(), (factor > 0 ? term.high : term.low).get_mpz_t(),
                 factor.get_mpz_t());
      if (gains_[atom] != 0) gain += gains_[atom] * roundedUp(factor);
    }
    return {std::move(range), gain};
  }

  Estimate ofTwo(const BoundGraph::Rule& rule) const {
    const Interval& a = *bounds_[rule.a];
    const Interval& b = *bounds_[rule.b];
    if (rule.kind == Kind::Remainder) {
      return {a.hull({0, std::max<mpz_class>(a.high - b.low, 0)}), gains_[rule.a] + gains_[rule.b]};
    }
    if (gains_[rule.a] != 0 && gains_[rule.b] != 0) return {};
    return {a * b,
            gains_[rule.a] * roundedUp(b.magnitude()) + gains_[rule.b] * roundedUp(a.magnitude())};
  }

  Estimate estimate(Node node) const {
    const BoundGraph::Rule& rule = graph_.rules[node];
    if (!vertices_[node].keepsRule) return {bounds_[rule.otherwise], gains_[rule.otherwise]};
    if (llvm::any_of(vertices_[node].sources,
                     [&](const Vertex* source) { return !bounds_[nodeOf(source)]; })) {
      return rule.kind == Kind::Within ? Estimate{graph_.ranges[rule.b]} : Estimate{};
    }
    switch (rule.kind) {
      case Kind::Range:
        return {graph_.ranges[rule.b]};
      case Kind::Within:
        return {bounds_[rule.a]->clampedTo(graph_.ranges[rule.b]), gains_[rule.a]};
      case Kind::Sum:
        return total(graph_.sums[rule.b]);
      case Kind::Magnitude:
        return {Interval{0, bounds_[rule.a]->magnitude()}, gains_[rule.a]};
      case Kind::Product:
      case Kind::Remainder:
        return ofTwo(rule);
      default:
        return hullOfSources(node);
    }
  }

  void set(Node node, Estimate estimate) {
    const auto isTooWide = [](const mpz_class& end) {
      return bitLength(end) > port::kPlaintextBits;
    };
    if (estimate.bound && (isTooWide(estimate.bound->low) || isTooWide(estimate.bound->high)))
      estimate = {};
    bounds_[node] = std::move(estimate.bound);
    gains_[node] = estimate.gain;
  }

  void evaluate(Node node) { set(node, estimate(node)); }

  /// The most carriers of the cycle that one number can pass, one after the other.
  double stepsOf(const Cycle& cycle) const {
    llvm::SmallPtrSet<const Clock*, 4> loops;
    std::vector<const Clock*> clocks;
    for (const Node carrier : cycle.carriers) {
      const BoundGraph::Rule& rule = graph_.rules[carrier];
      for (const auto& [value, clock] : graph_.writes[rule.b]) {
        if (vertices_[value].component != cycle.component) continue;
        // The `phi` nodes of one header take their values at once.
        if (rule.kind == Kind::Store || loops.insert(clock).second) clocks.push_back(clock);
      }
    }
    // A cycle of `phi` nodes alone starts afresh whenever its outermost loop does.
    const bool isLocal = clocks.size() == loops.size();
    double steps = 0;
    for (const Clock* clock : clocks) {
      double iterations = 1;
      double counted = 1;
      for (; clock != nullptr; clock = clock->outer) {
        iterations = std::min(iterations * clock->iterations, ir::kMostIterations);
        if (!isLocal || loops.contains(clock)) counted = iterations;
      }
      steps += counted;
    }
    return std::min(steps, ir::kMostIterations);
  }

  /// Takes every carrier one step on. Gives the farthest that an end moved, and the largest gain.
  Estimate advance(const Cycle& cycle) {
    for (const Node node : cycle.others) evaluate(node);
    std::vector<Estimate> written;
    for (const Node carrier : cycle.carriers) written.push_back(estimate(carrier));
    Estimate growth{Interval{}};
    for (const auto& [carrier, next] : llvm::zip(cycle.carriers, written)) {
      Bound& held = bounds_[carrier];
      if (!next.bound) return {};
      mpz_class& farthest = growth.bound->high;
      farthest = std::max<mpz_class>(
          {farthest, held->low - next.bound->low, next.bound->high - held->high});
      growth.gain = std::max(growth.gain, next.gain);
      held = held->hull(*next.bound);
    }
    return growth;
  }

  /// One step widens by t' = d + g t, so n steps widen by d (1 + g + ... + g^(n-1)).
  static std::optional<mpz_class> extrapolated(const Estimate& growth, double steps) {
    if (!growth.bound) return std::nullopt;
    const mpz_class& first = growth.bound->high;
    if (first == 0 || growth.gain <= 1) return first * mpz_class(steps);
    const double factor = 2 * std::pow(growth.gain, steps - 1) * (1 + 1e-6);
    if (factor > std::ldexp(1, port::kPlaintextBits)) return std::nullopt;
    return first * mpz_class(factor);
  }

  void solveCycle(const Cycle& cycle) {
    for (const Node carrier : cycle.carriers) set(carrier, {Interval{}, 1});
    // The first round only brings in what comes from outside.
    double steps = stepsOf(cycle) + 1;
    Estimate growth = advance(cycle);
    for (unsigned round = 1; round < kRounds && steps > 1; ++round, --steps) {
      if (!growth.bound || growth.bound->high == 0) break;
      growth = advance(cycle);
    }
    const std::optional<mpz_class> more =
        growth.bound && steps == 1 ? mpz_class(0) : extrapolated(growth, steps);
    for (const Node carrier : cycle.carriers) {
      set(carrier, more ? Estimate{*bounds_[carrier] + Interval{-*more, *more}} : Estimate{});
    }
    for (const Node node : cycle.others) evaluate(node);
  }

  const BoundGraph& graph_;
  std::vector<Vertex> vertices_;  ///< By node, as are the next two.
  std::vector<Bound> bounds_;
  std::vector<double> gains_;
  Vertex root_;
};

}  // namespace

std::vector<Bound> solve(const BoundGraph& graph,
                         const std::function<bool(const Premise&)>& holds) {
  return Solver(graph, holds).run();
}

}  // namespace secc::middle
