#include "driver/ceal/command_line.h"

#include <utility>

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

/// The flags are the reference tool's, with its rules (`-c` takes two words, a lone `-` is idle,
/// a value may look like a flag), which option libraries do not share.
class FlagReader {
 public:
  explicit FlagReader(std::span<const std::string_view> words) : words_(words) {}

  CommandLine read() && {
    while (!words_.empty()) readWord(take());
    if (seed_) result_.pragmas += "\nr=" + *seed_;
    const Action mode = mode_.value_or(modeOfFile());
    result_.fileIsImage = mode == Action::Execute;
    result_.action = query_.value_or(errand_.value_or(mode));
    return std::move(result_);
  }

 private:
  std::string_view take() { return std::exchange(words_, words_.subspan(1)).front(); }

  std::string valueOf(std::string_view flag) {
    if (words_.empty()) throw InputError(quote(flag) + " lacks a value; see `ceal --help`");
    return std::string(take());
  }

  void readWord(std::string_view word) {
    if (word.starts_with('-')) {
      readFlag(word);
    } else if (result_.file) {
      throw InputError("expected one file, but got `" + *result_.file + "` and `" +
                       std::string(word) + "`");
    } else {
      result_.file = word;
    }
  }

  void readFlag(std::string_view flag) {
    if (flag == "-a") {
      mode_ = Action::TranslateAndExecute;
    } else if (flag == "-e") {
      mode_ = Action::Translate;
    } else if (flag == "-x") {
      mode_ = Action::Execute;
    } else if (flag == "-s") {
      errand_ = Action::ShowParameters;
    } else if (flag == "-c") {
      errand_ = Action::Crypt;
      result_.cryptOperation = valueOf(flag);
      result_.cryptOperand = valueOf(flag);
    } else if (flag == "-h" || flag == "--help") {
      query_ = Action::Help;
    } else if (flag == "--version") {
      query_ = Action::Version;
    } else if (flag == "-o") {
      const std::string path = valueOf(flag);
      result_.output = path == "stdout" ? "-" : path;
    } else if (flag == "-p") {
      result_.pragmas = valueOf(flag);
    } else if (flag == "-r") {
      seed_ = valueOf(flag);
    } else if (flag == "-I") {
      result_.includeDirectories.push_back(valueOf(flag));
    } else if (flag == "-b") {
      result_.separator = parseSeparator(valueOf(flag));
    } else if (flag == "-d") {
      result_.statisticsFile = valueOf(flag);
    } else if (flag == "-E" || flag == "-t" || flag == "-m") {
      throw InputError(quote(flag) +
                       " is not offered: there is no token dump, tree dump or "
                       "calculator");
    } else if (flag != "-") {
      throw InputError("unknown option " + quote(flag) + "; see `ceal --help`");
    }
  }

  Action modeOfFile() const {
    const std::string file = result_.file.value_or("");
    if (hasExtension(file, ".sct")) return Action::Translate;
    return hasExtension(file, ".sce") ? Action::Execute : Action::TranslateAndExecute;
  }

  std::span<const std::string_view> words_;
  CommandLine result_;
  std::optional<std::string> seed_;
  // Each of these outranks the next.
  std::optional<Action> query_;
  std::optional<Action> errand_;
  std::optional<Action> mode_;
};

}  // namespace

CommandLine parseCommandLine(std::span<const std::string_view> words) {
  return words.empty() ? CommandLine() : FlagReader(words).read();
}

std::string imagePath(const CommandLine& commandLine) {
  if (commandLine.output) return *commandLine.output;
  if (!commandLine.file) return "-";
  std::string path = *commandLine.file;
  if (hasExtension(path, ".sca") || hasExtension(path, ".sct")) path.resize(path.rfind('.'));
  return path + ".sce";
}

}  // namespace secc::ceal
