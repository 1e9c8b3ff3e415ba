#include "runtime/host/input_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kMaxPipedBytes = 1024 * kMebibyte;
/// Of a checksum, as a kept file notes it: 64 bits tell files apart.
constexpr size_t kNotedDigits = 16;
constexpr size_t kMostProblemsShown = 20;

bool isPipe(const std::string& path) {
  struct stat status{};
  return path == "-" || (::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode));
}

bool fits(const InputDeclaration& held, const InputDeclaration& declared) {
  return toJson(asStored(held, 0)) == toJson(asStored(declared, valueCount(held)));
}

/// `input`, and the first of its fields that `other` does not share.
std::string describeBeside(const InputDeclaration& input, const InputDeclaration& other) {
  const auto [own, others] = std::ranges::mismatch(input.fields, other.fields, fits);
  if (own == input.fields.end() || !other.isStruct()) return describe(input);
  return describe(input) + " with " +
         (others == other.fields.end() ? describe(*own) : describeBeside(*own, *others));
}

/// The option that would give the program the file's kind of real, if that is where they differ.
std::string adviceOnPrecision(const InputDeclaration& held, const InputDeclaration& declared) {
  const auto [own, other] = std::ranges::mismatch(held.fields, declared.fields, fits);
  if (own != held.fields.end() && other != declared.fields.end())
    return adviceOnPrecision(*own, *other);
  if (!held.isReal() || !declared.isReal() || held.fractionBits == declared.fractionBits) return "";
  if (held.isFloating) return "; build the program with no --precision and no such pragma";
  return "; build the program with --precision " + std::to_string(held.fractionBits);
}

