#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/value.h"

namespace secc::runtime {

/// How the machine's port reads and writes items.
enum class IoMode { Ts, X, Ascii };

/// What an image says before its cells.
struct ImageHeader {
  Modulus modulus;
  IoMode io = IoMode::Ts;
  Notation notation = Notation::Ts;  ///< Of the cells in the text form.
  std::optional<Value> entry;
  /// The leading lines other than `#pragma`, each with its `#` and without its line end.
  std::vector<std::string> comments;
};

/// A program for the machine: its cells in program order, four bytes for each short one.
class Image {
 public:
  static constexpr size_t kMaxCells = size_t{1} << 26;

  /// The cells `first` to `first + size - 1`, which lie at consecutive addresses from `address`.
  struct Segment {
    Value address;
    size_t first = 0;
    size_t size = 0;
  };

  ImageHeader header;

  size_t size() const { return words_.size(); }
  Value cell(size_t index) const {
    const int32_t word = words_[index];
    return word > kFirstLarge ? Value(word) : large_[kFirstLarge - word];
  }

  /// In program order, none empty. A compiled program has one, at open 0.
  const std::vector<Segment>& segments() const { return segments_; }

  /// Where execution starts: `header.entry`, or else the first cell listed.
  Value start() const;

  /// Puts the next cell at `address`. Without a call, cells follow on from open 0.
  void moveTo(const Value& address);
  /// Adds a cell; `startsLine` only lays out the text form.
  void append(const Value& value, bool startsLine = false) {
    if (size() == kMaxCells) refuseSize();
    if (nextAddress_) beginSegment();
    ++segments_.back().size;
    startsLine_.push_back(static_cast<char>(startsLine));
    const bool isShort =
        value.isSmall() && value.small() > kFirstLarge && value.small() <= INT32_MAX;
    words_.push_back(
        static_cast<int32_t>(isShort ? value.small() : kFirstLarge - std::ssize(large_)));
    if (!isShort) large_.push_back(value);
  }
  bool startsLine(size_t index) const { return startsLine_[index] != 0; }
  void reserve(size_t cells) {
    words_.reserve(std::min(cells, kMaxCells));
    startsLine_.reserve(words_.capacity());
  }

  Value addressOf(size_t index) const;

  /// The index of a cell that lies at the address of an earlier one, if there is any.
  std::optional<size_t> findOverlap() const;

 private:
  static constexpr int32_t kFirstLarge = -(1 << 30);

  void beginSegment();
  [[noreturn]] static void refuseSize();

  std::vector<int32_t> words_;  ///< A short value, or `kFirstLarge` less an index into `large_`.
  std::vector<Value> large_;
  std::vector<char> startsLine_;
  std::vector<Segment> segments_;
  std::optional<Value> nextAddress_ = Value();  ///< Set if the next cell may start a segment.
};

/// Reads the `.sce` text `text`, called `name` in messages. `pragmas` holds `key=value` words that
/// override the header's. Throws `InputError`, also for overlapping or non-invertible cells.
Image readImage(std::string_view text, const std::string& name, std::string_view pragmas = {});

/// How a small negative value is written in TS notation. Every loader takes both forms.
enum class Negatives {
  Signed,   ///< `-4`
  Reduced,  ///< N - 4 in full, as other assemblers write it.
};

/// The `.sce` text: the `#pragma` line, the comments, the cells. Empty if there are no cells.
std::string writeImage(const Image& image, Negatives negatives = Negatives::Signed);

}  // namespace secc::runtime
