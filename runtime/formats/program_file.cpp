#include "runtime/formats/program_file.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "runtime/crypto/checksum.h"
#include "runtime/formats/declaration.h"
#include "runtime/formats/json.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

constexpr std::string_view kMark = "#secc ";

/// A leading line `#secc KIND JSON`.
struct Entry {
  size_t line = 0;
  std::string_view text;
  std::string_view kind;
  std::string_view json;
};

std::string entry(std::string_view kind, const std::string& json) {
  return std::string(kMark).append(kind) + " " + json;
}

std::vector<Entry> entriesOf(std::string_view text) {
  std::vector<Entry> entries;
  for (size_t line = 1; text.starts_with('#'); ++line) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    std::string_view rest = whole;
    if (!consumePrefix(rest, kMark)) continue;
    const std::string_view kind = takeWord(rest);
    entries.push_back({line, whole, kind, rest});
  }
  return entries;
}

/// Of the words of the texts, so that other line ends do not change it.
std::string checksumOf(std::string_view before, std::string_view after) {
  constexpr size_t kBlockBytes = 4096;
  Checksum checksum;
  // It starts with the byte before it. Loops over all of it are of a kind that compilers vectorise.
  std::array<char, 1 + kBlockBytes> block{' '};
  const auto areBlank = [](char a, char b) { return static_cast<char>((a == ' ') & (b == ' ')); };
  for (std::string_view text : {before, std::string_view(" "), after, std::string_view(" ")}) {
    while (const size_t size = text.copy(&block[1], kBlockBytes)) {
      text.remove_prefix(size);
      char repeats = 0;
      for (size_t at = 1; at <= kBlockBytes; ++at) block[at] = isSpace(block[at]) ? ' ' : block[at];
      for (size_t at = 0; at < kBlockBytes; ++at) repeats |= areBlank(block[at], block[at + 1]);
      char* end = block.data() + 1 + size;
      if (repeats != 0) end = std::unique(block.data(), end, areBlank);
      checksum.add({&block[1], end});
      block.front() = end[-1];
    }
  }
  return checksum.finish();
}

std::string siteToJson(const SourceLocation& location, const std::string& text,
                       JsonMembers more = {}) {
  more.insert(more.begin(),
              {{"file", jsonString(location.file.substr(location.file.rfind('/') + 1))},
               {"line", std::to_string(location.line)},
               {"text", jsonString(text)}});
  return jsonObject(more);
}

std::string printToJson(const PrintSite& site) {
  JsonMembers more;
  if (site.stream == PrintSite::Stream::Error) more.emplace_back("stderr", jsonBoolean(true));
  if (site.stream == PrintSite::Stream::Status) more.emplace_back("status", jsonBoolean(true));
  if (site.hasFlag) more.emplace_back("flag", jsonBoolean(true));
  return siteToJson(site.location, site.format, std::move(more));
}

template <typename Site>
Site siteFromJson(const Json& json) {
  const auto line = json["line"].natural(std::numeric_limits<unsigned>::max());
  return {{json["file"].bytes(), static_cast<unsigned>(line)}, json["text"].bytes()};
}

Protection protectionNamed(const std::string& name) {
  for (const Protection kind : {Protection::Encryption, Protection::Oracle, Protection::Embedded}) {
    if (protectionName(kind) == name) return kind;
  }
  throw InputError(quote(name) + " is not a kind of protection");
}

void addToManifest(std::string_view kind, const Json& json, Manifest& manifest) {
  if (kind == "input") {
    manifest.inputs.push_back(declarationFromJson(json));
  } else if (kind == "output") {
    manifest.outputs.push_back(declarationFromJson(json));
  } else if (kind == "print") {
    PrintSite& site = manifest.prints.emplace_back(siteFromJson<PrintSite>(json));
    if (json.says("stderr")) site.stream = PrintSite::Stream::Error;
    if (json.says("status")) site.stream = PrintSite::Stream::Status;
    site.hasFlag = json.says("flag");
  } else if (kind == "fault") {
    manifest.faults.push_back(siteFromJson<FaultSite>(json));
  } else if (kind == "g") {
    manifest.protection = protectionNamed(json["protection"].string());
    manifest.gCallCounter = json["g_calls_at"].natural(Image::kMaxCells);
    manifest.signTestCounter = json["sign_tests_at"].natural(Image::kMaxCells);
  } else if (kind == "requests") {
    if (json.has("ring_bits")) manifest.ringBits = json["ring_bits"].natural(manifest.ringBits);
    if (json.has("private_faults")) manifest.hasPrivateFaults = json["private_faults"].boolean();
    manifest.defersProducts = json["defers_products"].boolean();
    manifest.productWeightBits = json["weight_bits"].natural(port::Bound::kMaxBits);
  } else if (kind == "steering") {
    auto [location, input] = siteFromJson<FaultSite>(json);
    manifest.steering = {std::move(input), std::move(location)};
  } else {
    throw InputError(quote(kind) + " is not part of a manifest");
  }
}

void addEntries(std::span<const Entry> entries, ProgramFile& program) {
  for (const Entry& line : entries) {
    const Json json = Json::parse(line.json, program.name, line.line);
    withPlace(placeOf(program.name, line.line), [&] {
      if (line.kind != "source") return addToManifest(line.kind, json, program.manifest);
      program.sourceMap[json["at"].natural(Image::kMaxCells)] = printable(json["text"].bytes());
    });
  }
}

