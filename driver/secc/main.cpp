#include <openssl/crypto.h>

#include "driver/cli/commands.h"
#include "driver/cli/process.h"
#include "runtime/crypto/parallel.h"

int main(int argc, char** argv) {
  using namespace secc::driver;
  guardProcess();
  // Loading what SHA-256 and AES do not need would take a twentieth of a short command.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ADD_ALL_CIPHERS |
                          OPENSSL_INIT_NO_ADD_ALL_DIGESTS | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS,
                      nullptr);
  exitWith(statusOf([&] {
    const std::optional<Invocation> invocation = parseCommandLine({argv + 1, argv + argc});
    if (!invocation) return secc::ExitStatus::Success;
    const secc::runtime::ThreadLimit limit(invocation->options.threads);
    return invocation->command(invocation->options);
  }));
}
