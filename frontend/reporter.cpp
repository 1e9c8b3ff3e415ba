#include "frontend/reporter.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {

uint32_t Reporter::addFile(const std::string& name, std::string_view text, bool isLibrary) {
  const auto [entry, isNew] = numbers_.emplace(name, files_.size());
  if (isNew) {
    files_.push_back({name, isLibrary});
    diagnostics_.addSource(name, std::string(text));
  }
  return entry->second;
}

void Reporter::setLabel(Location location, std::string label) {
  files_[location.file].labels[{location.line, location.column}] = std::move(label);
}

std::string Reporter::labelAt(Location location) const {
  const auto& labels = files_[location.file].labels;
  const auto found = labels.find({location.line, location.column});
  return found == labels.end() ? "" : found->second;
}

SourceLocation Reporter::resolve(Location location) const {
  return {fileName(location.file), location.line, location.column};
}

void Reporter::report(const DiagnosticKind& kind, Location location, std::string message,
                      std::vector<Note> notes) {
  Diagnostic diagnostic{kind, resolve(location), std::move(message), std::move(notes)};
  if (held_ == nullptr) return release(std::move(diagnostic));
  held_->push_back(std::move(diagnostic));
}

void Reporter::release(Diagnostic diagnostic) {
  if (diagnostic.kind.severity == Severity::Error && ++errorCount_ > kMaxErrors) {
    const SourceLocation& place = diagnostic.location;
    abandon(kLimit, {numbers_.at(place.file), place.line, place.column},
            "stopped at the limit of " + counted(kMaxErrors, "error"));
  }
  pending_.push_back(std::move(diagnostic));
}

void Reporter::flush() {
  std::map<std::string, size_t> fileOrder;
  for (const Diagnostic& diagnostic : pending_) {
    fileOrder.emplace(diagnostic.location.file, fileOrder.size());
  }
  std::ranges::stable_sort(pending_, {}, [&](const Diagnostic& diagnostic) {
    const SourceLocation& location = diagnostic.location;
    return std::tuple(fileOrder.at(location.file), location.line, location.column);
  });
  for (Diagnostic& diagnostic : std::exchange(pending_, {})) {
    diagnostics_.report(diagnostic.kind, std::move(diagnostic.location),
                        std::move(diagnostic.message), std::move(diagnostic.notes));
  }
}

Note Reporter::note(Location location, std::string message) const {
  return {resolve(location), std::move(message)};
}

void Reporter::abandon(const DiagnosticKind& kind, Location location, std::string message) {
  flush();
  diagnostics_.report(kind, resolve(location), std::move(message));
  throw Abandoned();
}

void Reporter::charge(uint64_t parts, Location location) {
  parts_ += parts;
  checkLimit(parts_, kMaxProgramParts, location, "the program is over", "part",
             " (operands, initial values, and fields of struct copies)");
}

void abandonNesting(Location location, Reporter& reporter) {
  reporter.abandon(kLimit, location,
                   "nesting is deeper than the limit of " + counted(kMaxNesting, "level") +
                       " (each operator of a chain, and each `else if`, is a level)");
}

std::string code(std::string_view text) {
  constexpr size_t kLongest = 120;

  std::string shown = "`";
  for (const unsigned char byte : text.substr(0, kLongest)) {
    if (byte >= ' ' && byte != 0x7f) {
      shown += static_cast<char>(byte);
    } else {
      shown += "\\x" + hexOf(byte);
    }
  }
  return shown + (text.size() > kLongest ? "...`" : "`");
}

}  // namespace secc::frontend
