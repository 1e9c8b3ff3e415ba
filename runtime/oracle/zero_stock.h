#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <iterator>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {

/// Encryptions of 0, each given out once. Idle threads keep a stock that grows with the use so far,
/// and from the second batch on covers another like the last, so that a short run wastes little and
/// a long one seldom waits.
template <typename Zero>
class ZeroStock {
 public:
  using Make = std::function<std::vector<Zero>(size_t count)>;

  /// `make` is most efficient on a multiple of `lanes`, and may be called on several threads.
  ZeroStock(Make make, size_t lanes) : make_(std::move(make)), lanes_(lanes) { restock(); }

  /// Takes from the stock, and makes what is missing.
  std::vector<Zero> take(size_t count) {
    std::vector<Zero> zeros = takeUpTo(count);
    if (zeros.size() == count) return zeros;
    std::ranges::move(make_(sliceCount(count - zeros.size(), lanes_) * lanes_),
                      std::back_inserter(zeros));
    keep(std::span(zeros).subspan(count));
    zeros.resize(count);
    return zeros;
  }

  /// For when this side is about to wait.
  void restock() { idleWork_.resume(); }

  /// Adds `count` on this thread, if there are fewer than `wanted`. Says whether it did.
  bool addIfBelow(size_t wanted, size_t count) {
    if (const std::lock_guard lock(mutex_); stock_.size() >= wanted) return false;
    std::vector<Zero> zeros = make_(count);
    keep(zeros);
    return true;
  }

 private:
  static constexpr size_t kFullStock = 512;
  static constexpr size_t kMostVectorsInStep = 4;

  std::vector<Zero> takeUpTo(size_t count) {
    const std::lock_guard lock(mutex_);
    taken_ += count;
    target_ = std::min(kFullStock, lanes_ + std::max(taken_ / 16, taken_ > count ? count : 0));
    const auto first = stock_.end() - static_cast<ptrdiff_t>(std::min(count, stock_.size()));
    std::vector<Zero> zeros(std::make_move_iterator(first), std::make_move_iterator(stock_.end()));
    stock_.erase(first, stock_.end());
    return zeros;
  }

  void keep(std::span<Zero> zeros) {
    const std::lock_guard lock(mutex_);
    std::ranges::move(zeros, std::back_inserter(stock_));
  }

  size_t missingVectors() {
    const std::lock_guard lock(mutex_);
    return sliceCount(target_ - std::min(target_, stock_.size()), lanes_);
  }

  bool addSomeIfLow() noexcept {
    try {
      const size_t vectors = std::min(missingVectors(), kMostVectorsInStep);
      if (vectors == 0) return false;
      std::vector<Zero> zeros = make_(vectors * lanes_);
      keep(zeros);
      return true;
    } catch (const std::exception&) {
      return false;  // `take` will meet the same failure, where it can be reported.
    }
  }

  Make make_;
  size_t lanes_;
  std::mutex mutex_;
  std::vector<Zero> stock_;
  size_t taken_ = 0;
  size_t target_ = lanes_;
  IdleWork idleWork_{[this] { return addSomeIfLow(); }};  ///< Last, so that it stops first.
};

}  // namespace secc::runtime
