#include "runtime/host/input_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "runtime/data/integer_text.h"
#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kMaxPipedBytes = 1024 * kMebibyte;

bool isPipe(const std::string& path) {
  struct stat status{};
  return path == "-" || (::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode));
}

bool fits(const InputDeclaration& held, InputDeclaration declared) {
  if (hasUnstatedLength(declared) && !held.shape.empty()) declared.shape[0] = held.shape[0];
  return describe(held) == describe(declared);
}

}  // namespace

InputFiles::InputFiles(std::vector<std::string> paths, const Inputs& inputs, PublicKey key,
                       Warn warn)
    : key_(std::move(key)), warn_(std::move(warn)), parts_(inputs.size()) {
  files_.reserve(paths.size());
  for (std::string& path : paths) {
    if (isPipe(path)) pipedTexts_[files_.size()] = readFile(path, kMaxPipedBytes);
    files_.push_back({std::move(path)});
    open(files_.size() - 1);
    withPlace(reader_->name(), [&] {
      if (reader_->header().program) throw InputError("the file holds results, not inputs");
      for (const InputDeclaration& held : reader_->header().inputs) addPart(inputs, held);
    });
    if (files_.back().itemCount == 0) checkEnd();
  }
}

void InputFiles::open(size_t file) {
  reader_.reset();
  const std::string& path = files_[file].path;
  const auto piped = pipedTexts_.find(file);
  reader_.emplace(piped == pipedTexts_.end()
                      ? LineReader(path, kMaxEncLineBytes)
                      : LineReader::ofText(inputName(path), piped->second, kMaxEncLineBytes),
                  key_);
  current_ = file;
  position_ = 0;
}

void InputFiles::addPart(const Inputs& inputs, const InputDeclaration& held) {
  const size_t index = inputs.claim(held.name);
  const InputDeclaration& declared = inputs.declaration(index);
  if (!fits(held, declared)) {
    throw InputError("the file holds " + describe(held) + ", but the program's input is " +
                     describe(declared));
  }
  std::vector<Part>& parts = parts_[index];
  if (!parts.empty() && (!hasUnstatedLength(declared) || parts.back().file == current_)) {
    throw InputError("input `" + held.name + "` is given twice: also by " +
                     inputName(files_[parts.back().file].path));
  }
  parts.push_back({current_, files_[current_].itemCount, valueCount(held)});
  files_[current_].itemCount += valueCount(held);
}

PortItem InputFiles::read(const InputDeclaration& input, const Part& part, uint64_t index) {
  if (current_ != part.file || position_ > part.first + index) open(part.file);
  while (position_ < part.first + index) nextItem();
  PortItem item = nextItem();
  const std::string& name = reader_->name();
  if (item.isCiphertext != input.isPrivate) {
    throw InputError(name + " is damaged: a value does not fit " + describe(input));
  }
  if (!input.isPrivate) {
    withPlace(name, [&] { parseValue(item.number.get_str(), input, NumberStyle::Json); });
  }
  if (position_ == files_[current_].itemCount) checkEnd();
  return item;
}

PortItem InputFiles::nextItem() {
  std::optional<Record> record = reader_->next();
  if (!record || record->kind != RecordKind::Value) {
    throw InputError(reader_->name() + " is damaged: it has fewer values than its header says");
  }
  ++position_;
  return std::move(record->item);
}

void InputFiles::checkEnd() {
  if (reader_->next()) {
    throw InputError(reader_->name() + " is damaged: it has more values than its header says");
  }
  // Encryption is randomised, so files with equal ciphertexts are copies of one.
  const bool hasCiphertexts =
      std::ranges::any_of(reader_->header().inputs, &InputDeclaration::isPrivate);
  if (!hasCiphertexts || hasWarned_) return;
  const size_t first = fileByChecksum_.emplace(reader_->checksum(), current_).first->second;
  if (first == current_) return;
  hasWarned_ = true;
  warn_(reader_->name() + " is a copy of " + inputName(files_[first].path) + ", and both count");
}

}  // namespace secc::runtime
