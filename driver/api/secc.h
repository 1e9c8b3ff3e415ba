#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/frontend.h"
#include "middle/middle.h"
#include "runtime/crypto/paillier.h"
#include "runtime/data/inputs.h"
#include "runtime/formats/program_file.h"
#include "runtime/formats/record.h"
#include "runtime/host/input_files.h"
#include "runtime/host/run_program.h"
#include "runtime/oracle/oracle.h"
#include "support/diagnostics.h"
#include "support/error.h"
#include "support/file.h"
#include "support/ir/program.h"

/// The whole product as a library: what each party does, and the rules that go with it. Nothing
/// here prints or exits. Failures are told by type: `ProgramRefused`, and those of support/error.h.
namespace secc::api {

inline constexpr unsigned kDefaultKeyBits = 2048;

/// The source has errors, which the observer has heard.
class ProgramRefused : public Error {
 public:
  ProgramRefused() : Error("the program was refused") {}
};

/// A key under `runtime::kMinKeyBits` has no room for the values of a run.
class KeyTooShort : public InputError {
 public:
  using InputError::InputError;
};

/// Hears what a user may want to know along the way.
class Observer {
 public:
  using FindTotal = std::function<std::optional<uint64_t>()>;
  using Progress = std::function<void(uint64_t done)>;

  virtual ~Observer() = default;
  virtual void diagnose(const Diagnostics& /*diagnostics*/) {}
  virtual void warn(const std::string& /*message*/) {}
  virtual void inform(const std::string& /*message*/) {}
  /// A piece of work begins, and lasts as long as the result. `findTotal` may be null, or slow.
  virtual Progress begin(const char* /*activity*/, const char* /*unit*/,
                         const FindTotal& /*findTotal*/) {
    return [](uint64_t /*done*/) {};
  }
};

/// Takes a file's text, a piece at a time.
using Output = std::function<void(std::string_view)>;

/// Gives a program's inputs their values, once their declarations are known.
using FillInputs = std::function<void(runtime::Inputs&)>;

struct Statistics {
  std::optional<Protection> protection;  ///< None in a plain run.
  runtime::Cells cells = runtime::Cells::Ciphertexts;
  unsigned keyBits = 0;
  bool isBlind = false;  ///< Whether there is an oracle, which always is.
  uint64_t bytes = 0;    ///< To and from the oracle.
  runtime::Spread spread{};
  runtime::RunCounts counts{};
  struct Seconds {
    double compile = 0;
    double keygen = 0;
    double encrypt = 0;
    double execute = 0;
    double decrypt = 0;
  } seconds{};
};

// The author

using frontend::Source;

/// Refuses a file that is plainly something else, such as a key.
std::vector<Source> loadSources(const std::vector<std::string>& paths);

struct CompileOptions : frontend::Options {
  unsigned level = 2;  ///< Of `-O`.
  bool strict = false;
  middle::PassControls passes;
};

/// A program that is free of leaks, and not yet tied to a key.
struct Program {
  ir::Program code;
  Diagnostics sources;
  double compileSeconds = 0;
  unsigned level = 2;
};

/// Reports errors and leaks, also in sources that have no `main`. The program stays in source form.
Program check(const std::vector<Source>& sources, const CompileOptions& options,
              Observer& observer);

/// Checks a whole program, and then lowers it.
Program compile(const std::vector<Source>& sources, const CompileOptions& options,
                Observer& observer);

enum class BuildFormat { Image, Ceal };

struct Built {
  std::string text;
  bool holdsKey = false;  ///< Whoever reads it can decrypt everything.
};

/// A compiled program for one key. With the secret key, G is embedded.
Built build(Program& program, const runtime::PublicKey& key, BuildFormat format,
            Observer& observer);
Built build(Program& program, const runtime::PrivateKey& key, BuildFormat format,
            Observer& observer);

/// The image for the text of `BuildFormat::Ceal`, perhaps edited. What the compiler had proved of
/// that text counts for nothing.
Built buildFromCeal(const Source& ceal, const std::optional<runtime::PublicKey>& key,
                    Observer& observer);

struct CostOptions {
  unsigned keyBits = kDefaultKeyBits;
  bool embedG = false;
  std::optional<uint64_t> maxSteps;
  /// Compiles the same source with `-O3`. Called only if that may be worth knowing.
  std::function<Program()> atLevel3{};
  double latencySeconds = 0;  ///< What the network adds to each round trip.
  std::optional<runtime::Cells> cells{};
  /// Compiles the same source with a precision of 32 bits. Called only if it uses floating point.
  std::function<Program()> inFixedPoint{};
};

struct LineCost {
  SourceLocation location;  ///< Line 0 is no single line.
  uint64_t gCalls = 0;
  uint64_t products = 0;
  uint64_t splits = 0;
  uint64_t roundTrips = 0;  ///< Its part of the chain.
  double seconds = 0;       ///< A prediction for one core of this machine, with the latency.
};

struct CostReport {
  runtime::Outcome outcome;  ///< After an open fault the rest is empty.
  Statistics statistics;
  /// Those that work on ciphertexts or take a noticeable time, dearest first.
  std::vector<LineCost> lines;
  /// The lines of the longest chain of requests that wait for each other, in its order. A run that
  /// the host cannot hold all at once takes more round trips than this.
  std::vector<LineCost> chain;
  double seconds = 0;
  bool isSteered = false;                        ///< Whether that is why its cells are ciphertexts.
  std::optional<SourceLocation> onlyOracleLine;  ///< Without which it would need no oracle.

