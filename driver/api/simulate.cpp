#include "driver/api/steps.h"
#include "runtime/client/transcript.h"

namespace secc::api {

Simulation simulate(Program& program, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps, backend::PrivateFaults privateFaults) {
  Simulation simulation;
  runtime::ClearHost host(program.code.manifest, inputs);
  onLargeStack(
      [&] { simulation.costs = backend::evaluate(program.code, host, maxSteps, privateFaults); });
  simulation.outcome = host.takeOutcome();
  for (const auto& [line, cost] : simulation.costs) {
    simulation.total.gCalls += cost.gCalls;
    simulation.total.signTests += cost.signTests;
    simulation.total.additions += cost.additions;
    simulation.total.openOperations += cost.openOperations;
  }
  return simulation;
}

void predictStatistics(const Simulation& simulation, Program& program, bool embedG,
                       Statistics& statistics) {
  const Protection withG = embedG ? Protection::Embedded : Protection::Oracle;
  const bool hasG = simulation.total.gCalls != 0 || needsG(program);
  statistics.protection = hasG ? withG : Protection::Encryption;
  statistics.isBlind = statistics.protection == Protection::Oracle;
  statistics.counts.gCalls = simulation.total.gCalls;
  statistics.counts.signTests = simulation.total.signTests;
}

}  // namespace secc::api
