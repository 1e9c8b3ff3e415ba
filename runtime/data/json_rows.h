#pragma once

#include "runtime/data/inputs.h"
#include "runtime/formats/json.h"

namespace secc::runtime {

/// Tells `listener` the file's value for `input`. Rows that are written one after another, as in
/// JSON Lines, or column by column, as pandas does, reach it as one array of rows.
void readJsonRows(const DataFile& file, const InputDeclaration& input, JsonListener& listener);

}  // namespace secc::runtime
