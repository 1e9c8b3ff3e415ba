#include "runtime/oracle/channel.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "runtime/crypto/cancel.h"

namespace secc::runtime {
namespace {

constexpr int kPollMilliseconds = 50;

/// Less than this is gathered before it is written, and read ahead.
constexpr size_t kSmallBytes = size_t{1} << 14;
constexpr size_t kMostReadBytes = size_t{1} << 20;
/// Of bytes that were received to let the peer go on.
constexpr size_t kMostUnreadBytes = size_t{1} << 29;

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

bool Channel::await(bool isWriting) const {
  const auto start = std::chrono::steady_clock::now();
  const bool isReading = !isWriting || (!isInputClosed_ && received() < kMostUnreadBytes);
  while (true) {
    throwIfCancelled(cancel_);
    std::array<pollfd, 2> watched = {
        {{isReading ? input_ : -1, POLLIN, 0}, {isWriting ? output_ : -1, POLLOUT, 0}}};
    const int ready = poll(watched.data(), watched.size(), kPollMilliseconds);
    if (ready > 0) return watched.back().revents != 0;
    if (ready < 0) checkFailure();
    const auto waited = std::chrono::duration_cast<std::chrono::milliseconds>(
        std::chrono::steady_clock::now() - start);
    if (patience_.count() != 0 && waited > patience_) throw TimedOut();
    if (whileWaiting_) whileWaiting_();
  }
}

void Channel::write(std::string_view bytes) {
  if (bytes.size() < kSmallBytes) {
    unsent_ += bytes;
    if (unsent_.size() >= kSmallBytes) flush();
    return;
  }
  flush();
  send(bytes);
}

void Channel::flush() {
  if (!unsent_.empty()) send(std::exchange(unsent_, {}));
}

void Channel::send(std::string_view bytes) {
  const IgnoredSignal brokenPipe(SIGPIPE);
  while (true) {
    const ssize_t written = ::write(output_, bytes.data(), bytes.size());
    if (written < 0) checkFailure();
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
    if (bytes.empty()) return;
    while (!await(/*isWriting=*/true)) receive(kMostReadBytes);
  }
}

void Channel::receive(size_t count) {
  count = std::min(count + kSmallBytes, kMostReadBytes);
  if (begin_ > received()) {
    std::memmove(at(0), at(begin_), received());
    end_ -= std::exchange(begin_, 0);
  }
  if (end_ + count > buffer_.size()) buffer_.growTo(2 * (end_ + count));
  const ssize_t read = ::read(input_, at(end_), count);
  if (read < 0) return checkFailure();
  end_ += read;
  isInputClosed_ = read == 0;
}

std::string_view Channel::read(size_t count) {
  while (received() < count) {
    if (isInputClosed_) throw Closed();
    await(/*isWriting=*/false);
    receive(count - received());
  }
  begin_ += count;
  return {at(begin_ - count), count};
}

bool Channel::has(size_t count) {
  pollfd watched{input_, POLLIN, 0};
  if (received() < count && poll(&watched, 1, 0) > 0) receive(count - received());
  return received() >= count;
}

bool Channel::isSilent() const {
  pollfd watched{input_, POLLIN, 0};
  return received() == 0 && poll(&watched, 1, 0) == 0;
}

bool Channel::atEnd() {
  while (received() == 0 && !isInputClosed_) {
    await(/*isWriting=*/false);
    receive(0);
  }
  return received() == 0;
}

}  // namespace secc::runtime
