#include "backend/codegen/assembly.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <utility>

#include "stdlib/library.h"
#include "support/error.h"
#include "support/text.h"

namespace secc::backend::codegen {
namespace {

constexpr std::string_view kZero = "Z";
constexpr std::string_view kPort = "(-1)";
constexpr const char* kSpare = "_u";
constexpr unsigned kMaxSpecialisedRoutines = 512;

bool addsAnything(const Sum& sum) {
  return !std::ranges::all_of(sum.terms, &Term<CellName>::isNegative);
}

/// The instructions that `jumpUnlessPositive` takes.
size_t costOfTest(const Sum& sum) {
  if (sum.isVariable()) return 1;
  return 1 + sum.terms.size() + (sum.hasFixedPart() ? 1 : 0) + (addsAnything(sum) ? 2 : 0);
}

}  // namespace

std::string spell(const mpz_class& number) {
  std::string text = number.get_str();
  if (number < 0) text[0] = 'm';
  return text;
}

Assembly::Assembly() {
  useLibrary("core");
  constant(1);  // The libraries count with these two.
  constant(-1);
}

Label Assembly::newLabel() {
  isUnusedLabel_.resize(++labels_ + 1);
  isUnusedLabel_.back() = true;
  return "L" + std::to_string(labels_);
}

Label Assembly::uniqueName(std::string_view wish) {
  Label name(wish);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name + "_" + std::to_string(++labels_);
}

void Assembly::label(const Label& name) {
  if (pendingJump_ == name) pendingJump_.clear();
  flushJump();
  code_.append(name).append(":\n");
}

void Assembly::comment(std::string_view text) {
  flushJump();
  code_ += "# ";
  for (const char letter : text) code_ += letter >= ' ' && letter <= '~' ? letter : ' ';
  code_ += '\n';
}

void Assembly::macro(std::string_view name, std::initializer_list<std::string_view> arguments) {
  flushJump();
  code_.append("    .").append(name);
  for (const std::string_view argument : arguments) code_.append(" ").append(shown(argument));
  code_ += '\n';
}

void Assembly::useLibrary(std::string_view name) {
  if (!libraries_.contains(name)) libraries_.emplace(name);
}

CellName Assembly::variable(CellName name, std::string_view value) {
  if (defined_.insert(name).second) {
    data_.append(". ").append(name).append(":").append(value).append("\n");
  }
  return name;
}

void Assembly::showAs(const CellName& cell, std::string_view variable) {
  if (variable.empty() || std::isalpha(static_cast<unsigned char>(variable.front())) == 0) {
    shownNames_.erase(cell);
    return;
  }
  std::string name = std::string(variable) + "_" + cell;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (defined_.insert(name).second) data_.append(name).append("=").append(cell).append("\n");
  shownNames_[cell] = std::move(name);
}

std::string_view Assembly::shown(std::string_view operand) const {
  const auto found = shownNames_.find(operand);
  return found != shownNames_.end() ? found->second : operand;
}

CellName Assembly::constant(const mpz_class& number) {
  CellName name = "_" + spell(number);
  return defined_.contains(name) ? name : variable(name, number.get_str());
}

std::string Assembly::expression(const Sum& fixed) {
  std::string text;
  for (const Term<Label>& address : fixed.addresses) {
    text.append(address.isNegative ? "-" : "+").append(address.name);
  }
  if (fixed.number != 0 || text.empty()) {
    text.append(fixed.number < 0 ? "" : "+").append(fixed.number.get_str());
  }
  return text[0] == '+' ? text.substr(1) : "(" + text + ")";
}

CellName Assembly::fixedCell(const Sum& sum) {
  if (sum.addresses.empty()) return constant(sum.number);
  const auto [entry, isNew] = addressCells_.try_emplace(expression(sum));
  if (isNew) entry->second = variable(uniqueName("_address"), entry->first);
  return entry->second;
}

CellName Assembly::cellWith(const Sum& sum) {
  if (sum.isVariable()) return sum.terms[0].name;
  if (sum.terms.empty()) return fixedCell(sum);
  assign(kScratch, sum);
  return kScratch;
}

void Assembly::assign(const CellName& to, const Sum& sum) {
  Sum rest = sum;
  const auto kept = std::ranges::find_if(
      rest.terms, [&](const Term<CellName>& term) { return term.name == to && !term.isNegative; });
  const bool isInPlace = kept != rest.terms.end();
  if (isInPlace) rest.terms.erase(kept);

  // Added terms are read before `to` changes, but subtracted ones after.
  const auto isTooLate = [&](const Term<CellName>& term) {
    return term.name == to && term.isNegative;
  };
  if (std::ranges::any_of(rest.terms, isTooLate)) {
    instruction(kSpare);
    instruction(to, kSpare);
    std::ranges::replace_if(rest.terms, isTooLate, Term<CellName>{kSpare});
  }
  if (!isInPlace) instruction(to);
  accumulate(to, rest, {});
}

// Adding goes through Z: `x Z; Z to; Z`. The last instruction gets `thenTest` as its C.
void Assembly::accumulate(const CellName& to, const Sum& sum, std::string_view thenTest) {
  std::vector<CellName> subtracted;
  for (const Term<CellName>& term : sum.terms) {
    if (term.isNegative) {
      subtracted.push_back(term.name);
    } else {
      instruction(term.name, kZero);
    }
  }
  if (addsAnything(sum)) {
    instruction(kZero, to);
    instruction(kZero);
  }
  if (sum.hasFixedPart()) subtracted.push_back(fixedCell(-sum));
  if (subtracted.empty() && !thenTest.empty()) subtracted.emplace_back(kZero);
  for (const CellName& cell : subtracted) {
    instruction(cell, to, &cell == &subtracted.back() ? thenTest : std::string_view());
  }
  endLine();
}

// A cell is written once no other pending value reads it. Where that leaves only cycles, one value
// is set aside, and reaches its cell at the end.
void Assembly::assignInParallel(std::span<const Assignment> assignments) {
  const size_t count = assignments.size();
  std::unordered_map<std::string_view, size_t> writers;
  for (size_t index = 0; index < count; ++index) writers[assignments[index].to] = index;

  std::vector<std::vector<size_t>> holdsUp(count);
  std::vector<size_t> readers(count);
  for (size_t index = 0; index < count; ++index) {
    for (const Term<CellName>& term : assignments[index].value.terms) {
      const auto writer = writers.find(term.name);
      if (writer == writers.end() || writer->second == index) continue;
      holdsUp[index].push_back(writer->second);
      ++readers[writer->second];
    }
  }

  std::vector<size_t> ready;
  for (size_t index = count; index-- > 0;) {
    if (readers[index] == 0) ready.push_back(index);
  }
  std::vector<bool> isDone(count);
  const auto markDone = [&](size_t index) {
    isDone[index] = true;
    for (const size_t writer : holdsUp[index]) {
      if (--readers[writer] == 0 && !isDone[writer]) ready.push_back(writer);
    }
  };

  std::vector<Assignment> postponed;
  for (size_t first = 0; first < count;) {
    if (!ready.empty()) {
      const size_t index = ready.back();
      ready.pop_back();
      assign(assignments[index].to, assignments[index].value);
      markDone(index);
    } else if (isDone[first]) {
      ++first;
    } else {
      const CellName aside = variable("_aside_" + std::to_string(postponed.size()));
      assign(aside, -assignments[first].value);
      postponed.push_back({assignments[first].to, -Sum::of(aside)});
      markDone(first);
    }
  }
  for (const auto& [to, value] : postponed) assign(to, value);
}

void Assembly::negatedAddressToZ(const Sum& address) {
  if (std::ranges::any_of(address.terms, &Term<CellName>::isNegative)) {
    assign(kFirst, address);
    return instruction(kFirst, kZero);
  }
  for (const Term<CellName>& term : address.terms) instruction(term.name, kZero);
  if (address.hasFixedPart()) instruction(fixedCell(address), kZero);
}

CellName Assembly::cellAt(const Sum& address) {
  if (address.terms.empty()) return expression(address);
  const Label operand = uniqueName("_at");
  negatedAddressToZ(address);
  instruction(operand);
  instruction(kZero, operand);
  instruction(kZero);
  endLine();
  return operand + ":0";
}

void Assembly::store(const Sum& value, const Sum& address) {
  if (address.terms.empty()) return assign(expression(address), value);
  const CellName from = cellWith(value);
  negatedAddressToZ(address);
  macro("store", {from});
}

void Assembly::read(const CellName& to) {
  instruction(kPort, to);
  endLine();
}

// The line stays open, so that a record's items stand together.
void Assembly::write(const Sum& value) {
  instruction(cellWith(value), kPort);
}

void Assembly::jump(const Label& to) {
  flushJump();
  pendingJump_ = to;
}

void Assembly::halt() {
  instruction(kZero, kZero, kPort);
  endLine();
}

void Assembly::subtractAndJump(const mpz_class& amount, const CellName& cell, const Label& to) {
  accumulate(cell, Sum::ofNumber(-amount), to);
}

void Assembly::jumpUnlessPositive(const Sum& sum, const Label& to) {
  if (sum.isVariable()) return subtractAndJump(0, sum.terms[0].name, to);
  instruction(kScratch);
  accumulate(kScratch, sum, to);
}

void Assembly::branch(const Sum& sum, const Targets& targets) {
  const auto goOn = [&](const Label& to) {
    if (to != targets.next) jump(to);
  };
  if (sum.isNumber()) return goOn(sum.number <= 0 ? targets.ifTrue : targets.ifFalse);
  const Sum opposite = -sum + 1;
  if (costOfTest(sum) + (targets.ifFalse == targets.next ? 0 : 1) <=
      costOfTest(opposite) + (targets.ifTrue == targets.next ? 0 : 1)) {
    jumpUnlessPositive(sum, targets.ifTrue);
    goOn(targets.ifFalse);
  } else {
    jumpUnlessPositive(opposite, targets.ifFalse);
    goOn(targets.ifTrue);
  }
}

void Assembly::choose(const std::function<void(const Targets&)>& test,
                      const std::function<void()>& whenTrue,
                      const std::function<void()>& whenFalse) {
  const Label ifTrue = newLabel();
  const Label ifFalse = newLabel();
  const Label end = newLabel();
  test({ifTrue, ifFalse, ifTrue});
  label(ifTrue);
  whenTrue();
  jump(end);
  label(ifFalse);
  whenFalse();
  label(end);
}

void Assembly::enter(const Label& routine) {
  macro("enter", {exitOf(routine)});
}

void Assembly::leave(const Label& routine) {
  instruction(kZero, kZero, exitOf(routine) + ":0");
  endLine();
}

void Assembly::call(const Label& routine) {
  macro("call", {routine});
}

void Assembly::outOfLine(const Label& name, const std::function<void()>& body) {
  if (!defined_.insert(name).second) return;
  flushJump();
  std::string interrupted = std::exchange(code_, "\n");
  label(name);
  body();
  flushJump();
  routines_ += std::exchange(code_, std::move(interrupted));
}

void Assembly::callGenerated(const Label& name, const std::function<void()>& body) {
  outOfLine(name, [&] {
    ++generatedRoutines_;
    enter(name);
    body();
    leave(name);
  });
  call(name);
}

bool Assembly::maySpecialise(const Label& name) const {
  return generatedRoutines_ < kMaxSpecialisedRoutines || defined_.contains(name);
}

std::string Assembly::finish() && {
  flushJump();
  code_ = withoutUnusedLabels(code_ + routines_);
  for (const std::string& name : libraries_) {
    const auto text = libraryText("routines/" + name + ".lib");
    if (!text) throw InternalError("the library `" + name + "` is missing");
    code_.append("\n").append(*text);
  }
  code_.append("\n# Variables and constants. _5 holds 5, and _m5 holds -5.\n")
      .append(
          "# x_t0_1 is the cell t0_1 while it holds the variable x, or a step on the way to it.\n")
      .append(data_);
  return std::move(code_);
}

void Assembly::instruction(std::string_view a, std::string_view b, std::string_view c) {
  if (!pendingJump_.empty()) flushJump();
  code_.append(isLineOpen_ ? "; " : "    ").append(shown(a));
  isLineOpen_ = true;
  if (!b.empty()) code_.append(" ").append(shown(b));
  if (c.empty()) return;
  code_.append(" ").append(c);
  isUnusedLabel_[numberOf(c)] = false;
}

void Assembly::endLine() {
  if (std::exchange(isLineOpen_, false)) code_ += '\n';
}

void Assembly::flushJump() {
  endLine();
  if (pendingJump_.empty()) return;
  instruction(kZero, kZero, std::exchange(pendingJump_, {}));
  endLine();
}

size_t Assembly::numberOf(std::string_view label) const {
  const size_t number = consumePrefix(label, "L") ? numberSpelled<size_t>(label).value_or(0) : 0;
  return number < isUnusedLabel_.size() ? number : 0;
}

std::string Assembly::withoutUnusedLabels(std::string_view code) const {
  std::string kept;
  kept.reserve(code.size());
  while (!code.empty()) {
    const std::string_view line = code.substr(0, code.find('\n') + 1);
    code.remove_prefix(line.size());
    const bool isLabel = line.ends_with(":\n");
    if (!isLabel || !isUnusedLabel_[numberOf(line.substr(0, line.size() - 2))]) kept += line;
  }
  return kept;
}

}  // namespace secc::backend::codegen
