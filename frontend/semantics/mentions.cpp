#include "frontend/semantics/mentions.h"

#include "frontend/editing.h"

namespace secc::frontend {

void noteSymbol(const ast::Spelling& name, const Context& context, std::optional<Location> call) {
  const auto* entry = context.symbols.find(name.text);
  if (entry == nullptr) return;
  const Reporter& reporter = context.reporter;
  Mention* mention = noteName(name.text, name.location, entry->location, reporter);
  if (mention == nullptr) return;
  if (const auto* variable = std::get_if<Variable*>(&entry->meaning)) {
    mention->kind = Mention::Kind::Variable;
    mention->definition = reporter.resolve((*variable)->location);
    if ((*variable)->type.isValid()) mention->type = (*variable)->type.shown();
  } else if (const auto* function = std::get_if<Function*>(&entry->meaning)) {
    mention->kind = Mention::Kind::Function;
    mention->definition = reporter.resolve((*function)->location);
    mention->expression = reporter.resolve(call.value_or(name.location));
  }
}

void noteTag(const ast::Spelling& tag, const Context& context) {
  if (const auto* entry = context.tags.find(tag.text)) {
    noteName(tag.text, tag.location, entry->location, context.reporter);
  }
}

void noteMember(const ast::Spelling& name, const Field& field, Location expression,
                const Reporter& reporter) {
  if (field.name != name.text) return;
  Mention* mention = noteName(name.text, name.location, field.location, reporter);
  if (mention == nullptr) return;
  mention->kind = Mention::Kind::Field;
  mention->expression = reporter.resolve(expression);
  mention->type = field.type.shown();
}

}  // namespace secc::frontend
