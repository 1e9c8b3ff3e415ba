#include <string>

#include "runtime/crypto/checksum.h"
#include "runtime/data/json_input.h"
#include "runtime/data/table_input.h"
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
}

void key(std::string_view bytes) {
  accepts([&] { readPublicKey(std::string(bytes), "fuzz.pub"); });
  accepts([&] { readPrivateKey(std::string(bytes), "fuzz.key"); });
}

Inputs someInputs() {
  return Inputs({{"keys", true, 16, true, {0}},
                 {"values", false, 64, false, {0}},
                 {"query", true, 16, true, {}},
                 {"name", true, 8, true, {8}},
                 {"bids", true, 32, false, {0, 5}}});
}

void json(std::string_view bytes) {
  Inputs inputs = someInputs();
  accepts(
      [&] { readJsonInputs(decodeText(std::string(bytes), "fuzz.json"), "fuzz.json", inputs); });
}

void table(std::string_view bytes) {
  std::string text;
  if (!accepts([&] { text = decodeText(std::string(bytes), "fuzz.csv"); })) return;
  Inputs inputs = someInputs();
  accepts([&] { readTableInput({text, "fuzz.csv", "key"}, "keys", inputs); });
  for (const char* name : {"values", "query", "bids"}) {
    accepts([&] { readTableInput({text, "fuzz.csv", std::nullopt}, name, inputs); });
  }
}

}  // namespace

Targets targets() {
  return {{"image", image},
          {"enc", enc},
          {"key", key},
          {"json", json},
          {"table", table},
          {"oracle", openProtocol},
          {"blind-request", blindRequest},
          {"blind-answers", blindAnswers}};
}

}  // namespace secc::fuzz
