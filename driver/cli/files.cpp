#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <set>
#include <system_error>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/key_file.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

namespace fs = std::filesystem;

std::string readKeyFile(const std::string& path) {
  if (path.starts_with('{')) throw InputError("--key takes the name of a file, never a key itself");
  return readFile(path, runtime::kMaxKeyFileBytes);
}

void refuseIfPrecious(const std::string& path) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) return;
  const auto size = fs::file_size(path, unreadable);
  if (unreadable || size == 0) return;
  if (path.ends_with(".sc") || path.ends_with(".c") || path.ends_with(".h")) {
    throw InputError(path + " is a source, and is never overwritten");
  }
  if (size > runtime::kMaxKeyFileBytes) return;
  const std::string text = readFile(path, runtime::kMaxKeyFileBytes);
  if (!text.starts_with('#') && runtime::looksLikeKey(text)) {
    throw InputError(path + " is a key, and is never overwritten");
  }
}

void refuseIfInputs(const std::string& path, bool mayReplaceKept) {
  if (!runtime::isEncFile(path)) return;
  LineReader lines(path, runtime::kMaxEncLineBytes);
  std::string_view header;
  while (header.find('{') == header.npos) header = lines.next().value_or("{");
  const auto has = [&](std::string_view member) { return header.find(member) != header.npos; };
  if (has(R"("results_of":)") || (mayReplaceKept && has(R"("counted":)"))) return;
  throw InputError(path + " holds encrypted inputs, and is never overwritten by results");
}

/// A file that only has the name of one is taken too, to be refused as damaged. Hidden files are
/// the system's, such as the `._a.enc` of macOS.
bool isTakenFromFolder(const fs::path& path) {
  return runtime::isEncFile(path) || (foldCase(path.extension().string()) == ".enc" &&
                                      !path.filename().string().starts_with('.'));
}

std::vector<std::string> filesInFolder(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path());
  }
  if (error) throw InputError("cannot read " + folder + ": " + foldCase(error.message()));
  std::ranges::sort(names, [](const std::string& first, const std::string& second) {
    return ::strverscmp(first.c_str(), second.c_str()) < 0;
  });
  std::vector<std::string> files;
  std::vector<std::string> skipped;
  for (const std::string& name : names) {
    isTakenFromFolder(name) ? files.push_back(name) : skipped.push_back(printable(name));
  }
  if (!skipped.empty()) warn("skipping what is no file from `secc encrypt`: " + listed(skipped));
  if (files.empty()) throw InputError("the folder " + folder + " has no .enc files");
  return files;
}

}  // namespace

runtime::ProgramFile loadProgram(const std::string& path, runtime::ImagePart part) {
  return runtime::readProgramFile(readFile(path, runtime::kMaxImageFileBytes), inputName(path),
                                  part);
}

runtime::PublicKey loadPublicKey(const std::string& path) {
  return runtime::readPublicKey(readKeyFile(path), inputName(path));
}

runtime::PrivateKey loadPrivateKey(const std::string& path) {
  return runtime::readPrivateKey(readKeyFile(path), inputName(path));
}

api::FillInputs dataOf(const Options& options) {
  // A program may be tried with the other kind of real. A pipe can be read only once.
  return [&options, pipes = std::map<std::string, DecodedText>(),
          isFirst = true](runtime::Inputs& inputs) mutable {
    const std::vector<std::string> warnings = runtime::readData(options.data, inputs, pipes);
    std::erase_if(pipes, [](const auto& entry) {
      std::error_code unreadable;
      return entry.first != "-" && fs::is_regular_file(entry.first, unreadable);
    });
    if (!std::exchange(isFirst, false)) return;
    for (const std::string& warning : warnings) warn(warning);
  };
}

std::vector<std::string> expandFolders(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    std::ranges::copy(fs::is_directory(path, unreadable) ? filesInFolder(path) : std::vector{path},
                      std::back_inserter(files));
  }
  std::set<fs::path> seen;
  for (const std::string& file : files) {
    std::error_code unresolved;
    const fs::path resolved = fs::canonical(file, unresolved);
    if (unresolved || seen.insert(resolved).second) continue;
    throw InputError(printable(file) + " is given twice, and its copy would count too");
  }
  return files;
}

void checkOutputs(const Options& options, bool writesInputs) {
  std::vector<std::string> inputs = runtime::dataFiles(options.data);
  inputs.insert(inputs.end(), options.encFiles.begin(), options.encFiles.end());
  inputs.insert(inputs.end(), options.reusedFiles.begin(), options.reusedFiles.end());
  inputs.insert(inputs.end(), options.sources.begin(), options.sources.end());
  inputs.insert(inputs.end(), {options.program, options.key});
  if (std::ranges::count(std::array{options.output, options.trace, options.keep, options.rowList},
                         "-") > 1) {
    throw InputError("standard output, `-`, is named as two outputs");
  }
  std::vector<std::string> outputs;
  for (const std::string& output :
       {options.output, options.stats, options.trace, options.keep, options.rowList}) {
    if (output.empty() || output == "-") continue;
    const auto isOutput = [&](const std::string& path) { return isSameFile(output, path); };
    if (std::ranges::any_of(outputs, isOutput))
      throw InputError(output + " is named as two outputs");
    outputs.push_back(output);
    if (std::error_code error; !fs::exists(output, error)) continue;
    if (std::ranges::any_of(inputs, isOutput)) {
      throw InputError(output + " is an input of this command, and is never overwritten");
    }
    refuseIfPrecious(output);
    if (!writesInputs) refuseIfInputs(output, output == options.keep);
  }
}

}  // namespace secc::driver
