#include <algorithm>
#include <span>
#include <utility>

#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/conversions.h"
#include "frontend/semantics/resolve_type.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

/// A part of the object, and what it is to start with.
struct Target {
  Type type;
  Initializer* initializer;
};

/// Where a list has got to in one of the aggregates that it is filling.
struct Cursor {
  Target aggregate;
  uint64_t position = 0;
  bool isFilled = false;  ///< A union takes one value.

  void step() {
    ++position;
    isFilled = true;
  }

  bool isAtEnd() const {
    const Type& type = aggregate.type;
    if (type.isUnion() && isFilled) return true;
    if (type.isStruct()) return position >= type.definition().fields.size();
    return position >= (type.isComplete() ? type.length() : kMaxObjectCells);
  }

  Target part() const {
    const Type& type = aggregate.type;
    if (type.isUnion())
      std::erase_if(aggregate.initializer->parts,
                    [&](const auto& other) { return other.first != position; });
    return {type.isArray() ? type.element() : type.definition().fields[position].type,
            &aggregate.initializer->parts[position]};
  }
};

const ast::StringLiteral* stringIn(const ast::Initializer& source) {
  return source.value != nullptr ? std::get_if<ast::StringLiteral>(&source.value->node) : nullptr;
}

/// Whether `source` is a string that spells the elements of an array of `type`.
bool spells(const ast::Initializer& source, const Type& type) {
  const ast::StringLiteral* text = stringIn(source);
  return text != nullptr && type.isArray() && type.element().isInteger() &&
         type.element().format().bits == (text->wide ? 32 : 8);
}

/// Each function gives false after a mistake that hides where the rest of the list belongs.
class InitializerChecker {
 public:
  InitializerChecker(const Variable& variable, Context& context)
      : isStatic_(variable.storage == Storage::Static),
        isTable_(variable.type.isArray() && variable.type.qualifiers().isConst),
        context_(context) {}

  bool fill(const Target& target, const ast::Initializer& source) {
    *target.initializer = {};
    if (source.value == nullptr) return fillFromList(target, source);
    if (spells(source, target.type)) {
      return fillFromString(target, source);
    }
    if (target.type.isArray()) {
      return fail(source.location, "an array is initialised with a list in braces");
    }
    return fillFromValue(target, source, checkValue(*source.value, context_));
  }

 private:
  bool fail(Location location, const std::string& message) {
    context_.fail(kBadInitializer, location, message);
    return false;
  }

  /// A literal that a pointer to private characters starts with is a private array of its own.
  ExpressionPtr privateCopyOf(const ast::Initializer& literal, const Qualifiers& qualifiers) {
    const Location location = literal.location;
    const Type element = Type::charType().withQualifiers(qualifiers);
    const Type type = makeArray(element, stringIn(literal)->bytes.size() + 1, location, context_);
    if (!type.isValid()) return nullptr;
    Variable& copy = context_.addVariable("(string)", location, type, Storage::Static);
    fillFromString({type, &copy.initializer.emplace()}, literal);
    return toValue(makeUse(location, copy), context_);
  }

  bool fillFromValue(const Target& target, const ast::Initializer& source, ExpressionPtr value) {
    if (stringIn(source) != nullptr && !stringIn(source)->wide && target.type.isPointer() &&
        target.type.element().secrecy() == Qualifier::Private) {
      value = privateCopyOf(source, target.type.element().qualifiers());
    }
    value = convertForAssignment(std::move(value), target.type, "this initialiser", context_);
    *target.initializer = {};
    if (value == nullptr) return true;
    if (target.type.isInt128() && target.type.secrecy() == Qualifier::Private &&
        isStaticValue(*value))
      return fail(source.location,
                  "a `private __int128` cannot start with a constant, which the host would see");
    const auto* literal = std::get_if<ast::CompoundLiteral>(&source.value->node);
    if (literal != nullptr && isStatic_ && target.type.isStruct()) {
      return fill(target, *literal->initializer);
    }
    const std::optional<uint64_t> constant =
        isStatic_ || isTable_ ? constantValue(*value) : std::nullopt;
    if (const auto real = value->type.isReal() ? realValue(*value) : std::nullopt) {
      value = makeReal(value->location, value->type, *real);
    } else if (constant) {
      value = makeConstant(value->location, value->type, *constant);
    } else if (isStatic_ && !isStaticValue(*value)) {
      context_.fail(kNotConstant, value->location,
                    "a global or `static` variable must start with a constant; assign this value "
                    "in a function");
    } else if (openRanges_ != 0 && !isStaticValue(*value)) {
      context_.fail(kNotConstant, value->location,
                    "the value for a range of elements must be a constant");
      return false;
    }
    target.initializer->value = std::move(value);
    return true;
  }

  bool fillFromString(const Target& target, const ast::Initializer& source) {
    const ast::StringLiteral& text = *stringIn(source);
    const std::u32string bytes =
        text.wide.value_or(std::u32string(text.bytes.begin(), text.bytes.end()));
    const uint64_t length = target.type.isComplete() ? target.type.length() : bytes.size() + 1;
    if (bytes.size() > length) {
      return fail(source.location, "this string is too long for " + target.type.shown());
    }
    context_.reporter.charge(bytes.size(), source.location);
    const Type element = target.type.element().unqualified();
    for (size_t at = 0; at < std::min<uint64_t>(bytes.size() + 1, length); ++at) {
      target.initializer->parts[at].value = makeConstant(source.location, element, bytes[at]);
    }
    return true;
  }

