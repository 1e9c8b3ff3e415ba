#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/source_location.h"

namespace secc {

enum class Severity { Warning, Error };

/// A kind of diagnostic. Each stage declares its kinds once, in its `diagnostic_kinds.h`.
struct DiagnosticKind {
  std::string_view code;
  Severity severity = Severity::Error;
};

struct Note {
  SourceLocation location;
  std::string message;
};

struct Diagnostic {
  DiagnosticKind kind;
  SourceLocation location;
  std::string message;
  std::vector<Note> notes;
};

/// Collects the diagnostics of one compilation, and the source text that they quote.
class Diagnostics {
 public:
  void addSource(const std::string& file, std::string text);

  /// The text of the line at `location`, or nothing if it is unknown.
  std::string_view sourceLine(const SourceLocation& location) const;

  /// Records a diagnostic, unless the same kind was already reported at that place.
  void report(const DiagnosticKind& kind, SourceLocation location, std::string message,
              std::vector<Note> notes = {});

  bool hasErrors() const { return hasErrors_; }
  const std::vector<Diagnostic>& all() const { return diagnostics_; }

  /// `FILE:LINE:COLUMN: error: MESSAGE [CODE]`, the source line, a caret, then the notes.
  std::string render(const Diagnostic& diagnostic, bool colour) const;

 private:
  struct Source {
    std::string text;
    std::vector<size_t> lineStarts;
  };

  std::map<std::string, Source> sources_;
  std::vector<Diagnostic> diagnostics_;
  std::set<std::tuple<std::string_view, SourceLocation>> reported_;
  bool hasErrors_ = false;
};

}  // namespace secc
