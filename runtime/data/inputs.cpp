#include "runtime/data/inputs.h"

#include <algorithm>
#include <utility>

#include "runtime/data/integer_text.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {

Inputs::Inputs(std::vector<InputDeclaration> declarations)
    : declarations_(std::move(declarations)), given_(declarations_.size()) {}

std::vector<mpz_class> Inputs::numbers(size_t index, size_t first, size_t count) const {
  std::vector<mpz_class> numbers;
  for (const int64_t value : std::span(given_[index]->values).subspan(first, count)) {
    numbers.push_back(declarations_[index].isSigned ? mpz_class(value)
                                                    : mpz_class(static_cast<uint64_t>(value)));
  }
  return numbers;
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
  } else if (count == 0) {
    throw wrongShape("at least one row");
  } else if (count % rowSize(input) != 0) {
    throw wrongShape("whole rows of " + counted(rowSize(input), "value"));
  }
  checkValueCount(input, count);
  given_[index] = std::move(given);
}

void Inputs::set(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--set takes NAME=VALUE or NAME=1,2,3, not " + quote(assignment));
  }
  withPlace("--set", [&] {
    const size_t index = claim(trim(assignment.substr(0, equals)));
    std::vector<int64_t> values;
    for (std::string_view rest = trim(assignment.substr(equals + 1)); !rest.empty();) {
      const std::string_view item = rest.substr(0, rest.find(','));
      values.push_back(parseValue(trim(item), declarations_[index], NumberStyle::DecimalPoint));
      rest.remove_prefix(std::min(item.size() + 1, rest.size()));
    }
    give(index, {"--set", std::move(values)});
  });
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
