#include "runtime/oracle/channel.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>
#include <utility>

#include "runtime/crypto/cancel.h"

namespace secc::runtime {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr size_t kReadBytes = size_t{1} << 16;

/// Returns if the call that just failed should simply be tried again.
void checkFailure() {
  if (errno == EINTR || errno == EAGAIN) return;
  if (errno == EPIPE || errno == ECONNRESET) throw Channel::Closed();
  throw RunError("the connection between host and oracle failed: " +
                 std::generic_category().message(errno));
}

}  // namespace

IgnoredSignal::IgnoredSignal(int signal) {
  sigemptyset(&ignored_);
  sigaddset(&ignored_, signal);
  pthread_sigmask(SIG_BLOCK, &ignored_, &before_);
}

IgnoredSignal::~IgnoredSignal() {
  const timespec noWait{};
  sigtimedwait(&ignored_, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

Channel::Channel(int input, int output, const std::atomic<bool>* cancel,
                 std::function<void()> whileWaiting)
    : input_(input), output_(output), cancel_(cancel), whileWaiting_(std::move(whileWaiting)) {}

void Channel::await(int descriptor, short event) const {
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    throwIfCancelled(cancel_);
    pollfd watched{descriptor, event, 0};
    const int ready = poll(&watched, 1, kPollMilliseconds);
    if (ready > 0) return;
    if (ready < 0) checkFailure();
    const auto waited = std::chrono::duration_cast<std::chrono::milliseconds>(
        std::chrono::steady_clock::now() - start);
    if (patience_.count() != 0 && waited > patience_) throw TimedOut();
    if (whileWaiting_) whileWaiting_();
  }
}

void Channel::write(std::string_view bytes) {
  const IgnoredSignal brokenPipe(SIGPIPE);
  while (!bytes.empty()) {
    await(output_, POLLOUT);
    // A pipe that polls as ready takes this much without blocking.
    const ssize_t written =
        ::write(output_, bytes.data(), std::min<size_t>(bytes.size(), PIPE_BUF));
    if (written < 0) {
      checkFailure();
    } else {
      bytes.remove_prefix(written);
    }
  }
}

bool Channel::receive() {
  std::array<char, kReadBytes> buffer;
  while (true) {
    await(input_, POLLIN);
    const ssize_t count = ::read(input_, buffer.data(), buffer.size());
    if (count >= 0) {
      received_.append(buffer.data(), count);
      return count > 0;
    }
    checkFailure();
  }
}

std::string Channel::read(size_t count) {
  while (received_.size() < count) {
    if (!receive()) throw Closed();
  }
  std::string bytes = received_.substr(0, count);
  received_.erase(0, count);
  return bytes;
}

bool Channel::isSilent() const {
  pollfd watched{input_, POLLIN, 0};
  return received_.empty() && poll(&watched, 1, 0) == 0;
}

bool Channel::atEnd() {
  return received_.empty() && !receive();
}

}  // namespace secc::runtime
