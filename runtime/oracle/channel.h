#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <functional>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/zeroed_pages.h"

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

  /// Sends the bytes by the next `flush` at the latest.
  void write(std::string_view bytes);
  /// While the peer takes nothing, this receives what it sends, so that neither waits for the
  /// other. For that, `output` must not block.
  void flush();

  /// The bytes last until the next call.
  std::string_view read(size_t count);
  /// Whether `read` would return at once.
  bool has(size_t count);

  /// Waits for the next byte, and says whether the peer closed its end instead.
  bool atEnd();
  /// Whether `atEnd` would have to wait.
  bool isSilent() const;

 private:
  size_t received() const { return end_ - begin_; }
  char* at(size_t place) const { return buffer_.as<char>().data() + place; }
  /// Waits until there is something to read or, if `isWriting`, room to write. True for the latter.
  bool await(bool isWriting) const;
  /// Reads once, about `count` bytes at most.
  void receive(size_t count);
  void send(std::string_view bytes);

  int input_;
  int output_;
  const std::atomic<bool>* cancel_;
  std::function<void()> whileWaiting_;
  std::chrono::milliseconds patience_{0};
  std::string unsent_;
  ZeroedPages buffer_;  ///< What was received and not yet read lies from `begin_` to `end_`.
  size_t begin_ = 0;
  size_t end_ = 0;
  bool isInputClosed_ = false;
};

}  // namespace secc::runtime
