#include "runtime/data/collector.h"

#include <algorithm>
#include <utility>

#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The cells of `fields`, with indices from `firstIndex` on.
std::vector<Slot> listSlots(std::span<const InputDeclaration> fields, size_t firstIndex,
                            const Headings& headings) {
  std::vector<Slot> slots;
  const auto add = [&](const auto& self, const InputDeclaration& field, const std::string& name,
                       size_t axis) -> void {
    const bool isLastAxis = axis + 1 == field.shape.size();
    if (isLastAxis && holdsBytes(field) && (field.isText || headings.has({name, &field, true}))) {
      slots.push_back({name, &field, true});
    } else if (axis < field.shape.size()) {
      for (size_t index = 0; index < field.shape[axis]; ++index) {
        self(self, field, name + "[" + std::to_string(firstIndex + index) + "]", axis + 1);
      }
    } else if (field.isStruct()) {
      for (const InputDeclaration& part : field.fields) self(self, part, name + "." + part.name, 0);
    } else {
      slots.push_back({name, &field, false});
    }
  };
  for (const InputDeclaration& field : fields) add(add, field, field.name, 0);
  return slots;
}

/// Whether text that was taken as Windows-1252 would be the same in Central Europe, and cannot be
/// of another alphabet.
bool isSurelyWestern(std::string_view text) {
  constexpr std::string_view kSharedLetters = "ÁÂÄÇÉËÍÎÓÔÖÚÜßáâäçéëíîóôöúü";
  size_t run = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    run = static_cast<uint8_t>(text[at]) < 0x80 ? 0 : run + 1;
    if (run > 2 || (run != 0 &&
                    (text[at] != '\xc3' || kSharedLetters.find(text.substr(at++, 2)) == text.npos)))
      return false;
  }
  return true;
}

}  // namespace

void ValueCollector::addNumber(std::string_view text, const InputDeclaration& type,
                               NumberStyle style, size_t line) {
  // NaN is a floating-point value, unless another is to stand in for it.
  const bool standsIn = isMissing(text) && (!valueNamed(text, type) ||
                                            (type.isFloating && !source_.options.missing.empty()));
  if (standsIn) {
    allowMissing(text, type);
    text = source_.options.missing;
    style = {'.'};
  }
  const ParsedNumber number =
      withPlace([&] { return subject(type) + (standsIn ? ": --missing" : ""); },
                [&] { return parseNumber(text, type, style); });
  if (number.vanishes && vanished_++ == 0) {
    firstVanished_ =
        place(line) + ": " + subject(type) + ": " + quote(text) +
        (type.isFloating ? " becomes 0 as a `" + typeName(type) + "`"
                         : " becomes 0 with a precision of " + counted(type.fractionBits, "bit"));
    vanishedAdvice_ =
        type.isFloating ? "; use a smaller unit" : "; raise the precision, or use a smaller unit";
  }
  add(number.value);
}

void ValueCollector::addText(std::string_view text, const InputDeclaration& type) {
  const uint64_t extent = type.shape.back();
  if (extent != 0 && text.size() > extent) {
    throw InputError(subject(type) + ": " + quote(text) + " does not fit: it has " +
                     counted(text.size(), "byte") + ", and there is room for " +
                     std::to_string(extent));
  }
  if (extent == 0 && position_ != 0) {
    throw InputError("input " + describe(type) +
                     " holds one text; for several, declare it as in `char " + type.name +
                     "[][32]`");
  }
  if (source_.isEncodingGuessed &&
      std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    const std::string doubt =
        "the file is not UTF-8; taken as Windows-1252, it holds " + quote(text);
    if (!isSurelyWestern(text)) {
      throw InputError(doubt + "; give --encoding WINDOWS-1252 if that is right, or else its own");
    }
    if (!std::exchange(hasGuessedText_, true))
      inputs_.warn(source_.name + ": " + doubt + "; --encoding NAME names another");
  }
  if (source_.options.warnsOfFullText && extent > 1 && text.size() == extent &&
      !std::exchange(hasFullText_, true)) {
    inputs_.warn(source_.name + ": " + subject(type) + ": " + quote(text) +
                 " leaves no room for a final zero, so a string function would fault on it");
  }
  for (size_t at = 0; at < (extent == 0 ? text.size() + 1 : extent); ++at) {
    add(at < text.size() ? wrapped(static_cast<uint8_t>(text[at]), 8, type.isSigned) : 0);
  }
}

