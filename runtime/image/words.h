#pragma once

#include <string>
#include <string_view>

namespace secc::runtime {

/// Removes and returns the first word of `text`, passing over white space; empty at the end.
std::string_view takeWord(std::string_view& text);

/// The same, passing also over comments, which run from `#` to the end of the line.
std::string_view takeWordOutsideComments(std::string_view& text);

/// `text` without a UTF-8 byte-order mark. UTF-16 throws `InputError`.
std::string_view withoutByteOrderMark(std::string_view text);

/// Throws `InputError` if lines end in CR alone, where a comment would swallow all that follows.
void refuseLoneCarriageReturns(std::string_view text);

/// `text` in backticks for a message: cut short, and with `?` for controls and for bytes that are
/// not UTF-8.
std::string quote(std::string_view text);

}  // namespace secc::runtime
