#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <future>
#include <system_error>

#include "driver/api/steps.h"

namespace secc::api {
namespace {

constexpr size_t kLargestStack = 1024 * kMebibyte;

/// A stack counts against a limit on the address space, of which it takes only an eighth.
size_t stackSize() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &limit);
  return std::min<rlim_t>(kLargestStack, limit.rlim_cur / 8);
}

}  // namespace

void onLargeStack(const std::function<void()>& action) {
  std::packaged_task<void()> task(action);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stackSize());
  pthread_t thread{};
  const int error = ::pthread_create(&thread, &attributes, start, &task);
  ::pthread_attr_destroy(&attributes);
  if (error != 0)
    throw RunError("cannot start a thread: " + std::generic_category().message(error));
  ::pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace secc::api
