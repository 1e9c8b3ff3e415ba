// The `.sce` text form of an image.

#include <algorithm>

#include "runtime/formats/image.h"
#include "runtime/formats/pragmas.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

class ImageReader {
 public:
  explicit ImageReader(std::string_view text) : text_(text), rest_(text), current_(text) {}

  Image read(std::string_view overrides) {
    rest_ = withoutByteOrderMark(rest_);
    refuseLoneCarriageReturns(rest_);
    readHeader(overrides);
    readCells();
    return std::move(image_);
  }

  /// The line of what was read last.
  size_t line() const { return 1 + std::count(text_.data(), current_.data(), '\n'); }

 private:
  void readHeader(std::string_view overrides) {
    Pragmas pragmas;
    std::vector<std::string> comments;
    for (std::string_view line; !(line = takeHeaderLine()).empty();) {
      std::string_view words = line;
      if (takeWord(words) == "#pragma") {
        pragmas.apply(words);
      } else {
        comments.emplace_back(line);
      }
    }
    pragmas.apply(overrides);
    image_.header = pragmas.header();
    image_.header.comments = std::move(comments);
  }

  /// The next line without its end, if it starts with `#`.
  std::string_view takeHeaderLine() {
    const size_t start = rest_.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos || rest_[start] != '#') return {};
    current_ = rest_.substr(start, rest_.find('\n', start) - start);
    rest_.remove_prefix(start + current_.size());
    if (current_.ends_with('\r')) current_.remove_suffix(1);
    return current_;
  }

  [[gnu::flatten]] void readCells() {
    const std::string_view cells = rest_;
    const Modulus& modulus = image_.header.modulus;
    const Notation notation = image_.header.notation;
    image_.reserve(cells.size() / 2);
    while (true) {
      while (!rest_.empty() && isSpace(rest_.front())) rest_.remove_prefix(1);
      if (rest_.empty()) break;
      current_ = rest_;
      const bool startsLine = rest_.data() != text_.data() && rest_.data()[-1] == '\n';
      if (const std::optional<Value> small = modulus.takeSmall(rest_, notation)) {
        image_.append(*small, startsLine);
        continue;
      }
      std::string_view value = takeWord(rest_);
      if (const size_t colon = value.find(':'); colon < value.size()) {
        image_.moveTo(modulus.parse(value.substr(0, colon), notation));
        value = colon + 1 == value.size() ? takeWord(rest_) : value.substr(colon + 1);
      }
      image_.append(modulus.parse(value, notation), startsLine);
    }
    if (const std::optional<size_t> index = image_.findOverlap()) {
      seekCell(cells, *index);
      throw InputError("two cells have the address " +
                       quote(modulus.format(image_.addressOf(*index), notation)));
    }
  }

  void seekCell(std::string_view cells, size_t index) {
    for (size_t seen = 0; seen <= index;) {
      current_ = takeWord(cells);
      if (!current_.ends_with(':')) ++seen;
    }
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view current_;
  Image image_;
};

std::string headerText(const ImageHeader& header) {
  std::string text = "#pragma N=" + header.modulus.n().get_str();
  if (header.io != IoMode::Ts) text += header.io == IoMode::X ? " io=x" : " io=a";
  if (header.entry) text += " entry=" + header.modulus.format(*header.entry);
  if (header.notation == Notation::X) text += " cqtype=x";
  text += " id=cryptoleq ver=0.8";
  for (const std::string& comment : header.comments) text += '\n' + comment;
  return text;
}

}  // namespace

Image readImage(std::string_view text, const std::string& name, std::string_view pragmas) {
  ImageReader reader(text);
  return withPlace([&] { return placeOf(name, reader.line()); },
                   [&] { return reader.read(pragmas); });
}

std::string writeImage(const Image& image, Negatives negatives) {
  if (image.size() == 0) return {};
  const Modulus& modulus = image.header.modulus;
  const Notation notation = image.header.notation;
  const bool keepsSign = negatives == Negatives::Signed && notation == Notation::Ts;

  std::string text = headerText(image.header);
  for (const Image::Segment& segment : image.segments()) {
    for (size_t index = segment.first; index < segment.first + segment.size; ++index) {
      text += index == 0 || image.startsLine(index) ? '\n' : ' ';
      if (index == segment.first && (index != 0 || segment.address != Value())) {
        modulus.append(text, segment.address, notation);
        text += ':';
      }
      if (const Value value = image.cell(index);
          keepsSign && value.isSmall() && value.small() < 0) {
        text += std::to_string(value.small());
      } else {
        modulus.append(text, value, notation);
      }
    }
  }
  return text += '\n';
}

}  // namespace secc::runtime
