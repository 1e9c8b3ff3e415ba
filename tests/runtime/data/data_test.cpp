#include <gtest/gtest.h>

#include <limits>

#include "runtime/data/json_output.h"
#include "tests/runtime/data/reading.h"

namespace secc::runtime {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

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
  EXPECT_THAT([] { fromSet(ints({3}), "1,2"); }, refuses("`private int32_t x[3]` needs 3 values"));
  EXPECT_THAT([] { fromSet(ints({3}), "1,,2"); }, refuses("empty"));
  EXPECT_THAT([] { Inputs({ints()}).set("y=1"); },
              refuses("unknown input `y`; the program has `x`"));
  EXPECT_THAT([] { Inputs({ints()}).set("x"); }, refuses("NAME=VALUE"));
}

TEST(JsonData, IsExactTo64Bits) {
  EXPECT_THAT(fromJson(typed(64, false, {0}),
                       R"({"x": [18446744073709551615, 9007199254740993.0, 1e3, 0xff, "0x10"]})"),
              ElementsAre(UINT64_MAX, 9007199254740993, 1000, 255, 16));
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
      {"{\"x\": {\"x\": 1}}", "an object stands where an array should"},
      {"{\"x\": [[null, 1]]}", "a value is missing (`null`); --missing"},
      {"{\"x\": [[1, 2]],\n\"x\": 1}", "d.json:2: input `x` is given twice: also by d.json:1"},
      {"{\n\"y\": 1}", "d.json:2: unknown input `y`"},
      {"{}", "missing input `private int32_t x[][2]`"},
      {"{\"x\": [[10x1, 2]]}", "this is not valid JSON"},
      {"{\"x\": [[-Infinity, 2]]}", "`-Infinity` is not an integer"},
      {"{\"x\":\n [[1, 2],]}", "d.json:2: this is not valid JSON"},
      {"{\"x\": [[1, 2", "this is not valid JSON: it ends too soon"},
      {"{\"x\": [[1\n\n2]]}", "d.json:3: this is not valid JSON: missing a comma"},
      {"// Ages\n{}", "d.json:1: this is not valid JSON: invalid value, at `//`"},
      {"{\"x: 1,\n\"y\": 2}", "d.json:1: this is not valid JSON: a string is not closed"},
      {"{\"x\": [[01, 2]]}", "`01` is not a number"},
      {R"({"x": [["\udc00", 2]]})", "a string is not valid Unicode"},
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
      {"id,price\n1,2\n2,\n3,4\n", "d.csv:3: input `x`: a value is empty"},
      {"id,price\n1,N/A\n2,3\n", "d.csv:2: input `x`: a value is missing (`N/A`)"},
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
       {"1,2,3", "1;2;3;\n", "\n1\n2\n3\n\n", "1\r\r\n2\r\r\n3", " 1 2\t3\n", "1 2\n3\n",
        "1,\n2,\n3,\n", "Sales, 2024\n\nunit price\n1\n2\n3\n", "# 2 notes\n1\n2\n3\n",
        "Readings\n1 2 3\n", ",price\n,1\n,2\n,3\n", "1,\t2,\t3"}) {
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
      {"price\nN/A\n2\n", "d.csv:2: input `x`: a value is missing (`N/A`)"},
      {"x\nseven\n2\n", "d.csv:2: input `x`: `seven`"},
      {"price\nseven\n2\n", "d.csv:2: input `x`: `seven` may be a header or data; --header"},
      {"age\n25 years\n31 years\nunknown\n30\n", "d.csv:4: input `x`: `unknown` may be"},
      {"fig\nkiwi\n", "`kiwi` may be"},
      {"1\nabc\n2\n", "d.csv:2: input `x`: `abc`"},
      {"1,abc,3\n", "d.csv:1: input `x`: `abc`"},
      {"id,price\n1,2\n3,4\n", "choose one with --input x=FILE:COLUMN"},
      {"id price\n1 2\n3 4\n", "choose one with"},
      {"name,price\nfig,2\nkiwi,4\n", "choose one with"},
      {"1,2\n3,4\n", "several columns"},
      {"price\n5\n1 200\n", "d.csv:3: input `x`: `1 200` is ambiguous"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { fromTable(ints({0}), each.text); }, refuses(each.message)) << each.text;
  }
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

