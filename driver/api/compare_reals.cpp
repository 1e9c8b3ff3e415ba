#include <iterator>
#include <sstream>

#include "backend/native/run_native.h"
#include "driver/api/steps.h"
#include "runtime/client/decrypt.h"
#include "runtime/host/input_stream.h"
#include "support/wording.h"

namespace secc::api {
namespace {

/// A loop that ends in fixed point may never end in floating point.
constexpr uint64_t kMostIterations = uint64_t{1} << 26;
constexpr size_t kMostDifferencesShown = 20;

runtime::Outcome runQuietly(const std::vector<Source>& sources, const CompileOptions& options,
                            const FillInputs& fill, uint64_t seed) {
  Observer silent;
  Program program = checkProgram(sources, options, silent);
  const runtime::Inputs inputs = filledInputs(program.code.manifest, fill);
  backend::limitIterations(program.code, kMostIterations);
  runtime::ClearHost host(program.code.manifest, inputs);
  onLargeStack([&] { backend::runNative(program.code, host, seed); });
  return host.takeOutcome();
}

std::vector<std::string> nextWords(std::istream& text) {
  std::string line;
  std::getline(text, line);
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

void warnOfDifferences(const std::string& fixed, const std::string& floating, Observer& observer) {
  std::istringstream ours(fixed);
  std::istringstream theirs(floating);
  size_t count = 0;
  for (size_t line = 1; ours || theirs; ++line) {
    const std::vector<std::string> own = nextWords(ours);
    const std::vector<std::string> other = nextWords(theirs);
    for (size_t at = 0; at < std::max(own.size(), other.size()); ++at) {
      const std::string found = at < own.size() ? quote(own[at]) : "nothing";
      const std::string wanted = at < other.size() ? quote(other[at]) : "nothing";
      const bool isSame = at < own.size() && at < other.size() && own[at] == other[at];
      if (isSame || ++count > kMostDifferencesShown) continue;
      std::string message =
          "in line " + std::to_string(line) + " of the output, fixed point gives ";
      observer.warn(message.append(found).append(" and floating point ").append(wanted));
    }
  }
  if (count <= kMostDifferencesShown) return;
  observer.warn("fixed and floating point differ in " +
                counted(count - kMostDifferencesShown, "more value"));
}

}  // namespace

void compareWithFloatingPoint(const std::vector<Source>& sources, CompileOptions options,
                              const FillInputs& fill, uint64_t seed, runtime::Outcome outcome,
                              Observer& observer) {
  const std::string failure = "the output was not compared with floating point: ";
  try {
    if (outcome.fault) {  // What follows a real that has left its range is worth seeing too.
      options.ignoresRange = true;
      outcome = runQuietly(sources, options, fill, seed);
    }
    if (outcome.fault || outcome.output.empty()) return;
    options.ignoresPrecision = true;
    const runtime::Outcome floating = runQuietly(sources, options, fill, seed);
    if (floating.fault) return observer.warn(failure + floating.fault->message);
    warnOfDifferences(outcome.output, floating.output, observer);
  } catch (const InternalError&) {
    throw;
  } catch (const Error& error) {
    observer.warn(failure + error.what());
  }
}

}  // namespace secc::api
