#include "runtime/formats/json.h"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kMaxDocumentValues = size_t{1} << 20;

/// Where the parser is, which it does not tell its handlers.
struct Cursor {
  std::string_view rest;
  size_t line = 1;  ///< Of the last character other than a line end that it took.
  bool takesWords = false;
  size_t lineEndsSince = 0;
  bool isInString = false;  ///< From a quote until the handler hears of that string.
  std::string_view word{};  ///< The bare word for which the parser was last given a 0.

  /// This runs twice for every character. A word has a letter from I on among its first three.
  [[gnu::always_inline]] size_t wordSize() const {
    const bool mayStart = rest.size() >= 3 && std::max({rest[0], rest[1], rest[2]}) >= 'I';
    return mayStart && takesWords && !isInString ? sizeIfWord() : 0;
  }

  size_t sizeIfWord() const {
    const std::string_view start = rest.substr(rest.front() == '-' ? 1 : 0);
    if (!(start.starts_with("0x") || start.starts_with("0X") || start.starts_with("NaN") ||
          start.starts_with("Infinity"))) {
      return 0;
    }
    return std::min(rest.find_first_of(",]} \t\n"), rest.size());
  }

  void advance() {
    if (const size_t size = wordSize(); size != 0) word = rest.substr(0, size);
    isInString |= rest.front() == '"';
    if (rest.front() == '\n') {
      ++lineEndsSince;
    } else {
      line += std::exchange(lineEndsSince, 0);
    }
    rest.remove_prefix(word.data() == rest.data() ? word.size() : 1);
  }
};

struct CursorIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return cursor->wordSize() != 0 ? '0' : cursor->rest.front(); }
  /// It is only ever compared with the end.
  bool operator==(const CursorIterator&) const { return cursor->rest.empty(); }
  CursorIterator& operator++() {
    cursor->advance();
    return *this;
  }

  Cursor* cursor;
};

/// The cause in one of the parser's messages, without its numbering or its copy of the text.
std::string causeOf(std::string_view message) {
  const size_t dash = message.find(" - ");
  message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
  return std::string(message.substr(0, std::min(message.find("; last read"), size_t{100})));
}

class Relay final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Relay(JsonListener& listener, Cursor& cursor) : listener_(listener), cursor_(cursor) {}

  bool null() override { return value(JsonKind::Null, "null"); }
  bool boolean(bool truth) override { return value(JsonKind::Boolean, truth ? "true" : "false"); }
  bool number_integer(int64_t n) override { return value(JsonKind::Number, std::to_string(n)); }
  bool number_unsigned(uint64_t n) override { return value(JsonKind::Number, std::to_string(n)); }
  bool number_float(double, const std::string& text) override {
    return value(JsonKind::Number, text);
  }
  bool string(std::string& text) override { return value(JsonKind::String, std::move(text)); }
  bool binary(binary_t&) override { throw InternalError("binary data in JSON text"); }
  bool start_array(size_t) override { return open(JsonKind::Array); }
  bool start_object(size_t) override { return open(JsonKind::Object); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }
  bool key(std::string& name) override {
    cursor_.isInString = false;
    listener_.key(std::move(name), cursor_.line);
    return true;
  }
  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    throw InputError("this is not valid JSON: " + causeOf(error.what()));
  }

 private:
  bool value(JsonKind kind, std::string text) {
    cursor_.isInString = false;
    if (const std::string_view word = std::exchange(cursor_.word, {}); !word.empty()) {
      if (text != "0")
        throw InputError("this is not valid JSON: a number runs into " + quote(word));
      text = word;
      if (word == "NaN") kind = JsonKind::Null;
    }
    listener_.value(kind, std::move(text), cursor_.line);
    return true;
  }
  bool open(JsonKind kind) {
    if (++depth_ > kMaxJsonDepth) {
      throw InputError("JSON is nested deeper than the limit of " + std::to_string(kMaxJsonDepth));
    }
    return value(kind, "");
  }
  bool close() {
    --depth_;
    listener_.close(cursor_.line);
    return true;
  }

  JsonListener& listener_;
  Cursor& cursor_;
  size_t depth_ = 0;
};

}  // namespace

void readJson(std::string_view text, const std::string& name, size_t firstLine,
              JsonListener& listener, JsonDialect dialect) {
  const bool isData = dialect == JsonDialect::Data;
  Cursor cursor{text, firstLine, isData};
  Relay relay(listener, cursor);
  const CursorIterator input{&cursor};
  withPlace([&] { return placeOf(name, cursor.line); },
            [&] {
              do {
                nlohmann::json::sax_parse(input, input, &relay,
                                          nlohmann::json::input_format_t::json, /*strict=*/!isData);
              } while (isData && cursor.rest.find_first_not_of(" \t\n") != text.npos);
            });
}

Json Json::parse(std::string_view text, const std::string& name, size_t firstLine) {
  const auto check = [&] {
    struct Counter final : JsonListener {
      void value(JsonKind, std::string, size_t) override {
        if (++count <= kMaxDocumentValues) return;
        throw InputError("the JSON has more than the limit of " + counted(count - 1, "value"));
      }
      void key(std::string, size_t) override {}
      void close(size_t) override {}
      size_t count = 0;
    } counter;
    readJson(text, name, firstLine, counter);
  };
  // Only `readJson` keeps to the limits, and knows the place of a mistake.
  if (text.size() > kMaxJsonDepth) check();
  auto document = std::make_shared<const nlohmann::json>(
      nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false));
  if (document->is_discarded()) check();
  return {std::move(document), ""};
}

bool Json::has(std::string_view key) const {
  return value_->contains(key);
}

bool Json::isString() const {
  return value_->is_string();
}

Json Json::operator[](std::string_view key) const {
  const auto member = value_->find(key);
  if (member == value_->end()) throw InputError("the field " + quote(key) + " is missing");
  return {{value_, &*member}, member.key()};
}

void Json::require(bool holds, const char* what) const {
  if (holds) return;
  throw InputError((key_.empty() ? "a value" : "the field " + quote(key_)) + " is not " + what);
}

const std::string& Json::string() const {
  require(isString(), "a string");
  return value_->get_ref<const std::string&>();
}

std::string Json::bytes() const {
  std::string bytes;
  unsigned highBits = 0;
  for (const unsigned char byte : string()) {
    require(byte <= 0xc3, "a string of bytes");
    if (byte >= 0xc0) {
      highBits = byte << 6;
    } else {
      bytes += static_cast<char>(byte < 0x80 ? byte : highBits | (byte & 0x3fU));
    }
  }
  return bytes;
}

bool Json::boolean() const {
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

int64_t Json::integer() const {
  const bool isTooLarge = value_->is_number_unsigned() && value_->get<uint64_t>() > INT64_MAX;
  require(value_->is_number_integer() && !isTooLarge, "an integer");
  return value_->get<int64_t>();
}

uint64_t Json::natural(uint64_t most) const {
  const int64_t number = integer();
  require(number >= 0 && static_cast<uint64_t>(number) <= most, "in its range");
  return static_cast<uint64_t>(number);
}

std::vector<Json> Json::array() const {
  require(value_->is_array(), "an array");
  std::vector<Json> items;
  for (const nlohmann::json& item : *value_) items.push_back({{value_, &item}, ""});
  return items;
}

std::string jsonText(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string jsonString(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true);
}

std::string jsonObject(const JsonMembers& members) {
  std::string text = "{";
  for (const auto& [key, value] : members) {
    if (text.size() > 1) text += ", ";
    text += jsonString(key) + ": " + value;
  }
  return text + "}";
}

}  // namespace secc::runtime
