#include "runtime/formats/enc_file.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "runtime/formats/key_file.h"
#include "runtime/formats/program_file.h"
#include "runtime/formats/summary.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr std::string_view kFormatName = "secc-enc";

/// A thread parses and checks this many ciphertexts at a time.
constexpr size_t kLinesPerThread = 256;

/// A line that is only a ciphertext, as python-paillier writes one.
constexpr std::string_view kCiphertextStart = R"({"v": ")";
constexpr std::string_view kCiphertextEnd = R"(", "e": 0})";

/// The member that tells a record's kind, and holds its operand.
constexpr auto kKindFields = std::to_array<std::pair<RecordKind, std::string_view>>({
    {RecordKind::Print, "print"},
    {RecordKind::Value, "value"},
    {RecordKind::Fault, "fault"},
    {RecordKind::PrivateFault, "private_fault"},
    {RecordKind::Exit, "exit"},
    {RecordKind::InvalidInput, "invalid_input"},
    {RecordKind::Factors, "factors"},
    {RecordKind::Products, "products"},
});

bool hasItem(RecordKind kind) {
  return kind == RecordKind::Value || kind == RecordKind::PrivateFault ||
         kind == RecordKind::InvalidInput || kind == RecordKind::Factors;
}

std::string operandToJson(const Record& record) {
  if (record.kind == RecordKind::InvalidInput) return jsonString(record.file);
  std::vector<std::string> items;
  for (const port::Bound slot : record.slots) items.push_back(std::to_string(slot.encode()));
  for (const auto& [left, right, weight] : record.terms) {
    std::vector<std::string> parts = {std::to_string(left)};
    if (right != kNoSlot) parts.push_back(std::to_string(right));
    parts.push_back(std::to_string(weight));
    items.push_back(jsonArray(parts));
  }
  return items.empty() ? std::to_string(record.operand) : jsonArray(items);
}

void readOperand(const Json& json, Record& record) {
  if (record.kind == RecordKind::InvalidInput) {
    record.file = json.bytes();
  } else if (record.kind == RecordKind::Factors) {
    for (const Json& slot : json.array())
      record.slots.push_back(port::Bound::decode(slot.integer()));
  } else if (record.kind == RecordKind::Products) {
    for (const Json& term : json.array()) {
      const std::vector<Json> parts = term.array();
      if (parts.size() != 2 && parts.size() != 3) {
        throw InputError("a term is not a weight after two slots or a sum");
      }
      const auto number = [&](size_t at) {
        return static_cast<uint32_t>(parts[at].natural(kNoSlot - 1));
      };
      record.terms.push_back(
          {number(0), parts.size() == 3 ? number(1) : kNoSlot, parts.back().integer()});
    }
  } else {
    record.operand = json.integer();
  }
}

/// Enough for any ciphertext: 10^0.30103 > 2.
size_t ciphertextDigits(const PublicKey& key) {
  return size_t{2} * key.bits() * 30103 / 100000 + 1;
}

std::string toLine(const EncHeader& header) {
  std::vector<std::string> inputs(header.inputs.size());
  std::ranges::transform(header.inputs, inputs.begin(), toJson);
  std::string line =
      jsonObject({{"format", jsonString(kFormatName)},
                  {"version", std::to_string(header.version)},
                  {"key", jsonString(header.key)},
                  {header.program ? "results_of" : "inputs",
                   header.program ? jsonString(*header.program) : jsonArray(inputs)}});
  if (header.counted.empty()) return line;
  std::vector<std::string> counted;
  for (const std::string& checksum : header.counted) counted.push_back(jsonString(checksum));
  return line.insert(line.size() - 1, R"(, "counted": )" + jsonArray(counted));
}

