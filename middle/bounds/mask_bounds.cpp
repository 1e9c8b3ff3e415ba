#include "middle/bounds/mask_bounds.h"

#include <llvm/Analysis/LoopInfo.h>

#include "support/ir/big_numbers.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using Kind = BoundGraph::Kind;

constexpr size_t kMostParts = 6;

/// A dropped assumption seldom breaks another. After this many solutions, all are dropped.
constexpr unsigned kMostSolutions = 6;

}  // namespace

MaskBounds::MaskBounds(Module& module, const Analyses& analyses)
    : openRanges_(module, analyses.carriers, &analyses.privateValues),
      loops_(openRanges_.loops()),
      assumptions_(module, analyses, openRanges_),
      overflows_(module, analyses, openRanges_) {
  // Now, while the module has only its old calls.
  for (const Function& function : definitionsIn(module)) clockOf(nullptr, function);
}

Interval MaskBounds::ofOpen(const Value* value, const BasicBlock& block, bool isSigned) const {
  return ir::toInterval(openRanges_.at(value, block.back()), isSigned);
}

// Numbers.

MaskBounds::Node MaskBounds::add(const BoundGraph::Rule& rule, bool isBit) {
  graph_.rules.push_back(rule);
  isBit_.push_back(isBit);
  return graph_.rules.size() - 1;
}

unsigned MaskBounds::keep(const Interval& range) {
  graph_.ranges.push_back(range);
  return graph_.ranges.size() - 1;
}

MaskBounds::Node MaskBounds::inside(const Interval& range) {
  return add({Kind::Range, 0, keep(range)}, range.low >= 0 && range.high <= 1);
}

bool MaskBounds::isAlwaysBit(const AffineExpr& form) const {
  const auto& [constant, terms] = form.parts();
  if (terms.empty()) return constant == 0 || constant == 1;
  if (terms.size() > 1 || !isBit_[terms[0].atom]) return false;
  return (constant == 0 && terms[0].factor == 1) || (constant == 1 && terms[0].factor == -1);
}

MaskBounds::Node MaskBounds::nodeOf(const AffineExpr& form) {
  if (form.parts().isOneAtom()) return form.parts().terms[0].atom;
  graph_.sums.push_back(form.parts());
  return add({Kind::Sum, 0, static_cast<unsigned>(graph_.sums.size() - 1)}, isAlwaysBit(form));
}

AffineExpr MaskBounds::shortened(AffineExpr form) {
  if (form.parts().terms.size() > kMostParts) form.setParts(WeightedSum::of(nodeOf(form)));
  return form;
}

AffineExpr MaskBounds::withRule(AffineExpr form, BoundGraph::Rule rule, Premise::Kind premise) {
  const bool keepsBits = rule.kind == Kind::OneOf || rule.kind == Kind::Product;
  const bool isBit = premise == Premise::Nothing ? keepsBits && isBit_[rule.a] && isBit_[rule.b]
                                                 : isAlwaysBit(form);
  if (premise != Premise::Nothing) {
    rule.premise = {premise, subject_};
    rule.otherwise = rule.kind == Kind::Within ? rule.a : nodeOf(form);
  }
  form.setParts(WeightedSum::of(add(rule, isBit)));
  return form;
}

AffineExpr MaskBounds::promised(AffineExpr form, const Interval& live) {
  if (form.isConstant() || isAlwaysBit(form)) return form;
  const BoundGraph::Rule rule{Kind::Within, nodeOf(form), keep(live)};
  return withRule(std::move(form), rule, Premise::InRange);
}

AffineExpr MaskBounds::constructed(AffineExpr form, const Interval& live) {
  if (form.isConstant() || isAlwaysBit(form)) return form;
  return withRule(std::move(form), {Kind::Range, 0, keep(live)}, Premise::InRange);
}

AffineExpr MaskBounds::related(AffineExpr form, Kind kind, const AffineExpr& a, const AffineExpr& b,
                               Premise::Kind premise) {
  if (form.isConstant()) return form;
  return withRule(std::move(form), {kind, nodeOf(a), nodeOf(b)}, premise);
}

void MaskBounds::expectToFit(const AffineExpr& form, unsigned width, bool isSigned) {
  // A constant keeps no live range for a later check to test, so its operation is checked itself.
  const Interval constant{form.constant(), form.constant()};
  if (form.isConstant() && !Interval::ofType(width, isSigned).contains(constant)) return;
  if (isSigned && overflows_.mayHaveOverflowed(subject_))
    overflows_.noteResult(subject_, nodeOf(form));
  if (assumptions_.leaveToBounds(subject_, isSigned))
    expectations_.push_back({subject_, nodeOf(form), width, isSigned});
}

// Carriers.

const Clock* MaskBounds::clockOf(const llvm::Loop* loop, const Function& function) {
  std::unique_ptr<Clock>& slot =
      clocks_[loop != nullptr ? static_cast<const void*>(loop) : &function];
  if (slot != nullptr) return slot.get();
  // A recursive call sees this upper bound.
  slot = std::make_unique<Clock>(nullptr, ir::kMostIterations);
  Clock& clock = *slot;
  if (loop == nullptr) {
    clock.iterations = callsOf(function);
  } else {
    clock = {clockOf(loop->getParentLoop(), function),
             loops_.iterationsOf(*loop, [&](const Value* value) { return openRanges_.of(value); })};
  }
  return &clock;
}

