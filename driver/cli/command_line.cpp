#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>
#include <limits>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/help.h"
#include "runtime/crypto/paillier.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kMaxTimeoutSeconds = 1'000'000;
constexpr unsigned kMaxLatency = 1'000'000;
constexpr size_t kHelpColumn = 28;

bool namesData(const std::string& path) {
  const std::string name = foldCase(path);
  return name.ends_with(".json") || name.ends_with(".csv") || name.ends_with(".tsv");
}

std::string unexpectedArgument(const std::string& argument) {
  return "unexpected argument " + quote(argument) +
         (namesData(argument) ? "; data follows --input" : "");
}

char delimiterNamed(const std::string& name) {
  if (name == "tab" || name == "\\t" || name == "\t") return '\t';
  if (name == "space") return ' ';
  if (name.size() == 1 && name[0] >= ' ' && name[0] <= '~' && name != "\"") return name[0];
  throw InputError(
      "--delimiter takes one ASCII character other than a quote, or `tab` or `space`, not " +
      quote(name));
}

uint64_t numberIn(std::string_view text, const std::string& option, uint64_t least, uint64_t most) {
  const std::optional<uint64_t> value = numberSpelled<uint64_t>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(option + " takes a whole number from " + std::to_string(least) + " to " +
                   std::to_string(most) + ", not " + quote(text));
}

/// Declares the options of one command, in groups that several commands share.
class CommandBuilder {
 public:
  CommandBuilder(CLI::App& app, Options& options) : app_(app), options_(options) {}

  CLI::Option* text(const std::string& name, const std::string& placeholder, std::string& target,
                    const std::string& help) {
    return handled(name, placeholder, help, [&target, name](const std::string& value) {
      if (value.empty()) throw InputError(name + " must not be empty");
      target = value;
    });
  }

  CLI::Option* list(const std::string& name, const std::string& placeholder,
                    std::vector<std::string>& target, const std::string& help) {
    return app_.add_option(name, target, help)->option_text(placeholder)->allow_extra_args(false);
  }

  /// Of a number or a choice that is given twice, the last counts.
  template <typename Target>
  void number(const std::string& name, uint64_t least, uint64_t most, Target& target,
              const std::string& help) {
    handled(name, "N", help, [=, &target](const std::string& text) {
      target = static_cast<Target>(numberIn(text, name, least, most));
    })->take_last();
  }

  template <typename Target>
  CLI::Option* choice(const std::string& name,
                      const std::vector<std::pair<std::string, Target>>& choices, Target& target,
                      const std::string& help) {
    std::string words;
    for (const auto& [word, value] : choices) words += (words.empty() ? "" : "|") + word;
    return handled(name, words, help,
                   [=, &target](const std::string& text) {
                     const auto found =
                         std::ranges::find(choices, text, [](auto& pair) { return pair.first; });
                     if (found == choices.end()) {
                       throw InputError(name + " takes " + words + ", not " + quote(text));
                     }
                     target = found->second;
                   })
        ->take_last();
  }

  void source() {
    app_.add_option("PROG.sc", options_.sources, "the secure C source, in one file or several")
        ->option_text(" ")
        ->required()
        ->each([](const std::string& path) {
          if (path.empty()) throw InputError("PROG.sc must not be empty");
          if (namesData(path)) throw InputError(unexpectedArgument(path));
        });
    api::CompileOptions& compile = options_.compile;
    choice<unsigned>("-O", {{"0", 0}, {"2", 2}, {"3", 3}}, compile.level,
                     "optimisation (default: 2)");
    list("-D", "NAME[=VALUE]", compile.defines, "define a macro");
    list("-I", "FOLDER", compile.includeDirectories, "look for headers there");
    app_.add_flag("--strict", compile.strict, "refuse statements that branch on private values");
    app_.add_flag("--checked", compile.checkOverflow, "make signed overflow and bad shifts faults");
    choice<bool>("-f", {{"wrapv", true}}, compile.wraps, "make signed overflow wrap around");
    number("--precision", kMinFractionBits, kMaxFractionBits, compile.precision,
           "the bits after the point of float and double");
    list("--private", "NAME", compile.privateNames, "treat that global as private");
    number("--bound", 0, std::numeric_limits<uint32_t>::max(), compile.bound,
           "bound each loop and recursion that only private data ends");
    app_.add_flag("--private-output", compile.hasPrivateOutput,
                  "let private conditions decide output and the exit status");
    passes(compile.passes);
  }