void ValueCollector::allowMissing(std::string_view text, const InputDeclaration& type) const {
  if (!source_.options.missing.empty()) return;
  throw InputError(subject(type) + ": a value is " +
                   (text.empty() ? "empty" : "missing (" + quote(text) + ")") +
                   "; --missing VALUE says what it becomes");
}

void ValueCollector::finish(size_t line) {
  if (vanished_ != 0) {
    inputs_.warn(firstVanished_ +
                 (vanished_ > 1 ? ", like " + counted(vanished_ - 1, "other value") : "") +
                 vanishedAdvice_);
  }
  inputs_.give(index_, {place(line), std::move(values_)});
}

void ValueCollector::add(port::Number value) {
  checkValueCount(input(), position_ + 1);
  while (position_ >= values_.size()) values_.emplace_back();
  values_[position_++] = value;
}

std::string ValueCollector::subject(const InputDeclaration& type) const {
  return "input `" + input().name + (&type == &input() ? "`" : "`, field `" + type.name + "`");
}

std::string ValueCollector::place(size_t line) const {
  return line == 0 ? source_.name : placeOf(source_.name, line);
}

std::vector<Slot> slotsOf(const InputDeclaration& record) {
  checkValueCount(record, sizeWithin(record, record.shape.size()));
  return listSlots(record.fields, 0, {});
}

Headings& Headings::add(std::string_view heading) {
  if (!heading.empty()) places_.emplace(fieldKey(heading), headings_.size());
  const size_t unit = std::min(heading.find('('), heading.find(" ["));
  if (unit != heading.npos && (heading.ends_with(')') || heading.ends_with(']'))) {
    places_.emplace(fieldKey(heading.substr(0, unit)), headings_.size());
  }
  headings_.emplace_back(heading);
  return *this;
}

std::vector<size_t> Headings::find(const Slot& slot) const {
  const bool isWhole = slot.name.ends_with(slot.type->name) && !slot.type->label.empty();
  const bool usesLabel = isWhole && !places_.contains(fieldKey(slot.name));
  const std::string& name = usesLabel ? slot.type->label : slot.name;
  const std::string key = fieldKey(name);
  std::map<int, std::vector<size_t>> byLikeness;
  for (auto [place, end] = places_.equal_range(key); place != end; ++place) {
    const std::string& heading = headings_[place->second];
    byLikeness[(heading == name) + (foldCase(heading) == foldCase(name)) +
               (fieldKey(heading) == key)]
        .push_back(place->second);
  }
  return byLikeness.empty() ? std::vector<size_t>() : byLikeness.rbegin()->second;
}

std::vector<Slot> slotsUnder(const Headings& headings, std::span<const InputDeclaration> fields) {
  for (const size_t firstIndex : {0, 1}) {
    std::vector<Slot> slots = listSlots(fields, firstIndex, headings);
    if (std::ranges::all_of(slots, [&](const Slot& slot) { return headings.has(slot); }))
      return slots;
  }
  return listSlots(fields, 0, headings);
}

std::string fieldKey(std::string_view name) {
  consumePrefix(name, "# ");
  std::string key = foldCase(name);
  std::erase_if(key, [](char byte) {
    return std::string_view(" \t\n_-.[]").find(byte) != std::string_view::npos;
  });
  return key;
}

}  // namespace secc::runtime
