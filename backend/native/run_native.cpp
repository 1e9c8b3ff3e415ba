#include "backend/native/run_native.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

#include <csetjmp>
#include <cstdlib>
#include <exception>
#include <memory>
#include <random>
#include <vector>

#include "support/error.h"

namespace secc::backend {
namespace {

/// Past this size, optimising the machine code takes longer than most runs.
constexpr unsigned kMostInstructionsToOptimise = 20'000;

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

/// Takes a failure of the JIT, which may be the machine's and not ours.
std::exception_ptr toException(llvm::Error error) {
  std::exception_ptr exception;
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase& cause) {
    exception =
        cause.isA<llvm::ECError>() && cause.convertToErrorCode() == std::errc::not_enough_memory
            ? std::make_exception_ptr(RunError("out of memory"))
            : std::make_exception_ptr(InternalError("the JIT failed: " + cause.message()));
  });
  return exception;
}

void check(llvm::Error error) {
  if (error) std::rethrow_exception(toException(std::move(error)));
}

template <typename Result>
Result checked(llvm::Expected<Result> result) {
  check(result.takeError());
  return std::move(*result);
}

}  // namespace

void runNative(ir::Program& program, port::PlainHost& host, uint64_t seed) {
  namespace orc = llvm::orc;
  makeNative(program);

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto target = checked(orc::JITTargetMachineBuilder::detectHost());
  const bool isLarge = program.module->getInstructionCount() > kMostInstructionsToOptimise;
  target.setCodeGenOptLevel(isLarge ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
  Run run{host, std::mt19937_64(seed)};
  const auto jit = checked(orc::LLJITBuilder()
                               .setJITTargetMachineBuilder(std::move(target))
                               .setPlatformSetUp(orc::setUpInactivePlatform)
                               .create());
  const orc::ExecutorSymbolDef service(orc::ExecutorAddr::fromPtr(&serve),
                                       llvm::JITSymbolFlags::Callable);
  const orc::ExecutorSymbolDef division(orc::ExecutorAddr::fromPtr(&divideWide),
                                        llvm::JITSymbolFlags::Callable);
  check(jit->getMainJITDylib().define(
      orc::absoluteSymbols({{jit->mangleAndIntern(kServiceName), service},
                            {jit->mangleAndIntern("__udivti3"), division}})));
  check(jit->addIRModule({std::move(program.module), std::move(program.context)}));

  // The lookup compiles. Its own error says only that it failed; the cause comes here.
  jit->getExecutionSession().setErrorReporter(
      [&run](llvm::Error error) { run.failure = toException(std::move(error)); });
  llvm::Expected<orc::ExecutorAddr> entry = jit->lookup(ir::kEntryName);
  if (run.failure) {
    llvm::consumeError(entry.takeError());
  } else {
    enter(checked(std::move(entry)).toPtr<void()>(), run);
  }
  if (run.failure) std::rethrow_exception(run.failure);
}

}  // namespace secc::backend
