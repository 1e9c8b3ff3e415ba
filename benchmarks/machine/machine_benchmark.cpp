// Prints Markdown tables of the runtime's speed on one thread, beside GMP's in the same run.

#include <algorithm>
#include <ctime>
#include <exception>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include "backend/assembler/assembler.h"
#include "backend/codegen/emit_ceal.h"
#include "runtime/crypto/paillier.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "runtime/machine/machine.h"
#include "runtime/oracle/oracle.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

using Numbers = std::vector<mpz_class>;

constexpr int kRepeats = 5;

/// The least processor time of each job, in milliseconds. The jobs take turns, so that all meet the
/// same disturbances.
std::vector<double> bestTimes(const std::vector<std::function<void()>>& jobs) {
  std::vector<double> best(jobs.size(), std::numeric_limits<double>::infinity());
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (size_t job = 0; job < jobs.size(); ++job) {
      const std::clock_t start = std::clock();
      jobs[job]();
      const auto ticks = static_cast<double>(std::clock() - start);
      best[job] = std::min(best[job], 1e3 * ticks / CLOCKS_PER_SEC);
    }
  }
  return best;
}

struct Outcome {
  Value output;  ///< The last one.
  uint64_t steps = 0;
};

Outcome run(const Image& image, const Numbers& inputs = {}) {
  struct ListPort final : Port {
    ListPort(const Modulus& modulus, const Numbers& inputs) : modulus(modulus), inputs(inputs) {}
    Value read() override { return modulus.fromX(inputs.at(reads++)); }
    void write(const Value& value) override { output = value; }
    void echo() override { write(read()); }

    const Modulus& modulus;
    const Numbers& inputs;
    size_t reads = 0;
    Value output;
  } port(image.header.modulus, inputs);

  Machine machine(image);
  machine.run(port);
  return {port.output, machine.counts().total()};
}

void printEmbeddedG(const PrivateKey& key) {
  constexpr unsigned kCalls = 8;
  const PublicKey& publicKey = key.publicKey();
  const backend::Target target{publicKey.modulus(), {{key.signExponent(), key.encryptZero()}}};
  const Image image = assembler::assemble(backend::emitGBenchmark(target, kCalls), "G").image;

  // The first is x, and the second y.
  const Numbers inputs = key.encrypt(Numbers{3, 42});
  const mpz_class& square = publicKey.modulusSquared();
  const mpz_class exponent = square - randomNonZeroBelow(publicKey.modulus());
  Outcome outcome;
  mpz_class power;
  const auto runG = [&] { outcome = run(image, inputs); };
  const auto runGmp = [&] {
    for (unsigned call = 0; call < kCalls; ++call) {
      mpz_powm(power.get_mpz_t(), inputs[0].get_mpz_t(), exponent.get_mpz_t(), square.get_mpz_t());
    }
  };
  const std::vector<double> times = bestTimes({runG, runGmp});

  ensure(key.decrypt(Numbers{image.header.modulus.x(outcome.output)})[0] == 42, "G(3, 42) is 42");
  std::cout << "| " << publicKey.bits() << " | " << outcome.steps / kCalls << " | "
            << times[0] / kCalls << " | " << times[1] / kCalls << " | " << times[0] / times[1]
            << " |\n";
}

/// Sums a table through a self-modifying load, again and again, as compiled loops do. The sum goes
/// past 64 bits.
constexpr const char* kOpenProgram = R"(
again: left; size left
       pointer; start pointer
loop:  load; pointer load
load:  0 Z; Z sum; Z
       one pointer
       one left done
       Z Z loop
done:  one passes finish
       Z Z again
finish: sum (-1) (-1)
. Z:0 one:1 left:0 size:-8 pointer:0 start:table passes:500000 sum:0
. table: 1 (-2) 3 (-4) 5 (-6) 7 4611686018427387900
)";

void printOpenSpeed(const PublicKey& key) {
  const std::string source = ".pragma N=" + key.modulus().get_str() + kOpenProgram;
  const Image image = assembler::assemble(source, "open").image;
  Outcome outcome;
  const double time = bestTimes({[&] { outcome = run(image); }}).front();

  ensure(image.header.modulus.t(outcome.output) == mpz_class(500'000) << 62, "the sum is right");
  std::cout << "Open instructions with a " << key.bits()
            << "-bit N: " << static_cast<uint64_t>(static_cast<double>(outcome.steps) / time / 1e3)
            << " million a second.\n";
}

void printKeyOperations(const PrivateKey& key) {
  constexpr size_t kBatch = 512;
  constexpr unsigned kValueBits = 17;
  const Numbers plaintexts(kBatch, 1);
  const Numbers ciphertexts = key.encrypt(plaintexts);
  Batch batch;
  for (uint32_t index = 0; index < 2 * kBatch; index += 2) {
    batch.operands.resize(index + 2, {ciphertexts[index / 2], port::Bound::below(kValueBits)});
    batch.requests.emplace_back(Selection{index, {{{index + 1}, {}}}});
  }
  const std::unique_ptr<Oracle> oracle = makeLocalOracle(key);

  std::cout << "| " << key.publicKey().bits() << " |";
  for (const double time :
       bestTimes({[&] { key.publicKey().encrypt(plaintexts); }, [&] { key.encrypt(plaintexts); },
                  [&] { key.decrypt(ciphertexts); }, [&] { oracle->answer(batch); }})) {
    std::cout << ' ' << time / kBatch << " |";
  }
  std::cout << '\n';
}

void printAll() {
  const ThreadLimit oneThread(1);
  const std::vector<PrivateKey> keys = {PrivateKey::generate(1024), PrivateKey::generate(2048)};
  std::cout << std::fixed << std::setprecision(2)
            << "| Bits | Instructions in an embedded G | Embedded G (ms) "
               "| `mpz_powm`, exponent as long as N² (ms) | Ratio |\n"
               "| --- | --- | --- | --- | --- |\n";
  for (const PrivateKey& key : keys) printEmbeddedG(key);

  std::cout << "\n| Bits | Encrypt, public key (ms) | Encrypt, secret key (ms) | Decrypt (ms) "
               "| Blind G in a batch, both parties (ms) |\n"
               "| --- | --- | --- | --- | --- |\n";
  for (const PrivateKey& key : keys) printKeyOperations(key);

  std::cout << '\n';
  printOpenSpeed(keys.back().publicKey());
}

}  // namespace
}  // namespace secc::runtime

int main() {
  try {
    secc::runtime::printAll();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "machine_benchmark: " << error.what() << '\n';
    return 1;
  }
}
