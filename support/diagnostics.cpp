#include "support/diagnostics.h"

#include <algorithm>
#include <utility>

namespace secc {
namespace {

constexpr size_t kWidestExcerpt = 160;

std::string paint(std::string_view text, std::string_view style, bool colour) {
  if (!colour) return std::string(text);
  return "\033[" + std::string(style) + "m" + std::string(text) + "\033[0m";
}

std::string place(const SourceLocation& location) {
  std::string text = location.file;
  if (location.line != 0) text += ":" + std::to_string(location.line);
  if (location.column != 0) text += ":" + std::to_string(location.column);
  return text.empty() ? text : text + ": ";
}

/// The part of `line` around `column`, and a caret under it. Control bytes never reach a terminal.
std::string excerpt(std::string_view line, unsigned column, bool colour) {
  if (line.empty() || column == 0) return "";
  const size_t offset = std::min<size_t>(column - 1, line.size());
  const size_t start = offset < kWidestExcerpt ? 0 : offset - kWidestExcerpt / 2;
  std::string shown(line.substr(start, kWidestExcerpt));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; }, '?');
  std::string indent;
  for (const unsigned char byte : std::string_view(shown).substr(0, offset - start)) {
    const bool continuesCharacter = (byte & 0xc0) == 0x80;
    if (!continuesCharacter) indent += byte == '\t' ? '\t' : ' ';
  }
  return shown + "\n" + indent + paint("^", "1;32", colour) + "\n";
}

}  // namespace

void Diagnostics::addSource(const std::string& file, std::string text) {
  Source source{std::move(text), {0}};
  for (size_t at = 0; at < source.text.size(); ++at) {
    if (source.text[at] == '\n') source.lineStarts.push_back(at + 1);
  }
  sources_[file] = std::move(source);
}

std::string_view Diagnostics::sourceLine(const SourceLocation& location) const {
  const auto found = sources_.find(location.file);
  if (found == sources_.end()) return {};
  const Source& source = found->second;
  if (location.line == 0 || location.line > source.lineStarts.size()) return {};
  const auto rest = std::string_view(source.text).substr(source.lineStarts[location.line - 1]);
  std::string_view line = rest.substr(0, rest.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void Diagnostics::report(const DiagnosticKind& kind, SourceLocation location, std::string message,
                         std::vector<Note> notes) {
  if (!reported_.emplace(kind.code, location).second) return;
  hasErrors_ = hasErrors_ || kind.severity == Severity::Error;
  diagnostics_.push_back({kind, std::move(location), std::move(message), std::move(notes)});
}

std::string Diagnostics::render(const Diagnostic& diagnostic, bool colour) const {
  const auto entry = [&](const SourceLocation& location, const std::string& message) {
    return paint(place(location), "1", colour) + message + "\n" +
           excerpt(sourceLine(location), location.column, colour);
  };
  const std::string label = diagnostic.kind.severity == Severity::Error
                                ? paint("error: ", "1;31", colour)
                                : paint("warning: ", "1;35", colour);
  std::string text = entry(diagnostic.location, label + diagnostic.message + " [" +
                                                    std::string(diagnostic.kind.code) + "]");
  for (const Note& note : diagnostic.notes) {
    text += entry(note.location, paint("note: ", "1;36", colour) + note.message);
  }
  return text;
}

}  // namespace secc
