#include "tests/backend/codegen/harness.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include "backend/assembler/assembler.h"
#include "backend/codegen/emit_ceal.h"
#include "runtime/host/run_program.h"
#include "stdlib/library.h"
#include "support/error.h"

namespace secc::testing {
namespace {

constexpr uint64_t kMaxSteps = 500'000'000;

// The formats 516 and 517 are a signed 64-bit value, open and private.
constexpr const char* kPrelude = R"(
declare i1 @secc.input.i1(i32, i1)
declare i8 @secc.input.i8(i32, i1)
declare i32 @secc.input.i32(i32, i1)
declare i64 @secc.input.i64(i32, i1)
declare cipher @secc.private_input(i32)
declare ptr @secc.allocate(i64)
declare void @secc.clear(ptr, i64)
declare void @secc.print(i32)
declare void @secc.output.i64(i32, i64)
declare void @secc.output.c(i32, cipher)
declare void @secc.exit(i32)
declare void @secc.fault(i1, i32)
declare void @secc.private_fault(cipher, i32)
declare cipher @secc.constant(i256)
declare cipher @secc.lift(i64)
declare cipher @secc.add(cipher, cipher)
declare cipher @secc.subtract(cipher, cipher)
declare cipher @secc.scale.i8(cipher, i8)
declare cipher @secc.scale.i64(cipher, i64)
declare cipher @secc.scale.i256(cipher, i256)
declare {cipher} @secc.select.1(i32, cipher, cipher)
declare {cipher, cipher, cipher} @secc.select.3(i32, cipher, cipher, cipher, cipher)
define void @show(i64 %x) {
  call void @secc.print(i32 0)
  call void @secc.output.i64(i32 516, i64 %x)
  ret void
}
define void @reveal(cipher %x) {
  call void @secc.print(i32 0)
  call void @secc.output.c(i32 517, cipher %x)
  ret void
}
)";

int64_t lowBits(const mpz_class& number) {
  const mpz_class low = number & ((mpz_class(1) << 64) - 1);
  return static_cast<int64_t>(low.get_ui());
}

/// Both sides of the port, for both kinds of run.
class Host : public port::PlainHost, public runtime::InputSource, public runtime::RecordSink {
 public:
  Host(const Manifest& manifest, const std::vector<Input>& inputs)
      : manifest_(manifest), inputs_(inputs) {}

  port::Number read() override {
    const Input& input = inputs_.at(taken_++);
    return input.isUnsigned ? port::Number{static_cast<uint64_t>(input.value)} : input.value;
  }

  bool feed(runtime::InputSink& sink) override {
    if (taken_ == inputs_.size()) return false;
    const Input& input = inputs_[taken_++];
    if (input.isPrivate) {
      const mpz_class number(input.value);
      sink.addCiphertext(key().encrypt({&number, 1})[0], 64);
    } else {
      sink.addOpen(input.value);
    }
    return true;
  }

  void print(uint64_t /*site*/) override {}
  void value(port::Number value) override { outcome.values.push_back(static_cast<int64_t>(value)); }

  void add(runtime::Record record) override {
    using runtime::RecordKind;
    const auto& [kind, operand, item] = std::tie(record.kind, record.operand, record.item);
    const mpz_class number = item.isCiphertext ? key().decrypt({&item.number, 1})[0] : item.number;
    if (kind == RecordKind::Value) value(lowBits(number));
    if (kind == RecordKind::Fault || (kind == RecordKind::PrivateFault && number != 0))
      fault(operand);
    if (kind == RecordKind::Exit) exit(operand);
  }

  void fault(uint64_t site) override {
    if (!outcome.fault) outcome.fault = manifest_.faults.at(site).message;
  }

  void exit(int64_t status) override {
    if (!outcome.fault) outcome.status = status;
  }

  Outcome outcome;

 private:
  const Manifest& manifest_;
  const std::vector<Input>& inputs_;
  size_t taken_ = 0;
};

}  // namespace

