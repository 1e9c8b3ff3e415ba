#include "runtime/formats/enc_lines.h"

#include <openssl/evp.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/crypto/bit_string.h"
#include "runtime/formats/value.h"
#include "support/error.h"
#include "support/text.h"

namespace secc::runtime::enc {
namespace {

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
    {RecordKind::KeptFault, "kept_fault"},
    {RecordKind::Pad, "pad"},
});

bool hasItem(RecordKind kind) {
  return kind == RecordKind::Value || kind == RecordKind::Factors || kind == RecordKind::Pad ||
         isFaultFlag(kind);
}

bool namesFile(RecordKind kind) {
  return kind == RecordKind::InvalidInput || kind == RecordKind::KeptFault;
}

std::string operandToJson(const Record& record) {
  if (namesFile(record.kind)) return jsonString(record.file);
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
  if (namesFile(record.kind)) {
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

mpz_class parseSigned(std::string_view text) {
  return consumePrefix(text, "-") ? mpz_class(-parseDecimal(text)) : parseDecimal(text);
}

constexpr unsigned kMostItemBits = 256;

/// Of a record in a line of many. A `Print` has no bits.
struct Layout {
  int32_t operand;
  uint32_t bits;
};

const unsigned char* unsignedBytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* unsignedBytes(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

std::string seedBytes(const mpz_class& ciphertext, size_t size) {
  const size_t used = mpz_sizeinbase(ciphertext.get_mpz_t(), 256);
  std::string bytes(std::max(size, used), '\0');
  mpz_export(&bytes[bytes.size() - used], nullptr, 1, 1, 0, 0, ciphertext.get_mpz_t());
  return bytes;
}

PortItem seedFromJson(const Json& json) {
  const std::string bytes = fromBase64(json.string());
  PortItem seed{{}, true};
  mpz_import(seed.number.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return seed;
}

PortItem itemAt(const BitString& bits, size_t first, uint64_t count) {
  if (count == 0 || count > kMostItemBits || first + count > bits.size()) {
    throw InputError("a sealed value lacks its bits");
  }
  return {toNumber(wideBitsAt(bits.limbs(), first, count)), false, static_cast<unsigned>(count)};
}

}  // namespace

std::string toLine(const Record& record, CiphertextWidth width) {
  if (record.kind == RecordKind::Seed) {
    return jsonObject({{"seed", '"' + toBase64(seedBytes(record.item.number, width.bytes)) + '"'}});
  }
  std::string line = "{";
  if (record.kind != RecordKind::Value || record.operand != 0) {
    const auto field = std::ranges::find(kKindFields, record.kind, [](auto f) { return f.first; });
    line += jsonString(field->second) + ": " + operandToJson(record);
    if (!hasItem(record.kind)) return line + "}";
    line += ", ";
  }
  if (record.item.bits != 0) {
    BitString bits;
    bits.append(toBits256(record.item.number), record.item.bits);
    return line + R"("bits": )" + std::to_string(record.item.bits) + R"(, "sealed": ")" +
           toBase64(bits.bytes()) + R"("})";
  }
  const std::string number = record.item.number.get_str();
  if (!record.item.isCiphertext) return line + R"("open": ")" + number + R"("})";
  return line.append(kCiphertextStart.substr(1))
      .append(width.digits - std::min(width.digits, number.size()), '0')
      .append(number)
      .append(kCiphertextEnd);
}

Record recordFromJson(const Json& json) {
  if (json.has("seed")) return {RecordKind::Seed, 0, seedFromJson(json["seed"])};
  Record record;
  for (const auto& [kind, field] : kKindFields) {
    if (!json.has(field)) continue;
    record = {kind};
    readOperand(json[field], record);
  }
  if (!hasItem(record.kind)) return record;
  if (json.has("bits")) {
    record.item = itemAt(BitString(fromBase64(json["sealed"].string())), 0, json["bits"].natural());
  } else if (json.has("open")) {
    record.item = {parseSigned(json["open"].string()), false};
  } else {
    // python-paillier would scale the plaintext by 16^e.
    if (json.has("e") && json["e"].integer() != 0) throw InputError("its exponent `e` is not 0");
    record.item = {parseDecimal(json["v"].string()), true};
  }
  return record;
}

bool isPackable(const Record& record) {
  return (record.kind == RecordKind::Print ||
          (record.kind == RecordKind::Value && record.item.bits != 0)) &&
         record.operand == static_cast<int32_t>(record.operand);
}

// Programs repeat themselves, so the layout shrinks to almost nothing.
std::string packedLine(std::span<const Record> records) {
  std::vector<Layout> layout;
  BitString bits;
  for (const Record& record : records) {
    layout.push_back({static_cast<int32_t>(record.operand), record.item.bits});
    bits.append(toBits256(record.item.number), record.item.bits);
  }
  const uLong layoutBytes = layout.size() * sizeof(Layout);
  uLongf size = compressBound(layoutBytes);
  std::string compressed(size, '\0');
  ensure(compress(unsignedBytes(compressed), &size, reinterpret_cast<const Bytef*>(layout.data()),
                  layoutBytes) == Z_OK,
         "zlib has room");
  compressed.resize(size);
  return jsonObject({{"layout", '"' + toBase64(compressed) + '"'},
                     {"sealed", '"' + toBase64(bits.bytes()) + '"'}});
}

std::vector<Record> packedRecords(const Json& json) {
  const std::string compressed = fromBase64(json["layout"].string());
  std::vector<Layout> layout(kMostPackedRecords);
  uLongf size = layout.size() * sizeof(Layout);
  if (uncompress(reinterpret_cast<Bytef*>(layout.data()), &size, unsignedBytes(compressed),
                 compressed.size()) != Z_OK) {
    throw InputError("its layout cannot be read");
  }
  layout.resize(size / sizeof(Layout));
  const BitString bits(fromBase64(json["sealed"].string()));
  std::vector<Record> records;
  size_t position = 0;
  for (const auto [operand, count] : layout) {
    records.push_back({count == 0 ? RecordKind::Print : RecordKind::Value, operand});
    if (count != 0) records.back().item = itemAt(bits, position, count);
    position += count;
  }
  return records;
}

std::string toBase64(std::string_view bytes) {
  std::string digits((bytes.size() + 2) / 3 * 4 + 1, '\0');
  digits.resize(EVP_EncodeBlock(unsignedBytes(digits), unsignedBytes(bytes), std::ssize(bytes)));
  return digits;
}

std::string fromBase64(std::string_view digits) {
  std::string bytes(digits.size() / 4 * 3 + 3, '\0');
  const int size = EVP_DecodeBlock(unsignedBytes(bytes), unsignedBytes(digits), std::ssize(digits));
  const int filling = digits.ends_with("==") ? 2 : digits.ends_with('=') ? 1 : 0;
  if (size < filling) throw InputError("a string is not base64");
  bytes.resize(size - filling);
  return bytes;
}

}  // namespace secc::runtime::enc