TEST(Reals, AreTheNearestValueAndNeverADouble) {
  EXPECT_THAT(fromSet(reals(), "0.629,-.5,1e-2,2.,1.5E+3,0.001953125,0e9999"),
              ElementsAre(161, -128, 3, 512, 384000, 1, 0));
  const port::Number most = (port::Number{1} << 88) - 1;
  EXPECT_THAT(fromSet(reals({0}, 40), "281474976710655.999999999999,-281474976710655.999999999999"),
              ElementsAre(most, -most));
  for (const char* text :
       {"281474976710656", "-281474976710656", "281474976710655.999", "1e9999"}) {
    EXPECT_THAT([&] { fromSet(reals(), text); }, refuses("outside the range")) << text;
  }
  EXPECT_THAT([] { fromSet(reals(), "inf"); }, refuses("not a number"));
  EXPECT_THAT([] { fromSet(ints(), "0.5"); }, refuses("declare it `double`"));
  EXPECT_THAT(
      reading(reals(), "1\n1e-9999\n0.001\n"),
      gives({256, 0, 0}, "d:2: input `x`: `1e-9999` becomes 0 with a precision of 8 bits, like 1"));
}

TEST(Reals, TakeTheDecimalMarkOfTheirTable) {
  for (const char* text :
       {"a,v\n1,1.250\n2,3.500\n", "a;v\n1;1,250\n2;3,500\n", "a\tv\n0.5\t1.250\n2\t3.500\n",
        "a\tv\n1\t1,250\n2\t3,5\n", "a;v\n1;1.250\n2;3.5\n", "v\n1,250\n3,5\n"}) {
    EXPECT_THAT(reading(reals(), text, {}, "v"), gives({320, 896})) << text;
  }
  for (const char* text : {"a;v\n1;1.250\n", "a\tv\n1\t1,250\n", "a,v\n1,\"1,250\"\n", "v\n1,250\n",
                           "a;v\n0,5;1.250\n", "v\n1.500\n2.250\n750\n"}) {
    EXPECT_THAT([&] { reading(reals(), text, {}, "v"); }, refuses("--decimal")) << text;
  }
  EXPECT_THAT(reading(reals(), "1,250\n3,5\n", {.decimalMark = ','}), gives({320, 896}));
}

TEST(Text, FillsCharArrays) {
  EXPECT_THAT(fromSet(texts({4}), "a,b"), ElementsAre('a', ',', 'b', 0));
  EXPECT_THAT(fromSet(texts({3}), "42"), ElementsAre('4', '2', 0));
  EXPECT_THAT(fromSet(texts({3}), "1,2,3"), ElementsAre(1, 2, 3));
  EXPECT_THAT(fromSet(texts({0, 2}), "a,bc"), ElementsAre('a', 0, 'b', 'c'));
  EXPECT_THAT([] { fromSet(texts({2}), "abc"); }, refuses("does not fit"));
  EXPECT_THAT(reading(texts({0, 2}), "id,zip\n1,07\n2,NA\n", {}, "zip"),
              gives({'0', '7', 'N', 'A'}));
  EXPECT_THAT(reading(texts({0, 3}), "who\na b\n#c\n", {}, "who"),
              gives({'a', ' ', 'b', '#', 'c', 0}));
  EXPECT_THAT(reading(texts({0, 2}), "1,2\n3,4\n"), gives({1, 2, 3, 4}));
  EXPECT_THAT([] { reading(texts({0, 2}), "a\nb\n"); }, refuses("--header"));
  EXPECT_THAT(reading(texts({0, 2}), "a\nb\n", {.hasHeader = false}), gives({'a', 0, 'b', 0}));
  EXPECT_THAT(reading(texts({0, 2}), "x\n\xe9\n"), gives({-61, -87}, "--encoding"));
  for (const char* text : {"x\n\xe8\n", "x\n\xc4\xee\xed\n"}) {
    EXPECT_THAT([&] { reading(texts({0, 8}), text); }, refuses("--encoding")) << text;
  }
  EXPECT_THAT(reading(texts({0, 2}), "x\n\xe8\n", {.encoding = "WINDOWS-1250"}),
              gives({-60, -115}));
  EXPECT_THAT([] { reading(ints(), "1", {.encoding = "none"}); }, refuses("unknown encoding"));
}