std::string substitute(const std::string& text, const std::string& name, const std::string& value) {
  std::string result;
  size_t from = 0;
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, from)) {
    result.append(text, from, at - from).append(value);
    from = at + name.size();
  }
  return result.append(text, from);
}

ir::Program parse(const std::string& text) {
  ir::Program program;
  llvm::SMDiagnostic error;
  program.module = llvm::parseAssemblyString(
      substitute(kPrelude + text, "cipher", "ptr addrspace(1)"), error, *program.context);
  if (program.module == nullptr) {
    throw Error(error.getMessage().str() + " in: " + error.getLineContents().str());
  }
  ensure(!llvm::verifyModule(*program.module, &llvm::errs()), "a test's IR is valid");
  program.manifest.inputs = {{"signed", true, 64, true, {}}, {"unsigned", true, 64, false, {}}};
  program.manifest.prints = {{{"test.sc", 7, 3}, "%ld"}};
  program.manifest.faults = {{{}, "site 0"}, {{}, "site 1"}, {{}, "site 2"}};
  return program;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  for (const int64_t value : outcome.values) stream << value << ' ';
  return stream << "(" << outcome.fault.value_or("no fault") << ", status " << outcome.status
                << ", " << outcome.gCalls << " G calls, " << outcome.signTests << " sign tests)";
}

const runtime::PrivateKey& key() {
  static const runtime::PrivateKey smallest = runtime::PrivateKey::generate(runtime::kMinKeyBits);
  return smallest;
}

std::string emit(ir::Program& program, Mode mode) {
  static const backend::EmbeddedG embedded{key().signExponent(), key().encryptZero()};
  backend::Target target{key().publicKey().modulus(), std::nullopt};
  if (mode == Mode::Embedded) target.embeddedG = embedded;
  Diagnostics sources;
  sources.addSource("src/test.sc", "int main(void) {\n\tint caf\xe9 = G(x, y);\r\n}\n");
  return backend::emitCeal(program, target, sources);
}

runtime::Image assemble(ir::Program& program, Mode mode) {
  assembler::Options options;
  options.wantedSymbols = {kGCallCounterLabel, kSignTestCounterLabel};
  assembler::Assembly assembly = assembler::assemble(emit(program, mode), "test.sca", options);
  if (program.manifest.protection == Protection::Embedded) {
    program.manifest.gCallCounter = assembly.symbols.at(kGCallCounterLabel).small();
    program.manifest.signTestCounter = assembly.symbols.at(kSignTestCounterLabel).small();
  }
  return std::move(assembly.image);
}

Outcome evaluate(ir::Program& program, const std::vector<Input>& inputs,
                 backend::CostByLine* costs) {
  Host host(program.manifest, inputs);
  const backend::CostByLine byLine = backend::evaluate(program, host, kMaxSteps);
  for (const auto& [line, cost] : byLine) {
    host.outcome.gCalls += cost.gCalls;
    host.outcome.signTests += cost.signTests;
  }
  if (costs != nullptr) *costs = byLine;
  return host.outcome;
}

Outcome execute(ir::Program& program, const std::vector<Input>& inputs, Mode mode,
                uint64_t* instructions) {
  const runtime::Image image = assemble(program, mode);
  Host host(program.manifest, inputs);
  const auto oracle =
      program.manifest.protection == Protection::Oracle ? runtime::makeLocalOracle(key()) : nullptr;
  runtime::RunOptions options;
  options.oracle = [&] { return oracle.get(); };
  options.tellsEachFault = true;
  options.maxSteps = kMaxSteps;
  const runtime::RunCounts counts =
      runtime::runProgram(image, program.manifest, host, host, options);
  host.outcome.gCalls = counts.gCalls;
  host.outcome.signTests = counts.signTests;
  if (instructions != nullptr) *instructions = counts.instructions.total();
  return host.outcome;
}

}  // namespace secc::testing
