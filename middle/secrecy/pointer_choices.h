#pragma once

#include "middle/secrecy/facts.h"

/// Private data may choose among pointers whose open parts are the same, so that only the offset
/// depends on the choice. Such pointers lead into one array.
namespace secc::middle {

/// Whether pointers with these pointees and traits all lead into one array, or to string literals.
bool leadIntoOneArray(const Secrecy& secrecy, FieldSet pointees, Traits traits);

/// Whether private data chooses among the pointers of a `phi`, and their bases may differ.
bool choosesBase(const Instance& instance, const PHINode& phi);

/// Sets `Object::isChosenFrom`, and gathers `Secrecy::literalTables`.
void markChosenObjects(Secrecy& secrecy);

/// How many subscripts such a pointer or address keeps apart from its base, at most.
unsigned rowsKept(const Secrecy& secrecy, const FieldSet& pointees, Traits traits);

}  // namespace secc::middle