  bool fillFromList(const Target& target, const ast::Initializer& list) {
    const std::vector<ast::Initializer>& items = list.items;
    const bool isLoneItem = items.size() == 1 && items.front().designators.empty();
    const bool isBracedString = isLoneItem && spells(items.front(), target.type);
    if (isBracedString || (isLoneItem && target.type.isScalar())) {
      return fill(target, items.front());
    }
    if (target.type.isScalar()) {
      return items.empty() || fail(list.location, target.type.shown() + " takes a single value");
    }
    std::vector<Cursor> cursors = {{target}};
    for (const ast::Initializer& item : items) {
      if (!item.designators.empty()) cursors = {{target}};
      if (!placeDesignated(cursors, item.designators, item)) return false;
    }
    return true;
  }

  /// Follows `designators` from the innermost cursor, and places `item` there.
  bool placeDesignated(std::vector<Cursor>& cursors, std::span<const ast::Designator> designators,
                       const ast::Initializer& item) {
    if (designators.empty()) return place(cursors, item);
    const ast::Designator& designator = designators.front();
    const std::optional<uint64_t> last = designator.index != nullptr
                                             ? seekIndex(cursors.back(), designator)
                                             : seekField(cursors, designator.field);
    if (!last) return false;
    const size_t depth = cursors.size();
    if (designator.last != nullptr) ++openRanges_;
    for (uint64_t position = cursors.back().position; position <= *last; ++position) {
      cursors.resize(depth);
      cursors.back().position = position;
      if (designators.size() > 1) cursors.push_back({cursors.back().part()});
      if (!placeDesignated(cursors, designators.subspan(1), item)) return false;
    }
    if (designator.last != nullptr) --openRanges_;
    return true;
  }

  /// Moves to the first position that a designator names, and gives the last.
  std::optional<uint64_t> seekIndex(Cursor& cursor, const ast::Designator& designator) {
    const Type& type = cursor.aggregate.type;
    const auto first = checkConstant(*designator.index, "a designator's index", context_);
    const auto last = designator.last != nullptr
                          ? checkConstant(*designator.last, "a designator's index", context_)
                          : first;
    if (!first || !last) return std::nullopt;
    if (!type.isArray() || *first > *last || Cursor{cursor.aggregate, *last}.isAtEnd()) {
      fail(designator.index->location, type.shown() + " has no such element");
      return std::nullopt;
    }
    cursor.position = *first;
    return last;
  }

  std::optional<uint64_t> seekField(std::vector<Cursor>& cursors, const ast::Spelling& name) {
    const Type type = cursors.back().aggregate.type;
    if (!type.isStruct()) fail(name.location, type.shown() + " has no fields");
    const std::vector<size_t> path =
        type.isStruct() ? findField(type, name, context_) : std::vector<size_t>();
    if (path.empty()) return std::nullopt;
    cursors.back().position = path.front();
    for (const size_t position : std::span(path).subspan(1)) {
      cursors.push_back({cursors.back().part(), position});
    }
    return path.back();
  }

  /// Puts `item` at the next free place, and steps past it.
  bool place(std::vector<Cursor>& cursors, const ast::Initializer& item) {
    while (cursors.back().isAtEnd() && cursors.size() > 1) {
      cursors.pop_back();
      cursors.back().step();
    }
    if (cursors.back().isAtEnd()) {
      return fail(item.location, "too many values for " + cursors.back().aggregate.type.shown());
    }
    context_.reporter.charge(1, item.location);
    const bool isPlaced =
        item.value != nullptr ? placeValue(cursors, item) : fill(cursors.back().part(), item);
    cursors.back().step();
    return isPlaced;
  }

  /// Without braces of its own, an aggregate takes its values from the list around it.
  bool placeValue(std::vector<Cursor>& cursors, const ast::Initializer& item) {
    ExpressionPtr value = checkValue(*item.value, context_);
    if (value == nullptr) return false;
    while (true) {
      const Target part = cursors.back().part();
      if (spells(item, part.type)) return fill(part, item);
      if (part.type.isScalar() || part.type.isLike(value->type)) {
        return fillFromValue(part, item, std::move(value));
      }
      cursors.push_back({part});
    }
  }

  bool isStatic_;
  bool isTable_;
  Context& context_;
  size_t openRanges_ = 0;  ///< Designators such as `[0 ... 9]` around the present value.
};

}  // namespace

void checkInitializer(Variable& variable, const ast::Initializer& source, Context& context) {
  Type& type = variable.type;
  if (!type.isArray() && !checkComplete(type, {variable.name, variable.location}, context)) {
    type = {};
    return;
  }
  Initializer initializer;
  const bool isFilled = InitializerChecker(variable, context).fill({type, &initializer}, source);
  if (!type.isComplete()) {
    const bool isEmpty = initializer.parts.empty();
    if (isFilled && isEmpty) {
      context.fail(kBadInitializer, source.location, "an array needs at least one element");
    }
    type = isFilled && !isEmpty ? makeArray(type.element(), initializer.parts.rbegin()->first + 1,
                                            source.location, context)
                                : Type();
  }
  if (initializer.value != nullptr && type.qualifiers().isConst &&
      type.secrecy() != Qualifier::Private) {
    const auto* real = type.isReal() ? initializer.value->as<Constant>() : nullptr;
    variable.knownValue = real != nullptr ? real->value : constantValue(*initializer.value);
  }
  variable.initializer = std::move(initializer);
}

bool isConstant(const Initializer& initializer) {
  return (initializer.value == nullptr || initializer.value->as<Constant>() != nullptr) &&
         std::ranges::all_of(initializer.parts,
                             [](const auto& part) { return isConstant(part.second); });
}

}  // namespace secc::frontend
