#pragma once

#include <string>
#include <string_view>

/// Text as people save it: encodings, byte-order marks and line ends.
namespace secc {

struct DecodedText {
  std::string text;        ///< UTF-8, with LF line ends and no byte-order mark.
  bool isGuessed = false;  ///< The bytes were no Unicode, and were taken as Western European.
};

/// `encoding` is a name that iconv knows. A byte-order mark overrules it; with neither, the text is
/// UTF-8 or else Windows-1252. A file that is not text is refused.
DecodedText decodeText(std::string_view bytes, const std::string& name,
                       const std::string& encoding = "");

/// Whether `bytes` starts with a byte-order mark of UTF-16.
bool isUtf16(std::string_view bytes);

/// `text` without a UTF-8 byte-order mark. UTF-16 throws `InputError`.
std::string_view withoutByteOrderMark(std::string_view text);

/// Turns CRLF and CR into LF.
void unifyLineEnds(std::string& text);

/// Throws `InputError` if lines end in CR alone, where a comment would swallow all that follows.
void refuseLoneCarriageReturns(std::string_view text);

}  // namespace secc
