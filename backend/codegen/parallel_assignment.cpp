#include "backend/codegen/parallel_assignment.h"

#include <unordered_map>

namespace secc::backend::codegen {

// A cell is written once no other pending value reads it. Where that leaves only cycles, one value
// is set aside, and reaches its cell at the end.
void assignInParallel(Assembly& out, std::span<const Assignment> assignments) {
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
      out.assign(assignments[index].to, assignments[index].value);
      markDone(index);
    } else if (isDone[first]) {
      ++first;
    } else {
      const CellName aside = out.variable("_aside_" + std::to_string(postponed.size()));
      out.assign(aside, -assignments[first].value);
      postponed.push_back({assignments[first].to, -Sum::of(aside)});
      markDone(first);
    }
  }
  for (const auto& [to, value] : postponed) out.assign(to, value);
}

}  // namespace secc::backend::codegen
