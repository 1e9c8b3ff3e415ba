#include <gtest/gtest.h>

#include <array>

#include "runtime/formats/declaration.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/json.h"
#include "runtime/formats/key_file.h"
#include "runtime/formats/program_file.h"
#include "tests/runtime/refusal.h"

namespace secc::runtime {
namespace {

const PrivateKey& key() {
  static const PrivateKey key = PrivateKey::generate(256);
  return key;
}

mpz_class encrypted(const mpz_class& plaintext) {
  return key().encrypt(std::array{plaintext}).front();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Expects `read` to refuse `text` when it is cut short anywhere, or has any one digit changed.
void expectEveryDamageRefused(const std::string& text,
                              const std::function<void(const std::string&)>& read) {
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    EXPECT_THROW(read(text.substr(0, at)), InputError) << "cut at " << at;
    if (text[at] < '0' || text[at] > '9') continue;
    std::string changed = text;
    changed[at] ^= 1;
    EXPECT_THROW(read(changed), InputError) << "changed at " << at;
  }
}

TEST(Json, CarriesEveryByteInAscii) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::string text = jsonString(bytes);
  EXPECT_THAT(text, testing::Each(testing::AllOf(testing::Ge(' '), testing::Le('~'))));
  EXPECT_EQ(Json::parse(text, "j").bytes(), bytes);
}

// A key file is such a document.
TEST(Json, DoesNotQuoteADamagedDocument) {
  for (const char* text : {R"({"p": 9secret"})", R"({"p": secret"})", R"({"p": 0xsecret"})"}) {
    EXPECT_THAT([&] { Json::parse(text, "j"); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                                     testing::HasSubstr("not valid JSON"),
                                                     testing::Not(testing::HasSubstr("secret")))));
  }
}

TEST(Declarations, OfRecordsAndRealsComeBackFromJson) {
  const InputDeclaration real{"kwh", true, 89, true, {2}, 40};
  const InputDeclaration text{"name", false, 8, true, {3}, 0, true};
  const InputDeclaration records{"rows", true, 0, false, {0}, 0, false, {text, real}};
  const InputDeclaration read = declarationFromJson(Json::parse(toJson(records), "j"));
  EXPECT_EQ(describe(read), "`struct rows[]`");
  EXPECT_EQ(describe(read.fields.at(0)), "`open char name[3]`");
  EXPECT_EQ(describe(read.fields.at(1)), "`private double kwh[2]` of precision 40");
  EXPECT_EQ(rowSize(read), 5);
  EXPECT_EQ(typeAt(read, 7).bits, 8);
  EXPECT_EQ(typeAt(read, 8).bits, 89);
  EXPECT_EQ(narrow(widen(leastOf(real))), -(port::Number{1} << 88));
}

