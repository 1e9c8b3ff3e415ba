#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "driver/options.h"
#include "runtime/client/transcript.h"
#include "support/diagnostics.h"

/// What `secc` says on standard error. Colour and progress are for terminals only.
namespace secc::driver {

/// Writes `text` in place of any progress bar. A signal handler may call it.
void say(std::string_view text) noexcept;

void warn(const std::string& message);
void reportError(const std::string& message);
void reportDiagnostics(const Diagnostics& diagnostics);
void reportDump(std::string_view pass, const std::string& module);
void reportPassTime(std::string_view pass, double seconds);

/// Prints a run's output, or its fault.
ExitStatus reportOutcome(const runtime::Outcome& outcome);

/// `40 ms`, `3.2 s`, `5.0 min`.
std::string formatDuration(double seconds);

/// `text` with spaces before it, up to `width`.
std::string alignRight(const std::string& text, size_t width);

/// A bar for one piece of work. It appears once that has taken a while, and goes when it ends.
class ProgressBar {
 public:
  /// `findTotal` is called at most once, and only if the bar appears.
  using FindTotal = std::function<std::optional<uint64_t>()>;

  ProgressBar(std::string activity, std::string unit, FindTotal findTotal);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(uint64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(uint64_t done, double seconds) const;

  std::string activity_;
  std::string unit_;
  FindTotal findTotal_;
  std::optional<uint64_t> total_;
  std::optional<Clock::time_point> start_;
  Clock::time_point nextDrawing_;
};

}  // namespace secc::driver
