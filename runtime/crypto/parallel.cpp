#include "runtime/crypto/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <system_error>
#include <typeinfo>
#include <utility>
#include <vector>

#include "support/error.h"

namespace secc::runtime {
namespace {

[[noreturn]] void failToStartThread(const std::string& reason) {
  throw RunError("a thread could not start (" + reason + "); `--threads 1` needs none");
}

/// Starts as many threads as TBB will, all alive at once, and ends them again.
void rehearseThreads(size_t count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(
      &attributes, tbb::global_control::active_value(tbb::global_control::thread_stack_size));
  std::mutex gate;
  const auto passGate = [](void* mutex) -> void* {
    const std::lock_guard lock(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  std::vector<pthread_t> threads(count);
  size_t started = 0;
  int error = 0;
  gate.lock();
  while (started < count &&
         (error = pthread_create(&threads[started], &attributes, passGate, &gate)) == 0) {
    ++started;
  }
  gate.unlock();
  while (started > 0) pthread_join(threads[--started], nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) failToStartThread(std::generic_category().message(error));
}

/// Does what may make TBB start threads. It starts most of them from other workers, where a failure
/// ends the process, hence the rehearsal. On this thread it throws a bare `std::runtime_error`.
template <typename Action>
void startingThreads(const Action& action) {
  static std::atomic<unsigned> rehearsed = 1;
  if (const unsigned threads = threadCount(); threads > rehearsed) {
    rehearseThreads(threads - rehearsed);
    rehearsed = threads;
  }
  try {
    action();
  } catch (const std::runtime_error& error) {
    if (typeid(error) != typeid(std::runtime_error)) throw;
    failToStartThread(error.what());
  }
}

}  // namespace

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(unsigned threads) {
  if (threads == 0) return;
  control_ = std::make_unique<Control>(tbb::global_control::max_allowed_parallelism,
                                       std::min(threads, threadCount()));
}

ThreadLimit::~ThreadLimit() = default;

unsigned threadCount() {
  return std::min<size_t>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
      tbb::this_task_arena::max_concurrency());
}

void parallelFor(size_t count, const std::function<void(size_t)>& body, size_t grain) {
  using Range = tbb::blocked_range<size_t>;
  const auto runRange = [&](const Range& range) {
    for (size_t index = range.begin(); index != range.end(); ++index) body(index);
  };
  const Range all(0, count, grain);
  if (count <= grain) {
    runRange(all);
  } else {
    startingThreads([&] { tbb::parallel_for(all, runRange, tbb::simple_partitioner()); });
  }
}

void parallelForSlices(size_t count, size_t size, const std::function<void(Slice)>& body) {
  parallelFor(sliceCount(count, size), [&](size_t index) { body(sliceAt(index, count, size)); });
}

struct IdleWork::State {
  explicit State(std::function<bool()> work) : step(std::move(work)) {
    arena.initialize();  // Else the destructor might, and run out of memory where it cannot throw.
  }

  /// One task a step, so that between steps the thread can leave for more urgent work.
  void enqueueStep() {
    arena.enqueue(tasks.defer([this] {
      if (!stopping && step()) {
        enqueueStep();
      } else {
        --running;
      }
    }));
  }

  std::function<bool()> step;
  const unsigned spareThreads = threadCount() - 1;
  std::atomic<unsigned> running = 0;
  std::atomic<bool> stopping = false;
  tbb::task_arena arena{static_cast<int>(spareThreads) + 1, 1, tbb::task_arena::priority::low};
  tbb::task_group tasks;
};

IdleWork::IdleWork(std::function<bool()> step) : state_(std::make_unique<State>(std::move(step))) {}

IdleWork::~IdleWork() {
  state_->stopping = true;
  state_->arena.execute([this] { state_->tasks.wait(); });
}

void IdleWork::resume() {
  for (unsigned running = state_->running; running < state_->spareThreads; ++running) {
    startingThreads([this] {
      ++state_->running;
      state_->enqueueStep();
    });
  }
}

}  // namespace secc::runtime
