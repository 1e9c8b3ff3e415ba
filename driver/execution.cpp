#include "driver/execution.h"

#include <string>

namespace secc::driver {

runtime::RunCounts execute(const Execution& execution, const Options& options) {
  runtime::RunOptions run;
  run.maxSteps = options.maxSteps;
  run.cancel = execution.cancel;

  std::optional<OutputFile> trace;
  std::string line;
  if (!options.trace.empty()) {
    // Inside an embedded G the addresses spell the key.
    trace.emplace(options.trace,
                  WriteOptions{.isSecret = execution.manifest.protection == Protection::Embedded});
    run.trace = [&](const runtime::Value& at, const runtime::Value& a, const runtime::Value& b) {
      line.clear();
      for (const runtime::Value* address : {&at, &a, &b}) {
        execution.image.header.modulus.append(line, *address, runtime::Notation::Ts);
        line += ' ';
      }
      line.back() = '\n';
      trace->write(line);
    };
  }

  const bool needsG = execution.manifest.protection != Protection::Encryption;
  ProgressBar bar("running", needsG ? "G call" : "instruction",
                  needsG ? execution.forecastGCalls : nullptr);
  run.progress = [&](const runtime::RunCounts& counts) {
    bar.update(needsG ? counts.gCalls : counts.instructions.total());
  };

  const runtime::RunCounts counts =
      runtime::runProgram(execution.image, execution.manifest, execution.inputs, execution.oracle,
                          execution.results, run);
  if (trace) trace->commit();
  return counts;
}

}  // namespace secc::driver
