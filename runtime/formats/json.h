#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// JSON with exact numbers and line numbers.
namespace secc::runtime {

enum class JsonKind { Null, Boolean, Number, String, Array, Object };

inline constexpr size_t kMaxJsonDepth = 128;

/// Hears a JSON text from left to right.
class JsonListener {
 public:
  virtual ~JsonListener() = default;
  /// A value, or the start of an array or object. A number comes as it was written.
  virtual void value(JsonKind kind, std::string text, size_t line) = 0;
  virtual void key(std::string name, size_t line) = 0;
  /// The end of the innermost array or object.
  virtual void close(size_t line) = 0;
};

/// Reads `text`, which starts on line `firstLine` of the file `name`. That place is put before the
/// message of every `InputError`, the listener's too.
void readJson(std::string_view text, const std::string& name, size_t firstLine,
              JsonListener& listener);

/// A small document. Asking it for what it does not hold throws `InputError`.
class Json {
 public:
  static constexpr size_t kMaxValues = size_t{1} << 20;

  static Json parse(std::string_view text, const std::string& name, size_t firstLine = 1);

  bool has(std::string_view key) const { return find(key) != nullptr; }
  bool isString() const { return kind_ == JsonKind::String; }
  const Json& operator[](std::string_view key) const;

  const std::string& string() const;
  /// The bytes that `jsonString` was given.
  std::string bytes() const;
  bool boolean() const;
  int64_t integer() const;
  uint64_t natural(uint64_t most = std::numeric_limits<uint64_t>::max()) const;
  std::span<const Json> array() const;

 private:
  class Builder;

  const Json* find(std::string_view key) const;
  void require(bool holds, const char* what) const;

  JsonKind kind_ = JsonKind::Null;
  std::string key_;
  std::string text_;
  std::vector<Json> children_;
};

/// A JSON string in plain ASCII. Each byte is written as the character of its number.
std::string jsonString(std::string_view bytes);

inline std::string jsonBoolean(bool value) {
  return value ? "true" : "false";
}

/// An object, or an array, on one line. The values are JSON already.
std::string jsonObject(const std::vector<std::pair<std::string_view, std::string>>& members);
std::string jsonArray(std::span<const std::string> items);

}  // namespace secc::runtime