TEST(Json, NamesItsLimits) {
  EXPECT_THAT([] { Json::parse(std::string(100'000, '['), "j"); }, refuses("limit of 128"));
}

TEST(KeyFile, ReadsAKeyThatPythonPaillierWrote) {
  const std::string text = R"({"kty": "DAJ", "key_ops": ["decrypt"], "p": "rEWEgR4v3GDy8avPMX5ePQ",
      "q": "5qwVJl3QuhOBq3tau1V2CQ", "pub": {"kty": "DAJ", "alg": "PAI-GN1", "key_ops": ["encrypt"],
      "n": "mzpB_I0xQaHHKAG6yvd2FmXlrXEGLaMuIha5VtYibiU"}})";
  const PrivateKey read = readPrivateKey(text, "k");
  EXPECT_EQ(read.p() * read.q(), readPublicKey(text, "k").modulus());
  EXPECT_THAT(writePrivateKey(read), testing::HasSubstr("\"rEWEgR4v3GDy8avPMX5ePQ\""));
  EXPECT_THAT([&] { readPrivateKey(replaced(text, "rEWE", "rEWF"), "k"); }, refuses("damaged"));
  EXPECT_THAT([&] { readPublicKey(replaced(text, "GN1", "GN2"), "k"); }, refuses("PAI-GN1"));
}

TEST(KeyFile, RefusesWithoutShowingTheKey) {
  const std::string text = writePrivateKey(key());
  EXPECT_EQ(readPrivateKey(text, "k").p(), key().p());
  EXPECT_THAT([] { readPrivateKey(writePublicKey(key().publicKey()), "k"); },
              refuses("k is a public key"));
  const std::string secret = Json::parse(text, "k")["p"].string().substr(0, 8);
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_THAT([&] { readPrivateKey(text.substr(0, size), "k"); },
                testing::ThrowsMessage<InputError>(testing::Not(testing::HasSubstr(secret))));
  }
}

Manifest sampleManifest() {
  return {.inputs = {{"rows", true, 16, true, {0, 4}}},
          .prints = {{{"/home/me/p.sc", 3, 5}, "\xe9=%d\n"}},
          .faults = {{{"p.sc", 7}, "first"}, {{"p.sc", 8}, "second"}},
          .protection = Protection::Embedded,
          .gCallCounter = 1,
          .signTestCounter = 2};
}

std::string sampleProgram() {
  return writeProgramFile(readImage("#pragma N=143\n0 0 3\n5.1 7", "p"), sampleManifest());
}

TEST(ProgramFile, KeepsItsManifestButNoFolder) {
  const ProgramFile program = readProgramFile(replaced(sampleProgram(), "\n", "\r\n"), "p.sce");
  EXPECT_EQ(program.image.size(), 5);
  EXPECT_EQ(program.manifest.prints.at(0).location.file, "p.sc");
  EXPECT_EQ(program.manifest.prints.at(0).format, "\xe9=%d\n");
  EXPECT_EQ(writeProgramFile(program.image, program.manifest), sampleProgram());
}

TEST(ProgramFile, RefusesDamageAndNewerVersions) {
  const auto read = [](const std::string& text) { readProgramFile(text, "p.sce"); };
  expectEveryDamageRefused(sampleProgram(), read);
  EXPECT_THAT([&] { read(replaced(sampleProgram(), "\"version\": 3", "\"version\": 4")); },
              refuses("p.sce: image format version 4 is newer"));
}

EncWriter writerTo(std::string& text) {
  return {[&](std::string_view part) { text += part; },
          key().publicKey(),
          {key().publicKey().fingerprint(), "abc", {}}};
}

std::string encText(const std::vector<Record>& records) {
  std::string text;
  EncWriter writer = writerTo(text);
  for (const Record& record : records) writer.write(record);
  writer.finish();
  return text;
}

std::vector<Record> readEnc(const std::string& text, const PrivateKey& under = key()) {
  EncReader reader(LineReader::ofText("r.enc", text, kMaxEncLineBytes), under.publicKey());
  std::vector<Record> records;
  while (std::optional<Record> record = reader.next()) records.push_back(*record);
  return records;
}

std::string sampleEnc() {
  static const std::string text = encText({{RecordKind::Value, 0, {encrypted(1), true}},
                                           {RecordKind::Print, 4, {}},
                                           {RecordKind::Value, 260, {-5, false}},
                                           {RecordKind::PrivateFault, 0, {encrypted(0), true}},
                                           {RecordKind::Exit, -1, {}}});
  return text;
}

TEST(EncFile, KeepsItsRecordsThroughAnyJsonLayout) {
  EXPECT_EQ(encText(readEnc(sampleEnc())), sampleEnc());
  const std::string resaved =
      "\xef\xbb\xbf" + replaced(replaced(sampleEnc(), " ", ""), "\n", "\r\n\n");
  EXPECT_EQ(encText(readEnc(resaved)), sampleEnc());
}

TEST(EncFile, RefusesDamageOtherKeysAndNewerVersions) {
  expectEveryDamageRefused(sampleEnc(), [](const std::string& text) { readEnc(text); });
  EXPECT_THAT([] { readEnc(sampleEnc(), PrivateKey::generate(256)); }, refuses("another key"));
  EXPECT_THAT([] { readEnc(replaced(sampleEnc(), "\"version\": 3", "\"version\": 4")); },
              refuses("format version 4 is newer"));
  EXPECT_THAT([] { readEnc(sampleEnc() + sampleEnc()); }, refuses("text follows the end mark"));
  for (const mpz_class& number : {mpz_class(0), key().p(), key().publicKey().modulusSquared()}) {
    std::vector<Record> records(700, {RecordKind::Value, 0, {2, true}});
    records[600].item.number = number;
    EXPECT_THAT([&] { readEnc(encText(records)); }, refuses("line 602 is not a ciphertext"));
  }
}

}  // namespace
}  // namespace secc::runtime
