#include <algorithm>

#include "driver/api/steps.h"
#include "runtime/host/input_stream.h"
#include "support/numbers.h"

namespace secc::api {
namespace {

/// Finds how wide the values of a run get where more than their residue matters: in the tests of
/// jumps, which an embedded G decrypts for, and in results.
class WidthMeter final : public runtime::RecordSink {
 public:
  explicit WidthMeter(const runtime::PrivateKey& key) : key_(key) {}

  void add(runtime::Record record) override {
    const runtime::PortItem& item = record.item;
    if (record.kind != runtime::RecordKind::Value) return;
    note(item.isCiphertext ? key_.decrypt(std::span(&item.number, 1)).front() : item.number);
  }

  void note(const mpz_class& value) { widest_ = std::max<unsigned>(widest_, bitLength(value)); }
  unsigned widest() const { return widest_; }

 private:
  const runtime::PrivateKey& key_;
  unsigned widest_ = 0;
};

}  // namespace

// The machine takes the same steps on the same values under every key that has room for them.
void checkValuesFit(Program& program, const runtime::Inputs& inputs, unsigned bits,
                    const MachineControls& controls) {
  const runtime::PrivateKey key = runtime::PrivateKey::generate(runtime::kMinKeyBits);
  const runtime::Image image = toImage(program, targetOf(key));
  WidthMeter meter(key);
  runtime::RunOptions run;
  run.cells = runtime::Cells::Ciphertexts;
  run.tellsEachFault = true;
  run.maxSteps = controls.maxSteps;
  run.cancel = controls.cancel;
  run.oracle = []() -> runtime::Oracle* { return nullptr; };
  run.trace = [](const auto&... /*addresses*/) {};
  run.traceTest = [&](const mpz_class& value) { meter.note(value); };
  const auto encrypt = [&](std::span<const mpz_class> values) { return key.encrypt(values); };
  runtime::InputStream stream(
      inputs, {.encrypt = encrypt, .cells = run.cells, .progress = [](uint64_t /*done*/) {}});
  runtime::runProgram(image, program.code.manifest, stream, meter, run);
  const unsigned needed =
      std::min(meter.widest() + runtime::kKeyHeadroomBits, runtime::kMinKeyBits);
  if (bits >= needed) return;
  throw KeyTooShort("a key of " + std::to_string(bits) +
                    " bits has no room for the values of this run, which needs " +
                    std::to_string(needed) + " bits");
}

}  // namespace secc::api
