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

std::string_view helpText();

}  // namespace secc::ceal
