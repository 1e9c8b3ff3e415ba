#include <string>

#include "runtime/crypto/checksum.h"
#include "runtime/data/readers.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/json.h"
#include "runtime/formats/key_file.h"
#include "runtime/formats/program_file.h"
#include "runtime/machine/machine.h"
#include "support/encoding.h"
#include "support/text.h"
#include "tests/fuzz/targets.h"

namespace secc::fuzz {
namespace {

using namespace runtime;

/// `text` under a checksum that holds, so that what lies behind that check is fuzzed too.
std::string sealed(std::string_view text) {
  Checksum checksum;
  std::string_view rest = text;
  for (std::string_view word; !(word = takeWord(rest)).empty();) {
    checksum.add(std::string(word) + " ");
  }
  const std::string seal =
      jsonObject({{"version", "1"}, {"sha256", jsonString(checksum.finish())}});
  return "#secc image " + seal + "\n" + std::string(text);
}

class ZeroPort final : public Port {
 public:
  Value read() override { return {}; }
  void write(const Value& /*value*/) override {}
  void echo() override {}
};

void image(std::string_view bytes) {
  accepts([&] {
    MachineOptions options;
    options.maxSteps = 200;
    Machine machine(readImage(bytes, "fuzz.sce"), options);
    ZeroPort port;
    accepts<RunError>([&] { machine.run(port); });
  });
  accepts([&] { readProgramFile(bytes, "fuzz.sce"); });
  accepts([&] { readProgramFile(sealed(bytes), "fuzz.sce"); });
}

void enc(std::string_view bytes) {
  static const PublicKey key = readPublicKey(readFile(SECC_FIXTURE_KEY, kMaxKeyFileBytes), "key");
  accepts([&] {
    EncReader reader(LineReader::ofText("fuzz.enc", std::string(bytes), kMaxEncLineBytes), key);
    while (reader.next()) continue;
  });
  accepts([&] {
    EncReader reader(LineReader::ofText("fuzz.enc", std::string(bytes), kMaxEncLineBytes), key);
    const EncHeader& header = reader.header();
    if (header.cells != Cells::Shares || header.program || !reader.next()) return;
    for (size_t left = bytes.size() % 16; left > 0; --left) reader.takeBits(1 + bytes.size() % 128);
    reader.isAtEnd();
  });
}

void key(std::string_view bytes) {
  accepts([&] { readPublicKey(std::string(bytes), "fuzz.pub"); });
  accepts([&] { readPrivateKey(std::string(bytes), "fuzz.key"); });
}

Inputs someInputs() {
  const InputDeclaration text{"name", true, 8, true, {8}, 0, true};
  const InputDeclaration real{"kwh", true, 81, true, {}, 32};
  const InputDeclaration marks{"marks", false, 8, false, {2}};
  return Inputs({{"keys", true, 16, true, {0}},
                 {"values", false, 64, false, {0}},
                 {"query", true, 16, true, {}},
                 text,
                 {"names", true, 8, true, {0, 8}, 0, true},
                 {"reals", true, 81, true, {0}, 32},
                 {"records", true, 0, false, {0}, 0, false, {text, real, marks}},
                 {"bids", true, 32, false, {0, 5}}});
}

/// Calls `read` with the text under no options, and under some that its length chooses.
template <typename Read>
void withOptions(std::string_view bytes, const Read& read) {
  DecodedText decoded;
  if (!accepts([&] { decoded = decodeText(bytes, "fuzz"); })) return;
  const size_t choice = bytes.size();
  const ReadOptions chosen{"1", choice % 2 == 0, "\0,; \t"[choice % 5], "\0.,"[choice % 3]};
  for (const ReadOptions& options : {ReadOptions{}, chosen}) {
    read(DataFile{decoded.text, "fuzz", options, decoded.isGuessed});
  }
}

void json(std::string_view bytes) {
  withOptions(bytes, [](const DataFile& file) {
    for (const std::optional<std::string>& name : {std::optional<std::string>(), {"records"}}) {
      Inputs inputs = someInputs();
      accepts([&] { readJsonInputs(file, name, inputs); });
    }
  });
}

void table(std::string_view bytes) {
  withOptions(bytes, [](const DataFile& file) {
    Inputs columns = someInputs();
    for (const auto& column : {std::pair("keys", "key"), {"names", "name"}, {"reals", "kwh"}}) {
      accepts([&] { readTableInput(file, column.first, column.second, columns); });
    }
    Inputs wholes = someInputs();
    for (const char* name : {"values", "query", "name", "names", "reals", "records", "bids"}) {
      accepts([&] { readTableInput(file, name, std::nullopt, wholes); });
    }
  });
}

}  // namespace

Targets targets() {
  return {{"image", image},
          {"enc", enc},
          {"key", key},
          {"json", json},
          {"table", table},
          {"greeting", greeting},
          {"shares", sharesSession},
          {"blind-request", blindRequest},
          {"blind-answers", blindAnswers}};
}

}  // namespace secc::fuzz
