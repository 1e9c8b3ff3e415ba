#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "backend/assembler/expansion.h"
#include "backend/assembler/parameters.h"
#include "backend/assembler/sources.h"
#include "backend/assembler/steps.h"
#include "support/numbers.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Value;

/// Resolves each name in the body of `frame`'s macro to a parameter, a global or a local, and
/// refuses undeclared and unused ones. Done once for a macro, at its first expansion.
class Binder {
 public:
  Binder(Expansion& expansion, FrameId frame)
      : expansion_(expansion),
        program_(expansion.program),
        frame_(frame),
        macro_(program_.macros[expansion.frames[frame].macro]) {}

  void bind() {
    for (uint32_t index = 0; index < macro_.parameters.size(); ++index) {
      declare(macro_.parameters[index], Term::Kind::Parameter, index);
    }
    for (const Declaration& global : macro_.globals) declare(global, Term::Kind::Name, global.name);
    for (uint32_t index = macro_.body.begin; index < macro_.body.end; ++index) {
      for (const Element& element : program_.elementsOf(program_.bodies[index])) {
        if (!element.emitsCells()) declareIfLocal(element);
      }
    }
    for (uint32_t index = macro_.terms.begin; index < macro_.terms.end; ++index) {
      resolve(program_.terms[index]);
    }
    for (const Declaration& global : macro_.globals) {
      if (bindings_[global.name].mentions == 0) fail(global, "is listed as a global, but unused");
    }
    for (const Declaration& local : macro_.locals) {
      if (bindings_[local.name].mentions == 1) fail(local, "is local to this macro, and unused");
    }
    macro_.isBound = true;
  }

 private:
  struct Binding {
    Term::Kind kind = Term::Kind::Name;
    uint32_t operand = 0;
    size_t mentions = 0;  ///< In the body, with the one that makes a local.
  };

  void declare(const Declaration& declaration, Term::Kind kind, uint32_t operand) {
    const auto [found, isNew] = bindings_.try_emplace(declaration.name, Binding{kind, operand});
    if (!isNew && found->second.kind == Term::Kind::Parameter) {
      fail(declaration, "is already a parameter");
    }
  }

  void declareIfLocal(const Element& element) {
    const Term& term = program_.firstTerm(element);
    if (term.kind != Term::Kind::Name) return;
    const Declaration declaration{term.operand, term.position};
    const auto found = bindings_.find(term.operand);
    if (found == bindings_.end()) {
      declare(declaration, Term::Kind::Local, nextIndex(macro_.locals));
      macro_.locals.push_back(declaration);
      if (element.kind == Element::Kind::SizeName) ++bindings_[term.operand].mentions;  // May idle.
    } else if (found->second.kind == Term::Kind::Parameter) {
      fail(declaration, element.kind == Element::Kind::SizeName
                            ? "is a parameter; to use it as a size, put it in `[(...)]`"
                            : "is a parameter, and cannot be a label or be defined");
    }
  }

  void resolve(Term& term) {
    if (term.kind != Term::Kind::Name) return;
    const auto found = bindings_.find(term.operand);
    if (found == bindings_.end()) {
      fail({term.operand, term.position},
           "is not declared in this macro; list a global after `:` on the `.def` line");
    }
    ++found->second.mentions;
    term.kind = found->second.kind;
    term.operand = found->second.operand;
  }

  [[noreturn]] void fail(const Declaration& about, const std::string& predicate) const {
    expansion_.fail({about.position, frame_}, quote(program_.names[about.name]) + " " + predicate);
  }

  Expansion& expansion_;
  Program& program_;
  FrameId frame_;
  Macro& macro_;
  std::unordered_map<NameId, Binding> bindings_;
};

/// A built-in macro gets a body made for the one call, so statements move while this runs: they
/// are held by index or copied.
class Expander {
 public:
  Expander(Expansion& expansion, Evaluator& evaluator)
      : expansion_(expansion),
        program_(expansion.program),
        frames_(expansion.frames),
        evaluator_(evaluator) {}

