#include <gtest/gtest.h>

#include <limits>

#include "runtime/data/inputs.h"
#include "runtime/data/json_input.h"
#include "runtime/data/table_input.h"
#include "support/encoding.h"
#include "tests/runtime/refusal.h"

namespace secc::runtime {
namespace {

using namespace std::string_literals;
using Values = std::vector<int64_t>;
using testing::ElementsAre;
using testing::HasSubstr;

InputDeclaration typed(unsigned bits, bool isSigned, std::vector<uint64_t> shape = {}) {
  return {"x", true, bits, isSigned, std::move(shape)};
}

InputDeclaration ints(std::vector<uint64_t> shape = {}) {
  return typed(32, true, std::move(shape));
}

Values fromSet(const InputDeclaration& input, const std::string& text) {
  Inputs inputs({input});
  inputs.set("x=" + text);
  return inputs.given(0)->values;
}

Values fromJson(const InputDeclaration& input, const std::string& text) {
  Inputs inputs({input});
  readJsonInputs(decodeText(text, "d.json"), "d.json", inputs);
  inputs.requireAll();
  return inputs.given(0)->values;
}

Values fromTable(const InputDeclaration& input, const std::string& bytes,
                 std::optional<std::string> column = std::nullopt) {
  Inputs inputs({input});
  const std::string text = decodeText(bytes, "d.csv");
  readTableInput({text, "d.csv", std::move(column)}, "x", inputs);
  return inputs.given(0)->values;
}

struct Refused {
  std::string text;
  std::string message;
};

TEST(Integers, ReachBothEndsOfEveryTypeAndNoFurther) {
  for (const unsigned bits : {1U, 8U, 16U, 32U, 64U}) {
    for (const bool isSigned : {false, bits > 1}) {
      const uint64_t most = ~uint64_t{0} >> (64 - bits + isSigned);
      const int64_t least = isSigned ? -static_cast<int64_t>(most) - 1 : 0;
      const InputDeclaration input = typed(bits, isSigned);
      EXPECT_THAT(fromSet(input, std::to_string(most)), ElementsAre(most));
      EXPECT_THAT(fromSet(input, std::to_string(least)), ElementsAre(least));
      const std::string above = most + 1 == 0 ? "18446744073709551616" : std::to_string(most + 1);
      const std::string below = "-" + std::to_string(isSigned ? most + 2 : 1);
      EXPECT_THAT([&] { fromSet(input, above); }, refuses("outside the range"));
      EXPECT_THAT([&] { fromSet(input, below); }, refuses("outside the range"));
    }
  }
}

TEST(Integers, AreDecimalOrHexadecimal) {
  EXPECT_THAT(fromSet(ints({0}), "010, +7,7.0,-0x1F,0X1e,\u22123,-0"),
              ElementsAre(10, 7, 7, -31, 30, -3, 0));
  for (const char* text : {"1.5", "0x", "1e", "--1", "1 2", "x", ".0", "0x1.0", "1e-1"}) {
    EXPECT_THAT([&] { fromSet(ints(), text); }, refuses("is not an integer")) << text;
  }
  EXPECT_THAT([&] { fromSet(typed(8, true), "0xff"); }, refuses("-128 to 127"));
}

TEST(Set, ChecksNameAndShape) {
  EXPECT_THAT(fromSet(ints({0, 2}), "1,2,3,4"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT([] { fromSet(ints({0, 2}), "1,2,3"); }, refuses("whole rows of 2 values"));
  EXPECT_THAT([] { fromSet(ints({0}), ""); }, refuses("at least one row"));
  EXPECT_THAT([] { fromSet(ints({3}), "1,2"); }, refuses("`private int32_t x[3]` needs 3 values"));
  EXPECT_THAT([] { fromSet(ints({3}), "1,,2"); }, refuses("empty"));
  EXPECT_THAT([] { Inputs({ints()}).set("y=1"); },
              refuses("unknown input `y`; the program has `x`"));
  EXPECT_THAT([] { Inputs({ints()}).set("x"); }, refuses("NAME=VALUE"));
}

TEST(JsonData, IsExactTo64Bits) {
  EXPECT_THAT(fromJson(typed(64, false, {0}),
                       R"({"x": [18446744073709551615, 9007199254740993.0, 1e3, 0xff, "0x10"]})"),
              ElementsAre(-1, 9007199254740993, 1000, 255, 16));
  EXPECT_THAT(fromJson(typed(64, true), R"({"x": -9223372036854775808})"),
              ElementsAre(std::numeric_limits<int64_t>::min()));
  EXPECT_THAT([] { fromJson(typed(64, true), R"({"x": 1.2345678901234568e+18})"); },
              refuses("rounded"));
  EXPECT_THAT(fromJson(typed(1, false, {2}), R"({"x": [true, 0]})"), ElementsAre(1, 0));
}

TEST(JsonData, StringsInitialiseCharArraysAsInC) {
  EXPECT_THAT(fromJson(typed(8, true, {0}), R"({"x": "aé"})"), ElementsAre('a', -61, -87, 0));
  EXPECT_THAT(fromJson(typed(8, false, {2}), R"({"x": "é"})"), ElementsAre(195, 169));
  EXPECT_THAT(fromJson(typed(8, true, {0, 3}), R"({"x": ["0x1", "\""]})"),
              ElementsAre('0', 'x', '1', '"', 0, 0));
  EXPECT_THAT([] { fromJson(typed(8, true, {2}), R"({"x": "abc"})"); }, refuses("does not fit"));
  EXPECT_THAT([] { fromJson(typed(8, true, {4}), R"({"x": 0x41})"); }, refuses("wrong shape"));
}

TEST(JsonData, RefusalsNameTheLine) {
  const std::vector<Refused> cases = {
      {"{\"x\": [[1, 2],\n [3, 1.5\n]]}", "d.json:2: input `x`: `1.5` is not an integer"},
      {"{\"x\": [[1, 2],\n\n [3]]}",
       "d.json:3: input `private int32_t x[][2]` has the wrong shape"},
      {"{\"x\": [1, 2]}", "a single value stands where an array should"},
      {"{\"x\": [[[1], 2]]}", "an array stands where a number should"},
      {"{\"x\": {\"x\": 1}}", "an object cannot be its value"},
      {"{\"x\": []}", "at least one row"},
      {"{\"x\": [[null, 1]]}", "`null` is not an integer"},
      {"{\"x\": [[1, 2]],\n\"x\": 1}", "d.json:2: input `x` is given twice: also by d.json:1"},
      {"{\n\"y\": 1}", "d.json:2: unknown input `y`"},
      {"{}", "missing input `private int32_t x[][2]`"},
      {"{\"x\":\n [[1, 2],]}", "d.json:2: this is not valid JSON"},
      {"{\"x\": [[1, 2", "this is not valid JSON"},
      {"[1, 2]", "expected an object"},
      {" \n", "d.json is empty"},
      {"{\"x\"\0}"s, "not a text file"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { fromJson(ints({0, 2}), each.text); }, refuses(each.message)) << each.text;
  }
}

TEST(Tables, GiveOneColumnHoweverTheyWereSaved) {
  const std::vector<std::string> texts = {
      "id,unit price\n1,7\n2,-1200\n",
      "\xef\xbb\xbfUnit Price,id\r\n7,1\r\n-1200,2",
      "id;UNIT PRICE\r1;7,0\r2;-1200,00\r",
      "id\tunit price\t\n1\t7.0\t\n\n\t\t\n2\t-1200\t\n",
      "sep=;\nid; unit price\n\"a;\"\"b\"\"\nc\"; \"7\"\n1,5;-1200\n",
      "Unit price\nExported,2024\n,\nid,unit price\n#1,7\n# a note\nCaf\xe9,-1200\n",
      "Prices; all shops\nid,unit price\n5\" disk,7\n2,-1200\n",
      "id  \"unit price\"\n 1  7\n 2  -1200\n",
      "unit price\n7\n-1200\n",
      "\xff\xfeu\0n\0i\0t\0 \0p\0r\0i\0c\0e\0\n\0"s + "7\0\n\0-\0"s + "1\0"s + "2\0"s + "0\0"s +
          "0\0"s,
  };
  for (const std::string& text : texts) {
    EXPECT_THAT(fromTable(ints({0}), text, "unit price"), ElementsAre(7, -1200)) << text;
  }
  EXPECT_THAT(fromTable(ints({0}), "a,\xc9T\xc9\n1,2\n", "été"), ElementsAre(2));
  EXPECT_THAT(fromTable(ints({0}), "A,a\n1,2\n", "a"), ElementsAre(2));
}

TEST(Tables, RefuseAColumnThatTheyCannotBeSureOf) {
  const std::vector<Refused> cases = {
      {"id,cost\n1,2\n", "d.csv:1: input `x`: there is no column `price`; the header has `id` and"},
      {"1,2\n", "there is no header"},
      {"Price,PRICE\n1,2\n", "more than one column"},
      {"id,price\n", "at least one row"},
      {"id,price\n1,2\n2,\n3,4\n", "d.csv:3: input `x`: a value is empty"},
      {"id,price\n1,N/A\n2,3\n", "d.csv:2: input `x`: `N/A` is not an integer"},
      {"id,price\n1,1,200\n", "d.csv:2: input `x`: the row has 3 cells, but the header has 2"},
      {"id,price\n\"a\nb\",1\n7\n", "d.csv:4: input `x`: the row has 1 cell"},
      {"id,price\n1,\"1,200\"\n", "ambiguous"},
      {"id;price\n1;1.000\n", "ambiguous"},
      {"id\tprice\n1\t1 200\n", "`1 200` is not an integer"},
      {"id,price\n1,1.23E+08\n", "rounded"},
      {"id,price\n1,2\nTotal,2\n", "d.csv:3: input `x`: this row seems to hold totals"},
      {"id,price\n\"1,2\n", "d.csv:2: a quote is never closed"},
      {"PK\x03\x04", "save it as CSV"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { fromTable(ints({0}), each.text, "price"); }, refuses(each.message))
        << each.text;
  }
}

TEST(Tables, GiveAWholeList) {
  for (const char* text :
       {"1,2,3", "1;2;3;\n", "1\n\n2\n3", " 1 2\t3\n", "1 2\n3\n", "1,\n2,\n3,\n",
        "Sales, 2024\n\nunit price\n1\n2\n3\n", "# 2 notes\n1\n2\n3\n", "Readings\n1 2 3\n",
        ",price\n,1\n,2\n,3\n", "1,\t2,\t3"}) {
    EXPECT_THAT(fromTable(ints({0}), text), ElementsAre(1, 2, 3)) << text;
    EXPECT_THAT(fromTable(ints({3}), text), ElementsAre(1, 2, 3)) << text;
  }
  EXPECT_THAT(fromTable(ints({2}), "yes,no\n0,1\n"), ElementsAre(0, 1));
  EXPECT_THAT(fromTable(ints(), "query\n5\n"), ElementsAre(5));
}

TEST(Tables, NeverTakeABadValueForAHeading) {
  const std::vector<Refused> cases = {
      {"1.5\n2\n", "d.csv:1: input `x`: `1.5`"},
      {"1O\n2\n", "d.csv:1: input `x`: `1O`"},
      {"price\nN/A\n2\n", "d.csv:2: input `x`: `N/A`"},
      {"x\nseven\n2\n", "d.csv:2: input `x`: `seven`"},
      {"1\nabc\n2\n", "d.csv:2: input `x`: `abc`"},
      {"1,abc,3\n", "d.csv:1: input `x`: `abc`"},
      {"id,price\n1,2\n3,4\n", "choose one with --input x=FILE:COLUMN"},
      {"id price\n1 2\n3 4\n", "choose one with"},
      {"name,price\nfig,2\nkiwi,4\n", "choose one with"},
      {"1,2\n3,4\n", "several rows and columns"},
      {"price\n5\n1 200\n", "d.csv:3: input `x`: `1 200` is ambiguous"},
      {"", "at least one row"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { fromTable(ints({0}), each.text); }, refuses(each.message)) << each.text;
  }
  Inputs inputs({ints({0})});
  EXPECT_THAT(readTableInput({"price\nseven\n2\n", "d.csv", std::nullopt}, "x", inputs),
              ElementsAre(HasSubstr("d.csv:2: input `x`: taking `seven` as the header")));
}

TEST(Tables, GiveRows) {
  for (const char* text : {"1,2\n3,4\n", "Poll\nYear,2024\nyes,no\n1,2\n\n3,4", "1 2\n3 4\n"}) {
    EXPECT_THAT(fromTable(ints({0, 2}), text), ElementsAre(1, 2, 3, 4)) << text;
  }
  EXPECT_THAT(fromTable(ints({2, 2}), "1 2 3 4"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(fromTable(ints({0, 2, 2}), "1 2\n3 4"), ElementsAre(1, 2, 3, 4));
  const std::vector<Refused> cases = {
      {"1,2,3,4\n", "d.csv:1: input `x`: the row has 4 values, but a row of"},
      {"1,2\n3\n4,5\n", "d.csv:2"},
      {"a,b\n1,x\n3,4\n", "d.csv:2: input `x`: `x` is not an integer"},
      {"a,b\n1,2\n,4\n", "d.csv:3: input `x`: a value is empty"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { fromTable(ints({0, 2}), each.text); }, refuses(each.message)) << each.text;
  }
  EXPECT_THAT([] { fromTable(ints({2, 3}), "1,2\n3,4\n5,6\n"); }, refuses("the row has 2 values"));
}

}  // namespace
}  // namespace secc::runtime
