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
#include "runtime/data/inputs.h"
#include "runtime/formats/enc_file.h"

namespace secc::runtime {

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

  /// Refuses a file under another key, and an input that the program declares otherwise or has
  /// already. One that it lacks is passed over. `warn` hears of files that are copies or of no use,
  /// and of rows that do not pair up. `inputs` must outlive the files.
  InputFiles(std::vector<std::string> paths, const Inputs& inputs, PublicKey key, Warn warn);

  /// In the order in which they are joined.
  const std::vector<Part>& partsOf(size_t input) const { return parts_[input]; }

  std::string nameOf(const Part& part) const { return inputName(files_[part.file].path); }

  /// How many files there are, and the rows of each input.
  std::string summary() const;
  /// A CSV table of the rows, from 0, that each file gives to each input.
  std::string rowList() const;

  /// Item `index` of `part`, for `input`. Reading forward through a file is linear. The last item
  /// of a file comes only once the whole file has proved sound. A refusal lists every file that is
  /// damaged.
  PortItem read(const InputDeclaration& input, const Part& part, uint64_t index);

 private:
  struct File {
    std::string path;
    uint64_t itemCount = 0;
    uint64_t usedCount = 0;  ///< The items up to the last that the program takes.
    std::string checksum{};  ///< Once it has proved sound, if it has ciphertexts.
    bool isSound = false;
  };

  void open(size_t file);
  void admit(size_t file);
  void addPart(const InputDeclaration& held);
  uint64_t rowsOf(size_t input, const Part& part) const;
  void warnOfUnpairedRows(size_t first, size_t second) const;
  PortItem nextItem();
  void checkEnd();
  std::vector<std::string> copies() const;
  [[noreturn]] void refuseWithOthers(std::map<size_t, std::string> problems);

  const Inputs& inputs_;
  PublicKey key_;
  Warn warn_;
  std::vector<File> files_;
  std::vector<std::vector<Part>> parts_;
  std::unordered_map<size_t, std::string> pipedTexts_;  ///< A pipe cannot be opened twice.
  std::set<std::string> unusedInputs_;
  size_t soundCount_ = 0;

  std::optional<EncReader> reader_;
  size_t current_ = 0;
  uint64_t position_ = 0;
};

}  // namespace secc::runtime
