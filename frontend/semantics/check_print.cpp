#include "frontend/semantics/check_print.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/conversions.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr auto kLengths =
    std::to_array<std::string_view>({"", "hh", "h", "l", "ll", "j", "z", "t"});

/// `%-8.3ld`, in parts.
struct Specification {
  std::string_view text;
  std::string_view width;
  std::optional<std::string_view> precision;
  std::string_view length;
  char letter = '\0';
};

std::string_view takeWhile(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view takeCount(std::string_view& text) {
  if (!text.starts_with('*')) return takeWhile(text, kDigits);
  text.remove_prefix(1);
  return "*";
}

/// `format` starts with `%`.
Specification readSpecification(std::string_view format) {
  Specification result;
  std::string_view rest = format.substr(1);
  takeWhile(rest, "-+ #0");
  result.width = takeCount(rest);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    result.precision = takeCount(rest);
  }
  result.length = takeWhile(rest, "hljztL");
  if (!rest.empty()) result.letter = rest.front();
  result.text = format.substr(0, format.size() - rest.size() + 1);
  return result;
}

unsigned bitsPrintedBy(const Specification& specification) {
  if (specification.letter == 'c' || specification.length == "hh") return 8;
  if (specification.length == "h") return 16;
  return specification.length.empty() ? 32 : 64;
}

/// 0 for no digits, and `UINT64_MAX` for `*` or too many.
uint64_t valueOf(std::string_view count) {
  uint64_t value = count.empty() ? 0 : UINT64_MAX;
  std::from_chars(count.data(), count.data() + count.size(), value);
  return value;
}

std::string_view beforeTerminator(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

class FormatChecker {
 public:
  FormatChecker(std::vector<ExpressionPtr> values, Location location, Context& context)
      : values_(std::move(values)), location_(location), context_(context) {}

  ExpressionPtr run(std::string_view format) {
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
      print_.format += format.substr(0, percent);
      const Specification specification = readSpecification(format.substr(percent));
      format.remove_prefix(percent + specification.text.size());
      if (specification.text == "%%") {
        print_.format += specification.text;
      } else if (!isSupported(specification) || !addConversion(specification)) {
        return nullptr;
      }
    }
    print_.format += format;
    if (next_ < values_.size()) {
      context_.reporter.report(kFormatMismatch, values_[next_]->location,
                               "the format has no conversion for this argument");
    }
    while (next_ < values_.size()) add(PrintArgument::Use::Unused, std::move(values_[next_++]));
    return makeExpression(location_, Type::voidType(), std::move(print_));
  }

 private:
  bool isSupported(const Specification& specification) {
    const auto isAmong = [&](std::string_view letters) {
      return letters.find(specification.letter) != std::string_view::npos;
    };
    const auto isTooWide = [](std::string_view count) {
      return count != "*" && valueOf(count) > kMaxFormatWidth;
    };
    const bool hasKnownLength = std::ranges::find(kLengths, specification.length) != kLengths.end();
    if (isAmong("fFeEgGaA")) {
      reportExcluded(kFloatingPoint, "cannot print " + code(specification.text), location_,
                     context_.reporter);
    } else if (!(isAmong("diuxXo") && hasKnownLength) &&
               !(isAmong("cs") && specification.length.empty())) {
      context_.fail(kBadFormat, location_,
                    code(specification.text) +
                        " is not a conversion of secure C; it has `d i u x X o c s %`");
    } else if (isTooWide(specification.width) || isTooWide(specification.precision.value_or(""))) {
      context_.fail(kLimit, location_,
                    code(specification.text) + " is wider than the limit of " +
                        counted(kMaxFormatWidth, "character"));
    } else {
      return true;
    }
    return false;
  }

  bool addConversion(const Specification& specification) {
    for (const std::string_view count :
         {specification.width, specification.precision.value_or("")}) {
      if (count == "*" &&
          !add(PrintArgument::Use::Width, convert(takeInteger(specification), Type::intType()))) {
        return false;
      }
    }
    if (specification.letter == 's') return addString(specification);
    print_.format += specification.text;
    ExpressionPtr value = takeInteger(specification);
    if (value == nullptr) return false;
    const unsigned bits = std::max(bitsPrintedBy(specification), 32U);
    if (value->type.format().bits != bits) {
      context_.reporter.report(kFormatMismatch, value->location,
                               code(specification.text) + " takes " + std::to_string(bits) +
                                   " bits, but this is " + value->type.shown());
    }
    add(PrintArgument::Use::Value, std::move(value));
    print_.arguments.back().bits = bitsPrintedBy(specification);
    return true;
  }

  bool addString(const Specification& specification) {
    ExpressionPtr value =
        toString(take(specification), "the argument for " + code(specification.text), context_);
    if (value == nullptr) return false;
    if (const std::string* literal = literalText(*value);
        literal != nullptr && specification.text == "%s") {
      for (const char c : beforeTerminator(*literal)) print_.format.append(c == '%' ? 2 : 1, c);
      return true;
    }
    print_.format += specification.text;
    add(PrintArgument::Use::String, std::move(value));
    if (specification.precision) {
      print_.arguments.back().precision = valueOf(*specification.precision);
    }
    return true;
  }

  ExpressionPtr take(const Specification& specification) {
    if (next_ < values_.size()) return std::move(values_[next_++]);
    return context_.fail(kBadFormat, location_, code(specification.text) + " has no argument");
  }

  ExpressionPtr takeInteger(const Specification& specification) {
    return toPromotedInteger(take(specification), "the argument for " + code(specification.text),
                             context_);
  }

  bool add(PrintArgument::Use use, ExpressionPtr value) {
    if (value == nullptr) return false;
    print_.arguments.push_back({use, std::move(value), std::nullopt});
    return true;
  }

  std::vector<ExpressionPtr> values_;
  size_t next_ = 0;
  Location location_;
  Context& context_;
  Print print_;
};

}  // namespace

ExpressionPtr checkPrint(std::string_view format, std::vector<ExpressionPtr> values,
                         Location location, Context& context) {
  return FormatChecker(std::move(values), location, context).run(beforeTerminator(format));
}

ExpressionPtr toString(ExpressionPtr value, const std::string& role, Context& context) {
  if (value == nullptr) return nullptr;
  const Type& type = value->type;
  if (type.isPointer() && type.element().isInteger() && type.element().format().bits == 8) {
    return value;
  }
  return context.fail(kTypeMismatch, value->location,
                      role + " must be a string, not " + type.shown());
}

}  // namespace secc::frontend
