#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "runtime/client/transcript.h"
#include "support/error.h"
#include "support/file.h"
#include "support/image/manifest.h"
#include "support/image/print_format.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// A conversion with its amounts known.
struct Conversion {
  std::string flags;
  int64_t width = 0;
  int64_t precision = -1;  ///< Negative if there is none.
  unsigned bits = 32;
  char letter = 0;
  bool isReal = false;
};

class Formatter {
 public:
  Formatter(std::string& output, std::string_view format, std::span<const port::Number> values)
      : output_(output), format_(format), values_(values) {}

  void run() {
    for (const auto& [text, conversion] : splitFormat(format_)) {
      reserve(std::ssize(text));
      output_ += text;
      if (conversion) convert(withAmounts(*conversion));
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

  std::span<const port::Number> takeValues(uint64_t count) {
    if (count > values_.size()) refuse();
    const std::span<const port::Number> taken = values_.first(count);
    values_ = values_.subspan(count);
    return taken;
  }
  port::Number takeValue() { return takeValues(1).front(); }

  int64_t takeAmount(std::string_view amount) {
    if (amount == "*") return static_cast<int32_t>(takeValue());
    return static_cast<int64_t>(std::min<uint64_t>(formatAmount(amount), INT32_MAX));
  }

  Conversion withAmounts(const FormatConversion& written) {
    if (!written.isInteger() && !written.isText() && !written.isReal() && written.letter != '%')
      refuse();
    Conversion conversion{std::string(written.flags),
                          takeAmount(written.width),
                          written.precision ? takeAmount(*written.precision) : -1,
                          written.bits(),
                          written.letter,
                          written.isReal()};
    if (conversion.width < 0) conversion.flags += '-';
    conversion.width = std::abs(conversion.width);
    return conversion;
  }

  void convert(const Conversion& conversion) {
    if (conversion.letter == '%') {
      pad("%", {});
    } else if (conversion.letter == 'c') {
      pad(std::string(1, static_cast<char>(takeValue())), conversion);
    } else if (conversion.letter == 's') {
      pad(takeString(conversion.precision), conversion);
    } else if (conversion.isReal) {
      convertReal(conversion);
    } else {
      convertInteger(conversion);
    }
  }

  std::string takeString(int64_t precision) {
    std::string text;
    for (const port::Number value : takeValues(static_cast<uint64_t>(takeValue()))) {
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
    const unsigned unused = 64 - conversion.bits;
    const uint64_t aligned = static_cast<uint64_t>(takeValue()) << unused;
    const bool isSigned = conversion.letter == 'd' || conversion.letter == 'i';
    const long long value = isSigned ? static_cast<int64_t>(aligned) >> unused
                                     : static_cast<int64_t>(aligned >> unused);
    append(conversion, "ll", value);
  }

  /// A `long double` holds the 17 digits that may come, and prints them as they are.
  static long double floatOf(port::Number printed) {
    const auto bits = static_cast<uint64_t>(printed);
    const auto exponent = static_cast<int>(printed >> 64);
    if (exponent == 0) return std::bit_cast<double>(bits);
    const std::string text = (bits >> 63 != 0 ? "-" : "") + std::to_string(bits << 1 >> 1) + "e" +
                             std::to_string(exponent - kPrintedExponentBias);
    return std::strtold(text.c_str(), nullptr);
  }

  /// A fixed-point real comes as its precision, and then the number of its units.
  void convertReal(const Conversion& conversion) {
    const port::Number precision = takeValue();
    if (precision == 0) return append(conversion, "L", floatOf(takeValue()));
    if (precision < kMinFractionBits || precision > kMaxFractionBits) refuse();
    append(conversion, "L",
           std::ldexp(static_cast<long double>(takeValue()), -static_cast<int>(precision)));
  }

  template <typename Number>
  void append(const Conversion& conversion, const char* length, Number value) {
    const std::string format = "%" + conversion.flags + "*.*" + length + conversion.letter;
    const auto write = [&](char* text, int64_t room) {
      const int size = std::snprintf(text, static_cast<size_t>(room), format.c_str(),
                                     static_cast<int>(conversion.width),
                                     static_cast<int>(conversion.precision), value);
      if (size < 0) throw std::bad_alloc();
      return size;
    };
    constexpr int64_t kLongestInteger = 64;
    int64_t room = std::max(conversion.width, conversion.precision) + kLongestInteger;
    reserve(room);
    if (conversion.isReal) room = write(nullptr, 0) + 1;
    const size_t start = output_.size();
    output_.resize(start + static_cast<size_t>(room));
    const int size = write(&output_[start], room);
    output_.resize(start + static_cast<size_t>(size));
  }

  std::string& output_;
  std::string_view format_;
  std::span<const port::Number> values_;
};

}  // namespace

void appendFormatted(std::string& output, std::string_view format,
                     std::span<const port::Number> values) {
  Formatter(output, format, values).run();
}

}  // namespace secc::runtime
