#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/formats/value.h"
#include "runtime/machine/machine.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::ceal {

using runtime::Modulus;
using runtime::Notation;
using runtime::Value;

inline constexpr size_t kMaxFileBytes = 64 * kMebibyte;
inline constexpr std::string_view kCountersTitle = "\nIP pass counters\n================\n";
inline constexpr size_t kNameColumns = 10;
inline constexpr size_t kCaptionColumns = 20;
inline constexpr size_t kKindColumns = 15;

inline std::string padded(std::string text, size_t columns) {
  text.resize(std::max(text.size(), columns), ' ');
  return text;
}

inline std::string row(std::string caption, size_t columns, uint64_t count) {
  return padded(std::move(caption), columns) + "= " + std::to_string(count) + '\n';
}

// With N = 0 there is no X form, and this file counts addresses from 1 instead.
inline std::string formatAddress(const Modulus& modulus, const Value& address) {
  return modulus.isZero() ? modulus.format(modulus.successor(address))
                          : modulus.format(address, Notation::X);
}

inline Value parseAddress(const Modulus& modulus, std::string_view word) {
  if (!modulus.isZero()) return modulus.parse(word, Notation::X);
  const Value next = modulus.parse(word, Notation::Ts);
  return modulus.fromParts(modulus.t(next) - 1, modulus.s(next));
}

/// The file of `-d`: it gives the watch list, and is then rewritten with the counts.
class StatisticsFile {
 public:
  /// Reads the words between the first `{` and `}` of `path`, if that exists.
  explicit StatisticsFile(std::string path) : path_(std::move(path)) {
    std::error_code ignored;
    if (path_ == "-" || !std::filesystem::is_regular_file(path_, ignored)) return;
    const std::string text = readFile(path_, kMaxFileBytes);
    withPlace(path_, [&] {
      std::string_view list = withoutByteOrderMark(text);
      const size_t open = list.find('{');
      if (open == std::string_view::npos) return;
      const size_t close = list.find('}', open);
      if (close == std::string_view::npos) throw InputError("the watch list has no `}`");
      list = list.substr(open + 1, close - open - 1);
      for (std::string_view word; !(word = takeWord(list)).empty();) {
        entries_.push_back({std::string(word), std::nullopt});
      }
    });
  }

  /// The watched words that are names, not addresses.
  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
      if (entry.isName()) names.push_back(entry.word);
    }
    return names;
  }

  /// Finds the address of each word, and returns those that have one.
  std::vector<runtime::Value> resolve(const runtime::Modulus& modulus,
                                      const std::map<std::string, runtime::Value>& symbols) {
    std::vector<Value> addresses;
    for (Entry& entry : entries_) {
      if (entry.isName() && !symbols.contains(entry.word)) continue;
      withPlace(path_, [&] {
        addresses.push_back(entry.isName() ? symbols.at(entry.word)
                                           : parseAddress(modulus, entry.word));
      });
      entry.address = formatAddress(modulus, addresses.back());
    }
    return addresses;
  }

  /// After a translation alone.
  void writeAddresses() const {
    std::string text = watchLine() + "\n= No emulation =\n";
    if (!entries_.empty()) text += kCountersTitle;
    for (const Entry& entry : entries_) {
      text += padded(entry.name(), kNameColumns) + (entry.isName() ? "= " : "  ") + entry.place();
      text += '\n';
    }
    writeFile(path_, text);
  }

  /// `machine` watches what `resolve` returned.
  void writeCounts(const runtime::Machine& machine) const {
    std::string text = watchLine();
    if (!entries_.empty()) text += kCountersTitle;
    const std::vector<uint64_t> passes = machine.passCounts();
    auto next = passes.begin();
    for (const Entry& entry : entries_) {
      text += row(entry.name() + entry.place(), kCaptionColumns, entry.address ? *next++ : 0);
    }

    const runtime::InstructionCounts counts = machine.counts();
    text += "\nInstruction stat\n================\n";
    text += row("Input/Output", kKindColumns, counts.io);
    text += row("Open", kKindColumns, counts.open);
    text += row("Secure", kKindColumns, counts.secure);
    text += row("Mixed", kKindColumns, counts.mixed);
    text += "----------------\n";
    text += row("Total", kKindColumns, counts.total());
    writeFile(path_, text);
  }

 private:
  struct Entry {
    std::string word;
    std::optional<std::string> address;  ///< In X notation.

    bool isName() const { return !isDigit(word.front()); }
    std::string name() const { return isName() ? word : ""; }
    std::string place() const { return "[" + address.value_or("undefined") + "]"; }
  };

  std::string watchLine() const {
    std::string line = "IP watch list { ";
    for (const Entry& entry : entries_) line += entry.word + ' ';
    return line + "}\n";
  }

  std::string path_;
  std::vector<Entry> entries_;
};

}  // namespace secc::ceal
