#include "driver/api/steps.h"
#include "runtime/client/transcript.h"

namespace secc::api {

Simulation simulate(Program& program, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps, backend::PrivateFaults privateFaults,
                    backend::Chain* longest, uint64_t seed) {
  Simulation simulation;
  runtime::ClearHost host(program.code.manifest, inputs);
  onLargeStack([&] {
    simulation.costs =
        backend::evaluate(program.code, host, maxSteps, privateFaults, longest, seed);
  });
  simulation.outcome = host.takeOutcome();
  for (const auto& [line, cost] : simulation.costs) simulation.total += cost;
  return simulation;
}

runtime::Cells cellsOfRun(const Manifest& manifest, Protection protection,
                          std::optional<runtime::Cells> wanted) {
  if (protection != Protection::Embedded) return wanted.value_or(runtime::defaultCells(manifest));
  if (wanted != runtime::Cells::Shares) return runtime::Cells::Ciphertexts;
  throw InputError("--cells shares needs an oracle, but an embedded G works on ciphertexts");
}

void predictStatistics(const Simulation& simulation, Program& program, bool embedG,
                       std::optional<runtime::Cells> cells, Statistics& statistics) {
  if (embedG) checkEmbeddable(program);
  const Protection protection = program.code.manifest.protection;
  statistics.protection =
      embedG && protection == Protection::Oracle ? Protection::Embedded : protection;
  statistics.cells =
      cellsOfRun(program.code.manifest, embedG ? Protection::Embedded : protection, cells);
  statistics.isBlind =
      statistics.protection == Protection::Oracle || statistics.cells == runtime::Cells::Shares;
  statistics.counts.products = simulation.total.products;
  statistics.counts.splits = simulation.total.splits;
  statistics.counts.gCalls = simulation.total.gCalls;
  statistics.counts.signTests = simulation.total.signTests;
}

}  // namespace secc::api
