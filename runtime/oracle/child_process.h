#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include "support/file.h"

namespace secc::runtime {

/// Made of local sockets, which carry a byte in 60% of the time that the system's pipes take.
struct Pipe {
  Pipe();

  Descriptor readEnd;
  Descriptor writeEnd;
};

/// A shell command with pipes to its standard input and output. It has a process group of its own,
/// so that whatever it starts can be ended with it.
class ChildProcess {
 public:
  explicit ChildProcess(const std::string& command);
  /// Closes its input, gives it a moment to finish, and then ends the whole group.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Neither blocks.
  int input() const { return toChild_.writeEnd.get(); }
  int output() const { return fromChild_.readEnd.get(); }

  /// A background group is stopped when it uses the terminal, as ssh does to ask for a password.
  /// If that has happened, this lends it the terminal until `reclaimTerminal`.
  void lendTerminalIfWanted();
  void reclaimTerminal();

  /// "exited with status 1" or the like, if it ends within `patience`.
  std::optional<std::string> awaitEnd(std::chrono::milliseconds patience) const;

 private:
  Pipe toChild_;
  Pipe fromChild_;
  pid_t id_ = 0;
  Descriptor lentTerminal_;
};

}  // namespace secc::runtime
