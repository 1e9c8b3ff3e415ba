#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <exception>

#include "driver/api/steps.h"

namespace secc::api {
namespace {

constexpr size_t kLargestStack = 1024 * kMebibyte;
constexpr size_t kSmallestStack = 8 * kMebibyte;

size_t firstStackSize() {
  constexpr rlim_t kShareOfAddressSpace = 8;
  rlimit limit{};
  if (::getrlimit(RLIMIT_AS, &limit) != 0) return kLargestStack;
  const rlim_t share = limit.rlim_cur / kShareOfAddressSpace / kMebibyte * kMebibyte;
  return std::min<rlim_t>(kLargestStack, share);
}

/// False if there is no room for such a stack.
bool runOnThread(size_t stackSize, std::function<void()>& task) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stackSize);
  pthread_t thread{};
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  const bool hasStarted = ::pthread_create(&thread, &attributes, start, &task) == 0;
  ::pthread_attr_destroy(&attributes);
  if (hasStarted) ::pthread_join(thread, nullptr);
  return hasStarted;
}

}  // namespace

void onLargeStack(const std::function<void()>& action) {
  std::exception_ptr failure;
  std::function<void()> task = [&] {
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  size_t size = firstStackSize();
  while (size >= kSmallestStack && !runOnThread(size, task)) size /= 2;
  if (size < kSmallestStack) task();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace secc::api
