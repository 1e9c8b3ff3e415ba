#pragma once

#include <cstddef>
#include <functional>
#include <memory>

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
/// A thread takes about `grain` indices at a time.
void parallelFor(size_t count, const std::function<void(size_t)>& body, size_t grain = 1);

}  // namespace secc::runtime
