#pragma once

#include <gmock/gmock.h>

#include "runtime/data/inputs.h"
#include "runtime/data/readers.h"
#include "support/encoding.h"
#include "tests/runtime/refusal.h"

/// Inputs called `x`, and what some data gives them.
namespace secc::runtime {

using Values = std::vector<port::Number>;
inline InputDeclaration typed(unsigned bits, bool isSigned, std::vector<uint64_t> shape = {}) {
  return {"x", true, bits, isSigned, std::move(shape)};
}

inline InputDeclaration ints(std::vector<uint64_t> shape = {}) {
  return typed(32, true, std::move(shape));
}

inline Values fromSet(const InputDeclaration& input, const std::string& text) {
  Inputs inputs({input});
  inputs.set("x=" + text);
  return inputs.given(0)->values;
}

inline Values fromJson(const InputDeclaration& input, const std::string& text) {
  Inputs inputs({input});
  readJsonInputs({decodeText(text, "d.json").text, "d.json"}, std::nullopt, inputs);
  inputs.requireAll();
  return inputs.given(0)->values;
}

inline Values fromTable(const InputDeclaration& input, const std::string& bytes,
                        const std::optional<std::string>& column = std::nullopt) {
  Inputs inputs({input});
  readTableInput({decodeText(bytes, "d.csv").text, "d.csv"}, "x", column, inputs);
  return inputs.given(0)->values;
}

struct Refused {
  std::string text;
  std::string message;
};

/// With 8 bits after the point, so that 1 is 256.
inline InputDeclaration reals(std::vector<uint64_t> shape = {0}, unsigned precision = 8) {
  return {"x", true, 1 + kRealWholeBits + precision, true, std::move(shape), precision};
}

inline InputDeclaration texts(std::vector<uint64_t> shape) {
  return {"x", true, 8, true, std::move(shape), 0, true};
}

inline InputDeclaration named(const std::string& name, InputDeclaration field) {
  field.name = name;
  return field;
}

inline InputDeclaration records(std::vector<InputDeclaration> fields = {named("name", texts({2})),
                                                                        named("net_pay", reals({})),
                                                                        named("m", ints({2}))}) {
  return {"x", true, 0, false, {0}, 0, false, std::move(fields)};
}

struct Reading {
  Values values;
  std::vector<std::string> warnings;
};

inline Reading reading(const InputDeclaration& input, const std::string& bytes,
                       const ReadOptions& options = {},
                       const std::optional<std::string>& column = std::nullopt) {
  Inputs inputs({input});
  const auto [text, isGuessed] = decodeText(bytes, "d", options.encoding);
  const DataFile file{text, "d", options, isGuessed};
  text.starts_with('[') || text.starts_with('{') ? readJsonInputs(file, "x", inputs)
                                                 : readTableInput(file, "x", column, inputs);
  return {inputs.given(0)->values, inputs.warnings()};
}

inline auto gives(const Values& values) {
  return testing::FieldsAre(values, testing::IsEmpty());
}

inline auto gives(const Values& values, const std::string& warning) {
  return testing::FieldsAre(values, testing::ElementsAre(testing::HasSubstr(warning)));
}

}  // namespace secc::runtime