std::string csvCell(const std::string& text) {
  if (text.find_first_of(",\"\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

}  // namespace

InputFiles::InputFiles(const InputFileList& list, const Inputs& inputs, PublicKey key,
                       const Warn& warn)
    : inputs_(inputs), key_(std::move(key)), parts_(inputs.size()) {
  for (const std::string& path : list.paths) files_.push_back({path});
  for (const std::string& path : list.reused) files_.push_back({path, true});
  std::map<size_t, std::string> problems;
  for (size_t file = 0; file < files_.size(); ++file) {
    try {
      admit(file);
    } catch (const InputError& error) {
      problems[file] = error.what();
    }
  }
  if (!problems.empty()) refuseWithOthers(std::move(problems));
  for (size_t second = 0; second < inputs.size() && !list.isUnpaired; ++second) {
    for (size_t first = 0; first < second; ++first) refuseUnpairedRows(first, second);
  }
  std::vector<std::string> useless;
  for (const File& file : files_) {
    if (file.usedCount == 0 && file.itemCount != 0) useless.push_back(inputName(file.path));
  }
  if (useless.empty()) return;
  warn(listed(useless) + (useless.size() == 1 ? " is" : " are") +
       " of no use to this program, which has none of the inputs there");
}

void InputFiles::admit(size_t file) {
  const std::string& path = files_[file].path;
  if (isPipe(path)) pipedTexts_[file] = readFile(path, kMaxPipedBytes);
  open(file);
  const std::vector<InputDeclaration>& held = reader_->header().inputs;
  withPlace(reader_->name(), [&] {
    if (reader_->header().program) {
      throw InputError(
          "the file holds results, not inputs; `exec --keep` writes outputs as inputs");
    }
    for (const InputDeclaration& input : held) addPart(input);
  });
  files_[file].isSealed = reader_->header().cells == Cells::Shares;
  if (files_[file].usedCount == 0) return checkEnd();
  if (toJson(held.front()) == toJson(keptFaultFlag())) flags_.push_back({file, 0, 1});
  if (files_[file].isReused) return;
  for (const std::string& checksum : reader_->header().counted) noteCounted(checksum);
}

// Two kept files may come from the same data, as a sum and a count do, unless they are joined.
void InputFiles::noteCounted(const std::string& checksum) {
  for (auto [other, end] = counters_.equal_range(checksum); other != end; ++other) {
    for (const std::vector<Part>& parts : parts_) {
      if (parts.empty() || parts.back().file != current_ || other->second == current_ ||
          !std::ranges::binary_search(parts, other->second, {}, &Part::file)) {
        continue;
      }
      throw InputError(reader_->name() + " and " + inputName(files_[other->second].path) +
                       " have counted the same file; if that is meant, give one with --reuse");
    }
  }
  counters_.emplace(checksum, current_);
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
  position_ = sealedBits_ = 0;
  if (reader_->header().cells != Cells::Shares) return;
  std::optional<Record> seed = reader_->next();
  if (!seed || seed->kind != RecordKind::Seed) {
    throw InputError(reader_->name() + " is damaged: it is sealed, but has no seed");
  }
  seed_ = std::move(seed->item.number);
}

void InputFiles::addPart(const InputDeclaration& held) {
  File& file = files_[current_];
  const uint64_t first = std::exchange(file.itemCount, file.itemCount + valueCount(held));
  if (first == 0 && toJson(held) == toJson(keptFaultFlag())) return;
  if (!inputs_.declares(held.name)) {
    unusedInputs_.insert(quote(held.name));
    return;
  }
  const size_t index = inputs_.claim(held.name);
  const InputDeclaration& declared = inputs_.declaration(index);
  if (!fits(held, declared)) {
    throw InputError("the file holds " + describeBeside(held, declared) +
                     ", but the program's input is " + describeBeside(declared, held) +
                     adviceOnPrecision(held, declared));
  }
  std::vector<Part>& parts = parts_[index];
  if (!parts.empty() && (!hasUnstatedLength(declared) || parts.back().file == current_)) {
    throw InputError("input `" + held.name + "` is given twice: also by " +
                     inputName(files_[parts.back().file].path));
  }
  checkOneRow(declared, valueCount(held));
  given_.insert(index);
  if (valueCount(held) == 0) return;
  parts.push_back({current_, first, valueCount(held)});
  file.usedCount = file.itemCount;
}

uint64_t InputFiles::rowsOf(size_t input, const Part& part) const {
  return part.count / rowSize(inputs_.declaration(input));
}

// Two inputs that one file fills may be unrelated. Those that several owners fill are likely to be
// the columns of one table.
void InputFiles::refuseUnpairedRows(size_t first, size_t second) const {
  const size_t fewer = std::min(parts_[first].size(), parts_[second].size());
  const size_t more = std::max(parts_[first].size(), parts_[second].size());
  if (fewer == 0 || more == 1 || !hasUnstatedLength(inputs_.declaration(first)) ||
      !hasUnstatedLength(inputs_.declaration(second))) {
    return;
  }
  std::map<size_t, std::pair<uint64_t, uint64_t>> rows;
  std::pair<uint64_t, uint64_t> total;
  for (const Part& part : parts_[first]) total.first += rows[part.file].first = rowsOf(first, part);
  for (const Part& part : parts_[second])
    total.second += rows[part.file].second = rowsOf(second, part);
  const auto compared = [&](std::pair<uint64_t, uint64_t> counts) {
    return counted(counts.first, "row") + " of `" + inputs_.declaration(first).name + "`, but " +
           std::to_string(counts.second) + " of `" + inputs_.declaration(second).name + "`";
  };
  std::vector<std::string> uneven;
  if (rows.size() < fewer + more) {
    for (const auto& [file, counts] : rows) {
      if (counts.first != counts.second)
        uneven.push_back(inputName(files_[file].path) + " has " + compared(counts));
    }
  } else if (fewer > 1 && total.first != total.second) {
    uneven.push_back("the files have " + compared(total));
  } else if (fewer == more) {
    // Each owner seems to have sent a file for each input.
    for (size_t at = 0; at < fewer; ++at) {
      const Part& one = parts_[first][at];
      const Part& other = parts_[second][at];
      const std::pair counts(rowsOf(first, one), rowsOf(second, other));
      if (counts.first == counts.second) continue;
      uneven.push_back(nameOf(one) + " has " + compared(counts) + " are in " + nameOf(other));
    }
  }
  if (uneven.empty()) return;
  throw InputError(listed(uneven) +
                   "; equal indices would belong to different owners. An array of structs keeps "
                   "each row whole, and --unpaired says that the inputs are unrelated");
}

std::string InputFiles::summary() const {
  std::vector<std::string> contents;
  for (size_t input = 0; input < parts_.size(); ++input) {
    if (!gives(input)) continue;
    uint64_t rows = 0;
    for (const Part& part : parts_[input]) rows += rowsOf(input, part);
    const InputDeclaration& declared = inputs_.declaration(input);
    contents.push_back((declared.shape.empty() ? "" : counted(rows, "row") + " of ") + "`" +
                       declared.name + "`");
  }
  const std::vector<std::string> unused(unusedInputs_.begin(), unusedInputs_.end());
  return "reading " + counted(files_.size(), "file") +
         (contents.empty() ? "" : " with " + listed(contents)) +
         (unused.empty() ? "" : "; the program does not use " + listed(unused));
}

std::string InputFiles::rowList() const {
  std::string table = "input,first_row,rows,file\n";
  for (size_t input = 0; input < parts_.size(); ++input) {
    uint64_t first = 0;
    for (const Part& part : parts_[input]) {
      const uint64_t rows = rowsOf(input, part);
      table += inputs_.declaration(input).name + "," + std::to_string(first) + "," +
               std::to_string(rows) + "," + csvCell(nameOf(part)) + "\n";
      first += rows;
    }
  }
  return table;
}

std::vector<std::string> InputFiles::countedFiles() const {
  std::set<std::string> checksums;
  for (const auto& [checksum, file] : originals_) checksums.insert(checksum);
  for (const auto& [checksum, file] : counters_) checksums.insert(checksum);
  if (checksums.size() > kMaxCountedFiles) {
    throw InputError("--keep would count more than the limit of " +
                     counted(kMaxCountedFiles, "file") +
                     "; a kept file that is given with --reuse starts the count afresh");
  }
  return {checksums.begin(), checksums.end()};
}

std::optional<std::string> InputFiles::anyFileOf(Cells cells) const {
  for (size_t input = 0; input < parts_.size(); ++input) {
    for (const Part& part : parts_[input]) {
      if (!inputs_.declaration(input).isPrivate) continue;
      if (isSealed(part) == (cells == Cells::Shares)) return nameOf(part);
    }
  }
  return std::nullopt;
}

void InputFiles::seek(const Part& part, uint64_t index) {
  if (!reader_ || current_ != part.file || position_ > part.first + index) open(part.file);
  skipTo(part.first + index);
}

void InputFiles::skipTo(uint64_t position) {
  uint64_t first = 0;
  for (const InputDeclaration& held : reader_->header().inputs) {
    const uint64_t end = first + valueCount(held);
    while (position_ < std::min(position, end)) {
      if (reader_->header().cells == Cells::Shares) {
        nextBits(typeAt(held, position_ - first));
      } else {
        nextItem();
      }
    }
    first = end;
  }
}

Bits256 InputFiles::nextBits(const InputDeclaration& type) {
  ++position_;
  if (type.isPrivate) sealedBits_ += type.bits;
  return reader_->takeBits(type.bits);
}

void InputFiles::checkOpenValue(const InputDeclaration& input, uint64_t index, port::Number value) {
  if (!input.isOneHot || input.isPrivate) return;
  hotRow_.resize(index % hotWidth(input));
  hotRow_.push_back(value);
  if (hotRow_.size() < hotWidth(input)) return;
  withPlace(reader_->name(), [&] { checkOneHot(input, hotRow_, index / hotWidth(input)); });
}

void InputFiles::readSealed(const InputDeclaration& input, const Part& part, Slice items,
                            InputSink& sink) try {
  seek(part, items.first);
  if (input.isPrivate) sink.beginSealed(seed_, sealedBits_);
  for (uint64_t index = items.first; index < items.first + items.size; ++index) {
    const InputDeclaration& type = typeAt(input, index);
    const Bits256 bits = nextBits(type);
    if (type.isPrivate) {
      sink.addSealed(bits, type);
    } else {
      const auto value = wrapped(port::Number{bits[1]} << 64 | bits[0], type.bits, type.isSigned);
      checkOpenValue(input, index, value);
      sink.addOpen(value);
    }
  }
  if (position_ == files_[current_].usedCount) checkEnd();
} catch (const InputError& error) {
  refuseWithOthers({{part.file, error.what()}});
}

PortItem InputFiles::read(const InputDeclaration& input, const Part& part, uint64_t index) try {
  seek(part, index);
  PortItem item = nextItem();
  const InputDeclaration& type = typeAt(input, index);
  if (item.isCiphertext != type.isPrivate ||
      (!type.isPrivate &&
       (item.number < widen(leastOf(type)) || item.number > widen(mostOf(type))))) {
    throw InputError(reader_->name() +
                     " is damaged: a value is outside the range or the secrecy of " +
                     describe(input));
  }
  if (!type.isPrivate) checkOpenValue(input, index, narrow(item.number));
  if (position_ == files_[current_].usedCount) checkEnd();
  return item;
} catch (const InputError& error) {
  refuseWithOthers({{part.file, error.what()}});
}

PortItem InputFiles::nextItem() {
  std::optional<Record> record = reader_->next();
  if (!record || record->kind != RecordKind::Value || record->item.bits != 0) {
    throw InputError(reader_->name() + " is damaged: it has fewer values than its header says");
  }
  ++position_;
  return std::move(record->item);
}

void InputFiles::checkEnd() {
  File& file = files_[current_];
  skipTo(file.itemCount);
  if (!reader_->isAtEnd()) {
    throw InputError(reader_->name() + " is damaged: it has more values than its header says");
  }
  if (!file.isSound && !file.isReused && file.usedCount != 0) refuseCopy();
  file.isSound = true;
}

// Encryption is randomised, so files with equal ciphertexts are copies of one. Open values may be
// equal by chance.
void InputFiles::refuseCopy() {
  const bool isRandom = std::ranges::any_of(reader_->header().inputs, [](const auto& input) {
    return input.isPrivate && valueCount(input) != 0;
  });
  if (!isRandom) return;
  const std::string checksum = reader_->checksum().substr(0, kNotedDigits);
  if (const auto counter = counters_.find(checksum); counter != counters_.end()) {
    throw InputError(reader_->name() + " is already counted into " +
                     inputName(files_[counter->second].path) +
                     "; if it is meant to serve again, give it with --reuse");
  }
  const size_t original = originals_.emplace(checksum, current_).first->second;
  if (original == current_) return;
  throw InputError(reader_->name() + " is a copy of " + inputName(files_[original].path) +
                   ", and would count twice");
}

/// Reads all the other files too, so that their owners can be asked again in one go.
void InputFiles::refuseWithOthers(std::map<size_t, std::string> problems) {
  for (size_t file = 0; file < files_.size(); ++file) {
    if (files_[file].isSound || problems.contains(file)) continue;
    try {
      open(file);
      checkEnd();
    } catch (const InputError& error) {
      problems[file] = error.what();
    }
  }
  if (problems.size() == 1) throw InputError(problems.begin()->second);
  std::string message = counted(problems.size(), "file") + " cannot be used:";
  for (const auto& [file, problem] : problems | std::views::take(kMostProblemsShown)) {
    message += "\n  " + problem;
  }
  if (problems.size() > kMostProblemsShown) {
    message += "\n  and " + std::to_string(problems.size() - kMostProblemsShown) + " more";
  }
  throw InputError(message);
}

}  // namespace secc::runtime
