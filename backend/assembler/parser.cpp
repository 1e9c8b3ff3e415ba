#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "backend/assembler/name_table.h"
#include "backend/assembler/parameters.h"
#include "backend/assembler/sources.h"
#include "backend/assembler/steps.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Notation;

/// Recursive descent with two tokens in view. Each method is named after its grammar rule.
class Parser {
 public:
  Parser(TokenStream& tokens, const Sources& sources, const runtime::Modulus& modulus)
      : tokens_(tokens),
        sources_(sources),
        modulus_(modulus),
        integerLimit_(modulus.isZero() || modulus.n() > kNone ? kNone : modulus.n().get_ui()),
        token_(tokens.next()),
        following_(tokens.next()) {}

  Program file() && {
    while (token_.kind != TokenKind::EndOfFile) {
      if (atDirective("def")) {
        macro();
      } else {
        statement(program_.topLevel);
      }
    }
    program_.names = std::move(names_).release();
    indexMacros();
    return std::move(program_);
  }

 private:
  Token advance() { return std::exchange(token_, std::exchange(following_, tokens_.next())); }

  bool accept(char symbol) {
    if (!token_.is(symbol)) return false;
    advance();
    return true;
  }

  bool atDirective(std::string_view name) const {
    return token_.kind == TokenKind::Directive && token_.text == name;
  }

  [[noreturn]] void failExpecting(const std::string& what) const {
    sources_.fail(token_.position, "expected " + what + ", found " + describe(token_));
  }

  void expect(char symbol) {
    if (!accept(symbol)) failExpecting(quote({&symbol, 1}));
  }

  void expectEnd() {
    if (!token_.endsStatement()) failExpecting("the end of the statement");
    advance();
  }

  void macro() {
    if (labelsWait_) sources_.fail(token_.position, "a label cannot stand before `.def`");
    advance();
    Macro macro;
    macro.self = declaration();
    while (token_.kind == TokenKind::Name) macro.parameters.push_back(declaration());
    if (accept(':')) {
      while (token_.kind == TokenKind::Name) macro.globals.push_back(declaration());
    }
    expectEnd();

    macro.body.begin = nextIndex(program_.bodies);
    macro.terms.begin = nextIndex(program_.terms);
    inMacro_ = true;
    while (!atDirective("end")) {
      if (token_.kind == TokenKind::EndOfFile) {
        sources_.fail(macro.self.position, "this macro has no `.end`");
      }
      if (atDirective("def")) sources_.fail(token_.position, "macro definitions do not nest");
      statement(program_.bodies);
    }
    advance();
    expectEnd();
    inMacro_ = labelsWait_ = false;
    macro.body.end = nextIndex(program_.bodies);
    macro.terms.end = nextIndex(program_.terms);
    program_.macros.push_back(std::move(macro));
  }

  Declaration declaration() {
    if (token_.kind != TokenKind::Name) failExpecting("a name");
    const Token name = advance();
    return {names_.intern(name.text), name.position};
  }

  void indexMacros() {
    program_.macroOfName.assign(program_.names.size(), kNone);
    for (uint32_t index = 0; index < program_.macros.size(); ++index) {
      const auto [id, position] = program_.macros[index].self;
      const std::string_view name = program_.names[id];
      for (const std::string_view reserved : kReservedNames) {
        if (name == reserved) sources_.fail(position, quote(name) + " is built in");
      }
      if (const uint32_t first = std::exchange(program_.macroOfName[id], index); first != kNone) {
        sources_.fail(position, "macro " + quote(name) + " is already defined at " +
                                    sources_.describe(program_.macros[first].self.position));
      }
    }
  }

  /// Labels before a call, `.def` or `.end` become a statement of their own.
  void statement(std::vector<Statement>& statements) {
    Statement cells{.position = token_.position};
    cells.hasTilde = accept('~');
    if (accept('.')) {
      cells.kind = Statement::Kind::Data;
    } else if (accept('{')) {
      cells.kind = Statement::Kind::Braces;
    }
    cells.elements.begin = nextIndex(program_.elements);
    while (!token_.endsStatement() && token_.kind != TokenKind::Directive && !token_.is('}')) {
      element();
    }
    cells.elements.end = nextIndex(program_.elements);
    if (cells.elements.size() != 0) statements.push_back(cells);

    if (cells.kind == Statement::Kind::Braces) {
      expect('}');
    } else if (token_.kind != TokenKind::Directive || !holdsOnlyLabels(cells)) {
      expectEnd();
    } else if (!atDirective("def") && !atDirective("end")) {
      statements.push_back(call());
    } else if (atDirective("end") && !inMacro_) {
      sources_.fail(token_.position, "`.end` has no `.def`");
    }
  }

  bool holdsOnlyLabels(const Statement& cells) const {
    return cells.kind == Statement::Kind::Instruction && !cells.hasTilde &&
           std::ranges::all_of(program_.elementsOf(cells), [](const Element& element) {
             return element.kind == Element::Kind::Label;
           });
  }

  Statement call() {
    Statement call{.kind = Statement::Kind::Call, .position = token_.position};
    call.isLabelled = std::exchange(labelsWait_, false);
    call.callee = names_.intern(advance().text);
    call.elements.begin = nextIndex(program_.elements);
    while (!token_.endsStatement()) {
      Element argument = startElement();
      expression();
      finishElement(argument);
    }
    call.elements.end = nextIndex(program_.elements);
    advance();
    return call;
  }

  Element startElement() const {
    return {.terms = {nextIndex(program_.terms)}, .position = token_.position, .line = token_.line};
  }

