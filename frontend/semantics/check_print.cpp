#include <algorithm>
#include <cctype>
#include <utility>

#include "frontend/semantics/call_site.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/conversions.h"
#include "frontend/source_limits.h"
#include "support/image/print_format.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

std::string_view beforeTerminator(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

class FormatChecker {
 public:
  FormatChecker(std::vector<ExpressionPtr> values, Location location, Context& context)
      : values_(std::move(values)), location_(location), context_(context) {}

  ExpressionPtr run(std::string_view format) {
    for (const auto& [text, conversion] : splitFormat(format)) {
      print_.format += text;
      if (!conversion) continue;
      if (conversion->text == "%%") {
        print_.format += conversion->text;
      } else if (!isSupported(*conversion) || !addConversion(*conversion)) {
        return nullptr;
      }
    }
    if (next_ < values_.size()) {
      context_.reporter.report(kFormatMismatch, values_[next_]->location,
                               "the format has no conversion for this argument");
    }
    while (next_ < values_.size()) add(PrintArgument::Use::Unused, std::move(values_[next_++]));
    return makeExpression(location_, Type::voidType(), std::move(print_));
  }

 private:
  bool isSupported(const FormatConversion& conversion) {
    const auto isTooWide = [](std::string_view count) {
      return count != "*" && formatAmount(count) > kMaxFormatWidth;
    };
    if (!conversion.isInteger() && !conversion.isText() && !conversion.isReal()) {
      context_.fail(kBadFormat, location_,
                    code(conversion.text) +
                        " is not a conversion of secure C; it has `d i u x X o f e g c s %`");
    } else if (isTooWide(conversion.width) || isTooWide(conversion.precision.value_or(""))) {
      context_.fail(kLimit, location_,
                    code(conversion.text) + " is wider than the limit of " +
                        counted(kMaxFormatWidth, "character"));
    } else {
      return true;
    }
    return false;
  }

  bool addConversion(const FormatConversion& conversion) {
    for (const std::string_view count : {conversion.width, conversion.precision.value_or("")}) {
      if (count == "*" &&
          !add(PrintArgument::Use::Width, convert(takeInteger(conversion), Type::intType()))) {
        return false;
      }
    }
    if (conversion.letter == 's') return addString(conversion);
    print_.format += conversion.text;
    if (conversion.isReal()) return addReal(conversion);
    ExpressionPtr value = takeInteger(conversion);
    if (value == nullptr) return false;
    const unsigned bits = std::max(conversion.bits(), 32U);
    if (value->type.format().bits != bits) {
      context_.reporter.report(kFormatMismatch, value->location,
                               code(conversion.text) + " takes " + std::to_string(bits) +
                                   " bits, but this is " + value->type.shown());
    }
    add(PrintArgument::Use::Value, std::move(value));
    print_.arguments.back().bits = conversion.bits();
    return true;
  }

  bool addReal(const FormatConversion& conversion) {
    ExpressionPtr value = take(conversion);
    if (value != nullptr && value->type.isInteger()) {
      context_.reporter.report(
          kFormatMismatch, value->location,
          code(conversion.text) + " takes a real, but this is " + value->type.shown());
    }
    value = convertForAssignment(std::move(value), context_.realType(), code(conversion.text),
                                 context_);
    if (!add(PrintArgument::Use::Value, std::move(value))) return false;
    PrintArgument& argument = print_.arguments.back();
    argument.letter = static_cast<char>(std::tolower(conversion.letter));
    if (conversion.precision) argument.precision = formatAmount(*conversion.precision);
    return true;
  }

  bool addString(const FormatConversion& conversion) {
    ExpressionPtr value = take(conversion);
    if (value == nullptr) return false;
    if (!value->type.isPointer() || !value->type.element().isByte()) {
      context_.fail(kTypeMismatch, value->location,
                    "the argument for " + code(conversion.text) + " must be a string, not " +
                        value->type.shown());
      return false;
    }
    if (const std::string* literal = literalText(*value);
        literal != nullptr && conversion.text == "%s") {
      for (const char c : beforeTerminator(*literal)) print_.format.append(c == '%' ? 2 : 1, c);
      return true;
    }
    print_.format += conversion.text;
    add(PrintArgument::Use::String, std::move(value));
    if (conversion.precision) {
      print_.arguments.back().precision = formatAmount(*conversion.precision);
    }
    return true;
  }

  ExpressionPtr take(const FormatConversion& conversion) {
    if (next_ < values_.size()) return std::move(values_[next_++]);
    return context_.fail(kBadFormat, location_, code(conversion.text) + " has no argument");
  }

  ExpressionPtr takeInteger(const FormatConversion& conversion) {
    return toPromotedInteger(take(conversion), "the argument for " + code(conversion.text),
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

}  // namespace secc::frontend
