#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/json.h"
#include "runtime/formats/record.h"

/// Single lines of a `.enc` file. Readers throw `InputError`.
namespace secc::runtime::enc {

/// A line that is only a ciphertext, as python-paillier writes one.
inline constexpr std::string_view kCiphertextStart = R"({"v": ")";
inline constexpr std::string_view kCiphertextEnd = R"(", "e": 0})";

/// A line of the bits of a sealed file of inputs.
inline constexpr std::string_view kBitsStart = R"({"sealed": ")";
inline constexpr std::string_view kBitsEnd = R"("})";

/// The most records in one line of sealed results.
inline constexpr size_t kMostPackedRecords = size_t{1} << 16;

/// All ciphertexts of a key are written at one length: in decimal, or a seed's in bytes.
struct CiphertextWidth {
  size_t digits = 0;
  size_t bytes = 0;
};

std::string toLine(const Record& record, CiphertextWidth width);
Record recordFromJson(const Json& json);

/// Whether `packedLine` can take it: a `Print`, or a `Value` of bits.
bool isPackable(const Record& record);
std::string packedLine(std::span<const Record> records);
std::vector<Record> packedRecords(const Json& json);

std::string toBase64(std::string_view bytes);
std::string fromBase64(std::string_view digits);

}  // namespace secc::runtime::enc