  void passes(middle::PassControls& controls) {
    controls.onDump = [](std::string_view pass, const std::string& module) {
      say("; after " + std::string(pass) + "\n" + module + "\n");
    };
    const auto showTime = [](std::string_view pass, double seconds) {
      say(alignRight(formatDuration(seconds), 8) + "  " + std::string(pass) + "\n");
    };
    for (CLI::Option* option :
         {list("--dump-after", "PASS", controls.dumpedAfter, "show the IR after a pass, or `all`"),
          list("--skip-pass", "PASS", controls.skipped, "leave out an optimisation"),
          app_.add_flag_callback(
              "--time-passes", [=, &controls] { controls.onTime = showTime; },
              "show the time that each pass takes"),
          app_.add_flag("--verify-each", controls.verifiesEach, "check the IR after each pass")}) {
      option->group("Options for compiler developers");
    }
  }

  void image() { text("PROG.sce", " ", options_.program, "the image")->required(); }

  void data() {
    list("--input", "FILE", options_.data.inputs,
         "FILE.json, NAME=TABLE or NAME=TABLE:COLUMN; - is standard input");
    list("--set", "NAME=1,2,3", options_.data.sets, "give an input its values, row by row");
    runtime::ReadOptions& reading = options_.data.reading;
    for (CLI::Option* option :
         {text("--missing", "VALUE", reading.missing,
               "what an empty cell, NA, NaN or null becomes"),
          choice<std::optional<bool>>("--header", {{"yes", true}, {"no", false}}, reading.hasHeader,
                                      "whether a table's first row holds headings"),
          choice<std::optional<bool>>("--totals", {{"yes", true}, {"no", false}}, reading.hasTotals,
                                      "whether a table has a row of totals, to leave out"),
          choice<std::optional<bool>>("--blank-rows", {{"keep", true}, {"skip", false}},
                                      reading.keepsBlankRows,
                                      "whether a blank row is missing values"),
          handled(
              "--delimiter", "C", "what separates cells: a character, `tab` or `space`",
              [&reading](const std::string& text) { reading.delimiter = delimiterNamed(text); }),
          choice<char>("--decimal", {{".", '.'}, {",", ','}}, reading.decimalMark,
                       "the decimal mark in tables"),
          text("--encoding", "NAME", reading.encoding, "of data files, such as WINDOWS-1250")}) {
      option->group("Options for data that is incomplete or ambiguous");
    }
  }

  void json() {
    app_.add_flag("--json", options_.json, "print the text and the `output` variables as JSON");
  }

  void bits(unsigned least = runtime::kMinKeyBits) {
    number("--bits", least, runtime::kMaxKeyBits, options_.bits,
           "size of the modulus, 256 to 8192 (default: 2048)" +
               std::string(least < runtime::kMinKeyBits ? "; from 64 with --g embedded" : ""));
  }

  void whereGLives() {
    choice<bool>("--g", {{"oracle", false}, {"embedded", true}}, options_.embedG,
                 "where G lives (default: oracle)");
  }

  void cells(const std::string& help) {
    using runtime::Cells;
    choice<std::optional<Cells>>("--cells",
                                 {{"shares", Cells::Shares}, {"ciphertexts", Cells::Ciphertexts}},
                                 options_.cells, help);
  }

  void cellsOfRun() { cells("what private cells are (default: shares, where they are safe)"); }
  void cellsOfFile() { cells("seal the file, or not (default: if there is an oracle)"); }

  void latency() {
    handled("--latency", "MS", "add so many milliseconds for each round trip (default: 0)",
            [&value = options_.latencyMilliseconds](const std::string& text) {
              value = numberSpelled<double>(text).value_or(-1);
              if (value >= 0 && value <= kMaxLatency) return;
              throw InputError("--latency takes milliseconds from 0 to " +
                               std::to_string(kMaxLatency) + ", such as 40 or 0.5, not " +
                               quote(text));
            })
        ->take_last();
  }

  void threads() {
    number("--threads", 1, kMaxThreads, options_.threads,
           "use at most N threads (default: all cores)");
  }

  void maxSteps() {
    number("--max-steps", 0, std::numeric_limits<uint64_t>::max(), options_.maxSteps,
           "stop after N steps (default: no limit)");
  }

  void stats() {
    text("--stats", "FILE", options_.stats, "write counts and times as JSON; - shows a table");
  }

  CLI::Option* trace() {
    return text("--trace", "FILE", options_.trace,
                "write the addresses and the source line of every instruction");
  }

