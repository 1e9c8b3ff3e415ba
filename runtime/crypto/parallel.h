#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace secc::runtime {

/// While it lives, the whole runtime uses at most `threads` threads; 0 means all cores.
class ThreadLimit {
 public:
  explicit ThreadLimit(unsigned threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

/// How many threads the runtime may use now.
unsigned threadCount();

/// Calls `body` for each index below `count`, on all allowed threads, and passes on what it throws.
/// A thread takes about `grain` indices at a time. Throws `RunError` if a thread cannot start.
void parallelFor(size_t count, const std::function<void(size_t)>& body, size_t grain = 1);

/// A run of consecutive indices.
struct Slice {
  size_t first = 0;
  size_t size = 0;

  template <typename Items>
  auto of(Items& items) const {
    return std::span(items).subspan(first, size);
  }
};

/// The indices below `count`, cut into slices of `size`; the last may be shorter.
inline size_t sliceCount(size_t count, size_t size) {
  return (count + size - 1) / size;
}
inline Slice sliceAt(size_t index, size_t count, size_t size) {
  return {index * size, std::min(size, count - index * size)};
}

/// Calls `body` for each such slice, like `parallelFor`.
void parallelForSlices(size_t count, size_t size, const std::function<void(Slice)>& body);

/// Work for threads that have nothing else to do. With a single thread it never runs.
class IdleWork {
 public:
  /// `step` does a short piece, perhaps on several threads at once, and says whether to go on.
  /// It must not throw.
  explicit IdleWork(std::function<bool()> step);
  /// Waits for the steps that have begun.
  ~IdleWork();
  IdleWork(const IdleWork&) = delete;
  IdleWork& operator=(const IdleWork&) = delete;

  /// Starts calling `step`, or starts again after it has declined. Throws like `parallelFor`.
  void resume();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace secc::runtime
