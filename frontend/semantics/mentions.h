#pragma once

#include "frontend/semantics/context.h"

/// Tells an editor what the checker takes a name to mean.
namespace secc::frontend {

/// Notes a use or a declaration of an ordinary name, if it is in scope. A call has a place of its
/// own.
void noteSymbol(const ast::Spelling& name, const Context& context,
                std::optional<Location> call = std::nullopt);

void noteTag(const ast::Spelling& tag, const Context& context);

/// Notes that `name` selects `field` , in the expression at `expression`.
void noteMember(const ast::Spelling& name, const Field& field, Location expression,
                const Reporter& reporter);

}  // namespace secc::frontend