  CLI::Option* output(const std::string& placeholder, const std::string& help) {
    return text("-o,--output", placeholder, options_.output, help);
  }

  CLI::Option* secretKey() { return text("--key", "NAME.key", options_.key, "the secret key"); }

  void declareRun() {
    source();
    data();
    CLI::Option* plain =
        app_.add_flag("--plain", options_.plain, "run natively, unencrypted, with every check");
    CLI::Option* simulate = app_.add_flag("--simulate", options_.simulate,
                                          "run the compiled program on unencrypted integers");
    simulate->excludes(plain->option_text(" "))->option_text(" ");
    number("--seed", 0, std::numeric_limits<uint64_t>::max(), options_.seed,
           "repeatable random numbers, with --plain or --simulate");
    bits(runtime::kMinToyKeyBits);
    secretKey()->description("use this key instead of a throwaway one");
    whereGLives();
    cellsOfRun();
    threads();
    maxSteps();
    stats();
    json();
    trace()->excludes(plain)->excludes(simulate);
  }

  void declareCheck() {
    source();
    app_.add_flag("--json", options_.json, "print the diagnostics as JSON");
  }

  void declareLsp() {
    source();
    app_.get_option("PROG.sc")->required(false);
    app_.add_flag("--stdio")->description("changes nothing; some editors add it");
  }

  void declareInspect() {
    text("FILE", " ", options_.program, "a key, an image or a .enc file")->required();
    app_.add_flag("--json", options_.json, "print the description as JSON");
  }

  void declareCost() {
    source();
    data();
    bits();
    whereGLives();
    cellsOfRun();
    latency();
    maxSteps();
    stats();
  }

  void declareBench() {
    source();
    app_.get_option("PROG.sc")->description("the programs");
    data();
    output("NAME", "write NAME.csv and NAME.svg")->required();
    handled("--bits", "N,N,...", "the sizes of the modulus (default: 256,512,1024,2048)",
            [&sizes = options_.keySizes](const std::string& text) {
              sizes.clear();
              for (const std::string& size : CLI::detail::split(text, ','))
                sizes.push_back(
                    numberIn(size, "--bits", runtime::kMinToyKeyBits, runtime::kMaxKeyBits));
            })
        ->take_last();
    whereGLives();
    cellsOfRun();
    threads();
    maxSteps();
  }

  void declareKeygen() {
    output("NAME", "write NAME.pub and NAME.key")->required();
    bits();
  }

  void declareBuild() {
    source();
    text("--key", "NAME.pub", options_.key, "the public key; NAME.key with --g embedded");
    output("PROG.sce", "the file to write; --emit defaults to standard output");
    whereGLives();
    choice<Emit>("--emit", {{"ceal", Emit::Ceal}, {"llvm", Emit::Llvm}}, options_.emit,
                 "write that stage instead of the image");
  }

  void declareEncrypt() {
    image();
    data();
    output("IN.enc", "the file to write")->required();
    cellsOfFile();
    threads();
  }

  void declareForm() {
    image();
    output("FORM.html", "the page to write")->required();
    text("--title", "TEXT", options_.title, "the page's heading");
    text("--instructions", "TEXT", options_.instructions, "what to fill in, and whom to give it");
    cellsOfFile();
  }

  void declareExec() {
    image();
    app_.add_option("IN.enc", options_.encFiles, "encrypted inputs, or folders of them")
        ->option_text("...");
    data();
    output("OUT.enc", "the file to write")->required();
    text("--keep", "FILE.enc", options_.keep, "also write the `output` variables as inputs");
    list("--reuse", "IN.enc", options_.reusedFiles, "inputs that serve again beside a kept file");
    app_.add_flag("--unpaired", options_.isUnpaired, "the rows of different inputs are unrelated");
    text("--list-rows", "FILE", options_.rowList, "write which file became which row; - shows it");
    text("--oracle", "COMMAND", options_.oracle, "the shell command that answers G");
    cellsOfRun();
    app_.add_flag("--validate", options_.validates,
                  "use the oracle to check inputs, even if the program needs none");
    number("--oracle-timeout", 0, kMaxTimeoutSeconds, options_.oracleTimeoutSeconds,
           "give up after N silent seconds; 0 never does (default: 120)");
    threads();
    maxSteps();
    stats();
    trace();
  }

  void declareDecrypt() {
    image();
    handled("OUT.enc", " ", "the results from `secc exec`",
            [&files = options_.encFiles](const std::string& path) { files = {path}; })
        ->required();
    secretKey()->required();
    json();
    threads();
  }

