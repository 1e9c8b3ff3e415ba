#include "runtime/oracle/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/oracle/channel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

constexpr std::chrono::milliseconds kGracePeriod(250);
constexpr std::chrono::milliseconds kPollPeriod(1);

/// Room for the answers to a few pieces of a batch, so that both sides work at once.
constexpr int kAnswerBytes = 1 << 19;

[[noreturn]] void failToStart(int error) {
  throw RunError("cannot start the oracle's command: " + std::generic_category().message(error));
}

pid_t spawnInOwnGroup(std::string command, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // MPI's sockets, for one, are open across `exec`.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  // The command should not inherit how this process treats signals.
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), command.data(), nullptr};
  pid_t id = 0;
  const int error =
      posix_spawn(&id, shell.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failToStart(error);
  return id;
}

/// Looks without reaping, so that the id of the group cannot pass to another process.
std::optional<siginfo_t> peekState(pid_t id, int states) {
  siginfo_t state{};
  if (waitid(P_PID, id, &state, states | WNOHANG | WNOWAIT) != 0 || state.si_pid == 0) return {};
  return state;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) failToStart(errno);
  readEnd = Descriptor(ends[0]);
  writeEnd = Descriptor(ends[1]);
}

ChildProcess::ChildProcess(const std::string& command)
    : id_(spawnInOwnGroup(command, toChild_.readEnd.get(), fromChild_.writeEnd.get())) {
  setsockopt(fromChild_.writeEnd.get(), SOL_SOCKET, SO_SNDBUF, &kAnswerBytes, sizeof(kAnswerBytes));
  toChild_.readEnd.close();
  fromChild_.writeEnd.close();
  for (const int end : {input(), output()}) fcntl(end, F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  toChild_.writeEnd.close();
  fromChild_.readEnd.close();
  if (!awaitEnd(kGracePeriod)) {
    kill(-id_, SIGTERM);
    kill(-id_, SIGCONT);
    awaitEnd(kGracePeriod);
  }
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
  reclaimTerminal();
}

void ChildProcess::lendTerminalIfWanted() {
  const std::optional<siginfo_t> stop = peekState(id_, WSTOPPED);
  if (!stop || (stop->si_status != SIGTTIN && stop->si_status != SIGTTOU)) return;
  Descriptor terminal(open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (tcgetpgrp(terminal.get()) != getpgrp() || tcsetpgrp(terminal.get(), id_) != 0) return;
  lentTerminal_ = std::move(terminal);
  kill(-id_, SIGCONT);
}

void ChildProcess::reclaimTerminal() {
  if (!lentTerminal_.isOpen()) return;
  const IgnoredSignal inBackground(SIGTTOU);
  tcsetpgrp(lentTerminal_.get(), getpgrp());
  lentTerminal_.close();
}

std::optional<std::string> ChildProcess::awaitEnd(std::chrono::milliseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    if (const std::optional<siginfo_t> end = peekState(id_, WEXITED)) {
      return (end->si_code == CLD_EXITED ? "exited with status " : "was killed by signal ") +
             std::to_string(end->si_status);
    }
    if (std::chrono::steady_clock::now() >= deadline) return {};
    std::this_thread::sleep_for(kPollPeriod);
  }
}

}  // namespace secc::runtime
