#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/record.h"
#include "support/image/manifest.h"

namespace secc::runtime {

/// What settles data that is incomplete or ambiguous. What is empty or 0 is not stated.
struct ReadOptions {
  std::string missing{};  ///< The number that stands in for a missing one.
  std::optional<bool> hasHeader{};
  char delimiter = 0;  ///< A space stands for any white space.
  char decimalMark = 0;
  std::string encoding{};
  std::optional<bool> hasTotals{};
  std::optional<bool> keepsBlankRows{};
  bool warnsOfFullText = false;  ///< For an owner, who cannot see the run that it may end.
};

struct DataFile {
  std::string_view text;  ///< Decoded.
  std::string name;
  ReadOptions options{};
  bool isEncodingGuessed = false;
};

using Encrypt = std::function<std::vector<mpz_class>(std::span<const mpz_class>)>;

/// The values in clear that have been given for the inputs of a program.
class Inputs {
 public:
  struct Given {
    std::string origin;                ///< For messages: a file and line, or an option.
    std::vector<port::Number> values;  ///< Row by row, and field by field.
  };

  explicit Inputs(std::vector<InputDeclaration> declarations);

  size_t size() const { return declarations_.size(); }
  const InputDeclaration& declaration(size_t index) const { return declarations_[index]; }
  const std::optional<Given>& given(size_t index) const { return given_[index]; }
  size_t countOf(size_t index) const { return given_[index] ? given_[index]->values.size() : 0; }
  /// `count` of an input's values, from `first` on, the private ones encrypted.
  std::vector<PortItem> items(size_t index, size_t first, size_t count,
                              const Encrypt& encrypt) const;

  bool declares(std::string_view name) const;
  /// The index of an input that has no values yet. Refuses any other name.
  size_t claim(std::string_view name) const;

  /// Refuses a number of values that does not fill the input's shape.
  void give(size_t index, Given given);

  /// Takes `NAME=1,2,3` or `NAME=TEXT`.
  void set(std::string_view assignment, const ReadOptions& options = {});

  /// Refuses, by name, the inputs that were not given, other than those that are `elsewhere`.
  void requireAll(const std::vector<bool>& elsewhere = {}) const;

  /// What an owner hands in: the rows of each input, and what stays in clear.
  std::string summary(const std::string& keyName) const;

  /// Notes a doubt about the data, once.
  void warn(const std::string& message);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<InputDeclaration> declarations_;
  std::vector<std::optional<Given>> given_;
  std::vector<std::string> warnings_;
};

}  // namespace secc::runtime
