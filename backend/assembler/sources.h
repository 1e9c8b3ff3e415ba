#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace secc::assembler {

// What the assembler refuses to exceed. `docs/ceal.md` lists these.

inline constexpr size_t kMaxSourceMebibytes = 256;  ///< A file counts each time it is included.
inline constexpr size_t kMaxIncludeDepth = 64;
inline constexpr size_t kMaxExpressionDepth = 256;
inline constexpr size_t kMaxArrayCells = 10'000;
inline constexpr size_t kMaxTableTerms = 99;
inline constexpr size_t kMaxMacroDepth = 256;
inline constexpr size_t kMaxMacroCalls = size_t{1} << 23;
inline constexpr size_t kMaxLocalNames = size_t{1} << 23;
inline constexpr size_t kMaxExpandedTerms = size_t{1} << 26;     ///< In all macro bodies.
inline constexpr size_t kMaxSubstitutedTerms = size_t{1} << 18;  ///< In one expression.
inline constexpr size_t kMaxEvaluatedTerms = size_t{1} << 28;    ///< In all macro arguments.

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
