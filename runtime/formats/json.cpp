#include "runtime/formats/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr size_t kMaxDocumentValues = size_t{1} << 20;

/// The parser's input, which knows its line and its last word.
class Cursor {
 public:
  using Ch = char;

  Cursor(std::string_view text, size_t firstLine) : text_(text), line_(firstLine) {}

  /// Of the last character other than a line end that was taken.
  size_t line() const { return line_; }
  /// The number that was just taken.
  std::string_view word() const {
    size_t start = at_;
    while (start != 0 && isInWord(text_[start - 1])) --start;
    return text_.substr(start, at_ - start);
  }
  /// Takes the rest of a number that the parser has left, and says whether there was any.
  bool finishWord() {
    const size_t end = at_;
    while (isInWord(Peek())) ++at_;
    return at_ != end;
  }
  bool endsAt(size_t at) const { return text_.find_first_not_of(" \t\r\n", at) == text_.npos; }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's `Stream`.
  char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  char Take() {
    const char taken = Peek();
    at_ += at_ < text_.size() ? 1 : 0;
    if (taken == '\n') {
      ++lineEndsSince_;
    } else {
      line_ += std::exchange(lineEndsSince_, 0);
    }
    return taken;
  }
  size_t Tell() const { return at_; }
  char* PutBegin() { return nullptr; }
  void Put(char) {}
  size_t PutEnd(char*) { return 0; }
  // NOLINTEND(readability-identifier-naming)

 private:
  static bool isInWord(char byte) {
    return isDigit(byte) || byte == '-' || byte == '+' || byte == '.' ||
           ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t line_;
  size_t lineEndsSince_ = 0;
};

[[noreturn]] void refuseJson(const std::string& cause) {
  throw InputError("this is not valid JSON: " + cause);
}

/// `rest` is the text from the mistake on.
std::string causeOf(rapidjson::ParseErrorCode code, std::string_view rest, bool mayQuote) {
  if (code == rapidjson::kParseErrorStringEscapeInvalid && !rest.starts_with('\\'))
    return "a string is not closed, or holds a bare line end, tab or other control character";
  std::string cause = rapidjson::GetParseError_En(code);
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  cause.erase(cause.find_last_not_of('.') + 1);
  return mayQuote ? cause + ", at " + quote(rest.substr(0, rest.find_first_of(" \t\n", 1))) : cause;
}

class Relay : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Relay> {
 public:
  Relay(JsonListener& listener, Cursor& cursor, JsonDialect dialect)
      : listener_(listener), cursor_(cursor), takesWords_(dialect == JsonDialect::Data) {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's `Handler`.
  bool Null() { return value(JsonKind::Null, "null"); }
  bool Bool(bool truth) { return value(JsonKind::Boolean, truth ? "true" : "false"); }
  bool RawNumber(const char*, size_t, bool) { return number(); }
  bool String(const char* text, size_t size, bool) {
    return value(JsonKind::String, checked({text, size}));
  }
  bool StartArray() { return open(JsonKind::Array); }
  bool StartObject() { return open(JsonKind::Object); }
  bool EndArray(size_t) { return close(); }
  bool EndObject(size_t) { return close(); }
  bool Key(const char* name, size_t size, bool) {
    listener_.key(std::string(checked({name, size})), cursor_.line());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  static std::string_view checked(std::string_view text) {
    if (!utf8::is_valid(text.begin(), text.end())) refuseJson("a string is not valid Unicode");
    return text;
  }
  // The parser reads `0x1f` as far as its 0.
  bool number() {
    const bool goesOn = cursor_.finishWord();
    const std::string_view word = cursor_.word();
    const std::string_view bare = word.substr(word.front() == '-' ? 1 : 0);
    const bool isHex = goesOn && (bare.starts_with("0x") || bare.starts_with("0X"));
    if (!takesWords_ && (goesOn || !isDigit(bare.front()))) refuseJson("a number is malformed");
    if (goesOn && !isHex) refuseJson(quote(word) + " is not a number");
    return value(word == "NaN" ? JsonKind::Null : JsonKind::Number, word);
  }
  bool value(JsonKind kind, std::string_view text) {
    listener_.value(kind, text, cursor_.line());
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
    listener_.close(cursor_.line());
    return true;
  }

  JsonListener& listener_;
  Cursor& cursor_;
  bool takesWords_;
  size_t depth_ = 0;
};

}  // namespace

// RapidJSON reads numbers three times as fast as the library that holds our documents.
void readJson(std::string_view text, const std::string& name, size_t firstLine,
              JsonListener& listener, JsonDialect dialect) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseNanAndInfFlag | rapidjson::kParseStopWhenDoneFlag;
  Cursor cursor(text, firstLine);
  Relay relay(listener, cursor, dialect);
  rapidjson::Reader reader;
  const auto readValue = [&] {
    const rapidjson::ParseResult result = reader.Parse<kFlags>(cursor, relay);
    if (!result.IsError()) return;
    if (cursor.endsAt(result.Offset())) refuseJson("it ends too soon");
    cursor.Take();
    // Only data is quoted, since another document may hold a key.
    refuseJson(causeOf(result.Code(), text.substr(result.Offset()), dialect == JsonDialect::Data));
  };
  withPlace([&] { return placeOf(name, cursor.line()); },
            [&] {
              for (readValue(); !cursor.endsAt(cursor.Tell()); readValue()) {
                if (dialect == JsonDialect::Standard) refuseJson("more follows its one value");
              }
            });
}

Json Json::parse(std::string_view text, const std::string& name, size_t firstLine) {
  const auto check = [&] {
    struct Counter final : JsonListener {
      void value(JsonKind, std::string_view, size_t) override {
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
  if (document->is_discarded()) {
    check();
    withPlace(placeOf(name, firstLine), [] { refuseJson("a string or a number is malformed"); });
  }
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
