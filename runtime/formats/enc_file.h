#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/crypto/bit_string.h"
#include "runtime/crypto/checksum.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/enc_lines.h"
#include "runtime/formats/record.h"
#include "support/file.h"
#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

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
  /// A sealed file begins with its `Seed`. Sealed inputs then are just their values' bits.
  Cells cells = Cells::Ciphertexts;
  /// Whether its values lie under the stream of a seed that only a run without a fault releases.
  bool isPadded = false;
  unsigned version = kEncVersion;
};

/// What a kept file holds before its outputs, if its run could have had a private fault. A sealed
/// one is 1 if so. A ciphertext is a multiple of 3 other than 0, and so lies outside the type.
inline InputDeclaration keptFaultFlag() {
  return {"(faulted)", true, 1, false, {}};
}

class EncWriter {
 public:
  using Output = std::function<void(std::string_view)>;

  /// Ciphertexts of `key` are all written with the same number of digits.
  EncWriter(Output output, const PublicKey& key, EncHeader header);

  const EncHeader& header() const { return header_; }

  void write(Record record);
  /// For sealed inputs: the same as a `Value` of so many bits.
  void writeBits(const Bits256& value, unsigned count);
  /// Writes the end mark.
  void finish();

 private:
  void flush();
  void writeLine(const std::string& line);

  Output output_;
  EncHeader header_;
  enc::CiphertextWidth width_;
  Checksum checksum_;
  std::vector<Record> packed_;
  BitString bits_;
};

/// Refuses what is damaged, cut off, newer, or not under `key`. Damage may show only at the end,
/// so nothing should be believed until `next` has given nothing.
class EncReader {
 public:
  /// With no key, it takes a file of any.
  EncReader(LineReader lines, std::optional<PublicKey> key);

  const std::string& name() const { return lines_.name(); }
  const EncHeader& header() const { return header_; }

  /// It passes over the bits of sealed inputs.
  std::optional<Record> next();
  /// The next of those, after the seed.
  Bits256 takeBits(unsigned count) {
    if (bits_.size() - usedBits_ < count) readBits(count);
    usedBits_ += count;
    return wideBitsAt(bits_.limbs(), usedBits_ - count, count);
  }
  /// Whether nothing but the end mark is left. Nothing more may be taken if not.
  bool isAtEnd();

  /// Of the file's content, once the end is reached.
  const std::string& checksum() const { return endMark_; }

 private:
  /// Other than those that fill the last byte.
  bool hasBits() const { return bits_.size() - usedBits_ >= 8; }
  void readBits(unsigned count);
  void readBatch();
  void readLine();
  void addRecords(const Json& json);
  void addBits(std::string_view digits);
  void checkEnd(const std::string& mark);

  LineReader lines_;
  std::optional<PublicKey> key_;
  EncHeader header_;
  enc::CiphertextWidth width_;
  BitString bits_;
  size_t usedBits_ = 0;
  Checksum checksum_;
  std::deque<Record> batch_;
  /// Numbers of the batch that are still to be parsed, with their digits.
  std::vector<std::pair<mpz_class*, std::string>> unparsed_;
  std::string endMark_;
};

/// Whether `text` starts as a `.enc` file does.
bool looksLikeEnc(std::string_view text);
/// The same for a regular file.
bool isEncFile(const std::string& path);

struct EncSummary {
  EncHeader header;
  uint64_t ciphertexts = 0;
};

/// Reads a whole `.enc` file, and refuses one that is damaged, cut off or newer.
EncSummary summariseEnc(LineReader lines);

}  // namespace secc::runtime
