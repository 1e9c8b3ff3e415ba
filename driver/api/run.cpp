#include <future>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "backend/native/run_native.h"
#include "driver/api/steps.h"
#include "runtime/client/decrypt.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "runtime/host/input_stream.h"
#include "support/ir/real_kind.h"

namespace secc::api {
namespace {

using runtime::Outcome;
using runtime::PrivateKey;

/// The most operations to spend on the estimate of a progress bar.
constexpr uint64_t kForecastOperations = 50'000'000;

struct TimedKey {
  PrivateKey key;
  double seconds = 0;
};

/// Starts on the key, so that it is made while the program compiles. If the program is refused,
/// nobody waits for it.
std::future<TimedKey> startKey(const RunOptions& options) {
  if (options.key) return std::async(std::launch::deferred, [&] { return TimedKey{*options.key}; });
  if (options.keyBits < runtime::kMinKeyBits && !options.embedG) {
    throw InputError("--bits takes from " + std::to_string(runtime::kMinKeyBits) + " to " +
                     std::to_string(runtime::kMaxKeyBits) + "; a shorter key needs --g embedded");
  }
  const auto make = [bits = options.keyBits] {
    double seconds = 0;
    PrivateKey key = timed(seconds, [&] { return PrivateKey::generateToy(bits); });
    return TimedKey{std::move(key), seconds};
  };
  if (runtime::threadCount() == 1) return std::async(std::launch::deferred, make);
  std::packaged_task<TimedKey()> task(make);
  std::future<TimedKey> key = task.get_future();
  try {
    std::thread(std::move(task)).detach();
  } catch (const std::system_error& error) {
    throw RunError("cannot start a thread: " + error.code().message());
  }
  return key;
}

uint64_t seedOf(const RunOptions& options) {
  return options.seed ? *options.seed : runtime::randomLimbs(1).front();
}

Outcome runPlain(Program& program, const runtime::Inputs& inputs, uint64_t seed,
                 Statistics& statistics) {
  runtime::ClearHost host(program.code.manifest, inputs);
  timed(statistics.seconds.execute,
        [&] { onLargeStack([&] { backend::runNative(program.code, host, seed); }); });
  return host.takeOutcome();
}

Outcome runSimulated(Program& program, const runtime::Inputs& inputs, const RunOptions& options,
                     Statistics& statistics) {
  Simulation simulation = timed(statistics.seconds.execute, [&] {
    return simulate(program, inputs, options.machine.maxSteps, backend::PrivateFaults::Report,
                    nullptr, seedOf(options));
  });
  if (options.mode == RunMode::Simulated) {
    statistics.keyBits = options.keyBits;
    predictStatistics(simulation, program, options.embedG, options.cells, statistics);
  }
  return std::move(simulation.outcome);
}

std::optional<uint64_t> simulatedGCalls(Program& program, const runtime::Inputs& inputs) {
  try {
    return simulate(program, inputs, kForecastOperations, backend::PrivateFaults::Ignore)
        .total.gCalls;
  } catch (const RunError&) {
    return std::nullopt;
  }
}

Outcome runEncrypted(Program& program, const runtime::Inputs& inputs, const PrivateKey& key,
                     const RunOptions& options, Statistics& statistics, Observer& observer) {
  Statistics::Seconds& seconds = statistics.seconds;
  const Manifest& manifest = program.code.manifest;
  runtime::SourceMap sourceMap;
  const runtime::Image image = timed(seconds.compile, [&] {
    return toImage(program, options.embedG ? targetOf(key) : targetOf(key.publicKey()), false,
                   options.machine.trace ? &sourceMap : nullptr);
  });
  statistics.protection = manifest.protection;
  statistics.keyBits = key.publicKey().bits();
  statistics.cells = cellsOfRun(
      manifest, options.embedG ? Protection::Embedded : manifest.protection, options.cells);

  std::unique_ptr<runtime::Oracle> oracle;
  runtime::RunOptions run;
  run.cells = statistics.cells;
  run.tellsEachFault = true;
  run.oracle = [&] {
    if (!oracle) oracle = runtime::makeLocalOracle(key, {.cancel = options.machine.cancel});
    return oracle.get();
  };
  const auto encrypt = [&](std::span<const mpz_class> values) {
    return timed(seconds.encrypt, [&] { return key.encrypt(values); });
  };
  runtime::InputStream stream(
      inputs, {.encrypt = encrypt,
               .cells = statistics.cells,
               .progress = observer.begin("encrypting", "value", [&] { return stream.total(); })});
  runtime::ResultDecrypter results(manifest, key, runtime::ResultDecrypter::Origin::Machine);
  try {
    timed(seconds.execute, [&] {
      runMachine({image, manifest, stream, results, std::move(run),
                  [&] { return simulatedGCalls(program, inputs); }, sourceMap},
                 options.machine, statistics, observer);
    });
  } catch (const RunError&) {
    // A private fault before the machine stopped is the first fault.
    results.flush();
    if (!results.hasEnded()) throw;
  }
  noteOracle(oracle.get(), statistics);
  // Inputs were encrypted, and results decrypted, as the machine asked.
  seconds.execute -= seconds.encrypt + results.timeSpent().count();
  Outcome outcome = results.takeOutcome();
  seconds.decrypt = results.timeSpent().count();
  return outcome;
}

}  // namespace

RunReport run(const std::vector<Source>& sources, const FillInputs& fill, const RunOptions& options,
              Observer& observer) {
  const bool isEncrypted = options.mode == RunMode::Encrypted;
  const bool isPlain = options.mode == RunMode::Plain;
  if (isEncrypted && options.seed) {
    throw InputError(
        "--seed needs --plain or --simulate: in an encrypted run, nobody may know or pick the "
        "random numbers");
  }
  // Native code counts no steps, so under a limit a plain run is simulated, with the same checks.
  const bool isNative = isPlain && !options.machine.maxSteps;
  std::future<TimedKey> pendingKey = isEncrypted ? startKey(options) : std::future<TimedKey>();

  CompileOptions compileOptions = options.compile;
  compileOptions.checkOverflow |= isPlain;
  Program program = (isNative ? checkProgram : compile)(sources, compileOptions, observer);
  const runtime::Inputs inputs = filledInputs(program.code.manifest, fill);
  inputs.requireAll();

  RunReport report;
  Statistics& statistics = report.statistics;
  statistics.seconds.compile = program.compileSeconds;
  if (isEncrypted) {
    const auto [key, seconds] = pendingKey.get();
    statistics.seconds.keygen = seconds;
    warnIfShort(key.publicKey().bits(), observer);
    if (key.publicKey().bits() < runtime::kMinKeyBits)
      checkValuesFit(program, inputs, key.publicKey().bits(), options.machine);
    report.outcome = runEncrypted(program, inputs, key, options, statistics, observer);
  } else if (isNative) {
    const bool isFixedPoint = ir::precisionOf(program.code) != 0;
    const uint64_t seed = seedOf(options);
    report.outcome = runPlain(program, inputs, seed, statistics);
    if (isFixedPoint)
      compareWithFloatingPoint(sources, compileOptions, fill, seed, report.outcome, observer);
  } else {
    report.outcome = runSimulated(program, inputs, options, statistics);
  }
  return report;
}

}  // namespace secc::api
