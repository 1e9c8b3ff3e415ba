#include "driver/lsp/wire.h"

#include <poll.h>
#include <unistd.h>
#include <uriparser/Uri.h>
#include <utf8cpp/utf8.h>

#include <array>
#include <mutex>

#include "support/file.h"
#include "support/text.h"

namespace secc::driver::lsp {
namespace {

constexpr size_t kMaxMessageBytes = 256 * kMebibyte;

/// The field may follow the remains of a message whose length was wrong.
std::optional<size_t> contentLengthIn(std::string_view line) {
  constexpr std::string_view kField = "content-length:";
  const std::string folded = foldCase(line);
  const size_t at = folded.rfind(kField);
  if (at == std::string::npos) return std::nullopt;
  const auto length = numberSpelled<size_t>(trim(folded.substr(at + kField.size())));
  return length <= kMaxMessageBytes ? length : std::nullopt;
}

}  // namespace

std::optional<std::string> Inbox::next() {
  std::optional<size_t> length;
  for (bool isHeaderOver = false; !isHeaderOver;) {
    const size_t end = buffer_.find('\n');
    if (end == std::string::npos) {
      if (!readMore()) return std::nullopt;
      continue;
    }
    std::string_view line(buffer_.data(), end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (const auto stated = contentLengthIn(line)) length = stated;
    isHeaderOver = line.empty() && length;
    buffer_.erase(0, end + 1);
  }
  while (buffer_.size() < *length) {
    if (!readMore()) return std::nullopt;
  }
  std::string content = buffer_.substr(0, *length);
  buffer_.erase(0, *length);
  return content;
}

bool Inbox::hasMore() const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return buffer_.find(':') != std::string::npos ||
         (::poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

bool Inbox::readMore() {
  std::array<char, 65536> block;
  const ptrdiff_t count = readSome(STDIN_FILENO, block);
  if (count > 0) buffer_.append(block.data(), static_cast<size_t>(count));
  return count > 0;
}

void send(nlohmann::json message) {
  message["jsonrpc"] = "2.0";
  const std::string content =
      message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  static std::mutex turn;
  const std::lock_guard lock(turn);
  writeFile("-", "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content);
}

std::string pathOfUri(std::string_view uri) {
  if (!consumePrefix(uri, "file:")) return std::string(uri);
  if (consumePrefix(uri, "//")) uri.remove_prefix(std::min(uri.find('/'), uri.size()));
  std::string path(uri);
  path.resize(uriUnescapeInPlaceA(path.data()) - path.data());
  return path;
}

std::string uriOfPath(const std::string& path) {
  std::string uri(sizeof "file://" + 3 * path.size(), '\0');
  uriUnixFilenameToUriStringA(path.c_str(), uri.data());
  return uri.erase(uri.find('\0'));
}

size_t unitsBefore(std::string_view line, unsigned column) {
  return utf8::utf8to16(utf8::replace_invalid(line.substr(0, column == 0 ? 0 : column - 1))).size();
}

unsigned columnAfter(std::string_view line, size_t units) {
  const char* at = line.begin();
  for (const char* next = at; at != line.end(); at = next) {
    const size_t width = utf8::next(next, line.end()) > 0xFFFF ? 2 : 1;
    if (width > units) break;
    units -= width;
  }
  return at - line.begin() + 1;
}

}  // namespace secc::driver::lsp
