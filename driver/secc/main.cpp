#include "driver/cli/commands.h"
#include "driver/cli/process.h"
#include "runtime/crypto/parallel.h"

int main(int argc, char** argv) {
  using namespace secc::driver;
  guardProcess();
  exitWith(statusOf([&] {
    const std::optional<Invocation> invocation = parseCommandLine({argv + 1, argv + argc});
    if (!invocation) return secc::ExitStatus::Success;
    const secc::runtime::ThreadLimit limit(invocation->options.threads);
    return invocation->command(invocation->options);
  }));
}
