#include "driver/mpi/lookout.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <tuple>

#include "driver/cli/console.h"
#include "runtime/oracle/child_process.h"

namespace secc::driver {
namespace {

using Word = std::array<char, 256>;

[[noreturn]] void keepWatch(int pipe) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
  Word word{};
  while (::read(pipe, word.data(), word.size()) > 0) continue;
  say(word.data());
  ::_exit(0);
}

}  // namespace

Lookout::Lookout() {
  runtime::Pipe pipe;
  if (::fork() == 0) {
    pipe.writeEnd.close();
    keepWatch(pipe.readEnd.get());
  }
  pipe_ = std::move(pipe.writeEnd);
}

void Lookout::leaveWord(const std::string& line) {
  Word word{};
  line.copy(word.data(), word.size() - 1);
  std::ignore = ::write(pipe_.get(), word.data(), word.size());
}

}  // namespace secc::driver
