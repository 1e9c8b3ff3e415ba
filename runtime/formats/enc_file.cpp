#include "runtime/formats/enc_file.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "runtime/formats/key_file.h"
#include "runtime/formats/program_file.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr std::string_view kFormatName = "secc-enc";

/// A thread parses and checks this many ciphertexts at a time.
constexpr size_t kLinesPerThread = 256;

constexpr size_t kBytesInLine = size_t{48} << 10;

/// 10^0.30103 > 2.
enc::CiphertextWidth widthFor(const PublicKey& key) {
  return {size_t{2} * key.bits() * 30103 / 100000 + 1, sliceCount(size_t{2} * key.bits(), 8)};
}

/// What lies between `start` and `end`, if those are the line's.
std::optional<std::string_view> inside(std::string_view line, std::string_view start,
                                       std::string_view end) {
  if (!consumePrefix(line, start) || !line.ends_with(end)) return std::nullopt;
  return line.substr(0, line.size() - end.size());
}

std::string toLine(const EncHeader& header) {
  JsonMembers members = {
      {"format", jsonString(kFormatName)},
      {"version", std::to_string(header.version)},
      {"key", jsonString(header.key)},
      {header.program ? "results_of" : "inputs",
       header.program ? jsonString(*header.program) : jsonArray(header.inputs, toJson)}};
  if (header.cells == Cells::Shares) members.emplace_back("sealed", jsonBoolean(true));
  if (header.isPadded) members.emplace_back("padded", jsonBoolean(true));
  if (!header.counted.empty())
    members.emplace_back("counted", jsonArray(header.counted, jsonString));
  return jsonObject(members);
}

std::optional<std::string_view> nextFilledLine(LineReader& lines) {
  std::optional<std::string_view> line = lines.next();
  while (line && trim(*line).empty()) line = lines.next();
  return line;
}

EncHeader headerOf(LineReader& lines) {
  EncHeader header;
  const std::string_view raw = nextFilledLine(lines).value_or("");
  const std::string_view line = withPlace(lines.name(), [&] { return withoutByteOrderMark(raw); });
  if (line.find(jsonString(kFormatName)) == line.npos) {
    throw InputError(lines.name() +
                     " is cut off, or is not a file from `secc encrypt` or `secc exec`");
  }
  withPlace(lines.name(), [&] { refuseLoneCarriageReturns(line.substr(0, line.rfind('}'))); });
  const Json json = Json::parse(line, lines.name(), lines.lineNumber());
  withPlace(lines.name(), [&] {
    header.version = checkVersion(json["version"].natural(), kEncVersion, "`.enc`");
    header.key = json["key"].string();
    if (json.says("sealed")) header.cells = Cells::Shares;
    header.isPadded = json.says("padded");
    if (json.has("results_of")) {
      header.program = json["results_of"].string();
      return;
    }
    for (const Json& input : json["inputs"].array()) {
      header.inputs.push_back(declarationFromJson(input));
    }
    if (!json.has("counted")) return;
    for (const Json& checksum : json["counted"].array())
      header.counted.push_back(checksum.string());
  });
  return header;
}

}  // namespace

EncWriter::EncWriter(Output output, const PublicKey& key, EncHeader header)
    : output_(std::move(output)), header_(std::move(header)), width_(widthFor(key)) {
  writeLine(toLine(header_));
}

void EncWriter::write(Record record) {
  if (header_.cells == Cells::Shares && enc::isPackable(record)) {
    if (!header_.program) return writeBits(toBits256(record.item.number), record.item.bits);
    packed_.push_back(std::move(record));
    if (packed_.size() == enc::kMostPackedRecords) flush();
    return;
  }
  flush();
  writeLine(enc::toLine(record, width_));
}

void EncWriter::writeBits(const Bits256& value, unsigned count) {
  bits_.append(value, count);
  if (bits_.size() >= 8 * kBytesInLine && bits_.size() % 8 == 0) flush();
  if (bits_.size() < 16 * kBytesInLine) return;
  // No value has ended with a byte, so the last bits go on in the next line.
  const BitString all = std::exchange(bits_, {});
  bits_ = BitString(all.bytes().substr(0, all.size() / 8));
  flush();
  bits_.append(static_cast<unsigned char>(all.bytes().back()), all.size() % 8);
}

void EncWriter::finish() {
  flush();
  output_(jsonObject({{"end", jsonString(checksum_.finish())}}) + "\n");
}

void EncWriter::flush() {
  if (!packed_.empty()) writeLine(enc::packedLine(std::exchange(packed_, {})));
  if (bits_.size() == 0) return;
  writeLine(std::string(enc::kBitsStart)
                .append(enc::toBase64(std::exchange(bits_, {}).bytes()))
                .append(enc::kBitsEnd));
}

void EncWriter::writeLine(const std::string& line) {
  checksum_.add(line);
  output_(line + "\n");
}

EncReader::EncReader(LineReader lines, std::optional<PublicKey> key)
    : lines_(std::move(lines)), key_(std::move(key)), header_(headerOf(lines_)) {
  checksum_.add(toLine(header_));
  if (!key_) return;
  width_ = widthFor(*key_);
  if (const std::string expected = key_->fingerprint(); header_.key != expected) {
    throw InputError(name() +
                     " was encrypted for another key: " + quote(shortFingerprint(header_.key)) +
                     ", but the image is for " + quote(shortFingerprint(expected)));
  }
}

std::optional<Record> EncReader::next() {
  if (batch_.empty()) readBatch();
  if (batch_.empty()) return std::nullopt;
  Record record = std::move(batch_.front());
  batch_.pop_front();
  return record;
}

