#pragma once

#include <llvm/Support/thread.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/frontend.h"

namespace secc::frontend {

/// A run of the front end, on the stack that it asks for.
struct Compiled {
  explicit Compiled(std::string text, const Options& options = {},
                    const std::string& file = "test.sc") {
    constexpr unsigned kStackBytes = 256 << 20;  // Sanitizers make frames several times larger.
    llvm::thread(std::optional(kStackBytes), [&] {
      program = compile({{file, std::move(text)}}, options, diagnostics);
    }).join();
  }

  /// Each diagnostic as `LINE:COLUMN CODE`.
  std::vector<std::string> reports() const {
    std::vector<std::string> result;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      result.push_back(std::to_string(diagnostic.location.line) + ":" +
                       std::to_string(diagnostic.location.column) + " " +
                       std::string(diagnostic.kind.code));
    }
    return result;
  }

  /// Each diagnostic as `MESSAGE [CODE]`.
  std::vector<std::string> messages() const {
    std::vector<std::string> result;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      result.push_back(diagnostic.message + " [" + std::string(diagnostic.kind.code) + "]");
    }
    return result;
  }

  Diagnostics diagnostics;
  std::optional<ir::Program> program;
};

inline std::string inMain(const std::string& statements) {
  return "int main(void) {\n" + statements + "\n}\n";
}

}  // namespace secc::frontend
