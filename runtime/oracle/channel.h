#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <functional>
#include <string>
#include <string_view>

#include "support/error.h"

namespace secc::runtime {

/// Holds a signal back from the calling thread while it lives, and drops it if it came.
class IgnoredSignal {
 public:
  explicit IgnoredSignal(int signal);
  ~IgnoredSignal();
  IgnoredSignal(const IgnoredSignal&) = delete;
  IgnoredSignal& operator=(const IgnoredSignal&) = delete;

 private:
  sigset_t ignored_{};
  sigset_t before_{};
};

/// Two file descriptors to a peer that may go or stall at any time. It does not own them.
class Channel {
 public:
  /// The peer closed its end.
  class Closed : public RunError {
   public:
    Closed() : RunError("the connection was closed") {}
  };

  /// The peer stayed idle for too long.
  class TimedOut : public RunError {
   public:
    TimedOut() : RunError("the connection timed out") {}
  };

  /// `whileWaiting` is called some ten times a second during a wait.
  Channel(int input, int output, const std::atomic<bool>* cancel,
          std::function<void()> whileWaiting = {});

  /// How long the peer may leave the channel idle from now on; zero, the default, is for ever.
  void setPatience(std::chrono::milliseconds patience) { patience_ = patience; }

  void write(std::string_view bytes);
  std::string read(size_t count);

  /// Waits for the next byte, and says whether the peer closed its end instead.
  bool atEnd();
  /// Whether `atEnd` would have to wait.
  bool isSilent() const;

 private:
  void await(int descriptor, short event) const;
  /// Adds to `received_`, unless the input is at its end.
  bool receive();

  int input_;
  int output_;
  const std::atomic<bool>* cancel_;
  std::function<void()> whileWaiting_;
  std::chrono::milliseconds patience_{0};
  std::string received_;
};

}  // namespace secc::runtime