std::string toLine(const Record& record, size_t digits) {
  std::string line = "{";
  if (record.kind != RecordKind::Value || record.operand != 0) {
    const auto field = std::ranges::find(kKindFields, record.kind, [](auto f) { return f.first; });
    line += jsonString(field->second) + ": " + operandToJson(record);
    if (!hasItem(record.kind)) return line + "}";
    line += ", ";
  }
  const std::string number = record.item.number.get_str();
  if (!record.item.isCiphertext) return line + R"("open": ")" + number + R"("})";
  return line.append(kCiphertextStart.substr(1))
      .append(digits - std::min(digits, number.size()), '0')
      .append(number)
      .append(kCiphertextEnd);
}

mpz_class parseSigned(std::string_view text) {
  return consumePrefix(text, "-") ? mpz_class(-parseDecimal(text)) : parseDecimal(text);
}

Record recordFromJson(const Json& json) {
  Record record;
  for (const auto& [kind, field] : kKindFields) {
    if (!json.has(field)) continue;
    record = {kind};
    readOperand(json[field], record);
  }
  if (!hasItem(record.kind)) return record;
  if (json.has("open")) {
    record.item = {parseSigned(json["open"].string()), false};
  } else {
    // python-paillier would scale the plaintext by 16^e.
    if (json.has("e") && json["e"].integer() != 0) throw InputError("its exponent `e` is not 0");
    record.item = {parseDecimal(json["v"].string()), true};
  }
  return record;
}

std::optional<std::string_view> nextFilledLine(LineReader& lines) {
  std::optional<std::string_view> line = lines.next();
  while (line && trim(*line).empty()) line = lines.next();
  return line;
}

