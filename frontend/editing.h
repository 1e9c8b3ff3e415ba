#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/reporter.h"

/// What an editor adds to a compilation: text that is not saved, and a cursor.
namespace secc::frontend {

/// The name under the cursor, as the preprocessor or the checker resolved it.
struct Mention {
  enum class Kind { Variable, Field, Function, Other };

  Kind kind = Kind::Other;
  std::string name;
  SourceLocation place;
  SourceLocation definition;
  SourceLocation expression;  ///< Where the IR puts its use.
  std::string type;           ///< In backticks; empty unless it is a variable or a field.
};

/// Files go by their `editorName`.
struct EditorView {
  std::map<std::string, std::string> unsaved;
  SourceLocation cursor{};

  std::map<std::string, SourceLocation> includes{};  ///< Each with its first `#include`.
  std::optional<Mention> mention{};
};

/// The same for every path to a file, which need not exist yet.
std::string editorName(const std::string& path);

/// The bytes of the token that `text` starts with.
size_t tokenLength(std::string_view text);

// For the stages of the front end. Without a view these do nothing.

const std::string* unsavedText(const std::string& path, const Reporter& reporter);
void noteInclude(const std::string& path, std::string_view spelling, Location directive,
                 const Reporter& reporter);

/// Notes that `name`, at `place`, means what is declared at `definition`. Gives the mention to
/// complete if it is the first under the cursor, and otherwise null.
Mention* noteName(std::string_view name, Location place, Location definition,
                  const Reporter& reporter);
void noteDefinition(Location declaration, Location definition, const Reporter& reporter);

}  // namespace secc::frontend