/// Checks the checksum that `seal`, a line of `text`, states; gives the checksum.
std::string checkSeal(const Entry& seal, std::string_view text, const std::string& name) {
  const Json json = Json::parse(seal.json, name, seal.line);
  return withPlace(name, [&] {
    std::string checksum =
        checksumOf({text.begin(), seal.text.begin()}, {seal.text.end(), text.end()});
    if (checksum != json["sha256"].string()) {
      throw InputError("the image is cut off or damaged: its checksum does not match");
    }
    return checksum;
  });
}

}  // namespace

std::vector<std::string> manifestLines(const Manifest& manifest) {
  std::vector<std::string> lines = {
      entry("g", jsonObject({{"protection", jsonString(protectionName(manifest.protection))},
                             {"g_calls_at", std::to_string(manifest.gCallCounter)},
                             {"sign_tests_at", std::to_string(manifest.signTestCounter)}}))};
  lines.push_back(
      entry("requests", jsonObject({{"ring_bits", std::to_string(manifest.ringBits)},
                                    {"private_faults", jsonBoolean(manifest.hasPrivateFaults)},
                                    {"defers_products", jsonBoolean(manifest.defersProducts)},
                                    {"weight_bits", std::to_string(manifest.productWeightBits)}})));
  if (const std::optional<Steering>& steering = manifest.steering) {
    lines.push_back(entry("steering", siteToJson(steering->location, steering->input)));
  }
  for (const InputDeclaration& input : manifest.inputs) {
    lines.push_back(entry("input", toJson(input)));
  }
  for (const OutputDeclaration& output : manifest.outputs) {
    lines.push_back(entry("output", toJson(output)));
  }
  for (const PrintSite& site : manifest.prints) {
    lines.push_back(entry("print", printToJson(site)));
  }
  for (const FaultSite& site : manifest.faults) {
    lines.push_back(entry("fault", siteToJson(site.location, site.message)));
  }
  return lines;
}

Manifest readManifest(std::string_view text, const std::string& name) {
  const std::vector<Entry> entries =
      entriesOf(withPlace(name, [&] { return withoutByteOrderMark(text); }));
  if (entries.empty()) {
    throw InputError(name +
                     " does not start with the `#secc` lines that `secc build --emit ceal` writes");
  }
  ProgramFile program;
  program.name = name;
  addEntries(entries, program);
  return std::move(program.manifest);
}

std::string writeProgramFile(Image image, const Manifest& manifest, const SourceMap& sourceMap) {
  image.header.comments = manifestLines(manifest);
  for (const auto& [address, place] : sourceMap) {
    image.header.comments.push_back(entry(
        "source", jsonObject({{"at", std::to_string(address)}, {"text", jsonString(place)}})));
  }
  std::string text = writeImage(image);
  const std::string seal = jsonObject(
      {{"version", std::to_string(kImageVersion)}, {"sha256", jsonString(checksumOf(text, ""))}});
  return std::move(text.insert(text.find('\n') + 1, entry("image", seal) + "\n"));
}

ProgramFile readProgramFile(std::string_view text, const std::string& name, ImagePart part) {
  text = withPlace(name, [&] { return withoutByteOrderMark(text); });
  const unsigned version = imageVersionOf(text, name);
  if (version == 0) {
    throw InputError(name + " is cut off, or is not an image from `secc build`: it has no " +
                     "`#secc image` line");
  }
  ProgramFile program;
  program.name = name;
  const std::vector<Entry> entries = entriesOf(text);
  program.checksum = checkSeal(entries.front(), text, name);
  addEntries(std::span(entries).subspan(1), program);
  program.manifest.hasPrivateFaults &= !program.manifest.faults.empty();
  // Before version 3 the compiler did not look for steering, so any open input may steer.
  const std::vector<InputDeclaration>& inputs = program.manifest.inputs;
  const auto open = std::ranges::find_if(inputs, &InputDeclaration::hasOpenValues);
  const bool isOld = version < 3;
  if (open != inputs.end() && isOld) program.manifest.steering = {open->name, {}};
  // The checksum leaves the version out.
  const auto namesRing = [](const Entry& line) {
    return line.kind == "requests" && Json::parse(line.json, {}, line.line).has("ring_bits");
  };
  if (isOld == std::ranges::any_of(entries, namesRing)) {
    throw InputError(name + ": the image is damaged: its manifest is not of its version");
  }
  if (part == ImagePart::Header) text = {text.begin(), entries.back().text.end()};
  program.image = readImage(text, name);
  return program;
}

unsigned imageVersionOf(std::string_view text, const std::string& name) {
  const std::vector<Entry> entries = entriesOf(withoutByteOrderMark(text));
  if (entries.empty() || entries.front().kind != "image") return 0;
  const Json seal = Json::parse(entries.front().json, name, entries.front().line);
  return withPlace(name,
                   [&] { return checkVersion(seal["version"].natural(), kImageVersion, "image"); });
}

std::string protectionName(Protection protection) {
  if (protection == Protection::Encryption) return "encryption";
  return protection == Protection::Oracle ? "oracle" : "embedded";
}

unsigned checkVersion(uint64_t version, unsigned newest, const std::string& format) {
  if (version >= 1 && version <= newest) return static_cast<unsigned>(version);
  throw InputError(format + " format version " + std::to_string(version) + " is " +
                   (version > newest ? "newer than" : "none of") +
                   " those that this secc reads, 1 to " + std::to_string(newest));
}

}  // namespace secc::runtime
