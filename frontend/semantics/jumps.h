#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// The labels and `goto`s of one function, with the loops and locals that they may jump into.
/// Places are the numbers of statements.
class Jumps {
 public:
  explicit Jumps(Context& context) : context_(context) {}

  Label newLabel() { return {labelCount_++}; }
  Label define(const ast::Spelling& name);
  Label jumpTo(const ast::Spelling& name);

  void enterLoop();
  void leaveLoop();
  size_t loopDepth() const { return openLoops_.size(); }

  void addLocal(Variable& local);
  /// The locals in scope are a stack.
  size_t localCount() const { return inScope_.size(); }
  const Variable& local(size_t at) const { return *locals_[inScope_[at]].variable; }
  void keepLocals(size_t count);

  /// Checks each `goto`, and tells the function which definitions they may pass.
  void finish();

 private:
  struct Range {
    size_t first = 0;
    size_t last = SIZE_MAX;

    bool contains(size_t place) const { return first <= place && place <= last; }
  };

  struct Source {
    size_t place;
    Location location;
  };

  struct Target {
    Label label;
    ast::Spelling name;
    size_t place = 0;  ///< 0 until it is defined.
    std::optional<size_t> loop = {};
    std::vector<Source> sources = {};
  };

  struct Local {
    Variable* variable;
    Range scope;
  };

  Target& targetNamed(const ast::Spelling& name);
  void checkSources(const Target& target);
  const Target* entryInto(const Local& local, bool jumpsBack) const;

  Context& context_;
  size_t labelCount_ = 0;
  std::unordered_map<std::string_view, Target> targets_;
  std::vector<const Target*> defined_;  ///< In source order.
  std::vector<Range> loops_;
  std::vector<size_t> openLoops_;
  std::vector<Local> locals_;
  std::vector<size_t> inScope_;
};

}  // namespace secc::frontend
