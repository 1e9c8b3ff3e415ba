#include "driver/lsp/wire.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <charconv>
#include <mutex>

#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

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

/// The code units of the character that a byte of UTF-8 starts; 0 if it starts none.
size_t unitsOf(unsigned char byte) {
  if ((byte & 0xc0) == 0x80) return 0;
  return byte >= 0xf0 ? 2 : 1;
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
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const std::string_view digits = uri.substr(at + 1, 2);
    const bool isEscape =
        uri[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    path += isEscape ? static_cast<char>(byte) : uri[at];
    if (isEscape) at += 2;
  }
  return path;
}

std::string uriOfPath(const std::string& path) {
  constexpr std::string_view kPlain = "/-._~";
  std::string uri = "file://";
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    if (std::isalnum(code) != 0 || kPlain.find(byte) != kPlain.npos) {
      uri += byte;
    } else {
      uri += "%" + hexOf(code);
    }
  }
  return uri;
}

size_t unitsBefore(std::string_view line, unsigned column) {
  size_t units = 0;
  for (const char byte : line.substr(0, column == 0 ? 0 : column - 1)) {
    units += unitsOf(static_cast<unsigned char>(byte));
  }
  return units;
}

unsigned columnAfter(std::string_view line, size_t units) {
  unsigned at = 0;
  for (size_t passed = 0; at < line.size(); ++at) {
    passed += unitsOf(static_cast<unsigned char>(line[at]));
    if (passed > units) break;
  }
  return at + 1;
}

}  // namespace secc::driver::lsp
