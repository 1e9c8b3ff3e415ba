#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "runtime/host/run_program.h"
#include "support/file.h"
#include "support/manifest.h"

namespace secc::driver {

struct Statistics {
  std::optional<Protection> protection;  ///< None with `--plain`.
  unsigned keyBits = 0;
  runtime::RunCounts counts{};
  struct Seconds {
    double compile = 0;
    double keygen = 0;
    double encrypt = 0;
    double execute = 0;
    double decrypt = 0;
  } seconds{};
};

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

/// Where `--stats` goes. It is opened before the work, so that a bad path is refused early.
class StatisticsOutput {
 public:
  /// Nowhere for an empty path, and a table on standard error for `-`.
  explicit StatisticsOutput(const std::string& path);

  void write(const Statistics& statistics);

 private:
  bool showsTable_;
  std::optional<OutputFile> file_;
};

}  // namespace secc::driver
