#include "runtime/client/print_format.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/error.h"
#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// What stands between `%` and the end of a conversion.
struct Conversion {
  std::string flags;
  int64_t width = 0;
  int64_t precision = -1;  ///< Negative if there is none.
  unsigned bits = 32;
  char letter = 0;
};

class Formatter {
 public:
  Formatter(std::string& output, std::string_view format, std::span<const int64_t> values)
      : output_(output), format_(format), rest_(format), values_(values) {}

  void run() {
    while (!rest_.empty()) {
      const std::string_view text = rest_.substr(0, rest_.find('%'));
      reserve(std::ssize(text));
      output_ += text;
      rest_.remove_prefix(text.size());
      if (consume("%")) convert(takeConversion());
    }
    if (!values_.empty()) refuse();
  }

 private:
  [[noreturn]] void refuse() const {
    throw InputError("the output does not match its format, " + quote(format_));
  }

  void reserve(int64_t bytes) const {
    if (output_.size() + static_cast<size_t>(bytes) <= kMaxOutputBytes) return;
    throw RunError("the program's output is longer than the limit of " +
                   std::to_string(kMaxOutputBytes / kMebibyte) + " MiB");
  }

  bool consume(std::string_view prefix) { return consumePrefix(rest_, prefix); }

  std::span<const int64_t> takeValues(uint64_t count) {
    if (count > values_.size()) refuse();
    const std::span<const int64_t> taken = values_.first(count);
    values_ = values_.subspan(count);
    return taken;
  }
  int64_t takeValue() { return takeValues(1).front(); }

  int64_t takeAmount() {
    if (consume("*")) return static_cast<int32_t>(takeValue());
    int64_t amount = 0;
    for (; !rest_.empty() && isDigit(rest_.front()); rest_.remove_prefix(1)) {
      amount = std::min<int64_t>(amount * 10 + (rest_.front() - '0'), INT32_MAX);
    }
    return amount;
  }

  unsigned takeLength() {
    if (consume("hh")) return 8;
    if (consume("h")) return 16;
    return consume("ll") || consume("l") || consume("j") || consume("z") || consume("t") ? 64 : 32;
  }

  Conversion takeConversion() {
    Conversion conversion;
    conversion.flags = rest_.substr(0, rest_.find_first_not_of("-+ #0"));
    rest_.remove_prefix(conversion.flags.size());
    conversion.width = takeAmount();
    if (conversion.width < 0) conversion.flags += '-';
    conversion.width = std::abs(conversion.width);
    if (consume(".")) conversion.precision = takeAmount();
    conversion.bits = takeLength();
    if (rest_.empty()) refuse();
    conversion.letter = rest_.front();
    rest_.remove_prefix(1);
    return conversion;
  }

  void convert(const Conversion& conversion) {
    if (conversion.letter == '%') {
      pad("%", {});
    } else if (conversion.letter == 'c') {
      pad(std::string(1, static_cast<char>(takeValue())), conversion);
    } else if (conversion.letter == 's') {
      pad(takeString(conversion.precision), conversion);
    } else if (std::string_view("diuxXo").find(conversion.letter) != std::string_view::npos) {
      convertInteger(conversion);
    } else {
      refuse();
    }
  }

  std::string takeString(int64_t precision) {
    std::string text;
    for (const int64_t value : takeValues(static_cast<uint64_t>(takeValue()))) {
      if (static_cast<char>(value) == '\0' || std::ssize(text) == precision) break;
      text += static_cast<char>(value);
    }
    return text;
  }

  void pad(std::string_view text, const Conversion& conversion) {
    const int64_t size = std::max(conversion.width, std::ssize(text));
    reserve(size);
    const bool padsRight = conversion.flags.find('-') != std::string::npos;
    if (padsRight) output_ += text;
    output_.append(static_cast<size_t>(size) - text.size(), ' ');
    if (!padsRight) output_ += text;
  }

  /// Narrows the value as the length modifier says, and leaves the digits to the C library.
  void convertInteger(const Conversion& conversion) {
    constexpr int64_t kLongestInteger = 32;
    const unsigned unused = 64 - conversion.bits;
    const uint64_t aligned = static_cast<uint64_t>(takeValue()) << unused;
    const bool isSigned = conversion.letter == 'd' || conversion.letter == 'i';
    const long long value = isSigned ? static_cast<int64_t>(aligned) >> unused
                                     : static_cast<int64_t>(aligned >> unused);
    const int64_t room = std::max(conversion.width, conversion.precision) + kLongestInteger;
    reserve(room);
    const size_t start = output_.size();
    output_.resize(start + static_cast<size_t>(room));
    const std::string format = "%" + conversion.flags + "*.*ll" + conversion.letter;
    const int size = std::snprintf(&output_[start], static_cast<size_t>(room), format.c_str(),
                                   static_cast<int>(conversion.width),
                                   static_cast<int>(conversion.precision), value);
    if (size < 0) throw std::bad_alloc();
    output_.resize(start + static_cast<size_t>(size));
  }

  std::string& output_;
  std::string_view format_;
  std::string_view rest_;
  std::span<const int64_t> values_;
};

}  // namespace

void appendFormatted(std::string& output, std::string_view format,
                     std::span<const int64_t> values) {
  Formatter(output, format, values).run();
}

}  // namespace secc::runtime
