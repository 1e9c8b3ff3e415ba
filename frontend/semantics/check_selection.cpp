#include "frontend/semantics/check_selection.h"

#include "frontend/semantics/check_expression.h"
#include "frontend/semantics/resolve_type.h"

namespace secc::frontend {
namespace {

/// By C's rules, which tell more types apart than anything else here does.
bool areCompatible(const Type& a, const Type& b) {
  if (!a.isLike(b) || a.qualifiers().isConst != b.qualifiers().isConst) return false;
  if (a.isPointer() || a.isArray()) return areCompatible(a.element(), b.element());
  if (a.choices() != nullptr && b.choices() != nullptr) return a.choices() == b.choices();
  return a.isPlainChar() == b.isPlainChar() && a.isLongLong() == b.isLongLong();
}

}  // namespace

ExpressionPtr checkSelection(const ast::Selection& selection, Location location, Context& context) {
  const ExpressionPtr control = checkValue(*selection.control, context);
  if (control == nullptr) return nullptr;
  const Type wanted = control->type.unqualified();
  const ast::Expression* chosen = nullptr;
  const ast::Expression* fallback = nullptr;
  for (const auto& [name, value] : selection.associations) {
    const Type type = name != nullptr ? resolveTypeName(*name, context) : Type::voidType();
    if (!type.isValid()) return nullptr;
    if (name == nullptr) fallback = value.get();
    if (chosen == nullptr && areCompatible(wanted, type)) chosen = value.get();
  }
  if (chosen == nullptr) chosen = fallback;
  if (chosen != nullptr) return checkExpression(*chosen, context);
  return context.fail(kTypeMismatch, location, "this `_Generic` has no case for " + wanted.shown());
}

}  // namespace secc::frontend
