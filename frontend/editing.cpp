#include "frontend/editing.h"

#include <filesystem>

namespace secc::frontend {

std::string editorName(const std::string& path) {
  std::error_code error;
  const std::filesystem::path name = std::filesystem::weakly_canonical(path, error);
  return error ? path : name.string();
}

const std::string* unsavedText(const std::string& path, const Reporter& reporter) {
  if (reporter.view() == nullptr) return nullptr;
  const auto found = reporter.view()->unsaved.find(editorName(path));
  return found == reporter.view()->unsaved.end() ? nullptr : &found->second;
}

void noteInclude(const std::string& path, std::string_view spelling, Location directive,
                 const Reporter& reporter) {
  if (reporter.view() == nullptr) return;
  reporter.view()->includes.emplace(editorName(path), reporter.resolve(directive));
  if (Mention* mention = noteName(spelling, directive, {}, reporter)) {
    mention->definition = {path, 1, 1};
  }
}

Mention* noteName(std::string_view name, Location place, Location definition,
                  const Reporter& reporter) {
  if (reporter.view() == nullptr || reporter.view()->mention || name.empty()) return nullptr;
  const SourceLocation& cursor = reporter.view()->cursor;
  if (place.line != cursor.line || place.line == 0 || cursor.column < place.column ||
      cursor.column > place.column + name.size() ||
      editorName(reporter.fileName(place.file)) != cursor.file) {
    return nullptr;
  }
  const SourceLocation here = reporter.resolve(place);
  reporter.view()->mention = {
      Mention::Kind::Other, std::string(name), here, reporter.resolve(definition), here, ""};
  return &*reporter.view()->mention;
}

void noteDefinition(Location declaration, Location definition, const Reporter& reporter) {
  if (reporter.view() == nullptr || !reporter.view()->mention) return;
  SourceLocation& known = reporter.view()->mention->definition;
  if (known == reporter.resolve(declaration)) known = reporter.resolve(definition);
}

}  // namespace secc::frontend
