#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/formats/value.h"
#include "runtime/machine/machine.h"

namespace secc::ceal {

/// The file of `-d`: it gives the watch list, and is then rewritten with the counts.
class StatisticsFile {
 public:
  /// Reads the words between the first `{` and `}` of `path`, if that exists.
  explicit StatisticsFile(std::string path);

  /// The watched words that are names, not addresses.
  std::vector<std::string> names() const;

  /// Finds the address of each word, and returns those that have one.
  std::vector<runtime::Value> resolve(const runtime::Modulus& modulus,
                                      const std::map<std::string, runtime::Value>& symbols);

  /// After a translation alone.
  void writeAddresses() const;
  /// `machine` watches what `resolve` returned.
  void writeCounts(const runtime::Machine& machine) const;

 private:
  struct Entry {
    std::string word;
    std::optional<std::string> address;  ///< In X notation.

    bool isName() const;
    std::string name() const { return isName() ? word : ""; }
    std::string place() const { return "[" + address.value_or("undefined") + "]"; }
  };

  std::string watchLine() const;

  std::string path_;
  std::vector<Entry> entries_;
};

}  // namespace secc::ceal
