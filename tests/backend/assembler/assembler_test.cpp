// What other stages rely on, and the command line does not show.

#include "backend/assembler/assembler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "runtime/formats/image.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Image;
using runtime::Modulus;
using runtime::Notation;
using runtime::Value;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

mpz_class twoTo(unsigned exponent) {
  return mpz_class(1) << exponent;
}

/// Values at each edge of the small form, and some that are not open.
std::vector<Value> edgeValues(const Modulus& modulus) {
  std::vector<Value> values;
  for (const mpz_class& edge : {mpz_class(0), twoTo(62), mpz_class(-twoTo(62)), twoTo(63)}) {
    for (const int offset : {-1, 0, 1}) {
      values.push_back(modulus.open(edge + offset));
      values.push_back(modulus.fromParts(modulus.t(values.back()), modulus.n() - 2));
    }
  }
  return values;
}

TEST(Modulus, ArithmeticIsThatOfXFormsAndEachValueHasOneForm) {
  for (const mpz_class& n : std::vector<mpz_class>{143, twoTo(62) + 1, twoTo(63) - 1, twoTo(63),
                                                   twoTo(63) + 1, twoTo(200) + 1}) {
    const Modulus modulus(n);
    const std::vector<Value> values = edgeValues(modulus);
    for (const Value& a : values) {
      EXPECT_EQ(modulus.parse(modulus.format(a), Notation::Ts), a);
      EXPECT_EQ(modulus.successor(a), modulus.fromX((modulus.x(a) + n) % (n * n)));
      for (const Value& b : values) {
        const Value sum = modulus.add(a, b);
        EXPECT_EQ(sum, modulus.fromX(modulus.x(a) * modulus.x(b) % (n * n))) << n;
        EXPECT_EQ(modulus.subtract(sum, b), a) << n;
      }
    }
  }
}

TEST(Image, TextKeepsCommentsAndShortNegatives) {
  const std::string text = "#pragma N=" + mpz_class(twoTo(200) + 1).get_str() +
                           " entry=3 id=cryptoleq ver=0.8\n#secc one\n# two\n-1 -4\n5.1:7.3 8\n";
  const Image image = runtime::readImage(text, "image");
  EXPECT_TRUE(image.cell(0).isSmall());
  EXPECT_EQ(image.segments().size(), 2);
  EXPECT_EQ(image.header.modulus.format(image.addressOf(3)), "6.1");
  EXPECT_EQ(runtime::writeImage(image), text);
  EXPECT_THAT(runtime::writeImage(image, runtime::Negatives::Reduced),
              HasSubstr(twoTo(200).get_str()));
}

TEST(Image, FindsAnOverlapExactlyWhenThereIsOne) {
  constexpr size_t kN = 31;
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Image image;
    image.header.modulus = Modulus(kN);
    std::vector<bool> isTaken(2 * kN);
    std::vector<bool> repeats;
    for (int segment = 0; segment < 4; ++segment) {
      const size_t s = random() % 2;
      size_t t = random() % kN;
      image.moveTo(image.header.modulus.fromParts(t, s));
      for (size_t left = 1 + random() % 8; left != 0; --left, t = (t + 1) % kN) {
        image.append(Value());
        repeats.push_back(isTaken[s * kN + t]);
        isTaken[s * kN + t] = true;
      }
    }
    if (const std::optional<size_t> cell = image.findOverlap()) {
      EXPECT_TRUE(repeats[*cell]);
    } else {
      EXPECT_THAT(repeats, ::testing::Each(false));
    }
  }
}

TEST(Quote, KeepsUtf8AndHidesTheRest) {
  EXPECT_EQ(quote("Größe €"), "`Größe €`");
  EXPECT_EQ(quote("a\x1b b\xe9 c\xc2\x9b d\xe2\x82"), "`a? b? c?? d??`");
  EXPECT_EQ(quote(std::string(39, 'x') + "éé"), "`" + std::string(39, 'x') + "é...`");
}

TEST(Assembler, GivesOnlyTheWantedSymbols) {
  Options options;
  options.wantedSymbols = {"b", "size", "local", "absent"};
  const Assembly assembly =
      assemble(".def m\n. local:local\n.end\n.m\n. a:1 b:2\nsize=b+5", "source", options);
  const Modulus& modulus = assembly.image.header.modulus;
  EXPECT_THAT(assembly.symbols, ::testing::ElementsAre(std::pair("b", modulus.open(2)),
                                                       std::pair("size", modulus.open(7))));
}

TEST(Assembler, ReadsNoFileUnlessAllowed) {
  EXPECT_THAT([] { assemble(".include \"CMakeLists.txt\"", "source"); },
              ThrowsMessage<InputError>(HasSubstr("cannot find")));
  EXPECT_EQ(assemble(".include \"general.lib\"", "source").image.size(), 4);
}

}  // namespace
}  // namespace secc::assembler
