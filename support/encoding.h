#pragma once

#include <string>
#include <string_view>

/// Text as people save it: encodings, byte-order marks and line ends.
namespace secc {

/// `bytes` as UTF-8 with LF line ends and no byte-order mark. It reads UTF-8, UTF-16 with a mark,
/// and Latin-1. A file that is not text is refused.
std::string decodeText(std::string bytes, const std::string& name);

/// Whether `bytes` starts with a byte-order mark of UTF-16.
bool isUtf16(std::string_view bytes);

/// `text` without a UTF-8 byte-order mark. UTF-16 throws `InputError`.
std::string_view withoutByteOrderMark(std::string_view text);

/// Turns CRLF and CR into LF.
void unifyLineEnds(std::string& text);

/// Throws `InputError` if lines end in CR alone, where a comment would swallow all that follows.
void refuseLoneCarriageReturns(std::string_view text);

}  // namespace secc
