#include "driver/files.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <span>
#include <system_error>

#include "driver/console.h"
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

void warnIfNumbersAreOutOfOrder(std::span<const std::string> sorted) {
  const auto pair = std::ranges::adjacent_find(sorted, [](const auto& first, const auto& second) {
    return ::strverscmp(first.c_str(), second.c_str()) > 0;
  });
  if (pair == sorted.end()) return;
  warn(printable(pair[0]) + " comes before " + printable(pair[1]) +
       ": a folder is read in the order of its names, letter by letter; --list-rows shows which "
       "file becomes which row");
}

}  // namespace

runtime::ProgramFile loadProgram(const std::string& path) {
  return runtime::readProgramFile(readFile(path, runtime::kMaxImageFileBytes), inputName(path));
}

runtime::PublicKey loadPublicKey(const std::string& path) {
  return runtime::readPublicKey(readKeyFile(path), inputName(path));
}

runtime::PrivateKey loadPrivateKey(const std::string& path) {
  return runtime::readPrivateKey(readKeyFile(path), inputName(path));
}

api::FillInputs dataOf(const Options& options) {
  return [&options](runtime::Inputs& inputs) {
    for (const std::string& warning : runtime::readData(options.data, inputs)) warn(warning);
  };
}

std::vector<std::string> expandFolders(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    std::vector<std::string> skipped;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      if (foldCase(entry->path().extension().string()) == ".enc") {
        files.push_back(entry->path());
      } else {
        skipped.push_back(entry->path());
      }
    }
    std::ranges::sort(skipped);
    for (const std::string& name : skipped) {
      warn("skipping " + printable(name) + ": its name does not end in .enc");
    }
    if (error) throw InputError("cannot read " + path + ": " + foldCase(error.message()));
    if (first == std::ssize(files)) throw InputError("the folder " + path + " has no .enc files");
    std::sort(files.begin() + first, files.end());
    warnIfNumbersAreOutOfOrder(std::span(files).subspan(first));
  }
  return files;
}

void checkOutputs(const Options& options) {
  std::vector<std::string> inputs = runtime::dataFiles(options.data);
  inputs.insert(inputs.end(), options.encFiles.begin(), options.encFiles.end());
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
  }
}

}  // namespace secc::driver
