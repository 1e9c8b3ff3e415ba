#include <filesystem>
#include <fstream>

#include "frontend/editing.h"
#include "frontend/known_names.h"
#include "frontend/preprocess/directives.h"
#include "frontend/source_limits.h"
#include "stdlib/library.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

namespace fs = std::filesystem;

std::optional<SourceFile> readFile(const fs::path& path, Location directive, Reporter& reporter) {
  const auto refuse = [&](const DiagnosticKind& kind, const std::string& reason) {
    return reporter.refuse(kind, directive,
                           "cannot include " + code(path.string()) + ": " + reason);
  };
  std::error_code error;
  if (fs::is_directory(path, error)) return refuse(kBadInclude, "it is a directory");
  if (!fs::is_regular_file(path, error)) return refuse(kBadInclude, "it is not a regular file");
  const uintmax_t size = fs::file_size(path, error);
  if (error) return refuse(kBadInclude, error.message());
  if (size > kMaxSourceBytes) {
    return refuse(kLimit, "it is over the limit of " + counted(kMaxSourceBytes, "byte"));
  }
  std::string text(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(text.data(), static_cast<std::streamsize>(size))) {
    return refuse(kBadInclude, "it cannot be read");
  }
  return SourceFile{path.string(), std::move(text)};
}

std::string headerName(const std::string& spelling) {
  return spelling.substr(1, spelling.size() - 2);
}

std::optional<fs::path> findOnDisk(const std::string& spelling, Location directive,
                                   const std::vector<std::string>& directories,
                                   const Reporter& reporter) {
  if (reporter.isInLibrary(directive)) return std::nullopt;
  std::vector<fs::path> places(directories.begin(), directories.end());
  if (spelling.front() == '"') {
    places.insert(places.begin(), fs::path(reporter.fileName(directive.file)).parent_path());
  }
  for (const fs::path& place : places) {
    std::error_code error;
    fs::path path = place / headerName(spelling);
    if (fs::exists(path, error) || unsavedText(path, reporter) != nullptr) return path;
  }
  return std::nullopt;
}

}  // namespace

bool hasInclude(const std::string& spelling, Location directive,
                const std::vector<std::string>& directories, const Reporter& reporter) {
  return findOnDisk(spelling, directive, directories, reporter) ||
         libraryText("include/" + headerName(spelling));
}

std::optional<SourceFile> readInclude(const std::string& spelling, Location directive,
                                      const std::vector<std::string>& directories,
                                      Reporter& reporter) {
  if (const auto path = findOnDisk(spelling, directive, directories, reporter)) {
    noteInclude(*path, spelling, directive, reporter);
    if (const std::string* text = unsavedText(*path, reporter)) return SourceFile{*path, *text};
    return readFile(*path, directive, reporter);
  }
  const std::string name = headerName(spelling);
  const bool isQuoted = spelling.front() == '"';
  const std::string libraryName = "<" + name + ">";
  if (const std::optional<std::string_view> text = libraryText("include/" + name)) {
    return SourceFile{libraryName, std::string(*text), true};
  }
  // What such a header declares is refused where the program reaches it.
  if (isExcluded(libraryName)) return SourceFile{libraryName, "", true};
  return reporter.refuse(kBadInclude, directive,
                         "cannot find " + code(spelling) +
                             (isQuoted ? " beside this file" : " among the headers of secure C") +
                             " or in a directory given with `-I`");
}

}  // namespace secc::frontend
