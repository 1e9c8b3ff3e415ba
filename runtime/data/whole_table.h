#pragma once

#include "runtime/data/table_reader.h"

namespace secc::runtime {

/// Takes every cell of a table, for an input of numbers or of text.
void readWholeTable(TableReader& reader);

}  // namespace secc::runtime