  void declareOracle() {
    secretKey()->required();
    threads();
  }

 private:
  CLI::Option* handled(const std::string& name, const std::string& placeholder,
                       const std::string& help,
                       const std::function<void(const std::string&)>& handler) {
    return app_.add_option_function<std::string>(name, handler, help)->option_text(placeholder);
  }

  CLI::App& app_;
  Options& options_;
};

struct Command {
  const char* name;
  const CommandHelp& help;
  void (CommandBuilder::*declare)();
  ExitStatus (*run)(const Options&);
};

constexpr Command kCommands[] = {
    {"run", kRunHelp, &CommandBuilder::declareRun, runCommand},
    {"check", kCheckHelp, &CommandBuilder::declareCheck, checkCommand},
    {"cost", kCostHelp, &CommandBuilder::declareCost, costCommand},
    {"bench", kBenchHelp, &CommandBuilder::declareBench, benchCommand},
    {"lsp", kLspHelp, &CommandBuilder::declareLsp, lspCommand},
    {"inspect", kInspectHelp, &CommandBuilder::declareInspect, inspectCommand},
    {"keygen", kKeygenHelp, &CommandBuilder::declareKeygen, keygenCommand},
    {"build", kBuildHelp, &CommandBuilder::declareBuild, buildCommand},
    {"encrypt", kEncryptHelp, &CommandBuilder::declareEncrypt, encryptCommand},
    {"form", kFormHelp, &CommandBuilder::declareForm, formCommand},
    {"exec", kExecHelp, &CommandBuilder::declareExec, execCommand},
    {"decrypt", kDecryptHelp, &CommandBuilder::declareDecrypt, decryptCommand},
    {"oracle", kOracleHelp, &CommandBuilder::declareOracle, oracleCommand},
};

/// Turns `secc help X` into `secc X --help`, and refuses a first word that is no command.
void checkCommandName(std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  if (!arguments.empty() && arguments.front().starts_with('-')) return;
  std::vector<std::string> names;
  for (const Command& command : kCommands) names.emplace_back(command.name);
  if (!arguments.empty() && std::ranges::count(names, arguments.front()) != 0) return;
  throw InputError(
      (arguments.empty() ? "no command is given" : "unknown command " + quote(arguments.front())) +
      "; the commands are " + listed(names) + "; see `secc --help`");
}

[[noreturn]] void refuseUsage(const CLI::App& app, std::string message) {
  if (message.starts_with("The ")) message.front() = 't';
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  throw InputError(message + "; see `secc " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") +
                   "--help`");
}

/// Names one of `extras`, which also list the `--` that ends the options.
std::string whyUnexpected(const std::vector<std::string>& extras) {
  const std::string& argument = extras.front() == "--" ? extras.back() : extras.front();
  if (argument.starts_with('-')) return "unknown option " + quote(argument);
  return unexpectedArgument(argument);
}

}  // namespace

std::optional<Invocation> parseCommandLine(std::vector<std::string> arguments) {
  checkCommandName(arguments);
  Invocation invocation;
  CLI::App app(kSeccHelp.summary, "secc");
  app.footer(kSeccHelp.details)->require_subcommand(0, 1);
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "show this help");
  app.set_version_flag("--version", "secc " SECC_VERSION)->description("show the version");
  for (const Command& command : kCommands) {
    CLI::App* parser = app.add_subcommand(command.name, command.help.summary);
    parser->group("Commands")->footer(command.help.details);
    parser->callback([&] { invocation.command = command.run; });
    // Declaring the options of every command would take a tenth of a short one's time.
    if (std::ranges::count(arguments, command.name) == 0) continue;
    std::invoke(command.declare, CommandBuilder(*parser, invocation.options));
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(std::move(arguments));
  } catch (const CLI::CallForHelp&) {
    writeFile("-", app.help());
    return std::nullopt;
  } catch (const CLI::CallForVersion& version) {
    writeFile("-", std::string(version.what()) + "\n");
    return std::nullopt;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    refuseUsage(app, message.substr(0, message.find(':')) +
                         (message.ends_with("missing") ? " needs a value" : " is given twice"));
  } catch (const CLI::ExtrasError&) {
    refuseUsage(app, whyUnexpected(app.remaining(/*recurse=*/true)));
  } catch (const CLI::ParseError& error) {
    refuseUsage(app, error.what());
  }
  if (invocation.command == nullptr) refuseUsage(app, "no command is given");
  return invocation;
}

}  // namespace secc::driver
