#pragma once

#include <llvm/ADT/ScopeExit.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "frontend/frontend.h"
#include "frontend/semantics/tree.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// Names and their meanings in nested scopes.
template <typename Meaning>
class ScopedNames {
 public:
  struct Entry {
    Meaning meaning;
    Location location;
    size_t depth;
    Reach* origin;
  };

  /// The declaration that adds names from now on.
  void setOrigin(Reach* origin) { origin_ = origin; }

  const Entry* find(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() || found->second.empty() ? nullptr : &found->second.back();
  }

  const Entry* findInnermost(std::string_view name) const {
    const Entry* entry = find(name);
    return entry != nullptr && entry->depth == scopes_.size() ? entry : nullptr;
  }

  void add(const ast::Spelling& name, Meaning meaning) {
    entries_[name.text].push_back({std::move(meaning), name.location, scopes_.size(), origin_});
    scopes_.back().push_back(name.text);
  }

  void enter() { scopes_.emplace_back(); }

  void leave() {
    for (const std::string_view name : scopes_.back()) entries_[name].pop_back();
    scopes_.pop_back();
  }

 private:
  std::unordered_map<std::string_view, std::vector<Entry>> entries_;
  std::vector<std::vector<std::string_view>> scopes_ = {{}};
  Reach* origin_ = nullptr;
};

struct EnumConstant {
  Type type;
  uint64_t value;
};

/// A parameter of `main`, which may be declared but not used.
struct CommandLineParameter {};

/// A `Type` is a typedef's meaning.
using Symbol = std::variant<Variable*, Function*, Type, EnumConstant, CommandLineParameter>;

/// A `Type` is an enum's meaning.
using Tag = std::variant<Struct*, Type>;

/// A place where a function becomes a pointer.
struct TakenAddress {
  Function* function;
  Type type;  ///< The function's own, or that of a cast.
  const Reach* taker;
  Location location;
};

/// What all the checks share.
struct Context {
  Reporter& reporter;
  Unit& unit;
  const Options& options;
  const std::map<SourceLocation, uint64_t>& loopBounds;
  ScopedNames<Symbol> symbols = {};
  ScopedNames<Tag> tags = {};
  /// The globals and functions of this source, which `extern` reaches from any scope.
  std::unordered_map<std::string_view, Symbol> linked = {};
  /// Those of all sources that are not `static`.
  std::unordered_map<std::string_view, Symbol> exported = {};
  /// The functions that this source can call and some source defines, earlier or later.
  std::unordered_set<std::string_view> ownFunctions = {}, exportedFunctions = {};
  std::vector<TakenAddress> takenAddresses = {};
  std::vector<Function*> dispatchers = {};
  size_t file = 0;               ///< Which source is being checked.
  Reach* declaration = nullptr;  ///< The outermost one that is being checked.
  size_t statements = 1;         ///< The number of the present one.
  std::unordered_set<std::string_view> reportedUndeclared = {};
  Function* function = nullptr;  ///< The one whose body is being checked.
  uint64_t cellsInUse = 0;
  /// Checks the block of a statement expression, inside a function.
  std::function<ExpressionPtr(const ast::Block&, Location)> checkStatements = {};
  unsigned precision = 0;  ///< Of fixed-point reals; 0 if reals are floating point.
  bool usesReals = false;

  /// A scope that lasts as long as the result.
  [[nodiscard]] auto enterScope() {
    symbols.enter();
    tags.enter();
    return llvm::make_scope_exit([this] {
      symbols.leave();
      tags.leave();
    });
  }

  /// `float` or `double`. In fixed point they are one type.
  Type realType(bool isFloat = false);

  /// Reports an error, and gives the null that stands for a faulty expression.
  std::nullptr_t fail(const DiagnosticKind& kind, Location location, std::string message);

  /// Notes that the present declaration needs `what`, which may be null.
  void need(Reach* what, Location use);
  /// Notes that the present declaration is one of those that make up `thing`.
  void contributeTo(Reach*& thing);

  /// What a name means here. One that the program does not declare may be the prelude's.
  const ScopedNames<Symbol>::Entry* find(std::string_view name) const;

  /// Adds a name to the innermost scope; it is an error if that scope has it already.
  void declare(const ast::Spelling& name, Symbol symbol);
  void reportRedeclared(const ast::Spelling& name, Location earlier, const std::string& how);
  std::nullptr_t reportUndeclaredOnce(std::string_view noun, const ast::Spelling& name);

  Variable& addVariable(std::string_view name, Location location, Type type, Storage storage);

  /// Counts an object against `kMaxProgramCells`.
  void reserveCells(const Type& type, Location location);
};

// Tells an editor what the checker takes a name to mean.

/// Notes a use or a declaration of an ordinary name, if it is in scope. A call has a place of its
/// own.
void noteSymbol(const ast::Spelling& name, const Context& context,
                std::optional<Location> call = std::nullopt);

void noteTag(const ast::Spelling& tag, const Context& context);

/// Notes that `name` selects `field` , in the expression at `expression`.
void noteMember(const ast::Spelling& name, const Field& field, Location expression,
                const Reporter& reporter);

}  // namespace secc::frontend
