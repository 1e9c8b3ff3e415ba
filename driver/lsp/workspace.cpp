#include "driver/lsp/workspace.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "driver/lsp/wire.h"
#include "support/encoding.h"
#include "support/wording.h"

namespace secc::driver::lsp {
namespace {

using api::editorName;

constexpr uint64_t kMaxHintSteps = 20'000'000;
constexpr size_t kMostVerdicts = 12;
constexpr DiagnosticKind kNotChecked{"not-checked"};

/// Our own headers and the command line have names in angle brackets.
bool isInFile(const SourceLocation& place) {
  return place.line != 0 && !place.file.empty() && !place.file.starts_with('<');
}

std::string fileOfUri(const std::string& uri) {
  return editorName(pathOfUri(uri));
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start <= text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  }
  return lines;
}

std::string shortPlace(const SourceLocation& place) {
  return placeOf(std::filesystem::path(place.file).filename(), place.line);
}

std::string sentenceOf(const middle::Verdict& verdict, bool isMarkdown) {
  const auto bold = [&](const std::string& word) { return isMarkdown ? "**" + word + "**" : word; };
  std::string text = verdict.subject + " is ";
  if (!verdict.isEverPrivate) {
    text += verdict.isDeclaredOpen ? bold("open") + ": it is declared `open`."
                                   : bold("open") + ": no private value has reached it.";
    if (verdict.isUnderPrivateCondition) text += " But this code runs under a private condition.";
    return text;
  }
  text += verdict.isEverOpen ? bold("private") + " at some assignments or calls, and open at others"
                             : bold("private");
  text += verdict.flow.empty() ? "." : ":\n";
  for (const Note& note : verdict.flow) {
    text += "\n- `" + shortPlace(note.location) + "`: " + note.message;
  }
  return text;
}

}  // namespace

void Workspace::setText(const std::string& uri, std::string text) {
  const size_t markBytes = text.size() - withoutByteOrderMark(text).size();
  text.erase(0, markBytes);
  unifyLineEnds(text);
  const std::string file = fileOfUri(uri);
  documents_[file] = {uri, std::move(text), markBytes != 0};
  touch(file);
}

void Workspace::close(const std::string& uri) {
  const std::string file = fileOfUri(uri);
  touch(file);
  documents_.erase(file);
}

void Workspace::distrustDisk() {
  for (const auto& [file, document] : documents_) stale_.insert(file);
}

void Workspace::touch(const std::string& file) {
  // A file that is new may be the one that an `#include` did not find.
  if (!checked_.contains(file) && rootOf(file) == file) distrustDisk();
  stale_.insert(file);
  for (const auto& [root, checked] : checked_) {
    if (checked.includes.contains(file)) stale_.insert(root);
  }
}

std::string Workspace::rootOf(const std::string& file) const {
  for (const auto& [root, checked] : checked_) {
    if (root != file && checked.includes.contains(file)) return root;
  }
  return file;
}

api::Draft Workspace::draftOf(const std::string& root) const {
  api::Draft draft{{}, {}, options_.compile};
  for (const std::string& path : options_.sources) draft.paths.push_back(editorName(path));
  if (std::ranges::count(draft.paths, root) == 0) draft.paths = {root};
  for (const auto& [file, document] : documents_) draft.unsaved[file] = document.text;
  return draft;
}

