#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

/// How the Language Server Protocol frames messages, names files and counts columns.
namespace secc::driver::lsp {

/// The messages on standard input.
class Inbox {
 public:
  /// The content of the next one; nothing at the end. What has no valid header is passed over.
  std::optional<std::string> next();

  /// Whether more has already arrived.
  bool hasMore() const;

 private:
  bool readMore();

  std::string buffer_;
};

/// Writes one message to standard output, with its version. Any thread may call it.
void send(nlohmann::json message);

/// A URI of another scheme than `file` stays as it is.
std::string pathOfUri(std::string_view uri);
std::string uriOfPath(const std::string& path);

/// The UTF-16 code units of `line` before a column, which counts bytes from 1.
size_t unitsBefore(std::string_view line, unsigned column);

/// The column after so many code units, or after the line, which must be UTF-8.
unsigned columnAfter(std::string_view line, size_t units);

}  // namespace secc::driver::lsp