void EncReader::readBits(unsigned count) {
  while (bits_.size() - usedBits_ < count && batch_.empty() && endMark_.empty()) readLine();
  if (bits_.size() - usedBits_ < count) {
    throw InputError(name() + " is damaged: it has fewer values than its header says");
  }
}

bool EncReader::isAtEnd() {
  while (!hasBits() && batch_.empty() && endMark_.empty()) readLine();
  return !hasBits() && batch_.empty();
}

void EncReader::readBatch() {
  // The bits of sealed inputs follow their seed.
  const size_t size = header_.cells == Cells::Shares ? 1 : kLinesPerThread * threadCount();
  std::vector<size_t> lineNumbers;
  while (batch_.size() < size && endMark_.empty()) {
    usedBits_ = bits_.size();
    readLine();
    lineNumbers.resize(batch_.size(), lines_.lineNumber());
  }
  if (!key_) return;
  const auto parse = [&](size_t index) {
    unparsed_[index].first->set_str(unparsed_[index].second, 10);
  };
  parallelFor(unparsed_.size(), parse, kLinesPerThread);
  unparsed_.clear();
  std::vector<mpz_class> ciphertexts;
  for (const Record& record : batch_) {
    if (record.item.isCiphertext) ciphertexts.push_back(record.item.number);
  }
  if (key_->areCiphertexts(ciphertexts)) return;
  const auto bad = std::ranges::find_if(batch_, [&](const Record& record) {
    return record.item.isCiphertext && !key_->areCiphertexts({&record.item.number, 1});
  });
  throw InputError(name() + " is damaged: the number in line " +
                   std::to_string(lineNumbers[bad - batch_.begin()]) +
                   " is not a ciphertext of its key");
}

void EncReader::readLine() {
  const std::optional<std::string_view> line = nextFilledLine(lines_);
  if (!line) throw InputError(name() + " is cut off: it has no end mark");
  // Nearly all of a large file is lines of these two kinds, just as they were written.
  if (const auto number = inside(*line, enc::kCiphertextStart, enc::kCiphertextEnd);
      number && key_ && number->size() == width_.digits && header_.cells == Cells::Ciphertexts) {
    std::string digits(*number);
    if (std::strspn(digits.c_str(), "0123456789") == digits.size()) {
      batch_.push_back({RecordKind::Value, 0, {{}, true}});
      unparsed_.emplace_back(&batch_.back().item.number, std::move(digits));
      return checksum_.add(*line);
    }
  }
  const std::string place = placeOf(name(), lines_.lineNumber());
  if (const auto digits = inside(*line, enc::kBitsStart, enc::kBitsEnd);
      digits && digits->find('\\') == digits->npos && digits->find('"') == digits->npos) {
    return withPlace(place + ": the file is damaged", [&] { addBits(*digits); });
  }
  if (!trim(*line).ends_with('}')) throw InputError(place + ": the file is cut off or damaged");
  const Json json = Json::parse(*line, name(), lines_.lineNumber());
  if (json.has("end")) return checkEnd(withPlace(place, [&] { return json["end"].string(); }));
  withPlace(place + ": the file is damaged", [&] { addRecords(json); });
}

void EncReader::addRecords(const Json& json) {
  if (json.has("layout")) {
    std::ranges::move(enc::packedRecords(json), std::back_inserter(batch_));
    return checksum_.add(jsonObject({{"layout", jsonString(json["layout"].string())},
                                     {"sealed", '"' + json["sealed"].string() + '"'}}));
  }
  if (json.has("sealed") && !json.has("bits")) return addBits(json["sealed"].string());
  const Record& record = batch_.emplace_back(enc::recordFromJson(json));
  // With no key, a ciphertext is taken to be as long as it stands.
  if (!key_ && record.kind == RecordKind::Seed) {
    width_.bytes = enc::fromBase64(json["seed"].string()).size();
  } else if (!key_ && record.item.isCiphertext) {
    width_.digits = json["v"].string().size();
  }
  checksum_.add(enc::toLine(record, width_));
}

void EncReader::addBits(std::string_view digits) {
  if (header_.cells != Cells::Shares || header_.program) {
    throw InputError("only a sealed file of inputs has such a line");
  }
  bits_ = BitString(std::string(bits_.bytes().substr(usedBits_ / 8)) + enc::fromBase64(digits));
  usedBits_ %= 8;
  for (const std::string_view part : {enc::kBitsStart, digits, enc::kBitsEnd}) checksum_.add(part);
}

void EncReader::checkEnd(const std::string& mark) {
  if (mark != checksum_.finish()) {
    throw InputError(name() + " is damaged: its checksum does not match");
  }
  if (nextFilledLine(lines_)) {
    throw InputError(placeOf(name(), lines_.lineNumber()) +
                     ": text follows the end mark; give each file by itself, not joined");
  }
  endMark_ = mark;
}

bool looksLikeEnc(std::string_view text) {
  const std::string_view rest = text.substr(std::min(text.find_first_of("{#"), text.size()));
  return rest.starts_with('{') &&
         rest.substr(0, rest.find('\n')).find(jsonString(kFormatName)) != rest.npos;
}

bool isEncFile(const std::string& path) {
  std::error_code unreadable;
  return path != "-" && std::filesystem::is_regular_file(path, unreadable) &&
         looksLikeEnc(readStart(path));
}

EncSummary summariseEnc(LineReader lines) {
  EncReader reader(std::move(lines), std::nullopt);
  EncSummary summary{reader.header()};
  while (const std::optional<Record> record = reader.next()) {
    if (record->item.isCiphertext) ++summary.ciphertexts;
  }
  return summary;
}

}  // namespace secc::runtime