std::vector<json> Workspace::refresh() {
  if (stale_.empty()) return {};
  std::set<std::string> due = std::exchange(stale_, {});
  for (const std::string& file : due) checked_.erase(file);
  // A header is checked only as part of the sources that include it, if any is open.
  for (const bool wantsHeaders : {false, true}) {
    for (const auto& [file, document] : documents_) {
      if (file.ends_with(".h") != wantsHeaders) continue;
      if (rootOf(file) != file) {
        checked_.erase(file);
      } else if (!checked_.contains(file)) {
        checked_[file] = check(file);
      }
    }
  }

  std::map<std::string, std::vector<json>> lists;
  for (const auto& [file, uri] : shown_) lists.try_emplace(file);
  for (const std::string& file : due) lists.try_emplace(file);
  for (const auto& [root, checked] : checked_) {
    for (const auto& [file, items] : checked.diagnostics) {
      std::vector<json>& list = lists[file];
      for (const json& item : items) {
        if (std::ranges::find(list, item) == list.end()) list.push_back(item);
      }
    }
  }
  std::vector<json> messages;
  const auto earlier = std::exchange(shown_, {});
  for (const auto& [file, list] : lists) {
    const bool isOpen = documents_.contains(file);
    if (!isOpen && list.empty() && !earlier.contains(file)) continue;
    const std::string uri = !isOpen && earlier.contains(file) ? earlier.at(file) : uriOf(file);
    if (!list.empty()) shown_[file] = uri;
    messages.push_back({{"uri", uri}, {"diagnostics", list}});
  }
  return messages;
}

Workspace::Checked Workspace::check(const std::string& root) const {
  const api::Draft draft = draftOf(root);
  api::Review review;
  try {
    review = api::review(draft);
  } catch (const Error& error) {
    review.diagnostics.report(kNotChecked, {root, 1, 1},
                              std::string("cannot check this file: ") + error.what());
  }
  Checked checked;
  checked.includes.insert(draft.paths.begin(), draft.paths.end());
  for (const auto& [file, directive] : review.includes) checked.includes.insert(file);

  const auto add = [&](const Diagnostic& diagnostic) {
    checked.diagnostics[editorName(diagnostic.location.file)].push_back(
        toJson(diagnostic, review.diagnostics));
  };
  for (Diagnostic diagnostic : review.diagnostics.all()) {
    const SourceLocation place = diagnostic.location;
    if (isInFile(place)) add(diagnostic);
    if (isInFile(place) && (diagnostic.kind.severity != Severity::Error ||
                            std::ranges::count(draft.paths, editorName(place.file)) != 0)) {
      continue;
    }
    // An error elsewhere also shows on the `#include` that leads there.
    diagnostic.location = isInFile(place) ? place : SourceLocation{root, 1, 1};
    for (size_t depth = 0; depth < review.includes.size(); ++depth) {
      const std::string file = editorName(diagnostic.location.file);
      if (file == root || !review.includes.contains(file)) break;
      diagnostic.location = review.includes.at(file);
    }
    diagnostic.notes.insert(diagnostic.notes.begin(), {place, diagnostic.message});
    diagnostic.message = "in " + shortPlace(place) + ": " + diagnostic.message;
    add(diagnostic);
  }
  return checked;
}

const Workspace::Document& Workspace::documentAt(const std::string& uri) const {
  const auto found = documents_.find(fileOfUri(uri));
  if (found == documents_.end()) throw InputError(uri + " is not open");
  return found->second;
}

std::optional<api::Meaning> Workspace::meaningAt(const std::string& uri, Position position) const {
  const Document& document = documentAt(uri);
  const std::vector<std::string_view> lines = linesOf(document.text);
  if (position.line >= lines.size()) return std::nullopt;
  if (document.hasByteOrderMark && position.line == 0 && position.character != 0) {
    --position.character;
  }
  const std::string file = fileOfUri(uri);
  return api::meaningAt(
      draftOf(rootOf(file)),
      {file, position.line + 1, columnAfter(lines[position.line], position.character)});
}

