#include "driver/simulation.h"

#include "driver/compile.h"
#include "driver/process.h"

namespace secc::driver {

Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps) {
  Simulation simulation;
  runtime::ClearHost host(lowered.manifest, inputs);
  onLargeStack([&] { simulation.costs = middle::evaluate(lowered, host, maxSteps); });
  simulation.outcome = host.takeOutcome();
  for (const auto& [line, cost] : simulation.costs) {
    simulation.total.gCalls += cost.gCalls;
    simulation.total.signTests += cost.signTests;
    simulation.total.additions += cost.additions;
    simulation.total.openOperations += cost.openOperations;
  }
  return simulation;
}

Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs, const Options& options,
                    Statistics& statistics) {
  Simulation simulation = timed(statistics.seconds.execute,
                                [&] { return simulate(lowered, inputs, options.maxSteps); });
  statistics.protection = options.embedG ? Protection::Embedded : Protection::Oracle;
  if (simulation.total.gCalls == 0 && !needsG(lowered))
    statistics.protection = Protection::Encryption;
  statistics.keyBits = options.bits;
  statistics.counts.gCalls = simulation.total.gCalls;
  statistics.counts.signTests = simulation.total.signTests;
  return simulation;
}

}  // namespace secc::driver
