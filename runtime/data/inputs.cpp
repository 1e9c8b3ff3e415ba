#include "runtime/data/inputs.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "runtime/data/collector.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

std::vector<std::string_view> itemsOf(std::string_view list) {
  std::vector<std::string_view> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    items.push_back(trim(item));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
  }
  return items;
}

/// Integers that fill an array of bytes are its values, even if they could be its text.
bool isSetAsText(const InputDeclaration& input, std::span<const std::string_view> items) {
  if (!holdsBytes(input)) return false;
  if (items.empty()) return input.isText;
  if (!input.isText) {
    return !isMissing(items[0]) && std::isalpha(static_cast<unsigned char>(items[0][0])) != 0;
  }
  const bool fills = hasUnstatedLength(input) ? items.size() % rowSize(input) == 0
                                              : items.size() == valueCount(input);
  const auto isByte = [&](std::string_view item) {
    try {
      parseNumber(item, input, {'.'});
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  return !fills || !std::ranges::all_of(items, isByte);
}

void addOpenNames(const InputDeclaration& input, const std::string& prefix,
                  std::vector<std::string>& names) {
  if (!input.isPrivate) return names.push_back("`" + prefix + input.name + "`");
  for (const InputDeclaration& field : input.fields) {
    addOpenNames(field, prefix + input.name + ".", names);
  }
}

}  // namespace

Inputs::Inputs(std::vector<InputDeclaration> declarations)
    : declarations_(std::move(declarations)), given_(declarations_.size()) {}

std::vector<PortItem> Inputs::items(size_t index, size_t first, size_t count,
                                    const Encrypt& encrypt) const {
  std::vector<PortItem> items;
  std::vector<mpz_class> secrets;
  for (size_t at = first; at < first + count; ++at) {
    items.push_back({widen(given_[index]->values[at]), typeAt(declarations_[index], at).isPrivate});
    if (items.back().isCiphertext) secrets.push_back(std::move(items.back().number));
  }
  if (!secrets.empty()) secrets = encrypt(secrets);
  auto secret = secrets.begin();
  for (PortItem& item : items) {
    if (item.isCiphertext) item.number = std::move(*secret++);
  }
  return items;
}

bool Inputs::declares(std::string_view name) const {
  return std::ranges::count(declarations_, name, &InputDeclaration::name) != 0;
}

size_t Inputs::claim(std::string_view name) const {
  const auto found = std::ranges::find(declarations_, name, &InputDeclaration::name);
  if (found == declarations_.end()) {
    std::vector<std::string> names(size());
    std::ranges::transform(declarations_, names.begin(),
                           [](const InputDeclaration& input) { return quote(input.name); });
    throw InputError("unknown input " + quote(name) + "; the program has " +
                     (names.empty() ? "no inputs" : listed(names)));
  }
  const auto index = static_cast<size_t>(found - declarations_.begin());
  if (given_[index]) {
    throw InputError("input `" + found->name + "` is given twice: also by " +
                     given_[index]->origin);
  }
  return index;
}

void Inputs::give(size_t index, Given given) {
  const InputDeclaration& input = declarations_[index];
  const size_t count = given.values.size();
  const auto wrongShape = [&](const std::string& needed) {
    return InputError("input " + describe(input) + " needs " + needed + ", but has " +
                      counted(count, "value"));
  };
  if (!hasUnstatedLength(input)) {
    if (count != valueCount(input)) throw wrongShape(counted(valueCount(input), "value"));
  } else if (count % rowSize(input) != 0) {
    throw wrongShape("whole rows of " + counted(rowSize(input), "value"));
  }
  checkValueCount(input, count);
  for (size_t first = 0, width = hotWidth(input); input.isOneHot && first < count; first += width) {
    checkOneHot(input, std::span(given.values).subspan(first, width), first / width);
  }
  given_[index] = std::move(given);
}

void Inputs::set(std::string_view assignment, const ReadOptions& options) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--set takes NAME=VALUE or NAME=1,2,3, not " + quote(assignment));
  }
  withPlace("--set", [&] {
    const size_t index = claim(trim(assignment.substr(0, equals)));
    const InputDeclaration& input = declarations_[index];
    const std::string_view text = assignment.substr(equals + 1);
    std::vector<std::string_view> items = itemsOf(trim(text));
    const std::vector<Slot> slots =
        input.isStruct() ? slotsOf(input)
                         : std::vector<Slot>{{"", &input, isSetAsText(input, items)}};
    if (input.shape.size() == 1 && holdsBytes(input) && slots.front().isText) items = {text};
    if (input.isText && !slots.front().isText && items.size() == 1 && hasUnstatedLength(input)) {
      throw InputError("input `" + input.name + "`: " + quote(text) +
                       " may be text or the number of one character; JSON with --input settles it");
    }
    if (hasUnstatedLength(input) && rowSize(input) == 1 && input.bits != 8 &&
        options.delimiter == 0 && mayBeOneNumber(trim(text)) && items.size() > 1) {
      throw InputError("input `" + input.name + "`: " + quote(text) +
                       " may be one number or several; leave out the thousands separators, or give "
                       "--delimiter ,");
    }
    if (input.isStruct() && items.size() % slots.size() != 0) {
      throw InputError("input " + describe(input) + " lacks a value for its field " +
                       quote(slots[items.size() % slots.size()].name));
    }
    const DataFile source{text, "--set", options};
    ValueCollector values(*this, index, source);
    for (size_t at = 0; at < items.size(); ++at) {
      const Slot& slot = slots[at % slots.size()];
      slot.isText ? values.addText(items[at], *slot.type)
                  : values.addNumber(items[at], *slot.type, {'.'}, 0);
    }
    values.finish(0);
  });
}

std::string Inputs::summary(const std::string& keyName) const {
  std::vector<std::string> taken;
  std::vector<std::string> open;
  for (size_t index = 0; index < size(); ++index) {
    if (!given_[index]) continue;
    const InputDeclaration& input = declarations_[index];
    const bool hasRows = input.shape.size() > (input.isText ? 1 : 0);
    taken.push_back((hasRows ? counted(countOf(index) / rowSize(input), "row") + " of `" : "`") +
                    input.name + "`");
    addOpenNames(input, "", open);
  }
  return "took " + (taken.empty() ? "no inputs" : listed(taken)) + " for the key " + keyName +
         (open.empty() ? "; all values are encrypted"
                       : "; in clear, for anyone who sees the file: " + listed(open));
}

void Inputs::warn(const std::string& message) {
  if (std::ranges::count(warnings_, message) == 0) warnings_.push_back(message);
}

void Inputs::requireAll(const std::vector<bool>& elsewhere) const {
  std::vector<std::string> missing;
  for (size_t index = 0; index < size(); ++index) {
    const bool isElsewhere = index < elsewhere.size() && elsewhere[index];
    if (!given_[index] && !isElsewhere) missing.push_back(describe(declarations_[index]));
  }
  if (missing.empty()) return;
  throw InputError(std::string(missing.size() == 1 ? "missing input " : "missing inputs ") +
                   listed(missing) + "; values come from " +
                   (elsewhere.empty() ? "--input or --set"
                                      : "`secc encrypt` or, if open, from --input or --set"));
}

}  // namespace secc::runtime
