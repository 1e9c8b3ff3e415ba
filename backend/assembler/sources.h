#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace secc::assembler {

/// A byte of some source file: the files are numbered end to end.
using Position = uint32_t;

struct SourceFile {
  std::string name;
  std::string_view text;
  Position start = 0;
};

/// What is wrong with a source.
struct Complaint {
  Complaint(std::string message, bool isLimit = false)
      : text(std::move(message)), isOfSize(isLimit) {}
  Complaint(const char* message) : text(message) {}

  std::string text;
  bool isOfSize = false;
};

/// The files of one program, for naming places in messages.
class Sources {
 public:
  /// Adds `text`, which must outlive this object, less any byte-order mark.
  const SourceFile& addBorrowed(std::string name, std::string_view text);
  const SourceFile& addOwned(std::string name, std::string text);

  /// `FILE:LINE:COLUMN`.
  std::string describe(Position position) const;

  /// Throws `InputError`, or `LimitError`, with the complaint after the place.
  [[noreturn]] void fail(Position position, const Complaint& complaint) const;

 private:
  std::deque<SourceFile> files_;
  std::deque<std::string> texts_;
  Position end_ = 0;
};

/// "`what` exceeds the limit of `limit` `unit`".
Complaint pastLimit(std::string_view what, size_t limit, std::string_view unit);

/// "`callee` takes `wanted` arguments, not `given`".
std::string wrongArity(const std::string& callee, size_t wanted, size_t given);

}  // namespace secc::assembler
