#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/data/inputs.h"
#include "runtime/formats/json.h"

/// Giving inputs their values from one file of data.
namespace secc::runtime {

/// Gives the input `name` its values from a table: from the column with the heading `column`, from
/// those that are named like its fields, or else from all of it.
void readTableInput(const DataFile& file, std::string_view name,
                    const std::optional<std::string>& column, Inputs& inputs);

/// Gives `inputs` the members of a JSON object or, with `name`, gives that input the whole value.
void readJsonInputs(const DataFile& file, const std::optional<std::string>& name, Inputs& inputs);

/// Tells `listener` the file's value for `input`. Rows that are written one after another, as in
/// JSON Lines, or column by column, as pandas does, reach it as one array of rows.
void readJsonRows(const DataFile& file, const InputDeclaration& input, JsonListener& listener);

}  // namespace secc::runtime