  void expand() {
    expansion_.symbolCount = nextIndex(program_.names);
    frames_.emplace_back().body = {0, nextIndex(program_.topLevel)};
    for (FrameId frame = kTopFrame; frame < frames_.size(); ++depth_) {
      for (const FrameId roundEnd = nextIndex(frames_); frame < roundEnd; ++frame) {
        expandCallsIn(frame);
      }
    }
    listInstances(kTopFrame);
  }

 private:
  void expandCallsIn(FrameId parent) {
    frames_[parent].firstChild = nextIndex(frames_);
    const Range body = frames_[parent].body;
    for (uint32_t index = body.begin; index < body.end; ++index) {
      const Statement call = expansion_.statement(index, parent);
      if (call.kind != Statement::Kind::Call) continue;
      expandCall(call, frames_.emplace_back(Frame{.parent = parent, .call = index}));
      checkLimits({call.position, parent});
    }
  }

  void expandCall(const Statement& call, Frame& frame) {
    frame.macro = program_.macroOfName[call.callee];
    if (frame.macro == kNone) return expandBuiltIn(call, frame);

    const Macro& macro = program_.macros[frame.macro];
    checkArity(call, frame, macro.parameters.size());
    if (!macro.isBound) Binder(expansion_, nextIndex(frames_) - 1).bind();
    frame.body = macro.body;
    frame.firstLocal = expansion_.symbolCount;
    expansion_.symbolCount += nextIndex(macro.locals);
    expandedTerms_ += macro.terms.size();
  }

  void expandBuiltIn(const Statement& call, Frame& frame) {
    const std::string_view name = program_.names[call.callee];
    frame.body.begin = nextIndex(program_.bodies);
    if (name == kAutobits) {
      expandAutobits(call, frame);
    } else if (name == kTable) {
      expandTable(call, frame);
    } else {
      expansion_.fail({call.position, frame.parent}, "macro " + quote(name) + " is not defined");
    }
    frame.body.end = nextIndex(program_.bodies);
  }

  /// `._autobits v zero one`: a call for each bit of v, lowest first.
  void expandAutobits(const Statement& call, const Frame& frame) {
    checkArity(call, frame, 3);
    const std::array<NameId, 2> macros = {nameArgument(call, frame, 1),
                                          nameArgument(call, frame, 2)};
    // Old images are reproduced only if the argument draws twice.
    const Value value = valueArgument(call, frame, 0);
    valueArgument(call, frame, 0);
    const mpz_class bits = expansion_.at({call.position, frame.parent}, [&] {
      return modulus_.isZero() ? openInteger(modulus_, value) : modulus_.x(value);
    });
    if (bits < 0) expansion_.fail({call.position, frame.parent}, "a negative value has no bits");

    Statement bitCall{.kind = Statement::Kind::Call, .position = call.position};
    const size_t length = bitLength(bits);
    bitCalls_ += length;
    for (size_t bit = 0; bit < length; ++bit) {
      bitCall.callee = macros[mpz_tstbit(bits.get_mpz_t(), bit)];
      program_.bodies.push_back(bitCall);
    }
  }

  /// `._table kind g p1 c1 p2 c2`: the pairs (c1·y^p1, c2·y^p2) for y = g, g², ..., 1.
  void expandTable(const Statement& call, const Frame& frame) {
    const Site site{call.position, frame.parent};
    checkArity(call, frame, 6);
    if (modulus_.isZero()) expansion_.fail(site, "`_table` needs a modulus: set the pragma `N`");
    const std::string_view kind = program_.names[nameArgument(call, frame, 0)];
    if (kind != "_map_" && kind != "_array_") {
      expansion_.fail(site, "expected `_map_` or `_array_`, found " + quote(kind));
    }
    const mpz_class generator = modulus_.x(valueArgument(call, frame, 1));
    const Column left = columnArguments(call, frame, 2);
    const Column right = columnArguments(call, frame, 4);

    Statement data{.kind = Statement::Kind::Data, .position = call.position};
    data.elements.begin = nextIndex(program_.elements);
    const Element::Kind leftKind = kind == "_map_" ? Element::Kind::Label : Element::Kind::Cell;
    mpz_class y = 1;
    size_t terms = 0;
    do {
      if (++terms > kMaxTableTerms) {
        expansion_.fail(site, pastLimit("the table", kMaxTableTerms, "terms"));
      }
      y = y * generator % modulus_.nSquared();
      addTableEntry(call, leftKind, left, y);
      addTableEntry(call, Element::Kind::Cell, right, y);
    } while (y != 1);
    data.elements.end = nextIndex(program_.elements);
    program_.bodies.push_back(data);
    expandedTerms_ += data.elements.size();
  }

