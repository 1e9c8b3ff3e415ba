#include "support/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

#include "support/wording.h"

namespace secc {
namespace {

constexpr std::string_view kWorkbook = "a workbook or an archive, not text; save it as CSV";

/// How some files start that are given in place of text, and what they are.
constexpr auto kOtherKinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PK\x03\x04", kWorkbook},
    {"\xd0\xcf\x11\xe0", kWorkbook},
    {"\x1f\x8b", "compressed with gzip; unpack it first"},
    {"BZh91AY", "compressed with bzip2; unpack it first"},
    {"\3757zXZ", "compressed with xz; unpack it first"},
    {"(\xb5/\xfd", "compressed with zstd; unpack it first"},
    {"PAR1\x15", "a Parquet file, not text; save it as CSV"},
    {"SQLite format 3", "a SQLite database, not text; export its table as CSV"},
    {"\x93NUMPY", "a NumPy file, not text; save it with `numpy.savetxt`"},
});

/// Sets `text` to `bytes` in UTF-8. False if it stopped at bytes that are no character.
bool convert(std::string_view bytes, const std::string& encoding, std::string& text) {
  iconv_t opened = ::iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    throw InputError("unknown encoding " + quote(encoding) + "; `iconv --list` names them all");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
  text.clear();
  text.reserve(bytes.size());
  char* in = const_cast<char*>(bytes.data());
  size_t left = bytes.size();
  for (bool isDone = false; !isDone;) {
    std::array<char, 1 << 16> block;
    char* out = block.data();
    size_t room = block.size();
    // A last call with no input gives the letter that was held back in case an accent followed.
    isDone = left == 0;
    const bool fails =
        ::iconv(opened, isDone ? nullptr : &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    text.append(block.data(), out);
    if (fails) return false;
  }
  return true;
}

}  // namespace

DecodedText decodeText(std::string_view bytes, const std::string& name,
                       const std::string& encoding) {
  for (const auto& [start, kind] : kOtherKinds) {
    if (bytes.starts_with(start)) throw InputError(name + " is " + std::string(kind));
  }
  std::string stated = encoding;
  if (isUtf16(bytes)) {
    stated = bytes.starts_with(std::string_view("\xff\xfe\0\0", 4)) ? "UTF-32" : "UTF-16";
  } else if (withoutByteOrderMark(bytes) != bytes) {
    bytes = withoutByteOrderMark(bytes);
    stated.clear();
  }
  DecodedText decoded;
  std::string& text = decoded.text;
  const auto refuseAt = [&](size_t at, const std::string& cause) {
    throw InputError(placeOf(name, std::count(text.data(), text.data() + at, '\n') + 1) + ": " +
                     cause);
  };
  if (!convert(bytes, stated.empty() ? "UTF-8" : stated, text)) {
    if (!stated.empty()) refuseAt(text.size(), "the file is cut off, or is not " + stated);
    decoded.isGuessed = true;
    // Latin-1 has a character for the five bytes that Windows leaves out.
    if (!convert(bytes, "WINDOWS-1252", text)) convert(bytes, "ISO-8859-1", text);
  }
  unifyLineEnds(text);
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    refuseAt(zero,
             "this is not a text file: it holds a zero byte; for UTF-16 without a byte-order mark, "
             "give --encoding UTF-16LE");
  }
  return decoded;
}

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  if (isUtf16(text)) throw InputError("the text is UTF-16; save it as UTF-8");
  return text.starts_with(kUtf8Mark) ? text.substr(kUtf8Mark.size()) : text;
}

void unifyLineEnds(std::string& text) {
  size_t size = std::min(text.find('\r'), text.size());
  for (size_t at = size; at < text.size(); ++at) {
    // Python's `csv` ends lines in CR CR LF on Windows.
    if (text[at] == '\r' && (text[at + 1] == '\n' || text.compare(at, 3, "\r\r\n") == 0)) continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
}

void refuseLoneCarriageReturns(std::string_view text) {
  if (text.find('\n') == std::string_view::npos && text.find('\r') < text.size()) {
    throw InputError("lines end in CR alone; save the text with LF or CRLF line ends");
  }
}

}  // namespace secc
