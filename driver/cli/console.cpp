#include "driver/cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "runtime/data/json_output.h"
#include "support/file.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

using namespace std::chrono_literals;

constexpr auto kDelayBeforeBar = 500ms;
constexpr auto kDrawingInterval = 100ms;
constexpr size_t kBarCells = 20;

std::atomic<bool> isBarShown;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool isTerminal() {
  static const bool answer = ::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb";
  return answer;
}

bool usesColour() {
  return isTerminal() && environment("NO_COLOR").empty();
}

size_t terminalWidth() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string placeOfFault(const FaultSite& fault) {
  const SourceLocation& location = fault.location;
  return location.line == 0 && !location.file.empty() ? location.file
                                                      : placeOf(location.file, location.line);
}

void report(const std::string& place, const std::string& label, const char* style,
            const std::string& message) {
  const std::string shown =
      usesColour() ? std::string("\033[") + style + "m" + label + "\033[0m" : label;
  say(place + ": " + shown + " " + message + "\n");
}

/// A bar for one piece of work. It appears once that has taken a while, and goes when it ends.
class ProgressBar {
 public:
  /// `findTotal` is called at most once, and only if the bar appears.
  using FindTotal = api::Observer::FindTotal;

  ProgressBar(std::string activity, std::string unit, FindTotal findTotal)
      : activity_(std::move(activity)), unit_(std::move(unit)), findTotal_(std::move(findTotal)) {}

  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { say(""); }

  void update(uint64_t done) {
    if (!isTerminal()) return;
    const Clock::time_point now = Clock::now();
    if (!start_) {
      start_ = now;
      nextDrawing_ = now + kDelayBeforeBar;
    }
    if (now < nextDrawing_) return;
    if (findTotal_) total_ = std::exchange(findTotal_, nullptr)();
    nextDrawing_ = now + kDrawingInterval;
    const std::string line = describe(done, std::chrono::duration<double>(now - *start_).count());
    isBarShown = true;
    writeAll(STDERR_FILENO, "\r" + line.substr(0, terminalWidth() - 1) + "\033[K");
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(uint64_t done, double seconds) const {
    if (!total_ || done == 0 || done > *total_) {
      return activity_ + ": " + counted(done, unit_) + " in " + formatDuration(seconds);
    }
    const double share = static_cast<double>(done) / static_cast<double>(*total_);
    std::string bar(static_cast<size_t>(share * kBarCells), '#');
    bar.resize(kBarCells, '.');
    return activity_ + " [" + bar + "] " + std::to_string(done) + " of " + counted(*total_, unit_) +
           ", about " + formatDuration(seconds * (1 - share) / share) + " left";
  }

  std::string activity_;
  std::string unit_;
  FindTotal findTotal_;
  std::optional<uint64_t> total_;
  std::optional<Clock::time_point> start_;
  Clock::time_point nextDrawing_;
};

}  // namespace

void say(std::string_view text) noexcept {
  if (isBarShown.exchange(false)) writeAll(STDERR_FILENO, "\r\033[K");
  writeAll(STDERR_FILENO, text);
}

void warn(const std::string& message) {
  report("secc", "warning:", "1;35", message);
}

void reportError(const std::string& message) {
  report("secc", "error:", "1;31", message);
}

ExitStatus reportOutcome(const runtime::Outcome& outcome, bool asJson) {
  if (const std::optional<FaultSite>& fault = outcome.fault) {
    report(placeOfFault(*fault), "fault:", "1;31", fault->message);
    for (const FaultSite& other : outcome.otherFaults) {
      report(placeOfFault(other), "note:", "1;36",
             "this happened too, before or after: " + other.message);
    }
    return ExitStatus::Fault;
  }
  say(outcome.errorOutput);
  if (asJson) {
    writeFile("-", runtime::resultsToJson(outcome) + "\n");
  } else if (!outcome.output.empty()) {
    writeFile("-", outcome.output);
  } else if (!outcome.results.empty()) {
    say("secc: the program printed nothing; --json shows its `output` variables\n");
  }
  if (outcome.exitStatus == 0) return ExitStatus::Success;
  say("secc: the program ended with status " + std::to_string(outcome.exitStatus) + "\n");
  return ExitStatus::Fault;
}

std::string formatDuration(double seconds) {
  struct Unit {
    double seconds;
    const char* name;
  };
  constexpr std::array<Unit, 6> kUnits = {
      {{86400, "days"}, {3600, "h"}, {60, "min"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}}};
  const Unit& unit = *std::find_if(kUnits.begin(), kUnits.end() - 1,
                                   [&](const Unit& next) { return seconds >= next.seconds; });
  const double amount = seconds / unit.seconds;
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f %s", amount < 9.95 ? 1 : 0, amount, unit.name);
  return text.data();
}

std::string alignRight(const std::string& text, size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

void Console::diagnose(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    say(diagnostics.render(diagnostic, usesColour()));
  }
}

void Console::inform(const std::string& message) {
  say("secc: " + message + "\n");
}

void Console::warn(const std::string& message) {
  driver::warn(message);
}

Console::Progress Console::begin(const char* activity, const char* unit,
                                 const FindTotal& findTotal) {
  return [bar = std::make_shared<ProgressBar>(activity, unit, findTotal)](uint64_t done) {
    bar->update(done);
  };
}

}  // namespace secc::driver
