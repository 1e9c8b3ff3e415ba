#include <cstdlib>
#include <exception>
#include <new>

#include "driver/command_line.h"
#include "driver/console.h"
#include "driver/process.h"
#include "runtime/crypto/parallel.h"
#include "support/error.h"

#ifdef SECC_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

namespace secc::driver {
namespace {

ExitStatus run(std::vector<std::string> arguments) {
  try {
    const std::optional<Invocation> invocation = parseCommandLine(std::move(arguments));
    if (!invocation) return ExitStatus::Success;
    const runtime::ThreadLimit limit(invocation->options.threads);
    return invocation->command(invocation->options);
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

}  // namespace
}  // namespace secc::driver

int main(int argc, char** argv) {
  secc::driver::guardProcess();
  const secc::ExitStatus status = secc::driver::run({argv + 1, argv + argc});
#ifdef SECC_SANITIZE
  __lsan_do_leak_check();
#endif
  // Nothing is buffered, and a key that nobody needs any more may still be in the making.
  std::_Exit(static_cast<int>(status));
}
