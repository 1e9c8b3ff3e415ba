#include "backend/assembler/sources.h"

#include <algorithm>
#include <utility>

#include "backend/assembler/assembler.h"
#include "backend/assembler/expansion.h"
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

std::string Expansion::quoteName(const Term& term, FrameId frame) const {
  const NameId name = term.kind == Term::Kind::Local
                          ? program.macros[frames[frame].macro].locals[term.operand].name
                          : term.operand;
  return quote(program.names[name]);
}

void Expansion::fail(Site site, Complaint complaint) const {
  std::vector<const Statement*> calls;
  for (FrameId frame = site.frame; frame != kTopFrame; frame = frames[frame].parent) {
    calls.push_back(&callOf(frames[frame]));
  }

  constexpr size_t kShownAtEachEnd = 8;
  std::string& text = complaint.text;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i < kShownAtEachEnd || i + kShownAtEachEnd >= calls.size()) {
      text += "\n  in macro " + quote(program.names[calls[i]->callee]) + ", called at " +
              sources.describe(calls[i]->position);
    } else if (i == kShownAtEachEnd) {
      text += "\n  in " + std::to_string(calls.size() - 2 * kShownAtEachEnd) + " more calls";
    }
  }
  sources.fail(site.position, complaint);
}

}  // namespace secc::assembler
