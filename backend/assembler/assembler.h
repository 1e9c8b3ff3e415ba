#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/image.h"
#include "runtime/formats/pragmas.h"
#include "support/error.h"

namespace secc::assembler {

/// The source is larger, in some way, than `sources.h` allows.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

struct Options {
  /// `key=value` words that the source's own pragmas override, and words that override them.
  std::string defaultPragmas;
  std::string overridingPragmas;
  std::string defaultPragmasName;  ///< What messages call the first.

  /// Whether `.include` may read files. It then looks in the working directory, in
  /// `includeDirectories` and in the `incdir` ones. Last, and always, it looks in the built-in
  /// library: `"open.lib"` is `ceal/open.lib`, and `"routines/NAME"` is itself.
  bool includeFiles = false;
  std::vector<std::string> includeDirectories;

  /// The labels and definitions whose values are wanted in `Assembly::symbols`.
  std::vector<std::string> wantedSymbols;

  /// Whether the image only serves to count requests. `~` then needs no key, and hides nothing.
  bool isRehearsal = false;

  /// Receives each warning, which names its place.
  std::function<void(const std::string&)> warn;
};

struct Assembly {
  runtime::Image image;
  /// Those of `Options::wantedSymbols` that the program defines outside macros, or exports.
  std::map<std::string, runtime::Value> symbols;
  bool holdsKey = false;  ///< The program used `$phi` or `$fkf`.
};

/// Translates the CEAL text `source`, called `name` in messages. A mistake throws `InputError`:
/// `FILE:LINE:COLUMN: MESSAGE`, then a line for each macro call that led there.
Assembly assemble(std::string_view source, const std::string& name, const Options& options = {});

/// The settings that `assemble` would use. Only the pragmas at the top of `source` are read.
runtime::Pragmas readPragmas(std::string_view source, const std::string& name,
                             const Options& options);

}  // namespace secc::assembler
