#include "backend/assembler/sources.h"

#include <algorithm>
#include <utility>

#include "backend/assembler/assembler.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/file.h"
#include "support/wording.h"

namespace secc::assembler {

const SourceFile& Sources::addBorrowed(std::string name, std::string_view text) {
  if (end_ + text.size() > kMaxSourceMebibytes * kMebibyte) {
    throw LimitError(name + ": " + pastLimit("the source", kMaxSourceMebibytes, "MiB").text);
  }
  withPlace(name, [&] {
    text = withoutByteOrderMark(text);
    refuseLoneCarriageReturns(text);
  });
  files_.push_back({std::move(name), text, end_});
  end_ += static_cast<Position>(text.size()) + 1;  // The end of a file is a place too.
  return files_.back();
}

const SourceFile& Sources::addOwned(std::string name, std::string text) {
  return addBorrowed(std::move(name), texts_.emplace_back(std::move(text)));
}

std::string Sources::describe(Position position) const {
  const SourceFile& file =
      *(std::ranges::upper_bound(files_, position, {}, &SourceFile::start) - 1);
  const std::string_view before = file.text.substr(0, position - file.start);
  const size_t lineStart = before.rfind('\n') + 1;
  return file.name + ":" + std::to_string(1 + std::ranges::count(before, '\n')) + ":" +
         std::to_string(1 + before.size() - lineStart);
}

void Sources::fail(Position position, const Complaint& complaint) const {
  const std::string message = describe(position) + ": " + complaint.text;
  if (complaint.isOfSize) throw LimitError(message);
  throw InputError(message);
}

Complaint pastLimit(std::string_view what, size_t limit, std::string_view unit) {
  return {std::string(what) + " exceeds the limit of " + std::to_string(limit) + " " +
              std::string(unit),
          /*isLimit=*/true};
}

std::string wrongArity(const std::string& callee, size_t wanted, size_t given) {
  return callee + " takes " + counted(wanted, "argument") + ", not " + std::to_string(given);
}

}  // namespace secc::assembler
