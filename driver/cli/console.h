#pragma once

#include <string>
#include <string_view>

#include "driver/cli/options.h"
#include "support/diagnostics.h"

/// What `secc` says on standard error. Colour and progress are for terminals only.
namespace secc::driver {

/// Writes `text` in place of any progress bar. A signal handler may call it.
void say(std::string_view text) noexcept;

void warn(const std::string& message);
void reportError(const std::string& message);

/// Prints a run's output, or its fault.
ExitStatus reportOutcome(const runtime::Outcome& outcome, bool asJson = false);

/// `40 ms`, `3.2 s`, `5.0 min`.
std::string formatDuration(double seconds);

/// `text` with spaces before it, up to `width`.
std::string alignRight(const std::string& text, size_t width);

/// Shows what the API tells.
class Console : public api::Observer {
 public:
  void diagnose(const Diagnostics& diagnostics) override;
  void warn(const std::string& message) override;
  void inform(const std::string& message) override;
  Progress begin(const char* activity, const char* unit, const FindTotal& findTotal) override;
};

}  // namespace secc::driver
