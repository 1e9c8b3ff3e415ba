#include "backend/native/run_native.h"

#include <dlfcn.h>
#include <llvm/IR/DebugInfo.h>

#include <csetjmp>
#include <cstdlib>
#include <exception>
#include <memory>
#include <random>
#include <vector>

#include "backend/native/jit/jit.h"
#include "support/error.h"

namespace secc::backend {
namespace {

/// One run. Exceptions cannot pass through the generated code, so it is left by `longjmp`.
struct Run {
  port::PlainHost& host;
  std::mt19937_64 draws;
  std::vector<std::unique_ptr<void, void (*)(void*)>> allocations = {};
  std::exception_ptr failure = nullptr;
  std::jmp_buf end = {};
};

thread_local Run* currentRun = nullptr;

/// With `calloc`, so that only the cells that are touched take room.
int64_t allocate(Run& run, int64_t cells) {
  void* start = std::calloc(cells + 1, sizeof(int64_t));
  if (start == nullptr) throw std::bad_alloc();
  run.allocations.emplace_back(start, std::free);
  return reinterpret_cast<intptr_t>(start);
}

/// Gives nothing if the run is over.
std::optional<port::Number> answer(Run& run, Service service, port::Number number) noexcept {
  const auto argument = static_cast<int64_t>(number);
  try {
    switch (service) {
      case Service::Read:
        return run.host.read();
      case Service::Random:
        return run.draws();
      case Service::Allocate:
        return allocate(run, argument);
      case Service::Print:
        run.host.print(argument);
        return 0;
      case Service::Value:
        run.host.value(number);
        return 0;
      case Service::Fault:
        run.host.fault(argument);
        break;
      case Service::Exit:
        run.host.exit(argument);
        break;
    }
  } catch (...) {
    run.failure = std::current_exception();
  }
  return std::nullopt;
}

/// LLVM calls a library for this.
unsigned __int128 divideWide(unsigned __int128 dividend, unsigned __int128 divisor) {
  return dividend / divisor;
}

port::Number serve(int64_t service, port::Number argument) {
  const std::optional<port::Number> result =
      answer(*currentRun, static_cast<Service>(service), argument);
  if (!result) std::longjmp(currentRun->end, 1);
  return *result;
}

void enter(void (*entry)(), Run& run) {
  currentRun = &run;
  if (setjmp(run.end) == 0) entry();
  currentRun = nullptr;
}

}  // namespace

void runNative(ir::Program& program, port::PlainHost& host, uint64_t seed) {
  makeNative(program);
  llvm::StripDebugInfo(*program.module);
  JitRequest request{ir::toText(program),
                     std::string(ir::kEntryName),
                     {{kServiceName, reinterpret_cast<void*>(serve)},
                      {"__udivti3", reinterpret_cast<void*>(divideWide)}}};
  void* library = dlopen("libsecc-jit.so", RTLD_LAZY);
  if (library == nullptr) throw RunError(std::string("--plain cannot load its JIT: ") + dlerror());
  reinterpret_cast<decltype(&seccJit)>(dlsym(library, "seccJit"))(request);
  if (request.lacksMemory) throw RunError("out of memory");
  if (!request.failure.empty()) throw InternalError("the JIT failed: " + request.failure);

  Run run{host, std::mt19937_64(seed)};
  enter(request.entry, run);
  if (run.failure) std::rethrow_exception(run.failure);
}

}  // namespace secc::backend
