#pragma once

#include <cstdint>

namespace secc::middle {

/// How much code was written, and how much work that took.
struct Effort {
  uint64_t privateWork = 0;  ///< Roughly, G calls.
  uint64_t openWork = 0;     ///< Open operations left for run time.
  uint64_t constantStores = 0;
  uint64_t steps = 0;  ///< Source instructions interpreted.

  uint64_t size() const { return privateWork + 8 * openWork + constantStores; }

  Effort operator-(const Effort& start) const {
    return {privateWork - start.privateWork, openWork - start.openWork,
            constantStores - start.constantStores, steps - start.steps};
  }
  Effort operator*(uint64_t times) const {
    return {privateWork * times, openWork * times, constantStores * times, steps * times};
  }
};

/// Decides what may be unrolled or inlined. All that is spent, on attempts that are given up too,
/// is at most a constant plus a multiple of the program's size, so compile time stays linear.
class Budget {
 public:
  explicit Budget(uint64_t programSize)
      : mostCode_(5 * kMostSize + 8 * programSize), mostWork_(8 * kMostSteps + 100 * programSize) {}

  Effort& spent() { return spent_; }

  /// Takes back the code that was written since `start`; the work stays spent.
  void discardSince(const Effort& start) {
    wasted_ += 8 * (spent_ - start).size();
    spent_ = {start.privateWork, start.openWork, start.constantStores, spent_.steps};
  }

  bool allowsAttempts() const { return spent_.size() < 2 * mostCode_ && work() < 2 * mostWork_; }

  /// Whether one loop or call may expand into this much. Only private work gains from expansion,
  /// so without any the code must all but vanish.
  bool allows(const Effort& effort) const {
    const bool isScarce = spent_.size() > mostCode_ || work() > mostWork_;
    const uint64_t share = isScarce ? kScarceShare : 1;
    if (effort.steps > kMostSteps / share || effort.size() > kMostSize / share) return false;
    return effort.privateWork > 0 ||
           (effort.openWork <= kMostOpenWork && effort.constantStores <= kMostConstantStores);
  }

 private:
  static constexpr uint64_t kMostSize = 24'000;
  static constexpr uint64_t kMostSteps = 600'000;
  static constexpr uint64_t kMostOpenWork = 48;
  static constexpr uint64_t kMostConstantStores = 2048;
  static constexpr uint64_t kScarceShare = 64;

  uint64_t work() const { return spent_.steps + wasted_; }

  uint64_t mostCode_;
  uint64_t mostWork_;
  uint64_t wasted_ = 0;
  Effort spent_;
};

}  // namespace secc::middle