  void finishElement(Element& element) {
    element.terms.end = nextIndex(program_.terms);
    program_.elements.push_back(element);
  }

  void element() {
    Element element = startElement();
    if (token_.kind == TokenKind::Name && following_.is('=')) {
      element.kind = Element::Kind::Definition;
      name();
      advance();
      expression();
    } else if (token_.kind == TokenKind::Name || token_.kind == TokenKind::Number) {
      term();
      if (accept(':')) {
        element.kind = Element::Kind::Label;
      } else {
        restOfExpression();
      }
    } else {
      item(element);
    }
    if (element.kind != Element::Kind::Definition) {
      labelsWait_ = element.kind == Element::Kind::Label;
    }
    finishElement(element);
  }

  void item(Element& element) {
    element.hasTilde = accept('~');
    if (token_.kind == TokenKind::String) {
      element.kind = Element::Kind::String;
      const Token string = advance();
      if (string.text.empty()) sources_.fail(string.position, "a string cannot be empty");
      for (const unsigned char byte : unescape(string, sources_)) integer(byte, string.position);
    } else if (accept('[')) {
      brackets(element);
    } else {
      expression();
    }
  }

  void brackets(Element& element) {
    if (token_.kind != TokenKind::Name) {
      element.kind = Element::Kind::Array;
      expression();
    } else if (!following_.is(']')) {
      sources_.fail(token_.position, "an array's size cannot begin with a name: write `[(...)]`");
    } else if (element.hasTilde) {
      sources_.fail(element.position, "a size name takes no `~`");
    } else {
      element.kind = Element::Kind::SizeName;
      name();
    }
    expect(']');
  }

  void expression() {
    term();
    restOfExpression();
  }

  void restOfExpression() {
    while (token_.is('+') || token_.is('-')) {
      const Token sign = advance();
      term();
      add(sign.is('+') ? Term::Kind::Add : Term::Kind::Subtract, sign.position);
    }
  }

  void term() {
    switch (token_.kind) {
      case TokenKind::Name:
        return name();
      case TokenKind::Number:
        return literal();
      case TokenKind::XNumber:
        return constant(advance(), Notation::X);
      case TokenKind::Character:
        return character();
      default:
        return compoundTerm();
    }
  }

  void compoundTerm() {
    const Position position = token_.position;
    if (++depth_ > kMaxExpressionDepth) {
      sources_.fail(position, pastLimit("the expression", kMaxExpressionDepth, "nested levels"));
    }
    if (accept('?')) {
      add(Term::Kind::Next, position);
    } else if (accept('-')) {
      term();
      add(Term::Kind::Negate, position);
    } else if (accept('(')) {
      expression();
      expect(')');
    } else if (accept('$')) {
      function(position);
    } else {
      failExpecting("an expression");
    }
    --depth_;
  }

  void function(Position position) {
    if (token_.kind != TokenKind::Name) failExpecting("the name of a function");
    const std::string_view name = advance().text;
    const auto shown = [name] { return quote("$" + std::string(name)); };
    const auto found = std::ranges::find(functions(), name, &Function::name);
    if (found == functions().end()) sources_.fail(position, "unknown function " + shown());

    size_t count = 0;
    if (accept('(')) {
      for (; !accept(')'); ++count) {
        if (count != 0) accept(',');
        expression();
      }
    }
    if (count != found->arity) sources_.fail(position, wrongArity(shown(), found->arity, count));
    add(Term::Kind::Function, position, static_cast<uint32_t>(found - functions().begin()));
  }

  void name() {
    const Declaration use = declaration();
    add(Term::Kind::Name, use.position, use.name);
  }

  void character() {
    const Token token = advance();
    const std::string bytes = unescape(token, sources_);
    if (bytes.size() != 1) sources_.fail(token.position, "a character must be exactly one byte");
    integer(static_cast<unsigned char>(bytes.front()), token.position);
  }

  void literal() {
    Token number = advance();
    if (token_.is('.') && following_.kind == TokenKind::Number) {
      advance();
      const std::string joined = std::string(number.text) + "." + std::string(advance().text);
      number.text = joined;
      return constant(number, Notation::Ts);
    }
    uint32_t value = 0;
    if (std::from_chars(number.text.begin(), number.text.end(), value).ec != std::errc()) {
      return constant(number, Notation::Ts);
    }
    integer(value, number.position);
  }

  void integer(uint32_t value, Position position) {
    if (value < integerLimit_) return add(Term::Kind::Integer, position, value);
    program_.addConstant(modulus_.fromParts(value, 0), position);
  }

  void constant(const Token& token, Notation notation) {
    try {
      program_.addConstant(modulus_.parse(token.text, notation), token.position);
    } catch (const InputError& error) {
      sources_.fail(token.position, error.what());
    }
  }

  void add(Term::Kind kind, Position position, uint32_t operand = 0) {
    program_.terms.push_back({kind, operand, position});
  }

  static constexpr std::array<std::string_view, 6> kReservedNames = {"def",    "end",     "include",
                                                                     "pragma", kAutobits, kTable};

  TokenStream& tokens_;
  const Sources& sources_;
  const runtime::Modulus& modulus_;
  size_t integerLimit_;  ///< Literals from here up are constants, since they must stay unreduced.
  Token token_;
  Token following_;
  NameTable names_;
  Program program_;
  size_t depth_ = 0;
  bool inMacro_ = false;
  bool labelsWait_ = false;  ///< A label has been read, and no cell or call since.
};

}  // namespace

Program parse(TokenStream& tokens, const Sources& sources, const runtime::Modulus& modulus) {
  return Parser(tokens, sources, modulus).file();
}

}  // namespace secc::assembler