json Workspace::hover(const std::string& uri, Position position, bool isMarkdown) const {
  const std::optional<api::Meaning> meaning = meaningAt(uri, position);
  if (!meaning || (meaning->type.empty() && meaning->verdicts.empty())) return nullptr;
  std::string text =
      "`" + meaning->name + "`" + (meaning->type.empty() ? "" : ": " + meaning->type);
  for (size_t at = 0; at < std::min(meaning->verdicts.size(), kMostVerdicts); ++at) {
    text += "\n\n" + sentenceOf(meaning->verdicts[at], isMarkdown);
  }
  if (meaning->verdicts.size() > kMostVerdicts) text += "\n\nMore are left out.";
  if (meaning->verdicts.empty() && meaning->sources.hasErrors()) {
    text += "\n\nWhether it is private shows once the errors are mended.";
  }
  const char* kind = isMarkdown ? "markdown" : "plaintext";
  return {{"contents", {{"kind", kind}, {"value", text}}},
          {"range", rangeOf(meaning->place, meaning->sources)}};
}

json Workspace::definition(const std::string& uri, Position position) const {
  const std::optional<api::Meaning> meaning = meaningAt(uri, position);
  if (!meaning || !isInFile(meaning->definition)) return nullptr;
  return locationOf(meaning->definition, meaning->sources);
}

json Workspace::inlayHints(const std::string& uri, unsigned firstLine, unsigned lastLine) const {
  const std::vector<std::string_view> lines = linesOf(documentAt(uri).text);
  const std::string file = fileOfUri(uri);
  api::DraftCost cost = api::costOfDraft(draftOf(rootOf(file)), kMaxHintSteps);
  std::ranges::sort(cost.lines, {}, &api::LineCost::location);
  std::vector<json> hints;
  for (const api::LineCost& line : cost.lines) {
    const unsigned index = line.location.line - 1;
    if (line.gCalls == 0 || !isInFile(line.location) || index < firstLine || index > lastLine ||
        index >= lines.size() || editorName(line.location.file) != file) {
      continue;
    }
    const SourceLocation end{file, index + 1, static_cast<unsigned>(lines[index].size() + 1)};
    const std::string label = counted(line.gCalls, "G call") +
                              (cost.takesOpenInputsAsZero ? " if open inputs are 0" : "");
    hints.push_back(
        {{"position", positionOf(end, lines[index])}, {"label", label}, {"paddingLeft", true}});
  }
  return hints;
}

std::string Workspace::uriOf(const std::string& file) const {
  const auto found = documents_.find(file);
  return found != documents_.end() ? found->second.uri : uriOfPath(file);
}

json Workspace::positionOf(const SourceLocation& place, std::string_view line) const {
  size_t character = unitsBefore(line, place.column);
  if (place.line == 1) {
    const auto found = documents_.find(editorName(place.file));
    if (found != documents_.end() && found->second.hasByteOrderMark) ++character;
  }
  return {{"line", place.line - 1}, {"character", character}};
}

json Workspace::rangeOf(const SourceLocation& place, const Diagnostics& sources) const {
  const std::string_view line = sources.sourceLine(place);
  const SourceLocation end{place.file, place.line, api::endOfToken(line, place.column)};
  return {{"start", positionOf(place, line)}, {"end", positionOf(end, line)}};
}

json Workspace::locationOf(const SourceLocation& place, const Diagnostics& sources) const {
  return {{"uri", uriOf(editorName(place.file))}, {"range", rangeOf(place, sources)}};
}

json Workspace::toJson(const Diagnostic& diagnostic, const Diagnostics& sources) const {
  std::string message = diagnostic.message;
  std::vector<json> related;
  for (const Note& note : diagnostic.notes) {
    // Many editors hide related locations, so advice on this very place joins the message.
    if (note.location == diagnostic.location && &note == &diagnostic.notes.back()) {
      message += "\n" + note.message;
    }
    const SourceLocation& place = isInFile(note.location) ? note.location : diagnostic.location;
    related.push_back({{"location", locationOf(place, sources)}, {"message", note.message}});
  }
  return {{"range", rangeOf(diagnostic.location, sources)},
          {"severity", diagnostic.kind.severity == Severity::Error ? 1 : 2},
          {"code", diagnostic.kind.code},
          {"source", "secc"},
          {"message", message},
          {"relatedInformation", related}};
}

}  // namespace secc::driver::lsp
