#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "middle/bounds/weighted_sum.h"
#include "middle/ir.h"
#include "support/interval.h"

namespace secc::middle {

/// What a rule takes for granted about one value of the predicated form. `Assumptions` decides.
struct Premise {
  enum Kind : uint8_t {
    Nothing,
    ExactTests,  ///< Every sign test that it depends on is of a bounded number.
    InRange,     ///< It is inside its range always, not only when it is live.
    SameNumber,  ///< Of an `Update`: where its condition holds, old and known are one plaintext.
  };

  Kind kind = Nothing;
  const Value* subject = nullptr;
};

/// How often a loop's header runs each time that `outer` does; without one, a function's entry.
struct Clock {
  const Clock* outer = nullptr;
  double iterations = 1;
};

/// Rules that bound each plaintext of a program by others, with cycles where the program has them.
struct BoundGraph {
  /// Stands for one number, so that a node less itself is 0.
  using Node = unsigned;

  enum class Kind : uint8_t {
    Range,      ///< In `ranges[b]`.
    Within,     ///< a, which is also in `ranges[b]`.
    Sum,        ///< `sums[b]`.
    OneOf,      ///< a or b.
    Product,    ///< a times b.
    Magnitude,  ///< |a|.
    Remainder,  ///< a - b if a >= b, else a.
    Join,       ///< One of `writes[b]`: a `phi` that closes no loop.
    LoopPhi,    ///< The same for one that does. Only this kind and the next close cycles.
    Store,      ///< 0, or one of `writes[b]`: memory, a parameter or a result.
  };

  struct Rule {
    Kind kind;
    Node a = 0;
    unsigned b = 0;
    Premise premise = {};
    Node otherwise = 0;  ///< Bounds the same number if the premise fails.
  };

  struct Write {
    Node value;
    const Clock* clock;
  };

  std::vector<Rule> rules;  ///< By node.
  std::deque<Interval> ranges;
  std::deque<WeightedSum> sums;
  std::deque<std::vector<Write>> writes;
};

/// For each node an interval inside ±2^`port::kPlaintextBits`, or none. Takes linear time.
std::vector<std::optional<Interval>> solve(const BoundGraph& graph,
                                           const std::function<bool(const Premise&)>& holds);

}  // namespace secc::middle