EncHeader headerOf(LineReader& lines) {
  EncHeader header;
  const std::string_view line = withPlace(
      lines.name(),
      [&, raw = nextFilledLine(lines).value_or("")] { return withoutByteOrderMark(raw); });
  if (line.find(jsonString(kFormatName)) == line.npos) {
    throw InputError(lines.name() +
                     " is cut off, or is not a file from `secc encrypt` or `secc exec`");
  }
  const Json json = Json::parse(line, lines.name(), lines.lineNumber());
  withPlace(lines.name(), [&] {
    header.version = checkVersion(json["version"].natural(), kEncVersion, "`.enc`");
    header.key = json["key"].string();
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

Json parseRecordLine(std::string_view line, const LineReader& lines) {
  if (!trim(line).ends_with('}')) {
    throw InputError(placeOf(lines.name(), lines.lineNumber()) +
                     ": the file is cut off or damaged");
  }
  return Json::parse(line, lines.name(), lines.lineNumber());
}

void checkEndMark(const std::string& mark, Checksum& checksum, LineReader& lines) {
  if (mark != checksum.finish()) {
    throw InputError(lines.name() + " is damaged: its checksum does not match");
  }
  if (nextFilledLine(lines)) {
    throw InputError(placeOf(lines.name(), lines.lineNumber()) +
                     ": text follows the end mark; give each file by itself, not joined");
  }
}

}  // namespace

EncWriter::EncWriter(Output output, const PublicKey& key, EncHeader header)
    : output_(std::move(output)), digits_(ciphertextDigits(key)) {
  writeLine(toLine(header));
}

void EncWriter::write(const Record& record) {
  writeLine(toLine(record, digits_));
}

void EncWriter::finish() {
  output_(jsonObject({{"end", jsonString(checksum_.finish())}}) + "\n");
}

void EncWriter::writeLine(const std::string& line) {
  checksum_.add(line);
  output_(line + "\n");
}

EncReader::EncReader(LineReader lines, PublicKey key)
    : lines_(std::move(lines)), key_(std::move(key)), digits_(ciphertextDigits(key_)) {
  readHeader();
  if (const std::string expected = key_.fingerprint(); header_.key != expected) {
    throw InputError(name() +
                     " was encrypted for another key: " + quote(shortFingerprint(header_.key)) +
                     ", but the image is for " + quote(shortFingerprint(expected)));
  }
}

std::optional<std::string_view> EncReader::nextLine() {
  return nextFilledLine(lines_);
}

void EncReader::readHeader() {
  header_ = headerOf(lines_);
  checksum_.add(toLine(header_));
}

std::optional<Record> EncReader::next() {
  if (batch_.empty()) readBatch();
  if (batch_.empty()) return std::nullopt;
  Record record = std::move(batch_.front());
  batch_.pop_front();
  return record;
}

void EncReader::readBatch() {
  std::vector<size_t> lineNumbers;
  const size_t size = kLinesPerThread * threadCount();
  unparsed_.clear();
  while (batch_.size() < size && endMark_.empty()) {
    const std::optional<std::string_view> line = nextLine();
    if (!line) throw InputError(name() + " is cut off: it has no end mark");
    lineNumbers.push_back(lines_.lineNumber());
    readLine(*line);
  }
  const auto parse = [&](size_t index) {
    unparsed_[index].first->set_str(unparsed_[index].second, 10);
  };
  parallelFor(unparsed_.size(), parse, kLinesPerThread);
  std::vector<mpz_class> ciphertexts;
  for (const Record& record : batch_) {
    if (record.item.isCiphertext) ciphertexts.push_back(record.item.number);
  }
  if (key_.areCiphertexts(ciphertexts)) return;
  const auto bad = std::ranges::find_if(batch_, [&](const Record& record) {
    return record.item.isCiphertext && !key_.areCiphertexts({&record.item.number, 1});
  });
  throw InputError(name() + " is damaged: the number in line " +
                   std::to_string(lineNumbers[bad - batch_.begin()]) +
                   " is not a ciphertext of its key");
}

void EncReader::readLine(std::string_view line) {
  // Nearly all of a large file is such lines, just as they were written.
  if (line.size() == kCiphertextStart.size() + digits_ + kCiphertextEnd.size() &&
      line.starts_with(kCiphertextStart) && line.ends_with(kCiphertextEnd)) {
    std::string digits(line.substr(kCiphertextStart.size(), digits_));
    if (std::strspn(digits.c_str(), "0123456789") == digits_) {
      batch_.push_back({RecordKind::Value, 0, {{}, true}});
      unparsed_.emplace_back(&batch_.back().item.number, std::move(digits));
      checksum_.add(line);
      return;
    }
  }
  const std::string place = placeOf(name(), lines_.lineNumber());
  const Json json = parseRecordLine(line, lines_);
  if (json.has("end")) return checkEnd(withPlace(place, [&] { return json["end"].string(); }));
  batch_.push_back(
      withPlace(place + ": the file is damaged", [&] { return recordFromJson(json); }));
  checksum_.add(toLine(batch_.back(), digits_));
}

void EncReader::checkEnd(const std::string& mark) {
  checkEndMark(mark, checksum_, lines_);
  endMark_ = mark;
}

bool looksLikeEnc(std::string_view text) {
  const std::string_view rest = text.substr(std::min(text.find_first_of("{#"), text.size()));
  return rest.starts_with('{') &&
         rest.substr(0, rest.find('\n')).find(jsonString(kFormatName)) != rest.npos;
}

EncSummary summariseEnc(LineReader lines) {
  EncSummary summary{headerOf(lines)};
  Checksum checksum;
  checksum.add(toLine(summary.header));
  while (const std::optional<std::string_view> line = nextFilledLine(lines)) {
    const Json json = parseRecordLine(*line, lines);
    const std::string place = placeOf(lines.name(), lines.lineNumber());
    if (json.has("end")) {
      checkEndMark(withPlace(place, [&] { return json["end"].string(); }), checksum, lines);
      return summary;
    }
    const Record record =
        withPlace(place + ": the file is damaged", [&] { return recordFromJson(json); });
    if (record.item.isCiphertext) ++summary.ciphertexts;
    // With no key, a ciphertext is taken to be padded as it stands.
    checksum.add(toLine(record, record.item.isCiphertext ? json["v"].string().size() : 0));
  }
  throw InputError(lines.name() + " is cut off: it has no end mark");
}

}  // namespace secc::runtime
