#include <gtest/gtest.h>

#include "tests/runtime/data/reading.h"

// Tables as R, pandas, spreadsheets and databases save them.
namespace secc::runtime {
namespace {

InputDeclaration sales() {
  return records({named("name", texts({2})), named("units", ints()), named("price", reals({}))});
}

void expectRefusals(const InputDeclaration& input, const std::vector<Refused>& cases,
                    const std::optional<std::string>& column = std::nullopt) {
  for (const Refused& each : cases) {
    EXPECT_THAT([&] { reading(input, each.text, {}, column); }, refuses(each.message)) << each.text;
  }
}

TEST(SavedTables, OfOneColumnAllReadAlike) {
  for (const char* text :
       {"\"x\"\n\"1\" 5\n\"2\" 6\n", "\"v\"\n\"3\" 5\n\"9\" 6\n", "x\n1 5\n2 6\n",
        "v\n1\t5\n2\t6\n", "\"\",\"x\"\n\"1\",5\n\"2\",6\n", "\"v\"\n\"1\",5\n\"2\",6\n",
        ",0\n0,5\n1,6\n", "id,X\n7,5\n8,6\n", "id;x (EUR)\n7;5\n8;6\n", "Title\nx\n5\n6\n",
        "A title\n\"\"\nv\n5\n6\n", "# x\n5.000000000000000000e+00\n6.000000000000000000e+00\n",
        R"({"0": 5, "1": 6})"}) {
    EXPECT_EQ(reading(ints({0}), text).values, Values({5, 6})) << text;
  }
  EXPECT_THAT(reading(ints({0}), "\"x\"\n1e+05\n123456\n-1.2e+07\n"),
              gives({100000, 123456, -12000000}));
  EXPECT_EQ(reading(texts({0, 3}), "\"x\"\n\"1\" \"a b\"\n").values, Values({'a', ' ', 'b'}));
}

TEST(SavedTables, OfRecordsAllReadAlike) {
  InputDeclaration input = sales();
  input.fields[1].label = "How many?";
  const Values both = {'A', 0, 1, 640, 'B', 'o', 2, 640};
  for (const char* text :
       {R"("name" "units" "price" "city"
"1" "A" 1 2.5 "L A"
"2" "Bo" 2 2.5 "Y"
)",
        "name\tunits\tprice\n1\tA\t1\t2.5\n2\tBo\t2\t2.5\n",
        "Name,Units [kg],Price (EUR)\nA,1,2.5\nBo,2,2.5\n",
        "name,how many?,price,price (old)\nA,1,2.5,9\nBo,2,2.5,9\n",
        "{\"name\":\"A\",\"units\":1,\"price\":2.5}\n{\"name\":\"Bo\",\"units\":2,\"price\":2.5}\n",
        R"({"name":{"0":"A","4":"Bo"},"units":{"0":1,"4":2},"price":{"0":2.5,"4":2.5}})",
        R"j({"name":["A","Bo"],"units":[1,2],"Price (EUR)":[2.5,2.5]})j",
        R"({"0":{"name":"A","units":1,"price":2.5},"1":{"name":"Bo","units":2,"price":2.5}})"}) {
    EXPECT_THAT(reading(input, text), gives(both)) << text;
  }
  EXPECT_THAT(reading(input, R"({"name":"A","units":1,"price":2.5})"), gives({'A', 0, 1, 640}));
  EXPECT_THAT(reading(ints({0, 2}), "[1,2]\n[3,4]\n"), gives({1, 2, 3, 4}));
  expectRefusals(
      input,
      {{"name,units,price (EUR),price (USD)\nA,1,2,3\n", "more than one column"},
       {R"({"name":{"0":"A"},"units":{"1":1}})", "do not have the same rows"},
       {R"({"columns":["name"],"index":[0],"data":[["A"]]})", "`orient=\"records\"`"},
       {"{\"name\":\"A\",\"units\":1,\"price\":2}\n{\"name\":\"B\",\"units\":0.5}", "d:2: input"},
       {"name,units,price\n\\N,1,2\n", "missing (`\\N`)"}});
}

TEST(SavedTables, NameEachDoubtAndItsOption) {
  expectRefusals(ints({0}),
                 {{"0\n5\n6\n7\n", "d:1: input `x`: `0` may be a header or data; --header"},
                  {"2021\n5\n6\n", "--header"},
                  {"x\n5\n\n6\n", "d:3: input `x`: this row is blank; --blank-rows skip"},
                  {"v\n\n6\n", "d:2: input `x`: this row is blank"},
                  {"85,000\n", "one number or several"},
                  {"750\n1 500\n", "one number or several"},
                  {"v\n1 500\n2 300\n", "one number or several"},
                  {"v\n3 5\n9 6\n", "--delimiter space"},
                  {"1 5\n2 6\n", "--delimiter space"},
                  {"x\n1.23457e+08\n", "rounded"},
                  {"x\n1E+05\n", "rounded"}});
  expectRefusals(ints({0, 3}),
                 {{"2021,2022,2023\n5,6,7\n", "d:1: input `x`: `2021,2022,2023` may be a header"},
                  {"0,1,2\n5,6,7\n", "--header"},
                  {"\"1\",\"2\",\"3\"\n5,6,7\n", "--header"},
                  {"Q1,2021,2022\n5,6,7\n", "give --header yes"}});
  expectRefusals(reals(), {{"kwh\r\n1.5\r\n\r\n2.5\r\n", "--missing"},
                           {"\\N\n1.5\n2.5\n", "d:1: input `x`: a value is missing (`\\N`)"},
                           {"kwh\r\n1.500\r\n2.250\r\n750\r\n", "--decimal"},
                           {"1,5\r\n", "--decimal"},
                           {"1.234,5\n", "--decimal"},
                           {"kwh\n\"1,250.25\"\n", "has thousands separators"},
                           {"id;x\n1;1.250,25\n", "with --decimal ,"}});
}

TEST(SavedTables, TakeWhatTheOptionsSay) {
  EXPECT_THAT(reading(ints({0}), "0\n5\n", {.hasHeader = true}), gives({5}));
  EXPECT_THAT(reading(ints({0}), "0\n5\n", {.hasHeader = false}), gives({0, 5}));
  EXPECT_THAT(reading(ints({0, 2}), "Q1,2021\n5,6\n", {.hasHeader = true}), gives({5, 6}));
  EXPECT_THAT(reading(ints({0}), "1\n\n3\n", {.keepsBlankRows = false}), gives({1, 3}));
  EXPECT_THAT(reading(ints({2}), "1\n\n3\n"), gives({1, 3}, "line 2 (blank)"));
  EXPECT_THAT(reading(texts({0, 1}), "x\na\n\nb\n", {.keepsBlankRows = true}),
              gives({'a', 0, 'b'}));
  EXPECT_THAT([] { reading(ints({0, 2}), "1,2\n,\n3,4\n", {.missing = "0"}); },
              refuses("--blank-rows"));
  EXPECT_THAT(reading(ints({0, 2}), "1,2\n,\n3,4\n", {.missing = "0", .keepsBlankRows = true}),
              gives({1, 2, 0, 0, 3, 4}));
  EXPECT_THAT(reading(reals(), "1,5", {.decimalMark = ','}), gives({384}));
  EXPECT_THAT(reading(reals(), "1,5", {.decimalMark = '.'}), gives({256, 1280}));
  EXPECT_THAT(reading(reals(), "kwh\n1.500\n1.000,5\n750\n", {.decimalMark = ','}),
              gives({1500 * 256, 1000 * 256 + 128, 750 * 256}));
  EXPECT_THAT([] { reading(reals(), "1.500\n1.5\n", {.decimalMark = ','}); }, refuses("ambiguous"));
  EXPECT_THAT(reading(ints({0}), "x\n\"1,200\"\n", {.decimalMark = '.'}), gives({1200}));
  EXPECT_THAT(reading(reals(), "kwh\n\"1,250.25\"\n3.5\n", {.decimalMark = '.'}),
              gives({1250 * 256 + 64, 896}));
  EXPECT_THAT(reading(ints({0}), "85,000", {.delimiter = ','}), gives({85, 0}));
}

TEST(Totals, AreFoundByTheirArithmetic) {
  for (const std::string last : {",3,5.0,", "Ge,3,5,", "Total,3,,"}) {
    const std::string text = "name,units,price,city\nA,1,2.5,Leeds\nB,2,2.5,York\n" + last;
    EXPECT_THAT(
        [&] { reading(sales(), text); },
        refuses("d:4: input `x`: this row seems to hold totals of other rows; --totals yes"));
    EXPECT_THAT(reading(sales(), text, {.hasTotals = true}),
                gives({'A', 0, 1, 640, 'B', 0, 2, 640}, "not taken as data: line 4"));
  }
  expectRefusals(ints({0}),
                 {{"pay\n5\n7\n12\n", "d:4"},
                  {"who;pay\na;15\nb;7\nSumme;22\n", "d:4"},
                  {"who;pay;age\na;150;30\nb;75;40\nc;900;50\nSomme;1125;38\n", "d:5"},
                  {"who;pay;rate\na;15;0,33\nb;7;0,33\nc;1;0,33\nx;23;1,00\n", "d:5"},
                  {"team,who,pay\n,,22\nred,a,15\nred,b,7\n", "d:2"},
                  {"team,pay\nrot,1\nrot,2\nrot Ergebnis,3\nblau,4\n", "d:4"}},
                 "pay");
  const char* const pivot = "t,x\na,1\na,2\na Total,3\nb,4\nb Total,4\nGrand Total,7\n";
  EXPECT_EQ(reading(ints({0}), pivot, {.hasTotals = true}).values, Values({1, 2, 4}));
  EXPECT_THAT(reading(ints({0}), "5\n7\n12\n", {.hasTotals = false}), gives({5, 7, 12}));
}

TEST(Totals, AreNotFoundInOrdinaryData) {
  for (const char* text : {"firm,pay\nShell,5\nTotal,9\n", "id,pay\n1,10\n2,20\n3,30\n",
                           "pay\n1\n1\n2\n", "pay\n30\n20\n10\n", "pay\n5\n7\n12\n9\n",
                           "age,pay\n31,5\n45,7\n29,12\n", "pay,note\n5,a\n5,\n"}) {
    EXPECT_NO_THROW(reading(ints({0}), text, {}, "pay")) << text;
  }
}

TEST(Enums, TakeTheNamesOfTheirConstants) {
  InputDeclaration input = ints({0});
  input.choices = {{"RED", 1}, {"NA", 2, "Not asked"}, {"up", 3}, {"UP", 4}};
  EXPECT_EQ(fromSet(input, "red,Na,not asked,UP,up,7"), Values({1, 2, 2, 4, 3, 7}));
  for (const char* text : {"red\nNA\n", "x\nRed\n2\n", "id,x\n5,red\n6,na\n", R"(["red", "NA"])"}) {
    EXPECT_THAT(reading(input, text), gives({1, 2})) << text;
  }
  expectRefusals(input,
                 {{"x\nUp\n", "`Up` is not one of `RED`, `NA`"}, {"rde\nred\n", "--header"}});
  EXPECT_THAT(reading(typed(1, false, {0}), "yes\nno\n"), gives({1, 0}));
  EXPECT_THAT(reading(typed(1, false, {0, 2}), "yes,no\n0,1\n"), gives({0, 1}));
}

TEST(Set, DoesNotSplitOneNumber) {
  for (const char* text : {"85,000", "1,500", "120,000", "1,234,567"}) {
    EXPECT_THAT([&] { fromSet(ints({0}), text); }, refuses("one number or several")) << text;
  }
  EXPECT_EQ(fromSet(ints({0}), "300,520"), Values({300, 520}));
  EXPECT_EQ(fromSet(ints({0}), "1, 500"), Values({1, 500}));
  EXPECT_EQ(fromSet(ints({2}), "1,500"), Values({1, 500}));
}

TEST(SavedTables, MayHaveNoRows) {
  for (const char* text : {"", "name,units,price\n"}) {
    EXPECT_THAT(reading(sales(), text), gives({}, "has no rows"));
  }
  EXPECT_THAT(reading(sales(), "[]"), gives({}));
  EXPECT_THAT(reading(ints({0}), "id,x\n"), gives({}, "has no rows"));
  EXPECT_THAT([] { reading(ints({2}), "x\n"); }, refuses("needs 2 values"));
}

TEST(OtherFiles, AreNamedForWhatTheyAre) {
  expectRefusals(ints({0}), {{"\x1f\x8b\x08", "compressed with gzip"},
                             {"+---+\n| x |\n+---+\n| 1 |\n+---+\n", "as a SQL shell prints it"},
                             {" x \n---\n 1\n(1 row)\n", "as a SQL shell prints it"},
                             {"id  x\n--  -\n1   5\n", "as a SQL shell prints it"},
                             {"┌───┐\n│ x │\n", "as a SQL shell prints it"}});
}

TEST(Tables, OverTheLimitAreRefusedBeforeAnyValueIsTaken) {
  std::string text = "x\n";
  for (int row = 0; row < 20; ++row) text += "a\n";
  EXPECT_THAT(
      [&] { reading(texts({0, 1 << 20}), "x\n" + std::string(1 << 21, 'a') + text.substr(1)); },
      refuses("d:18: input `x` has more than the limit"));
}

}  // namespace
}  // namespace secc::runtime
