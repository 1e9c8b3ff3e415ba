#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace secc::runtime {

/// This process's place in an MPI job, and the messages between its ranks. A rank sleeps while it
/// waits, where MPI's own calls would spin on a core that an oracle needs. One thread at a time
/// may use it.
class Post {
 public:
  /// How long to wait for the other rank; nothing waits for ever.
  using Patience = std::optional<std::chrono::milliseconds>;

  /// Joins the job. Once `cancel` is true, a wait throws.
  explicit Post(const std::atomic<bool>* cancel);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;

  unsigned rank() const { return rank_; }
  unsigned ranks() const { return ranks_; }

  /// Both throw `RunError`, naming the other rank, when patience runs out.
  void send(unsigned to, std::string_view message, Patience patience);
  std::string receive(unsigned from, Patience patience);
  /// A rank that wants to send to this one. It waits for one while `mayWait` says so.
  std::optional<unsigned> sender(const std::function<bool()>& mayWait);

  /// Every rank calls this when no message is on its way.
  void leave();
  /// Has the launcher end every rank.
  void abort(int status);

 private:
  unsigned rank_ = 0;
  unsigned ranks_ = 1;
  const std::atomic<bool>* cancel_;
};

}  // namespace secc::runtime
