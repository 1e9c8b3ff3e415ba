#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/crypto/checksum.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/record.h"
#include "support/file.h"
#include "support/manifest.h"
#include "support/port_protocol.h"

/// The `.enc` file: JSON Lines with a header, one record a line, and an end mark with a checksum.
namespace secc::runtime {

inline constexpr unsigned kEncVersion = 3;
inline constexpr size_t kMaxEncLineBytes = 4 * kMebibyte;

struct EncHeader {
  std::string key;  ///< Its fingerprint.
  /// The checksum of the image whose results these are. A file of inputs has none.
  std::optional<std::string> program;
  /// The inputs whose items follow, in this order, each `asStored`.
  std::vector<InputDeclaration> inputs;
  /// Of a kept file: the checksums of all the files of inputs that were counted into it.
  std::vector<std::string> counted{};
  unsigned version = kEncVersion;
};

class EncWriter {
 public:
  using Output = std::function<void(std::string_view)>;

  /// Ciphertexts of `key` are all written with the same number of digits.
  EncWriter(Output output, const PublicKey& key, EncHeader header);

  void write(const Record& record);
  /// Writes the end mark.
  void finish();

 private:
  void writeLine(const std::string& line);

  Output output_;
  size_t digits_;
  Checksum checksum_;
};

/// Refuses what is damaged, cut off, newer, or not under `key`. Damage may show only at the end,
/// so nothing should be believed until `next` has given nothing.
class EncReader {
 public:
  EncReader(LineReader lines, PublicKey key);

  const std::string& name() const { return lines_.name(); }
  const EncHeader& header() const { return header_; }

  std::optional<Record> next();

  /// Of the file's content, once the end is reached.
  const std::string& checksum() const { return endMark_; }

 private:
  std::optional<std::string_view> nextLine();
  void readHeader();
  void readBatch();
  void readLine(std::string_view line);
  void checkEnd(const std::string& mark);

  LineReader lines_;
  PublicKey key_;
  size_t digits_;
  EncHeader header_;
  Checksum checksum_;
  std::deque<Record> batch_;
  /// Numbers of the batch that are still to be parsed, with their digits.
  std::vector<std::pair<mpz_class*, std::string>> unparsed_;
  std::string endMark_;
};

}  // namespace secc::runtime