TEST(Records, AreMatchedByHeading) {
  const Values both = {'a', 0, 384, 1, 2, 'b', '"', -256, 3, 4};
  for (const char* text :
       {"name,net_pay,m[0],m[1]\na,1.5,1,2\n\"b\"\"\",-1,3,4",
        "M2;Net Pay;note;m1;NAME\r\n2;1,5;\"x;\ny\";1;a\r\n4;-1;\"big\" box;3;b\"\r\n",
        R"([{"m": [1, 2], "other": {"name": [7]}, "Name": "a", "net_pay": 1.5},
            {"name": "b\"", "net_pay": -1, "m": [3, 4]}])",
        R"([{"m1": 2, "m0": 1, "name": "a", "net_pay": 1.5},
            {"name": "b\"", "net_pay": -1, "m_1": 3, "m_2": 4}])"}) {
    EXPECT_THAT(reading(records(), text), gives(both)) << text;
  }
  EXPECT_THAT(reading(records(), "a,1.5,1,2\nb\",-1,3,4\n", {.hasHeader = false}), gives(both));
  EXPECT_THAT(fromSet(records(), "a,1.5,1,2,b\",-1,3,4"), both);
  const std::vector<Refused> cases = {
      {"name,pay,m0,m1\na,1,2,3\n", "d:1: input `x`: there is no column `net_pay`; the header has"},
      {"a,1,2,3\n", "--header no"},
      {"name,net_pay,m0,m1\na,1,2,x\n", "d:2: input `x`, field `m`: `x` is not an integer"},
      {"name,net_pay,m0,m1\nabc,1,2,3\n", "d:2: input `x`, field `name`: `abc` does not fit"},
      {"name,net_pay,m0,m1\na,1,2,3\nname,net_pay,m0,m1\n",
       "d:3: input `x`: this row repeats the header"},
      {R"([{"name": "a", "m": [1, 2]}])", "an object lacks `net_pay`"},
      {R"([{"name": "a", "name": "b"}])", "has `name` twice"},
      {R"([{"m": [1, 2, 3]}])", "3 elements, not 2"},
      {R"([{"name": "a", "net_pay": 1, "m0": 1}])", "an object lacks `m[1]`"},
      {R"([{"name": 7}])", "where a string should, in the field `name`"},
      {R"([{"m": null}])", "field `m`: a value is missing"},
      {"[[1]]", "an array stands where an object should"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { reading(records(), each.text); }, refuses(each.message)) << each.text;
  }
  EXPECT_THAT([] { fromSet(records(), "a,1.5,1"); }, refuses("its field `m[1]`"));
  const InputDeclaration alike = records({named("a", ints()), named("A", typed(1, false))});
  EXPECT_THAT(reading(alike, "A,a\nYes,7\nno,8\n"), gives({7, 1, 8, 0}));
  EXPECT_THAT([&] { reading(alike, "a,b\n1,0\n"); }, refuses("`a` and `A` each need a column"));
}

