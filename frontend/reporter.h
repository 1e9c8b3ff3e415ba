#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/diagnostic_kinds.h"
#include "support/diagnostics.h"
#include "support/wording.h"

namespace secc::frontend {

struct EditorView;

/// A `SourceLocation` that is cheap to copy: `Reporter` numbers the files.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// Thrown after an error that the front end cannot read past.
struct Abandoned : std::exception {};

/// The front end's view of `Diagnostics`.
class Reporter {
 public:
  explicit Reporter(Diagnostics& diagnostics, EditorView* view = nullptr)
      : diagnostics_(diagnostics), view_(view) {}

  EditorView* view() const { return view_; }  ///< Null unless an editor watches.

  /// Gives the file's number, which is 0 for the first.
  uint32_t addFile(const std::string& name, std::string_view text, bool isLibrary);
  const std::string& fileName(uint32_t file) const { return files_[file].name; }
  bool isInLibrary(Location location) const { return files_[location.file].isLibrary; }
  SourceLocation resolve(Location location) const;

  /// The `///` comment above the token at `location`. It is empty if there is none.
  void setLabel(Location location, std::string label);
  std::string labelAt(Location location) const;

  void report(const DiagnosticKind& kind, Location location, std::string message,
              std::vector<Note> notes = {});
  /// Reports an error, and gives the nothing that stands for a faulty result.
  std::nullopt_t refuse(const DiagnosticKind& kind, Location location, std::string message) {
    report(kind, location, std::move(message));
    return std::nullopt;
  }
  Note note(Location location, std::string message) const;

  /// Until it is called with null, what is reported goes to `list`, and counts for nothing.
  void holdIn(std::vector<Diagnostic>* list) { held_ = list; }
  /// Reports what was held.
  void release(Diagnostic diagnostic);

  /// Reports an error and throws `Abandoned`.
  [[noreturn]] void abandon(const DiagnosticKind& kind, Location location, std::string message);

  /// The same, if `amount` is over `limit`: "`what` the limit of `limit` `unit`s`advice`".
  void checkLimit(uint64_t amount, uint64_t limit, Location location, const char* what,
                  const char* unit, const char* advice = "") {
    if (amount > limit)
      abandon(kLimit, location, what + (" the limit of " + counted(limit, unit)) + advice);
  }
  /// Counts against `kMaxProgramParts`, and abandons the compilation beyond it.
  void charge(uint64_t parts, Location location);

  size_t errorCount() const { return errorCount_; }

  /// Hands on what was reported, in source order.
  void flush();

 private:
  struct File {
    std::string name;
    bool isLibrary = false;
    std::map<std::pair<uint32_t, uint32_t>, std::string> labels{};  ///< By line and column.
  };

  Diagnostics& diagnostics_;
  EditorView* view_;
  std::vector<File> files_;
  std::map<std::string, uint32_t> numbers_;
  std::vector<Diagnostic> pending_;
  std::vector<Diagnostic>* held_ = nullptr;
  size_t errorCount_ = 0;
  uint64_t parts_ = 0;
};

/// Abandons the compilation because of `kMaxNesting`.
[[noreturn]] void abandonNesting(Location location, Reporter& reporter);

/// `text` in backticks, shortened if it is long, with unprintable bytes escaped.
std::string code(std::string_view text);

}  // namespace secc::frontend
