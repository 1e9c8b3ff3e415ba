#include "frontend/semantics/jumps.h"

#include <algorithm>

#include "frontend/known_names.h"

namespace secc::frontend {

Jumps::Target& Jumps::targetNamed(const ast::Spelling& name) {
  if (!targets_.contains(name.text)) targets_.emplace(name.text, Target{newLabel(), name});
  return targets_.at(name.text);
}

Label Jumps::define(const ast::Spelling& name) {
  Target& target = targetNamed(name);
  if (target.place != 0) {
    context_.reportRedeclared(name, target.name.location, "is already a label in this function");
    return target.label;
  }
  target.name = name;
  target.place = context_.statements;
  if (!openLoops_.empty()) target.loop = openLoops_.back();
  defined_.push_back(&target);
  return target.label;
}

Label Jumps::jumpTo(const ast::Spelling& name) {
  Target& target = targetNamed(name);
  target.sources.push_back({context_.statements, name.location});
  context_.function->hasGoto = true;
  return target.label;
}

void Jumps::enterLoop() {
  openLoops_.push_back(loops_.size());
  loops_.push_back({context_.statements});
}

void Jumps::leaveLoop() {
  loops_[openLoops_.back()].last = context_.statements;
  openLoops_.pop_back();
}

void Jumps::addLocal(Variable& local) {
  inScope_.push_back(locals_.size());
  locals_.push_back({&local, {context_.statements}});
}

void Jumps::keepLocals(size_t count) {
  for (; inScope_.size() > count; inScope_.pop_back()) {
    locals_[inScope_.back()].scope.last = context_.statements;
  }
}

void Jumps::checkSources(const Target& target) {
  for (const Source& source : target.sources) {
    if (target.place == 0) {
      context_.fail(kUndeclared, source.location,
                    "this function has no label " + code(target.name.text));
    } else if (target.loop && !loops_[*target.loop].contains(source.place)) {
      reportExcluded(kGoto, code(target.name.text) + " is in the middle of a loop", source.location,
                     context_.reporter);
    }
  }
}

/// A label by which a `goto` comes into the scope of a local that may then be used.
const Jumps::Target* Jumps::entryInto(const Local& local, bool jumpsBack) const {
  const auto& [variable, scope] = local;
  const size_t last = jumpsBack ? scope.last : variable->lastUse;
  for (auto at = std::ranges::upper_bound(defined_, scope.first, {}, &Target::place);
       at != defined_.end() && (*at)->place <= last; ++at) {
    const std::vector<Source>& sources = (*at)->sources;
    if (sources.empty()) continue;
    if (!scope.contains(sources.front().place) || !scope.contains(sources.back().place)) return *at;
  }
  return nullptr;
}

void Jumps::finish() {
  bool jumpsBack = false;
  for (const auto& [name, target] : targets_) {
    checkSources(target);
    jumpsBack |= !target.sources.empty() && target.sources.back().place > target.place;
  }
  for (const Local& local : locals_) {
    const Target* entry = entryInto(local, jumpsBack);
    if (entry == nullptr) continue;
    Variable& variable = *local.variable;
    if (variable.type.isValid() &&
        (!variable.type.isComplete() || variable.type.variableLength() != nullptr)) {
      context_.fail(kMisplacedStatement, entry->name.location,
                    "a jump to here passes " + code(variable.name) + ", whose length is set there");
    }
    variable.isSkippable = true;
    context_.function->skippable.push_back(&variable);
  }
}

}  // namespace secc::frontend
