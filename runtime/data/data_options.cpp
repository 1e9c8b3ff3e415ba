#include "runtime/data/data_options.h"

#include <unistd.h>

#include <map>
#include <optional>

#include "runtime/data/readers.h"
#include "runtime/formats/key_file.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"

namespace secc::runtime {
namespace {

struct FileOption {
  std::optional<std::string> input;  ///< Nothing for a JSON file.
  std::string path;
  std::optional<std::string> column;
};

bool exists(const std::string& path) {
  return path == "-" || ::access(path.c_str(), F_OK) == 0;
}

/// Paths may hold `=` and `:`, and headers `:`, so what exists decides where the parts end.
FileOption splitOption(const std::string& option) {
  const size_t equals = option.find('=');
  if (equals == std::string::npos || option.find('/') < equals || exists(option)) {
    return {std::nullopt, option, std::nullopt};
  }
  const std::string rest = option.substr(equals + 1);
  size_t colon = exists(rest) ? std::string::npos : rest.find(':');
  while (colon != rest.rfind(':') && colon != std::string::npos && !exists(rest.substr(0, colon))) {
    colon = rest.find(':', colon + 1);
  }
  FileOption parts{option.substr(0, equals), rest.substr(0, colon), std::nullopt};
  if (colon != std::string::npos) parts.column = trim(rest.substr(colon + 1));
  if (parts.column == "") throw InputError("--input " + option + " names no column after the `:`");
  return parts;
}

void refuseTableWithoutName(const std::string& path) {
  const std::string folded = foldCase(path);
  if (folded.ends_with(".csv") || folded.ends_with(".tsv") || folded.ends_with(".jsonl")) {
    throw InputError("a table needs the name of its input: write --input NAME=" + path);
  }
}

bool isJsonArrayOrObject(const std::string& path, std::string_view file) {
  std::string start;
  for (std::string_view rest = file; start.size() < 2 && !rest.empty();)
    start += takeWord(rest).substr(0, 2);
  const bool opensArray = start.size() > 1 && start[0] == '[' &&
                          std::string_view("[]{-0123456789").find(start[1]) != file.npos;
  return opensArray || start.starts_with("{\"") ||
         (foldCase(path).ends_with(".json") &&
          (start.empty() || file.find_first_of("[{") != file.npos));
}

}  // namespace

std::vector<std::string> dataFiles(const DataOptions& options) {
  std::vector<std::string> paths;
  paths.reserve(options.inputs.size());
  for (const std::string& option : options.inputs) paths.push_back(splitOption(option).path);
  return paths;
}

std::vector<std::string> readData(const DataOptions& options, Inputs& inputs,
                                  std::map<std::string, DecodedText>& texts) {
  const ReadOptions& reading = options.reading;
  for (const std::string& option : options.inputs) {
    const FileOption parts = splitOption(option);
    const std::string name = inputName(parts.path);
    if (!parts.input) refuseTableWithoutName(parts.path);
    const auto [entry, isNew] = texts.try_emplace(parts.path);
    if (isNew) {
      entry->second = decodeText(readFile(parts.path, kMaxDataFileBytes), name, reading.encoding);
    }
    const auto& [text, isGuessed] = entry->second;
    if (looksLikeKey(text)) throw InputError(name + " is a key, not data");
    const DataFile file{text, name, reading, isGuessed};
    if (!parts.input || (!parts.column && isJsonArrayOrObject(parts.path, text))) {
      readJsonInputs(file, parts.input, inputs);
    } else {
      readTableInput(file, *parts.input, parts.column, inputs);
    }
  }
  for (const std::string& assignment : options.sets) inputs.set(assignment, reading);
  return inputs.warnings();
}

}  // namespace secc::runtime
