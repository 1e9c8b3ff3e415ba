#include "frontend/editing.h"

#include <filesystem>
#include <utility>

namespace secc::frontend {
namespace {

struct Watch {
  EditorView* view = nullptr;
  std::map<std::pair<const void*, std::string>, Location> fields{};
};

thread_local Watch watch;

}  // namespace

std::string editorName(const std::string& path) {
  std::error_code error;
  const std::filesystem::path name = std::filesystem::weakly_canonical(path, error);
  return error ? path : name.string();
}

Watching::Watching(EditorView* view) {
  watch = {view};
}

Watching::~Watching() {
  watch = {};
}

const std::string* unsavedText(const std::string& path) {
  if (watch.view == nullptr) return nullptr;
  const auto found = watch.view->unsaved.find(editorName(path));
  return found == watch.view->unsaved.end() ? nullptr : &found->second;
}

void noteInclude(const std::string& path, std::string_view spelling, Location directive,
                 const Reporter& reporter) {
  if (watch.view == nullptr) return;
  watch.view->includes.emplace(editorName(path), reporter.resolve(directive));
  if (Mention* mention = noteName(spelling, directive, {}, reporter)) {
    mention->definition = {path, 1, 1};
  }
}

Mention* noteName(std::string_view name, Location place, Location definition,
                  const Reporter& reporter) {
  if (watch.view == nullptr || watch.view->mention || name.empty()) return nullptr;
  const SourceLocation& cursor = watch.view->cursor;
  if (place.line != cursor.line || place.line == 0 || cursor.column < place.column ||
      cursor.column > place.column + name.size() ||
      editorName(reporter.fileName(place.file)) != cursor.file) {
    return nullptr;
  }
  const SourceLocation here = reporter.resolve(place);
  watch.view->mention = {
      Mention::Kind::Other, std::string(name), here, reporter.resolve(definition), here, ""};
  return &*watch.view->mention;
}

void noteDefinition(Location declaration, Location definition, const Reporter& reporter) {
  if (watch.view == nullptr || !watch.view->mention) return;
  SourceLocation& known = watch.view->mention->definition;
  if (known == reporter.resolve(declaration)) known = reporter.resolve(definition);
}

void noteField(const void* owner, std::string_view name, Location place) {
  if (watch.view != nullptr) watch.fields[{owner, std::string(name)}] = place;
}

Location placeOfField(const void* owner, std::string_view name) {
  if (watch.view == nullptr) return {};
  const auto found = watch.fields.find({owner, std::string(name)});
  return found == watch.fields.end() ? Location{} : found->second;
}

}  // namespace secc::frontend