double MaskBounds::runsOf(const BasicBlock& block) {
  double iterations = 1;
  for (const Clock* clock = clockOf(loops_.loopOf(block), *block.getParent()); clock != nullptr;
       clock = clock->outer) {
    iterations *= clock->iterations;
  }
  return std::min(iterations, ir::kMostIterations);
}

double MaskBounds::callsOf(const Function& function) {
  double calls = 0;
  for (const User* call : function.users()) calls += runsOf(*cast<Instruction>(call)->getParent());
  return std::clamp(calls, 1.0, ir::kMostIterations);
}

MaskBounds::Node MaskBounds::carrierNode(const Value* carrier) {
  const auto [found, isNew] = carriers_.try_emplace(carrier);
  if (!isNew) return found->second;
  Kind kind = Kind::Store;
  if (const auto* phi = dyn_cast<PHINode>(carrier)) {
    const llvm::Loop* loop = loops_.loopOf(*phi->getParent());
    kind = loop != nullptr && loop->getHeader() == phi->getParent() ? Kind::LoopPhi : Kind::Join;
  }
  graph_.writes.emplace_back();
  return found->second = add({kind, 0, static_cast<unsigned>(graph_.writes.size() - 1)});
}

MaskBounds::Node MaskBounds::read(const Value* carrier) {
  // Two reads may give two numbers.
  const Node node = carrierNode(carrier);
  return add({Kind::OneOf, node, node});
}

void MaskBounds::write(const Value* carrier, const AffineExpr& form, const BasicBlock& block) {
  const auto* phi = dyn_cast<PHINode>(carrier);
  const BoundGraph::Write write{
      nodeOf(form),
      clockOf(loops_.loopOf(phi != nullptr ? *phi->getParent() : block), *block.getParent())};
  const Node node = carrierNode(carrier);
  graph_.writes[graph_.rules[node].b].push_back(write);
}

void MaskBounds::write(const Value* carrier, const Interval& range) {
  const BoundGraph::Write write{inside(range), nullptr};
  const Node node = carrierNode(carrier);
  graph_.writes[graph_.rules[node].b].push_back(write);
}

// Requests.

MaskBounds::Node MaskBounds::addTest(Instruction& test, const AffineExpr& x, const AffineExpr& y) {
  Request& request = requests_[&test];
  request = {nodeOf(x), std::nullopt};
  if (y.isConstant()) return inside(Interval{}.hull({y.constant(), y.constant()}));
  request[1] = nodeOf(y);
  return add({Kind::OneOf, *request[1], nodeOf(0)}, isAlwaysBit(y));
}

MaskBounds::Node MaskBounds::addProduct(Instruction& product, const AffineExpr& x,
                                        const AffineExpr& y) {
  const Node a = nodeOf(x);
  const Node b = nodeOf(y);
  requests_[&product] = {a, b};
  return add({Kind::Product, a, b}, isBit_[a] && isBit_[b]);
}

MaskBounds::Node MaskBounds::addField(Instruction& field, const AffineExpr& x, unsigned width) {
  addOperand(field, x);
  return inside(Interval::ofUnsigned(width));
}

void MaskBounds::addOperand(Instruction& call, const AffineExpr& value) {
  requests_[&call] = {nodeOf(value)};
}

void MaskBounds::addFault(Instruction& fault) {
  ir::setBounds(fault, {port::Bound::below(bitLength(mpz_class(runsOf(*fault.getParent()))))});
}

void MaskBounds::useTest(const Value* test) {
  const Request& request = requests_.find(cast<Instruction>(test))->second;
  expectations_.push_back({subject_, *request.front()});
}

bool MaskBounds::dropRefuted(const std::vector<std::optional<Interval>>& bounds) {
  bool hasDropped = false;
  for (const auto& [subject, node, width, isSigned] : expectations_) {
    if (width == 0) {
      if (!bounds[node]) hasDropped = assumptions_.dropTests(subject) || hasDropped;
    } else if (!bounds[node] || !Interval::ofType(width, isSigned).contains(*bounds[node])) {
      hasDropped = assumptions_.dropRange(subject) || hasDropped;
    }
  }
  return hasDropped;
}

// By induction over a run: if the bounds derived from the premises confirm them all, none fails.
OverflowChecks MaskBounds::finish() {
  if (requests_.empty() && !overflows_.needsBounds()) return overflows_.finish({});
  assumptions_.start();
  std::vector<std::optional<Interval>> bounds;
  for (unsigned count = 1;; ++count) {
    if (count == kMostSolutions) assumptions_.dropAll();
    bounds = solve(graph_, [&](const Premise& premise) { return assumptions_.holds(premise); });
    if (count == kMostSolutions || !dropRefuted(bounds)) break;
  }
  for (const auto& [call, request] : requests_) {
    std::vector<port::Bound> found;
    for (const std::optional<Node>& operand : request) {
      if (!operand) {
        found.push_back(port::Bound::open());
      } else {
        const std::optional<Interval>& bound = bounds[*operand];
        found.push_back(bound ? port::Bound::below(bound->magnitudeBits()) : port::Bound::none());
      }
    }
    ir::setBounds(*call, found);
  }
  return overflows_.finish(bounds);
}

}  // namespace secc::middle