  struct Alternative {
    double seconds;
    uint64_t roundTrips;
    Protection protection;
    std::optional<SourceLocation> onlyOracleLine;
  };
  /// If that is much faster, or needs no oracle, or leaves only one of several lines that need it.
  std::optional<Alternative> atLevel3;
  std::optional<Alternative> inFixedPoint;  ///< If that is much faster, or needs no oracle.
};

/// What an encrypted run would cost. Private inputs of stated length may be left out.
CostReport cost(Program& program, const FillInputs& fill, const CostOptions& options,
                Observer& observer);

/// Names an open input that steers private work, and says what shares would show of it.
std::string describeSteering(const Steering& steering);

// The data owner

/// How owners write their files: sealed if the image needs an oracle, unless they want otherwise.
runtime::Cells cellsOfInputs(const Manifest& manifest, std::optional<runtime::Cells> wanted);

/// Writes the inputs that `fill` gives as a `.enc` file.
void encrypt(const runtime::ProgramFile& program, const FillInputs& fill,
             std::optional<runtime::Cells> cells, const Output& output, Observer& observer);

// The host

struct MachineControls {
  std::optional<uint64_t> maxSteps;
  Output trace;  ///< Gets a line for each instruction. With an embedded G they spell the key.
  const std::atomic<bool>* cancel = nullptr;
};

struct ExecuteOptions {
  runtime::InputFileList encFiles;
  /// Called only if the run needs an oracle.
  std::function<std::unique_ptr<runtime::Oracle>(const runtime::PublicKey&, runtime::Cells)>
      connect{};
  std::optional<runtime::Cells> cells{};
  bool validates = false;  ///< Have an oracle check the inputs, even if none is needed.
  MachineControls machine;
  Output kept{};     ///< Gets the `output` variables as a `.enc` file of inputs.
  Output rowList{};  ///< Gets a table of the rows that each file became.
};

struct Execution {
  runtime::Outcome outcome;  ///< What the host may know: an open fault, or the exit status.
  Statistics statistics;
  /// False after an open fault, unless the results may tell of an earlier, private one.
  bool areResultsOfUse = true;
  bool isKept = false;  ///< Outputs are kept only after an exit with status 0.
};

/// Runs an image, and writes its results as a `.enc` file. `fill` may give open inputs only.
Execution execute(const runtime::ProgramFile& program, const FillInputs& fill,
                  const ExecuteOptions& options, const Output& results, Observer& observer);

// The key holder

runtime::PrivateKey generateKey(unsigned bits, Observer& observer);

/// Reads results. `keyName` is what messages call the key.
runtime::Outcome decrypt(const runtime::ProgramFile& program, LineReader results,
                         const runtime::PrivateKey& key, const std::string& keyName,
                         Observer& observer);

// All parties in one process

enum class RunMode {
  Encrypted,
  Simulated,  ///< The lowered program, on unencrypted integers.
  Plain,      ///< Native code, with every check.
};

struct RunOptions {
  CompileOptions compile;
  RunMode mode = RunMode::Encrypted;
  std::optional<runtime::PrivateKey> key;  ///< Else a throwaway one of `keyBits`.
  unsigned keyBits = kDefaultKeyBits;  ///< With an embedded G, from `runtime::kMinToyKeyBits` on.
  bool embedG = false;
  std::optional<runtime::Cells> cells{};
  MachineControls machine;
  /// Makes the random numbers of an unencrypted run repeatable. An encrypted run refuses it.
  std::optional<uint64_t> seed{};
};

struct RunReport {
  runtime::Outcome outcome;
  Statistics statistics;
};

RunReport run(const std::vector<Source>& sources, const FillInputs& fill, const RunOptions& options,
              Observer& observer);

}  // namespace secc::api
