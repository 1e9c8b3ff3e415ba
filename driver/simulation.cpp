#include "driver/simulation.h"

#include "driver/compile.h"
#include "driver/process.h"

namespace secc::driver {

Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps, backend::PrivateFaults privateFaults) {
  Simulation simulation;
  runtime::ClearHost host(lowered.manifest, inputs);
  onLargeStack(
      [&] { simulation.costs = backend::evaluate(lowered, host, maxSteps, privateFaults); });
  simulation.outcome = host.takeOutcome();
  for (const auto& [line, cost] : simulation.costs) {
    simulation.total.gCalls += cost.gCalls;
    simulation.total.signTests += cost.signTests;
    simulation.total.additions += cost.additions;
    simulation.total.openOperations += cost.openOperations;
  }
  return simulation;
}

void predictStatistics(const Simulation& simulation, ir::Program& lowered, const Options& options,
                       Statistics& statistics) {
  const Protection withG = options.embedG ? Protection::Embedded : Protection::Oracle;
  const bool hasG = simulation.total.gCalls != 0 || needsG(lowered);
  statistics.protection = hasG ? withG : Protection::Encryption;
  statistics.keyBits = options.keyBits();
  statistics.counts.gCalls = simulation.total.gCalls;
  statistics.counts.signTests = simulation.total.signTests;
}

}  // namespace secc::driver
