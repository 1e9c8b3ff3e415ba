#pragma once

#include <chrono>
#include <functional>

#include "backend/codegen/emit_ceal.h"
#include "backend/evaluate/evaluate.h"
#include "driver/api/secc.h"
#include "frontend/editing.h"

/// The steps that several functions of the API share.
namespace secc::api {

/// Calls `action`, and adds the time that it takes to `seconds`.
template <typename Action>
auto timed(double& seconds, const Action& action) {
  struct Stopwatch {
    double& total;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    ~Stopwatch() {
      total += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  } const stopwatch{seconds};
  return action();
}

/// Calls `action` on a thread whose stack is deep enough for the compiler's recursion, and passes
/// on what it throws. The stack takes memory only as it is used.
void onLargeStack(const std::function<void()>& action);

/// As `check`, but the sources must be a whole program.
Program checkProgram(const std::vector<Source>& sources, const CompileOptions& options,
                     Observer& observer);

void warnIfShort(unsigned keyBits, Observer& observer);

/// The public key in an image, with a warning if it is short.
runtime::PublicKey keyOf(const runtime::ProgramFile& program, Observer& observer,
                         bool isForHost = false);

runtime::Inputs filledInputs(const Manifest& manifest, const FillInputs& fill);

backend::Target targetOf(const runtime::PublicKey& key);
backend::Target targetOf(const runtime::PrivateKey& key);

/// The image of a compiled program, by way of its CEAL text. It completes the manifest.
runtime::Image toImage(Program& program, const backend::Target& target, bool isRehearsal = false,
                       runtime::SourceMap* sourceMap = nullptr);

/// Throws `InputError` if the program needs more of an oracle than G.
void checkEmbeddable(const Program& program);

/// Throws `KeyTooShort` unless the values of this run, with an embedded G, fit in a key of `bits`.
void checkValuesFit(Program& program, const runtime::Inputs& inputs, unsigned bits,
                    const MachineControls& controls);

/// A run of a compiled program on unencrypted integers.
struct Simulation {
  runtime::Outcome outcome;
  backend::CostByLine costs;
  backend::Cost total;
};

Simulation simulate(Program& program, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps, backend::PrivateFaults privateFaults,
                    backend::Chain* longest = nullptr, uint64_t seed = 0);

/// What private cells are in a run with that protection. Refuses shares with an embedded G.
runtime::Cells cellsOfRun(const Manifest& manifest, Protection protection,
                          std::optional<runtime::Cells> wanted);

/// Puts in `statistics` what an encrypted run would count.
void predictStatistics(const Simulation& simulation, Program& program, bool embedG,
                       std::optional<runtime::Cells> cells, Statistics& statistics);

/// One run of an image, as `run` and `execute` both make it.
struct MachineRun {
  const runtime::Image& image;
  const Manifest& manifest;
  runtime::InputSource& inputs;
  runtime::RecordSink& results;
  runtime::RunOptions options;
  Observer::FindTotal forecastGCalls;
  const runtime::SourceMap& sourceMap;
};

/// Puts its counts in `statistics`.
void runMachine(const MachineRun& run, const MachineControls& controls, Statistics& statistics,
                Observer& observer);

/// Puts in `statistics` what passed between the host and its oracle, if it had one.
void noteOracle(const runtime::Oracle* oracle, Statistics& statistics);

using MiddleEnd = std::function<void(ir::Program&, const middle::Options&, Diagnostics&)>;

/// Runs the front end, and then `middleEnd`. Throws `ProgramRefused` after an error.
Program translate(const std::vector<Source>& sources, const CompileOptions& options, bool needsMain,
                  const MiddleEnd& middleEnd, Observer& observer,
                  frontend::EditorView* view = nullptr);

/// Runs a fixed-point program in floating point too, with no encryption, and warns of each printed
/// value that differs. `outcome` is that of its own plain run.
void compareWithFloatingPoint(const std::vector<Source>& sources, CompileOptions options,
                              const FillInputs& fill, uint64_t seed, runtime::Outcome outcome,
                              Observer& observer);

}  // namespace secc::api
