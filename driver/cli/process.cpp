#include "driver/cli/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <new>

#include "driver/cli/console.h"
#include "driver/cli/options.h"
#include "support/file.h"

#ifdef SECC_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

namespace secc::driver {
namespace {

/// How long a deferred interrupt waits for the work to unwind.
constexpr unsigned kGraceSeconds = 5;
/// Shells report a signal as this plus its number.
constexpr int kSignalStatusBase = 128;

std::atomic<bool> isDeferring;
std::atomic<bool> isInterrupted;
std::atomic<int> firstSignal;

[[noreturn]] void exitNow(int status) noexcept {
  removeUnfinishedFiles();
  ::_exit(status);
}

/// Says that memory ran out, and ends the process.
[[noreturn]] void exitOutOfMemory() noexcept {
  say("secc: error: out of memory\n");
  exitNow(static_cast<int>(ExitStatus::Fault));
}

/// Says that `what` is our bug, and ends the process.
[[noreturn]] void exitForBug(std::string_view what) noexcept {
  say("secc: internal error: ");
  say(what);
  say("\nThis is a bug in secc, not in your program. Please report it with the command and its "
      "source file.\n");
  exitNow(static_cast<int>(ExitStatus::Bug));
}

/// Dies of the signal itself: only that tells a calling shell to stop its loop.
[[noreturn]] void exitInterrupted() noexcept {
  say("secc: error: interrupted\n");
  removeUnfinishedFiles();
  std::signal(firstSignal, SIG_DFL);
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, firstSignal);
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(firstSignal);
  // The first process of a container outlives its own signals.
  ::_exit(kSignalStatusBase + firstSignal);
}

void onInterrupt(int signal) {
  int none = 0;
  const bool isFirst = firstSignal.compare_exchange_strong(none, signal);
  isInterrupted = true;
  if (!isDeferring || signal == SIGALRM) exitInterrupted();
  if (isFirst) ::alarm(kGraceSeconds);
}

void onCrash(int signal) {
  // GMP and LLVM abort when `malloc` fails.
  if (signal == SIGABRT && errno == ENOMEM) exitOutOfMemory();
  exitForBug(signal == SIGABRT ? "the process aborted" : "the process crashed");
}

/// Leaves alone a signal that the caller has ignored, as `nohup` does, or that a sanitizer handles.
void handleIfDefault(int signal, void (*handler)(int)) {
  struct sigaction current{};
  if (::sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL) {
    std::signal(signal, handler);
  }
}

/// A file that took the number of a closed standard stream would get that stream's text.
void occupyStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

}  // namespace

void guardProcess() {
  occupyStandardStreams();
  // The write then fails, and is reported like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  // A parent that ignores this would make the oracle's exit status vanish.
  std::signal(SIGCHLD, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM}) handleIfDefault(signal, onInterrupt);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    handleIfDefault(signal, onCrash);
  }
  // LLVM is built without exceptions, so `std::bad_alloc` cannot safely pass through it.
  std::set_new_handler(exitOutOfMemory);
}

ExitStatus statusOf(const std::function<ExitStatus()>& command) {
  try {
    return command();
  } catch (const api::ProgramRefused&) {
    return ExitStatus::Refused;
  } catch (const InputError& error) {
    reportError(error.what());
    return ExitStatus::BadInput;
  } catch (const RunError& error) {
    reportError(error.what());
    return ExitStatus::Fault;
  } catch (const std::bad_alloc&) {
    exitOutOfMemory();
  } catch (const std::exception& error) {
    exitForBug(error.what());
  }
}

void exitWith(ExitStatus status) noexcept {
#ifdef SECC_SANITIZE
  __lsan_do_leak_check();
#endif
  // Nothing is buffered, and a key that nobody needs any more may still be in the making.
  ::_exit(static_cast<int>(status));
}

DeferredInterrupt::DeferredInterrupt() {
  isDeferring = true;
}

DeferredInterrupt::~DeferredInterrupt() {
  isDeferring = false;
  if (isInterrupted) exitInterrupted();
}

const std::atomic<bool>* DeferredInterrupt::flag() {
  return &isInterrupted;
}

}  // namespace secc::driver
