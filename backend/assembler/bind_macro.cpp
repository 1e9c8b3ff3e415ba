#include "backend/assembler/bind_macro.h"

#include <string>
#include <unordered_map>

#include "support/wording.h"

namespace secc::assembler {
namespace {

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

}  // namespace

void bindMacro(Expansion& expansion, FrameId frame) {
  Binder(expansion, frame).bind();
}

}  // namespace secc::assembler
