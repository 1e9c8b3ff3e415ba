#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/crypto/parallel.h"
#include "runtime/data/inputs.h"
#include "runtime/formats/enc_file.h"
#include "runtime/host/run_program.h"

namespace secc::runtime {

/// The most files that a kept file can name in its header, which is one line.
inline constexpr size_t kMaxCountedFiles = 200'000;

/// The `.enc` files that a host names, and what it says of them.
struct InputFileList {
  std::vector<std::string> paths{};
  /// More files, which are meant to serve again: they may be copies, and are not noted as counted.
  std::vector<std::string> reused{};
  bool isUnpaired = false;  ///< Whether equal indices of two inputs have nothing in common.
};

/// The `.enc` files of a run, matched with the program's inputs by their headers. Their items stay
/// on the disk until they are asked for, and only one file is open at a time.
class InputFiles {
 public:
  /// The values that one file has for one input.
  struct Part {
    size_t file = 0;
    uint64_t first = 0;  ///< The number of items before them in the file.
    uint64_t count = 0;
  };

  using Warn = std::function<void(const std::string&)>;

  /// Refuses a file under another key, an input that the program declares otherwise or has already,
  /// and rows that do not pair up. An input that the program lacks is passed over, and `warn` hears
  /// of files that have no other. `inputs` must outlive the files.
  InputFiles(const InputFileList& list, const Inputs& inputs, PublicKey key, const Warn& warn);

  bool isEmpty() const { return files_.empty(); }

  /// Whether a file has that input, be it with no rows.
  bool gives(size_t input) const { return given_.contains(input); }
  /// In the order in which they are joined. None is empty.
  const std::vector<Part>& partsOf(size_t input) const { return parts_[input]; }

  /// The `keptFaultFlag`s of the files that the program uses.
  const std::vector<Part>& flags() const { return flags_; }

  bool isSealed(const Part& part) const { return files_[part.file].isSealed; }
  /// A file of that kind, from which the program takes private values.
  std::optional<std::string> anyFileOf(Cells cells) const;

  std::string nameOf(const Part& part) const { return inputName(files_[part.file].path); }

  /// How many files there are, and the rows of each input.
  std::string summary() const;
  /// A CSV table of the rows, from 0, that each file gives to each input.
  std::string rowList() const;

  /// For `EncHeader::counted`: the files that have been read, and all that were counted into them.
  std::vector<std::string> countedFiles() const;

  /// Item `index` of `part`, for `input`. Reading forward through a file is linear. The last item
  /// of a file comes only once the whole file has proved sound, and no copy of another. A refusal
  /// lists the other files that are not.
  PortItem read(const InputDeclaration& input, const Part& part, uint64_t index);
  /// The same for the items of a sealed file.
  void readSealed(const InputDeclaration& input, const Part& part, Slice items, InputSink& sink);

 private:
  struct File {
    std::string path;
    bool isReused = false;
    uint64_t itemCount = 0;
    uint64_t usedCount = 0;  ///< The items up to the last that the program takes.
    bool isSound = false;
    bool isSealed = false;
  };

  void open(size_t file);
  void admit(size_t file);
  void addPart(const InputDeclaration& held);
  void noteCounted(const std::string& checksum);
  uint64_t rowsOf(size_t input, const Part& part) const;
  void refuseUnpairedRows(size_t first, size_t second) const;
  void seek(const Part& part, uint64_t index);
  PortItem nextItem();
  Bits256 nextBits(const InputDeclaration& type);
  void checkOpenValue(const InputDeclaration& input, uint64_t index, port::Number value);
  void skipTo(uint64_t position);
  void checkEnd();
  void refuseCopy();
  [[noreturn]] void refuseWithOthers(std::map<size_t, std::string> problems);

  const Inputs& inputs_;
  PublicKey key_;
  std::vector<File> files_;
  std::vector<std::vector<Part>> parts_;
  std::vector<Part> flags_;
  std::unordered_map<size_t, std::string> pipedTexts_;  ///< A pipe cannot be opened twice.
  std::set<size_t> given_;
  std::set<std::string> unusedInputs_;
  std::vector<port::Number> hotRow_;  ///< What has been read of a row of an open `one_hot` input.
  /// By the start of a checksum: the file that has it, and the kept files that have counted it.
  std::map<std::string, size_t> originals_;
  std::multimap<std::string, size_t> counters_;

  std::optional<EncReader> reader_;
  size_t current_ = 0;
  uint64_t position_ = 0;
  mpz_class seed_;
  uint64_t sealedBits_ = 0;  ///< Of the private items before the position.
};

}  // namespace secc::runtime
