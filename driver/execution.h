#pragma once

#include <atomic>
#include <optional>

#include "driver/console.h"
#include "driver/options.h"
#include "runtime/host/input_stream.h"
#include "runtime/host/run_program.h"
#include "support/file.h"

namespace secc::driver {

/// Shows how far the inputs have come, as the `progress` of an `InputStream`.
class InputProgress {
 public:
  explicit InputProgress(const char* activity)
      : bar_(activity, "value", [this] { return total_; }) {}

  void operator()(uint64_t done, uint64_t total) {
    total_ = total;
    bar_.update(done);
  }

 private:
  uint64_t total_ = 0;
  ProgressBar bar_;
};

/// One run of an image, as `run` and `exec` both make it.
struct Execution {
  const runtime::Image& image;
  const Manifest& manifest;
  runtime::InputSource& inputs;
  runtime::Oracle* oracle;
  runtime::RecordSink& results;
  ProgressBar::FindTotal forecastGCalls;
  const std::atomic<bool>* cancel = nullptr;
};

/// Runs the machine with the step limit and the trace of `options`, and a progress bar.
runtime::RunCounts execute(const Execution& execution, const Options& options);

}  // namespace secc::driver
