#include <filesystem>
#include <iostream>
#include <optional>
#include <utility>

#include "backend/assembler/assembler.h"
#include "backend/assembler/sources.h"
#include "driver/ceal/command_line.h"
#include "driver/ceal/console_port.h"
#include "driver/ceal/crypter.h"
#include "driver/ceal/statistics.h"
#include "runtime/formats/program_file.h"
#include "stdlib/library.h"
#include "support/error.h"
#include "support/file.h"

namespace secc::ceal {
namespace {

using assembler::Assembly;

constexpr size_t kMaxSourceBytes = assembler::kMaxSourceMebibytes * kMebibyte;

constexpr const char* kDefaultPragmasFile = "cryptoleq.pgm";

/// A mistake in a CEAL source. The message starts with its place.
class ProgramError : public Error {
 public:
  using Error::Error;
};

void warn(const std::string& message) {
  std::cerr << "ceal: warning: " << message << '\n';
}

std::string inputPath(const CommandLine& commandLine) {
  return commandLine.file.value_or("-");
}

void refuseToOverwrite(const std::string& input, const std::string& output) {
  if (isSameFile(input, output)) {
    throw InputError("writing `" + output + "` would destroy `" + input + "`");
  }
}

assembler::Options assemblerOptions(const CommandLine& commandLine) {
  assembler::Options options;
  std::error_code ignored;
  if (std::filesystem::exists(kDefaultPragmasFile, ignored)) {
    options.defaultPragmas = readFile(kDefaultPragmasFile, kMebibyte);
    options.defaultPragmasName = kDefaultPragmasFile;
  }
  options.overridingPragmas = commandLine.pragmas;
  options.includeFiles = true;
  options.includeDirectories = commandLine.includeDirectories;
  options.warn = warn;
  return options;
}

Assembly translate(const CommandLine& commandLine, const std::vector<std::string>& watched) {
  const std::string path = inputPath(commandLine);
  const std::string source = readFile(path, kMaxSourceBytes);
  assembler::Options options = assemblerOptions(commandLine);
  options.wantedSymbols = watched;
  options.wantedSymbols.emplace_back(kSignTestCounterLabel);
  Assembly assembly;
  try {
    assembly = assembler::assemble(source, inputName(path), options);
  } catch (const InputError& error) {
    throw ProgramError(error.what());
  }
  if (assembly.symbols.contains(kSignTestCounterLabel)) assembly.holdsKey = true;
  for (const std::string& name : watched) {
    if (!assembly.symbols.contains(name)) warn("the watched name `" + name + "` is not defined");
  }
  return assembly;
}

runtime::Image load(const CommandLine& commandLine) {
  const std::string path = inputPath(commandLine);
  return runtime::readImage(readFile(path, runtime::kMaxImageFileBytes), inputName(path),
                            commandLine.pragmas);
}

std::optional<StatisticsFile> openStatistics(const CommandLine& commandLine) {
  if (!commandLine.statisticsFile) return std::nullopt;
  refuseToOverwrite(inputPath(commandLine), *commandLine.statisticsFile);
  return StatisticsFile(*commandLine.statisticsFile);
}

std::vector<std::string> watchedNames(const std::optional<StatisticsFile>& statistics) {
  return statistics ? statistics->names() : std::vector<std::string>();
}

void translateToFile(const CommandLine& commandLine) {
  const std::string output = imagePath(commandLine);
  refuseToOverwrite(inputPath(commandLine), output);
  if (commandLine.statisticsFile) refuseToOverwrite(output, *commandLine.statisticsFile);
  std::optional<StatisticsFile> statistics = openStatistics(commandLine);
  const Assembly assembly = translate(commandLine, watchedNames(statistics));
  if (statistics) statistics->resolve(assembly.image.header.modulus, assembly.symbols);
  writeFile(output, runtime::writeImage(assembly.image, runtime::Negatives::Reduced),
            {.isSecret = assembly.holdsKey});
  if (statistics) statistics->writeAddresses();
}

void execute(const CommandLine& commandLine) {
  std::optional<StatisticsFile> statistics = openStatistics(commandLine);
  const Assembly assembly = commandLine.fileIsImage
                                ? Assembly{load(commandLine), {}}
                                : translate(commandLine, watchedNames(statistics));
  const runtime::ImageHeader& header = assembly.image.header;
  if (assembly.image.size() == 0) {
    throw ProgramError(inputName(inputPath(commandLine)) + ": the program has no cells to run");
  }

  runtime::MachineOptions options;
  if (statistics) options.watch = statistics->resolve(header.modulus, assembly.symbols);
  runtime::Machine machine(assembly.image, std::move(options));
  ConsolePort port(header, commandLine.separator);
  try {
    machine.run(port);
  } catch (const RunError&) {
    if (statistics) statistics->writeCounts(machine);
    throw;
  }
  if (statistics) statistics->writeCounts(machine);
}

/// For `-c` and `-s`, which read no program from standard input.
assembler::Parameters readParameters(const CommandLine& commandLine) {
  assembler::Options options = assemblerOptions(commandLine);
  std::string source;
  if (commandLine.file && commandLine.fileIsImage) {
    source = ".pragma N=" + load(commandLine).header.modulus.n().get_str();
  } else if (commandLine.file) {
    source = readFile(*commandLine.file, kMaxSourceBytes);
  }
  return assembler::Parameters(
      assembler::readPragmas(source, commandLine.file.value_or(""), options));
}

void crypt(const CommandLine& commandLine) {
  Crypter crypter(commandLine.cryptOperation, readParameters(commandLine));
  const std::string& operand = commandLine.cryptOperand;
  if (operand.starts_with('@')) return print(crypter.applyToWord(operand.substr(1)));

  const std::string output = commandLine.output.value_or(operand == "-" ? "-" : operand + ".out");
  refuseToOverwrite(operand, output);
  refuseToOverwrite(inputPath(commandLine), output);
  writeFile(output, crypter.applyToText(readFile(operand, kMaxSourceBytes), inputName(operand)));
}

/// Results go to standard output, and warnings to standard error.
void perform(const CommandLine& commandLine) {
  switch (commandLine.action) {
    case Action::Help:
      return print(kHelp);
    case Action::Version:
      return print("ceal " SECC_VERSION "\n");
    case Action::Translate:
      return translateToFile(commandLine);
    case Action::Execute:
    case Action::TranslateAndExecute:
      return execute(commandLine);
    case Action::Crypt:
      return crypt(commandLine);
    case Action::ShowParameters:
      return print(describeParameters(readParameters(commandLine)));
  }
}

ExitStatus report(ExitStatus status, const std::string& message) {
  std::cerr << "ceal: error: " << message << '\n';
  return status;
}

ExitStatus run(const std::vector<std::string_view>& words) {
  try {
    perform(parseCommandLine(words));
    return ExitStatus::Success;
  } catch (const ProgramError& error) {
    return report(ExitStatus::Refused, error.what());
  } catch (const InputError& error) {
    return report(ExitStatus::BadInput, error.what());
  } catch (const RunError& error) {
    return report(ExitStatus::Fault, error.what());
  } catch (const std::bad_alloc&) {
    return report(ExitStatus::Fault, "out of memory");
  } catch (const std::exception& error) {
    return report(ExitStatus::Bug, std::string("this is a bug in ceal: ") + error.what());
  }
}

}  // namespace
}  // namespace secc::ceal

int main(int argc, char** argv) {
  return static_cast<int>(secc::ceal::run({argv + 1, argv + argc}));
}
