#include "driver/ceal/command_line.h"

#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::ceal {
namespace {

/// `extension` is in lower case, and `path` may be in either.
bool hasExtension(const std::string& path, std::string_view extension) {
  return foldCase(path).ends_with(extension);
}

char parseSeparator(std::string_view word) {
  if (const auto code = numberSpelled<unsigned char>(word)) return static_cast<char>(*code);
  throw InputError("`-b` needs a character code from 0 to 255, not " + quote(word));
}

Action modeOf(const std::string& file) {
  if (hasExtension(file, ".sct")) return Action::Translate;
  return hasExtension(file, ".sce") ? Action::Execute : Action::TranslateAndExecute;
}

}  // namespace

// The flags are the reference tool's, with its rules (`-c` takes two words, a lone `-` is idle,
// a value may look like a flag), which option libraries do not share.
CommandLine parseCommandLine(std::span<const std::string_view> words) {
  if (words.empty()) return {};
  CommandLine result;
  std::optional<std::string> seed;
  std::optional<Action> query, errand, mode;  // Each outranks the next.
  for (auto next = words.begin(); next != words.end();) {
    const std::string word(*next++);
    const auto takeValue = [&] {
      if (next == words.end()) throw InputError(quote(word) + " lacks a value; see `ceal --help`");
      return std::string(*next++);
    };
    if (!word.starts_with('-')) {
      if (result.file)
        throw InputError("expected one file, but got `" + *result.file + "` and `" + word + "`");
      result.file = word;
    } else if (word == "-a") {
      mode = Action::TranslateAndExecute;
    } else if (word == "-e") {
      mode = Action::Translate;
    } else if (word == "-x") {
      mode = Action::Execute;
    } else if (word == "-s") {
      errand = Action::ShowParameters;
    } else if (word == "-c") {
      errand = Action::Crypt;
      result.cryptOperation = takeValue();
      result.cryptOperand = takeValue();
    } else if (word == "-h" || word == "--help") {
      query = Action::Help;
    } else if (word == "--version") {
      query = Action::Version;
    } else if (word == "-o") {
      const std::string path = takeValue();
      result.output = path == "stdout" ? "-" : path;
    } else if (word == "-p") {
      result.pragmas = takeValue();
    } else if (word == "-r") {
      seed = takeValue();
    } else if (word == "-I") {
      result.includeDirectories.push_back(takeValue());
    } else if (word == "-b") {
      result.separator = parseSeparator(takeValue());
    } else if (word == "-d") {
      result.statisticsFile = takeValue();
    } else if (word == "-E" || word == "-t" || word == "-m") {
      throw InputError(quote(word) +
                       " is not offered: there is no token dump, tree dump or "
                       "calculator");
    } else if (word != "-") {
      throw InputError("unknown option " + quote(word) + "; see `ceal --help`");
    }
  }
  if (seed) result.pragmas += "\nr=" + *seed;
  if (!mode) mode = modeOf(result.file.value_or(""));
  result.fileIsImage = mode == Action::Execute;
  result.action = query.value_or(errand.value_or(*mode));
  return result;
}

std::string imagePath(const CommandLine& commandLine) {
  if (commandLine.output) return *commandLine.output;
  if (!commandLine.file) return "-";
  std::string path = *commandLine.file;
  if (hasExtension(path, ".sca") || hasExtension(path, ".sct")) path.resize(path.rfind('.'));
  return path + ".sce";
}

}  // namespace secc::ceal
