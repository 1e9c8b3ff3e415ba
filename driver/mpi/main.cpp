// `secc exec` on every rank of an MPI job. Only rank 0 reads the command line and the files.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <string>
#include <tuple>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/process.h"
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/shared_oracle.h"
#include "runtime/crypto/parallel.h"
#include "runtime/oracle/child_process.h"
#include "support/file.h"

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

/// A small process that speaks for this one if it is killed, since launchers do not say which rank
/// they lost. It shares the connection to the launcher, which therefore hears of the loss only
/// afterwards, and then kills the other ranks together with their lookouts.
class Lookout {
 public:
  /// Call it before any thread starts.
  Lookout() {
    runtime::Pipe pipe;
    if (::fork() == 0) {
      pipe.writeEnd.close();
      keepWatch(pipe.readEnd.get());
    }
    pipe_ = std::move(pipe.writeEnd);
  }

  /// What to say when this process ends; it replaces what was to be said.
  void leaveWord(const std::string& line) {
    Word word{};
    line.copy(word.data(), word.size() - 1);
    std::ignore = ::write(pipe_.get(), word.data(), word.size());
  }

 private:
  Descriptor pipe_;
};

void refuseStandardInput(const Options& options) {
  std::vector<std::string> files = runtime::dataFiles(options.data);
  files.insert(files.end(), options.encFiles.begin(), options.encFiles.end());
  files.push_back(options.program);
  if (std::ranges::count(files, "-") != 0) {
    throw InputError("secc-mpi cannot read standard input, which launchers cut short; name a file");
  }
}

ExitStatus lead(runtime::Cluster& cluster, std::vector<std::string> arguments) {
  if (arguments == std::vector<std::string>{"--help"}) arguments.insert(arguments.begin(), "exec");
  if (arguments.empty() || (arguments.front() != "exec" && arguments.front() != "--version")) {
    throw InputError("secc-mpi has one command, `exec`; see `secc-mpi exec --help`");
  }
  const std::optional<Invocation> invocation = parseCommandLine(std::move(arguments));
  if (!invocation) return ExitStatus::Success;
  const Options& options = invocation->options;
  refuseStandardInput(options);
  const runtime::ThreadLimit limit(options.threads);
  return execThrough(options, [&](const auto& command, const auto& key, const auto& oracle) {
    return runtime::connectOracles(cluster, command, key, oracle, options.threads);
  });
}

ExitStatus takePart(std::vector<std::string> arguments) {
  Lookout lookout;
  runtime::Post post(DeferredInterrupt::flag());
  const std::string rank = std::to_string(post.rank());
  ::setenv("SECC_RANK", rank.c_str(), /*overwrite=*/1);
  lookout.leaveWord("secc: error: rank " + rank + " was lost: its process ended in mid-run\n");

  ExitStatus status = ExitStatus::Success;
  bool isOrderly = true;
  if (post.rank() == 0) {
    runtime::Cluster cluster(post);
    status = statusOf([&] { return lead(cluster, std::move(arguments)); });
    isOrderly = cluster.dismiss();
  } else {
    const DeferredInterrupt interrupt;
    runtime::serveCluster(post, DeferredInterrupt::flag());
  }
  lookout.leaveWord("");
  if (!isOrderly) post.abort(static_cast<int>(status));
  post.leave();
  return status;
}

}  // namespace

}  // namespace secc::driver

int main(int argc, char** argv) {
  using namespace secc::driver;
  guardProcess();
  // MPICH 4.2 takes its leave of the launcher in an `atexit` handler. If that does not run, the
  // launcher kills the other ranks.
  return static_cast<int>(statusOf([&] { return takePart({argv + 1, argv + argc}); }));
}
