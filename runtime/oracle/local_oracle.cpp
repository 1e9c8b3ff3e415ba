#include <algorithm>
#include <exception>
#include <iterator>
#include <mutex>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/trapdoor.h"
#include "runtime/oracle/oracle.h"
#include "runtime/oracle/protocol.h"

namespace secc::runtime {
namespace {

/// Encryptions of 0, each given out once. Idle threads keep a stock that grows with the use so far,
/// so that a short run wastes little and a long one seldom waits.
class ZeroStock {
 public:
  explicit ZeroStock(const Trapdoor& trapdoor) : trapdoor_(trapdoor) { restock(); }

  /// Fills `zeros` from the stock, and makes what is missing. Safe on any thread.
  void take(std::span<Limbs> zeros) {
    while (!tryTake(zeros)) addSome();
  }

  void restock() { idleWork_.resume(); }

 private:
  static constexpr size_t kFirstStock = 16;
  static constexpr size_t kFullStock = 1024;

  bool tryTake(std::span<Limbs> zeros) {
    const std::lock_guard lock(mutex_);
    if (stock_.size() < zeros.size()) return false;
    for (Limbs& zero : zeros) {
      zero = std::move(stock_.back());
      stock_.pop_back();
    }
    taken_ += zeros.size();
    return true;
  }

  void addSome() {
    std::vector<Limbs> zeros = trapdoor_.freshZeros(trapdoor_.lanes());
    const std::lock_guard lock(mutex_);
    std::ranges::move(zeros, std::back_inserter(stock_));
  }

  bool isLow() {
    const std::lock_guard lock(mutex_);
    return stock_.size() < std::min(kFullStock, kFirstStock + taken_ / 4);
  }

  bool addSomeIfLow() noexcept {
    try {
      if (!isLow()) return false;
      addSome();
      return true;
    } catch (const std::exception&) {
      return false;  // `take` will meet the same failure, where it can be reported.
    }
  }

  const Trapdoor& trapdoor_;
  std::mutex mutex_;
  std::vector<Limbs> stock_;
  size_t taken_ = 0;
  IdleWork idleWork_{[this] { return addSomeIfLow(); }};  ///< Last, so that it stops first.
};

/// A batch as flat lists.
struct FlatBatch {
  struct Source {
    size_t test = 0;
    mp_limb_t SecretSign::* wanted = nullptr;
  };

  explicit FlatBatch(std::span<const Selection> batch) {
    for (const Selection& selection : batch) {
      add(selection.ifPositive, &SecretSign::isPositive);
      add(selection.ifNegative, &SecretSign::isNegative);
      tested.push_back(selection.tested);
    }
  }

  void add(const std::vector<mpz_class>& more, mp_limb_t SecretSign::* wanted) {
    values.insert(values.end(), more.begin(), more.end());
    sources.resize(values.size(), {tested.size(), wanted});
  }

  std::vector<mpz_class> tested;
  std::vector<mpz_class> values;
  std::vector<Source> sources;  ///< For each value, the sign that selects it.
};

class LocalOracle final : public Oracle {
 public:
  LocalOracle(PrivateKey key, const std::atomic<bool>* cancel)
      : key_(std::move(key)), cancel_(cancel), stock_(key_.trapdoor()) {}

  std::vector<mpz_class> answer(std::span<const Selection> batch) override {
    FlatBatch flat(batch);
    const PublicKey& publicKey = key_.publicKey();
    if (!publicKey.areCiphertexts(flat.tested) || !publicKey.areCiphertexts(flat.values)) {
      throw wire::Malformed("a request holds a number that is not a ciphertext");
    }

    std::vector<SecretSign> signs(flat.tested.size());
    std::vector<Limbs> zeros(flat.values.size());
    exponentiate(flat.tested, signs, zeros);

    constexpr size_t kSelectionsAtOnce = 8;
    const auto select = [&](size_t index) {
      const FlatBatch::Source& source = flat.sources[index];
      mpz_class& value = flat.values[index];
      value = key_.trapdoor().select(signs[source.test].*source.wanted, value, zeros[index]);
    };
    parallelFor(zeros.size(), select, kSelectionsAtOnce);
    stock_.restock();
    return std::move(flat.values);
  }

 private:
  /// One loop over both kinds of work, so that even a lone selection keeps two threads busy.
  void exponentiate(std::span<const mpz_class> tested, std::span<SecretSign> signs,
                    std::span<Limbs> zeros) {
    const size_t lanes = key_.trapdoor().lanes();
    const size_t signSlices = sliceCount(signs.size(), lanes);
    parallelFor(signSlices + sliceCount(zeros.size(), lanes), [&](size_t index) {
      throwIfCancelled(cancel_);
      if (index < signSlices) {
        const Slice slice = sliceAt(index, signs.size(), lanes);
        std::ranges::copy(key_.trapdoor().signs(slice.of(tested)), slice.of(signs).begin());
      } else {
        stock_.take(sliceAt(index - signSlices, zeros.size(), lanes).of(zeros));
      }
    });
  }

  PrivateKey key_;
  const std::atomic<bool>* cancel_;
  ZeroStock stock_;
};

}  // namespace

std::unique_ptr<Oracle> makeLocalOracle(const PrivateKey& key, const std::atomic<bool>* cancel) {
  return std::make_unique<LocalOracle>(key, cancel);
}

}  // namespace secc::runtime
