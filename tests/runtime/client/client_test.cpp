#include <array>
#include <cstdio>
#include <random>

#include "runtime/client/decrypt.h"
#include "runtime/client/transcript.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/refusal.h"

namespace secc::runtime {
namespace {

const PrivateKey& key() {
  return testKey();
}

mpz_class encrypted(const mpz_class& plaintext) {
  return key().encrypt(std::array{plaintext}).front();
}

Manifest sampleManifest() {
  Manifest manifest;
  manifest.prints = {{{"p.sc", 3}, "\xe9=%d\n"}};
  manifest.faults = {{{"p.sc", 4}, "first"}, {{"p.sc", 5}, "second"}};
  return manifest;
}

Outcome decrypted(const std::vector<Record>& records) {
  const Manifest manifest = sampleManifest();
  ResultDecrypter decrypter(manifest, key(), ResultDecrypter::Origin::File);
  for (const Record& record : records) decrypter.add(record);
  return decrypter.takeOutcome();
}

Record printed(const mpz_class& value, bool isExact) {
  return {RecordKind::Value,
          port::ValueFormat{8, true, isExact, true}.encode(),
          {encrypted(value), true}};
}

TEST(Results, AreReducedOrElseAnOverflow) {
  const Record print{RecordKind::Print, 0, {}};
  const Record exit{RecordKind::Exit, 0, {}};
  EXPECT_EQ(decrypted({print, printed(-128, true), print, printed(1023, false), exit}).output,
            "\xe9=-128\n\xe9=-1\n");
  const Outcome overflow = decrypted({print, printed(1, true), print, printed(128, true), exit});
  EXPECT_EQ(overflow.output, "");
  EXPECT_EQ(overflow.fault.value().location.line, 3);
  EXPECT_THAT([&] { decrypted({print, exit}); }, refuses("does not match"));
  EXPECT_THAT([&] { decrypted({print, printed(1, true)}); }, refuses("do not match"));
}

TEST(Results, FarOutsideAreDamageUnlessAFaultExplainsThem) {
  for (const bool isExact : {true, false}) {
    const auto afterFault = [&](int flag) {
      return decrypted({{RecordKind::Print, 0, {}},
                        printed(-twoTo(300), isExact),
                        {RecordKind::PrivateFault, 1, {encrypted(flag), true}},
                        {RecordKind::Exit, 0, {}}});
    };
    EXPECT_THAT([&] { afterFault(0); }, refuses("far outside"));
    EXPECT_EQ(afterFault(1).fault.value().message, "second");
  }
}

TEST(Results, ShowOnlyTheFirstFaultThatHappened) {
  const auto firstFault = [](int flag) {
    return decrypted(
               {{RecordKind::PrivateFault, 0, {encrypted(flag), true}}, {RecordKind::Fault, 1, {}}})
        .fault.value()
        .message;
  };
  EXPECT_EQ(firstFault(-3), "first");
  EXPECT_EQ(firstFault(0), "second");
}

std::string formatted(const std::string& format, const std::vector<port::Number>& values) {
  std::string output;
  appendFormatted(output, format, values);
  return output;
}

template <typename... Arguments>
std::string byC(const std::string& format, Arguments... arguments) {
  std::array<char, 128> text{};
  const int size = std::snprintf(text.data(), text.size(), format.c_str(), arguments...);
  return {text.data(), static_cast<size_t>(size)};
}

TEST(PrintFormat, AgreesWithTheCLibrary) {
  std::mt19937_64 random(1);
  const auto pick = [&](std::initializer_list<const char*> words) -> std::string {
    return std::data(words)[random() % words.size()];
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    const int64_t value = static_cast<int64_t>(random()) >> (random() % 64);
    const int width = static_cast<int>(random() % 41) - 20;
    const int precision = static_cast<int>(random() % 12) - 3;
    const std::string flags = "[%" + pick({"", "-", "+", " ", "#", "0", "0+", "-0", "#0", "+ "});
    const std::string length = pick({"", "hh", "h", "l", "ll", "z", "j", "t"});
    const std::string tail = length + pick({"d", "i", "u", "x", "X", "o"}) + "]%%";
    const std::string fixed = flags + pick({"", "1", "12"}) + pick({"", ".", ".0", ".05"}) + tail;
    const auto expected = [&](const std::string& format, auto... amounts) {
      return length.empty() || length[0] == 'h' ? byC(format, amounts..., static_cast<int>(value))
                                                : byC(format, amounts..., value);
    };
    ASSERT_EQ(formatted(fixed, {value}), expected(fixed)) << fixed;
    const std::string starred = flags + "*.*" + tail;
    ASSERT_EQ(formatted(starred, {width, precision, value}), expected(starred, width, precision));
    ASSERT_EQ(formatted(flags + "*c", {width, value}),
              byC(flags + "*c", width, static_cast<int>(value)));
    ASSERT_EQ(formatted(flags + "*.*s", {width, precision, 5, 'a', -23, 'c', 0, 'e'}),
              byC(flags + "*.*s", width, precision,
                  "a\xe9"
                  "c"));
  }
}

TEST(PrintFormat, RefusesWhatDoesNotFit) {
  for (const char* format : {"", "%d%d", "%f", "%n", "%", "%s"}) {
    EXPECT_THAT([&] { formatted(format, {1}); }, refuses("does not match")) << format;
  }
  EXPECT_THROW(formatted("%*d", {INT32_MIN, 1}), RunError);
}

}  // namespace
}  // namespace secc::runtime
