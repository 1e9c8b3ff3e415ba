#pragma once

#include <deque>
#include <string>

#include "runtime/crypto/seed_stream.h"
#include "runtime/formats/declaration.h"
#include "runtime/host/run_program.h"
#include "support/numbers.h"
#include "tests/runtime/fixtures.h"

namespace secc::runtime {

using port::Tag;

inline constexpr port::ValueFormat kPrivate{.bits = 32, .isPrivate = true};
inline constexpr port::ValueFormat kOpen{.bits = 32};

inline const mpz_class& n() {
  return testKey().publicKey().modulus();
}

class CompiledProgram : public ProgramBuilder {
 public:
  CompiledProgram() : ProgramBuilder(n()) {}

  void record(Tag tag, int64_t field) {
    writeConstant(static_cast<int64_t>(tag));
    writeConstant(field);
  }

  void output(int64_t source, port::ValueFormat format = kPrivate) {
    record(Tag::Value, format.encode());
    write(source);
  }

  /// The answers replace the values.
  void select(int64_t tested, const std::vector<int64_t>& values, int64_t positiveCount) {
    record(Tag::Select, positiveCount);
    writeConstant(std::ssize(values) - positiveCount);
    write(tested);
    for (const int64_t value : values) write(value);
    for (const int64_t value : values) read(value);
  }

  Image exit() {
    record(Tag::Exit, 0);
    return finish();
  }
};

/// The world of one run.
struct Host final : InputSource, RecordSink {
  explicit Host(const Numbers& ciphertexts = {}) {
    for (const mpz_class& x : ciphertexts) inputs.push_back({x, true});
  }

  RunCounts run(const Image& image, Oracle* oracle = nullptr) {
    options.oracle = [=] { return oracle; };
    return runProgram(image, manifest, *this, *this, options);
  }

  bool feed(InputSink& sink) override {
    if (inputs.empty()) return false;
    const PortItem item = inputs.front();
    inputs.pop_front();
    item.isCiphertext ? sink.addCiphertext(item.number, 64) : sink.addOpen(narrow(item.number));
    return true;
  }

  void add(Record record) override {
    const PortItem& item = record.item;
    const std::string operand = std::to_string(record.operand);
    if (record.kind == RecordKind::Seed) {
      stream.emplace(toSeed(testKey().decrypt({&item.number, 1})[0]));
      return;
    }
    if (record.kind == RecordKind::Print) log += "print " + operand + ", ";
    if (record.kind == RecordKind::Value) {
      log += item.isCiphertext ? "private, " : item.number.get_str() + ", ";
    }
    if (record.kind == RecordKind::Fault) log += "fault " + operand;
    if (record.kind == RecordKind::PrivateFault) log += "maybe " + operand + ", ";
    if (record.kind == RecordKind::Exit) log += "exit " + operand;
    if (item.isCiphertext) results.push_back(item.number);
    if (item.bits != 0) {
      unsealed.push_back(
          unsignedValue(item.number - stream.value().takeNumber(item.bits), item.bits));
    }
  }

  Manifest manifest;
  RunOptions options;
  std::deque<PortItem> inputs;
  std::string log;
  Numbers results;
  std::optional<SeedStream> stream;
  Numbers unsealed;
};

}  // namespace secc::runtime