TEST(MissingValues, BecomeWhatTheOptionSays) {
  const ReadOptions options{.missing = "-1"};
  EXPECT_THAT([] { reading(ints({0}), "age\n30.0\n\"\"\n50.0\n", {}, "age"); },
              refuses("d:3: input `x`: a value is empty; --missing"));
  for (const char* text : {"age\n30.0\n\"\"\n50.0\n", "30\nNA\n50", "30,,50", "30\n\n50\n",
                           "30\n\\N\n50", "[30, null, 50]", "[30, NaN, 50]"}) {
    EXPECT_THAT(reading(ints({0}), text, options), gives({30, -1, 50})) << text;
  }
  EXPECT_THAT(reading(ints({0, 2}), "1,\n,4\n", options), gives({1, -1, -1, 4}));
  EXPECT_THAT([&] { reading(records(), R"([{"m": [1, 2]}])", options); },
              refuses("no object has `name` and `net_pay`"));
  EXPECT_THAT(reading(records(), R"([{"name": "a", "net_pay": 0, "m": null}, {}, null])", options),
              gives({'a', 0, 0, -1, -1, 0, 0, -256, -1, -1, 0, 0, -256, -1, -1}));
  EXPECT_THAT([&] { reading(typed(8, false, {0}), "NA", options); },
              refuses("--missing: `-1` is outside"));
}

TEST(Tables, LoseNoRowInSilence) {
  const std::vector<Refused> cases = {
      {"team,pay\nred,1\n#blue,unknown\ngreen,2\n", "d:3"},
      {"team,pay\nred,1\n#SPILL!,#SPILL!\ngreen,2\n", "d:3"},
      {"pay\n1\n#SPILL!\n2\n", "d:3"},
      {"team,pay\nred,1\nred Total,1\n", "d:3: input `x`: this row seems to hold totals"},
  };
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { reading(ints({0}), each.text, {}, "pay"); }, refuses(each.message))
        << each.text;
  }
  EXPECT_THAT(reading(ints({0}), "Wages\nteam,pay\nred,1\n# a note\n", {}, "pay"),
              gives({1}, "not taken as data: lines 1 (`Wages`) and 4 (`# a note`)"));
  EXPECT_THAT(
      reading(ints({0}), "note,\"the \"\"net\"\" pay\"\na;b;c,1\nd;e;f,2\n", {}, "the \"net\" pay"),
      gives({1, 2}));
  EXPECT_THAT(reading(ints({0, 2}), "1:2\n3:4\n", {.delimiter = ':'}), gives({1, 2, 3, 4}));
}

TEST(Tables, FromPandasShowTheirHeaderAndIndex) {
  EXPECT_THAT(reading(ints({2, 2}), "0,1\n5,6\n"), gives({0, 1, 5, 6}));
  EXPECT_THAT(reading(ints({0, 2}), "0,1\n5,6\n", {.hasHeader = false}), gives({0, 1, 5, 6}));
  EXPECT_THAT(reading(ints({0, 2}), "0,1\n5,6\n", {.hasHeader = true}), gives({5, 6}));
  EXPECT_THAT([] { reading(ints({0, 2}), "# a,b\n3,4\n5,6\n", {.hasHeader = true}); },
              refuses("the comment above may be the header"));
  for (const char* text : {",a,b\n0,5,6\n1,7,8\n", ",0,1\n0,5,6\n1,7,8\n"}) {
    EXPECT_THAT(reading(ints({0, 2}), text), gives({5, 6, 7, 8}, "column 1 has no heading"));
    EXPECT_THAT([&] { reading(ints({0, 3}), text); }, refuses("column 1 has no heading"));
  }
}

TEST(Results, AreJsonThatReadsBackTheSame) {
  const auto json = [](const InputDeclaration& output, const Values& values) {
    return resultsToJson({"\"é\"\n", std::nullopt, 0, {}, {{output, values}}});
  };
  EXPECT_EQ(
      json(records(), {'a', 0, -26, 1, 2}),
      R"({"text": "\"é\"\n", "outputs": {"x": [{"name": "a", "net_pay": -0.1, "m": [1, 2]}]}})");
  const Values values = {
      0, 1, -1, port::Number{3} << 40, (port::Number{1} << 88) - 1, 123456789012345};
  const std::string text = json(reals({6}, 40), values);
  EXPECT_THAT(text, HasSubstr("[0.0, 0.000000000001, -0.000000000001, 3.0, "));
  EXPECT_EQ(
      fromJson(reals({6}, 40), text.substr(text.rfind('{'), text.size() - text.rfind('{') - 1)),
      values);
}

}  // namespace
}  // namespace secc::runtime
