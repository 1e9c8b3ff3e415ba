#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/manifest.h"

namespace secc::runtime {

/// The values in clear that have been given for the inputs of a program.
class Inputs {
 public:
  struct Given {
    std::string origin;           ///< For messages: a file and line, or an option.
    std::vector<int64_t> values;  ///< Row by row; a `uint64_t` is its bit pattern.
  };

  explicit Inputs(std::vector<InputDeclaration> declarations);

  size_t size() const { return declarations_.size(); }
  const InputDeclaration& declaration(size_t index) const { return declarations_[index]; }
  const std::optional<Given>& given(size_t index) const { return given_[index]; }
  size_t countOf(size_t index) const { return given_[index] ? given_[index]->values.size() : 0; }
  /// `count` of an input's values, from `first` on.
  std::vector<mpz_class> numbers(size_t index, size_t first, size_t count) const;

  /// The index of an input that has no values yet. Refuses any other name.
  size_t claim(std::string_view name) const;

  /// Refuses a number of values that does not fill the input's shape.
  void give(size_t index, Given given);

  /// Takes `NAME=1,2,3`.
  void set(std::string_view assignment);

  /// Refuses, by name, the inputs that were not given, other than those that are `elsewhere`.
  void requireAll(const std::vector<bool>& elsewhere = {}) const;

 private:
  std::vector<InputDeclaration> declarations_;
  std::vector<std::optional<Given>> given_;
};

}  // namespace secc::runtime
