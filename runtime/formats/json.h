#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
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
  virtual void value(JsonKind kind, std::string_view text, size_t line) = 0;
  virtual void key(std::string name, size_t line) = 0;
  /// The end of the innermost array or object.
  virtual void close(size_t line) = 0;
};

/// What programs write as data, beyond the standard: several values one after another, and bare
/// words as numbers, which are `0x1f`, `NaN` and `Infinity`.
enum class JsonDialect { Standard, Data };

/// Reads `text`, which starts on line `firstLine` of the file `name`. That place is put before the
/// message of every `InputError`, the listener's too.
void readJson(std::string_view text, const std::string& name, size_t firstLine,
              JsonListener& listener, JsonDialect dialect = JsonDialect::Standard);

/// A value in a small document. Asking it for what it does not hold throws `InputError`.
class Json {
 public:
  static Json parse(std::string_view text, const std::string& name, size_t firstLine = 1);

  bool has(std::string_view key) const;
  bool isString() const;
  Json operator[](std::string_view key) const;

  /// It lasts as long as any value of the document.
  const std::string& string() const;
  /// The bytes that `jsonString` was given.
  std::string bytes() const;
  bool boolean() const;
  /// Whether it has that member, and the member is `true`.
  bool says(std::string_view key) const { return has(key) && (*this)[key].boolean(); }
  int64_t integer() const;
  uint64_t natural(uint64_t most = std::numeric_limits<uint64_t>::max()) const;
  std::vector<Json> array() const;

 private:
  Json(std::shared_ptr<const nlohmann::json> value, std::string_view key)
      : value_(std::move(value)), key_(key) {}
  void require(bool holds, const char* what) const;

  std::shared_ptr<const nlohmann::json> value_;  ///< It owns the whole document.
  std::string_view key_;
};

/// A JSON string of UTF-8 text. Bytes that are no UTF-8 become U+FFFD.
std::string jsonText(std::string_view text);

/// A JSON string in plain ASCII. Each byte is written as the character of its number.
std::string jsonString(std::string_view bytes);

inline std::string jsonBoolean(bool value) {
  return value ? "true" : "false";
}

using JsonMembers = std::vector<std::pair<std::string_view, std::string>>;

/// An object, or an array, on one line, laid out as the checksum of a `.enc` file needs it. The
/// values are JSON already, so a number keeps all its digits.
std::string jsonObject(const JsonMembers& members);
template <typename Items, typename ToJson = std::identity>
std::string jsonArray(const Items& items, const ToJson& toJson = {}) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? ", " : "").append(toJson(item));
  return text + "]";
}

}  // namespace secc::runtime
