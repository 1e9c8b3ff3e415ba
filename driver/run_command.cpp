#include <future>
#include <memory>
#include <thread>
#include <utility>

#include "backend/native/run_native.h"
#include "driver/commands.h"
#include "driver/execution.h"
#include "driver/files.h"
#include "driver/process.h"
#include "driver/simulation.h"
#include "driver/statistics.h"
#include "runtime/crypto/parallel.h"
#include "runtime/host/results.h"
#include "support/error.h"

namespace secc::driver {
namespace {

using runtime::Outcome;
using runtime::PrivateKey;

/// The most operations to spend on the estimate of a progress bar.
constexpr uint64_t kForecastSteps = 50'000'000;

struct TimedKey {
  PrivateKey key;
  double seconds = 0;
};

/// Starts on the key, so that it is made while the program compiles. If the program is refused,
/// nobody waits for it.
std::future<TimedKey> startKey(const Options& options) {
  const auto make = [path = options.key, bits = options.keyBits()] {
    double seconds = 0;
    PrivateKey key = timed(
        seconds, [&] { return path.empty() ? PrivateKey::generate(bits) : loadPrivateKey(path); });
    return TimedKey{std::move(key), seconds};
  };
  if (runtime::threadCount() == 1) return std::async(std::launch::deferred, make);
  std::packaged_task<TimedKey()> task(make);
  std::future<TimedKey> key = task.get_future();
  std::thread(std::move(task)).detach();
  return key;
}

Outcome runPlain(ir::Program& program, const runtime::Inputs& inputs, Statistics& statistics) {
  runtime::ClearHost host(program.manifest, inputs);
  timed(statistics.seconds.execute,
        [&] { onLargeStack([&] { backend::runNative(program, host); }); });
  return host.takeOutcome();
}

Outcome runSimulated(ir::Program& program, const runtime::Inputs& inputs, const Options& options,
                     Statistics& statistics) {
  Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(program, inputs, options.maxSteps, backend::PrivateFaults::Report);
  });
  if (options.simulate && !options.stats.empty()) {
    predictStatistics(simulation, program, options, statistics);
  }
  return std::move(simulation.outcome);
}

std::optional<uint64_t> forecastGCalls(ir::Program& program, const runtime::Inputs& inputs) {
  try {
    return simulate(program, inputs, kForecastSteps, backend::PrivateFaults::Ignore).total.gCalls;
  } catch (const RunError&) {
    return std::nullopt;
  }
}

Outcome runEncrypted(ir::Program& program, const Diagnostics& sources,
                     const runtime::Inputs& inputs, const PrivateKey& key, const Options& options,
                     Statistics& statistics) {
  Statistics::Seconds& seconds = statistics.seconds;
  const runtime::Image image = timed(seconds.compile, [&] {
    return toImage(program, options.embedG ? embeddedTarget(key) : oracleTarget(key.publicKey()),
                   sources);
  });
  statistics.protection = program.manifest.protection;
  statistics.keyBits = key.publicKey().bits();

  const std::unique_ptr<runtime::Oracle> oracle =
      program.manifest.protection == Protection::Oracle ? runtime::makeLocalOracle(key) : nullptr;
  InputProgress progress("encrypting");
  const auto encrypt = [&](std::span<const mpz_class> values) {
    return timed(seconds.encrypt, [&] { return key.encrypt(values); });
  };
  runtime::InputStream stream(inputs, {.encrypt = encrypt, .progress = std::ref(progress)});
  runtime::ResultDecrypter results(program.manifest, key);
  try {
    statistics.counts = timed(seconds.execute, [&] {
      return execute({image, program.manifest, stream, oracle.get(), results,
                      [&] { return forecastGCalls(program, inputs); }},
                     options);
    });
  } catch (const RunError&) {
    // A private fault before the machine stopped is the first fault.
    results.flush();
    if (!results.hasEnded()) throw;
  }
  // Inputs were encrypted, and results decrypted, as the machine asked.
  seconds.execute -= seconds.encrypt + results.timeSpent().count();
  Outcome outcome = results.takeOutcome();
  seconds.decrypt = results.timeSpent().count();
  return outcome;
}

}  // namespace

ExitStatus runCommand(const Options& options) {
  checkOutputs(options);
  const bool isEncrypted = !options.plain && !options.simulate;
  // Native code counts no steps, so under a limit `--plain` is simulated, with the same checks.
  const bool isNative = options.plain && !options.maxSteps;
  std::future<TimedKey> pendingKey = isEncrypted ? startKey(options) : std::future<TimedKey>();

  Statistics statistics;
  Diagnostics diagnostics;
  std::optional<ir::Program> program = timed(statistics.seconds.compile, [&] {
    return compileFile(isNative ? checkSource : lowerSource, options, diagnostics);
  });
  if (!program) return ExitStatus::Refused;
  const runtime::Inputs inputs = loadInputs(program->manifest, options.data);
  inputs.requireAll();
  StatisticsOutput statisticsOutput(options.stats);

  Outcome outcome;
  if (isEncrypted) {
    const auto [key, seconds] = pendingKey.get();
    statistics.seconds.keygen = seconds;
    const unsigned bits = key.publicKey().bits();
    if (options.bits.value_or(bits) != bits) {
      throw InputError(options.key + " has " + std::to_string(bits) +
                       " bits, not what --bits says");
    }
    warnIfShort(bits);
    outcome = runEncrypted(*program, diagnostics, inputs, key, options, statistics);
  } else if (isNative) {
    outcome = runPlain(*program, inputs, statistics);
  } else {
    outcome = runSimulated(*program, inputs, options, statistics);
  }
  const ExitStatus status = reportOutcome(outcome);
  statisticsOutput.write(statistics);
  return status;
}

}  // namespace secc::driver
