#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace secc::ceal {

enum class Action { Help, Version, Translate, Execute, TranslateAndExecute, Crypt, ShowParameters };

struct CommandLine {
  Action action = Action::Help;
  std::optional<std::string> file;
  bool fileIsImage = false;
  std::optional<std::string> output;  ///< `-` is standard output.
  std::string pragmas;                ///< From `-p`, then `-r`.
  std::vector<std::string> includeDirectories;
  std::optional<char> separator;
  std::string cryptOperation;
  std::string cryptOperand;
  std::optional<std::string> statisticsFile;
};

/// Reads the words after the program's name. Bad usage throws `InputError`.
CommandLine parseCommandLine(std::span<const std::string_view> words);

/// Where a translation goes.
std::string imagePath(const CommandLine& commandLine);

inline constexpr std::string_view kHelp = R"(Assembles and runs Cryptoleq (CEAL) programs.

Usage: ceal [OPTIONS] [FILE]

Without FILE, the program comes from standard input. Each flag is a separate word.

Options:
  -a             translate and execute (the default)
  -e             translate only (the default for .sct)
  -x             execute an image (the default for .sce)
  -o FILE        where the image or the results of -c go; - or stdout is standard output
  -p "KEY=V ..." pragmas that override the source's
  -r SEED        the generator's seed: a number, or time
  -I DIR         one more include directory
  -b CODE        the character after each number printed, as a decimal code
  -d FILE        count instructions into FILE, and passes at the names in its { }
  -c OP FILE     apply OP to each word of FILE, into FILE.out
  -c OP @VALUE   apply OP to VALUE, and print the result
                 OP is ts or x, followed by enc, dec, dec_r or ord
  -s             print the derived parameters, secret ones included
  -h, --help     print this text
  --version      print the version

Examples:
  ceal hello.sca                       run a program
  ceal -e hello.sca && ceal hello.sce  make an image, then run it
  ceal -p "PQ=11.13 r=3" -c tsenc @5   encrypt 5
  ceal lookup.sca -c xenc table.txt    encrypt a file with a program's key
  echo '{ _G_start }' > counts && ceal lookup.sca -d counts

Exit status: 0 success; 1 the program was refused; 2 bad usage, data or file; 3 a run-time fault.
)";

}  // namespace secc::ceal