  struct Column {
    mpz_class power;
    mpz_class factor;
  };

  Column columnArguments(const Statement& call, const Frame& frame, size_t first) {
    const Value power = valueArgument(call, frame, first);
    const Site site{program_.elementsOf(call)[first].position, frame.parent};
    return {expansion_.at(site, [&] { return openInteger(modulus_, power); }),
            modulus_.x(valueArgument(call, frame, first + 1))};
  }

  void addTableEntry(const Statement& call, Element::Kind kind, const Column& column,
                     const mpz_class& y) {
    const mpz_class& square = modulus_.nSquared();
    Element entry = program_.elementsOf(call).front();
    entry.kind = kind;
    entry.terms = {nextIndex(program_.terms), nextIndex(program_.terms) + 1};
    program_.elements.push_back(entry);
    program_.addConstant(
        modulus_.fromX(column.factor * powerModulo(y, column.power, square) % square),
        call.position);
  }

  Value valueArgument(const Statement& call, const Frame& frame, size_t index) {
    return evaluator_.evaluate(program_.elementsOf(call)[index].terms, frame.parent);
  }

  /// An argument that must be a bare name, which may have been passed down through parameters.
  NameId nameArgument(const Statement& call, const Frame& frame, size_t index) const {
    const Element& argument = program_.elementsOf(call)[index];
    Range terms = argument.terms;
    for (FrameId scope = frame.parent; terms.size() == 1; scope = frames_[scope].parent) {
      const Term& term = program_.terms[terms.begin];
      if (term.kind == Term::Kind::Name) return term.operand;
      if (term.kind != Term::Kind::Parameter) break;
      terms = expansion_.argument(term.operand, scope);
    }
    expansion_.fail({argument.position, frame.parent}, "this argument must be a global name");
  }

  void checkArity(const Statement& call, const Frame& frame, size_t wanted) const {
    if (call.elements.size() == wanted) return;
    expansion_.fail(
        {call.position, frame.parent},
        wrongArity("macro " + quote(program_.names[call.callee]), wanted, call.elements.size()));
  }

  void checkLimits(Site site) const {
    const auto check = [&](size_t amount, size_t limit, const char* unit) {
      if (amount > limit) expansion_.fail(site, pastLimit("macro expansion", limit, unit));
    };
    check(depth_, kMaxMacroDepth, "nested calls; does a macro call itself?");
    check(std::max(frames_.size() - 1, bitCalls_), kMaxMacroCalls, "calls");
    check(expansion_.symbolCount - program_.names.size(), kMaxLocalNames, "local names");
    check(expandedTerms_, kMaxExpandedTerms, "terms");
  }

  /// Recurses no deeper than `kMaxMacroDepth`.
  void listInstances(FrameId frame) {
    FrameId child = frames_[frame].firstChild;
    const Range body = frames_[frame].body;
    for (uint32_t index = body.begin; index < body.end; ++index) {
      const Statement& statement = expansion_.statement(index, frame);
      if (statement.kind != Statement::Kind::Call) {
        expansion_.instances.push_back({index, frame});
        continue;
      }
      const size_t before = expansion_.instances.size();
      listInstances(child++);
      if (statement.isLabelled && expansion_.instances.size() == before) {
        expansion_.fail({statement.position, frame}, "a call with a label expands to nothing");
      }
    }
  }

  Expansion& expansion_;
  Program& program_;
  std::vector<Frame>& frames_;
  Evaluator& evaluator_;
  const runtime::Modulus& modulus_ = expansion_.parameters.modulus();
  size_t depth_ = 1;  ///< Of the frames that are being made.
  size_t expandedTerms_ = 0;
  size_t bitCalls_ = 0;  ///< Made by `_autobits`, a round before they become frames.
};

}  // namespace

void expandMacros(Expansion& expansion, Evaluator& evaluator) {
  Expander(expansion, evaluator).expand();
}

}  // namespace secc::assembler
