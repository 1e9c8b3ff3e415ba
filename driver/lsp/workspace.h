#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/api/editor.h"
#include "driver/cli/options.h"

namespace secc::driver::lsp {

using nlohmann::json;

/// As the protocol counts: from 0, and in UTF-16 code units.
struct Position {
  unsigned line = 0;
  size_t character = 0;
};

/// The files that an editor has open, and the answers about them, in the protocol's JSON.
/// A copy is a snapshot. Inside, files go by their `api::editorName`.
class Workspace {
 public:
  explicit Workspace(const Options& options) : options_(options) {}

  void setText(const std::string& uri, std::string text);
  void close(const std::string& uri);
  /// Files on the disk may have changed.
  void distrustDisk();

  /// Checks the programs that have changed. Gives the parameters of each `publishDiagnostics`.
  std::vector<json> refresh();

  // These throw `InputError` if the file is not open.
  json hover(const std::string& uri, Position position, bool isMarkdown) const;
  json definition(const std::string& uri, Position position) const;
  json inlayHints(const std::string& uri, unsigned firstLine, unsigned lastLine) const;

 private:
  struct Document {
    std::string uri;
    std::string text;  ///< With LF line ends and no byte-order mark, as the compiler counts.
    bool hasByteOrderMark = false;
  };

  /// The last check of an open file.
  struct Checked {
    std::set<std::string> includes;
    std::map<std::string, std::vector<json>> diagnostics;  ///< By file.
  };

  void touch(const std::string& file);
  const Document& documentAt(const std::string& uri) const;
  /// The open source that includes `file`, or else `file`.
  std::string rootOf(const std::string& file) const;
  api::Draft draftOf(const std::string& root) const;
  Checked check(const std::string& root) const;
  std::optional<api::Meaning> meaningAt(const std::string& uri, Position position) const;

  std::string uriOf(const std::string& file) const;
  json positionOf(const SourceLocation& place, std::string_view line) const;
  json rangeOf(const SourceLocation& place, const Diagnostics& sources) const;
  json locationOf(const SourceLocation& place, const Diagnostics& sources) const;
  json toJson(const Diagnostic& diagnostic, const Diagnostics& sources) const;

  const Options& options_;
  std::map<std::string, Document> documents_;
  std::map<std::string, Checked> checked_;
  std::set<std::string> stale_;
  std::map<std::string, std::string> shown_;  ///< The URI of each file that has diagnostics.
};

}  // namespace secc::driver::lsp
