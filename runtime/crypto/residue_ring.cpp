#include "runtime/crypto/residue_ring.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/lane_ring.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// Room for the product of two digits and a carry.
using Scratch = std::array<mp_limb_t, 2 * ResidueRing::kMaxBits / GMP_NUMB_BITS + 1>;

constexpr size_t kNumbersInSlice = 64;

void storeDigit(mp_limb_t* digit, mp_size_t size, const mpz_class& number) {
  const size_t used = mpz_size(number.get_mpz_t());
  std::fill(std::copy_n(mpz_limbs_read(number.get_mpz_t()), used, digit), digit + size, 0);
}

}  // namespace

/// Made on first use, which takes as long as some hundred conversions.
struct ResidueRing::Lanes {
  std::once_flag isMade;
  std::optional<LaneRing> ring;
  Residues shift;
};

ResidueRing::ResidueRing(const mpz_class& modulus)
    : modulus_(modulus),
      size_(static_cast<mp_size_t>(mpz_size(modulus.get_mpz_t()))),
      isOdd_(mpz_odd_p(modulus.get_mpz_t())),
      reducer_(isOdd_ ? negatedInverse(*modulusLimbs()) : 0),
      radixBits_(isOdd_ ? size_ * GMP_NUMB_BITS : 0) {
  ensure(modulus >= 2 && bitLength(modulus) <= kMaxBits, "a ring's modulus is in range");
  one_ = fromX(1);
  radixInverse_ = fromDigits(1, 0);
  if (isOdd_ && bitLength(modulus) <= kMaxRootBits) lanes_ = std::make_shared<Lanes>();
}

mpz_class ResidueRing::low(const Residue& x) const {
  return toNumber({x.limbs_.get(), x.limbs_.get() + size_});
}

mpz_class ResidueRing::high(const Residue& x) const {
  return toNumber({x.limbs_.get() + size_, x.limbs_.get() + 2 * size_});
}

Residue ResidueRing::fromDigits(const mpz_class& low, const mpz_class& high) const {
  Residue result(2 * size_);
  storeDigit(result.limbs_.get(), size_, low);
  storeDigit(result.limbs_.get() + size_, size_, high);
  return result;
}

Residue ResidueRing::fromX(const mpz_class& x) const {
  mpz_class high = x << radixBits_;
  mpz_class low;
  mpz_fdiv_qr(high.get_mpz_t(), low.get_mpz_t(), high.get_mpz_t(), modulus_.get_mpz_t());
  high %= modulus_;
  return fromDigits(low, high);
}

std::vector<Residue> ResidueRing::fromX(std::span<const mpz_class> numbers) const {
  std::vector<Residue> residues(numbers.size());
  if (numbers.size() < kNumbersInSlice || !lanes_ || chosenKernel().lanes == 1) {
    const auto convert = [&](size_t index) { residues[index] = fromX(numbers[index]); };
    parallelFor(numbers.size(), convert, kNumbersInSlice);
    return residues;
  }
  std::call_once(lanes_->isMade, [&] {
    lanes_->ring.emplace(chosenKernel(), std::vector{SquareModulus(toLimbs(modulus_))});
    lanes_->shift = lanes_->ring->shiftBy(radixBits_);
  });
  const LaneRing& ring = lanes_->ring.value();
  const auto convertVector = [&](size_t vector) {
    const Slice slice = sliceAt(vector, numbers.size(), ring.lanes());
    std::vector<Limbs> group;
    for (const mpz_class& number : slice.of(numbers)) group.push_back(toLimbs(number));
    const Residues digits = ring.enterTimes(group, lanes_->shift);
    for (size_t lane = 0; lane < slice.size; ++lane) {
      auto [low, high] = ring.digitsAt(digits, lane);
      mpn_add_1(high.data(), high.data(), size_ + 1, takeModulusOff(low.data(), low.back()));
      takeModulusOff(high.data(), high.back());
      Residue& residue = residues[slice.first + lane] = Residue(2 * size_);
      std::copy_n(high.begin(), size_, std::copy_n(low.begin(), size_, residue.limbs_.get()));
    }
  };
  parallelFor(sliceCount(numbers.size(), ring.lanes()), convertVector,
              kNumbersInSlice / ring.lanes());
  return residues;
}

mpz_class ResidueRing::toX(const Residue& residue) const {
  const Residue x = multiply(residue, radixInverse_);
  return low(x) + high(x) * modulus_;
}

std::string_view ResidueRing::bytesOf(const Residue& x) const {
  return {reinterpret_cast<const char*>(x.limbs_.get()), 2 * size_ * sizeof(mp_limb_t)};
}

Residue ResidueRing::fromBytes(std::string_view bytes) const {
  ensure(bytes.size() == bytesOf(one_).size(), "a residue has the size of its ring's");
  Residue result(2 * size_);
  std::ranges::copy(bytes, reinterpret_cast<char*>(result.limbs_.get()));
  return result;
}

mpz_class ResidueRing::openPart(const Residue& x) const {
  return high(multiply(x, radixInverse_));
}

Residue ResidueRing::copy(const Residue& residue) const {
  Residue result(2 * size_);
  std::copy_n(residue.limbs_.get(), 2 * size_, result.limbs_.get());
  return result;
}

bool ResidueRing::differByOpen(const Residue& x, const Residue& y) const {
  return mpn_cmp(x.limbs_.get(), y.limbs_.get(), size_) == 0;
}

Residue ResidueRing::multiply(const Residue& x, const Residue& y) const {
  const mp_limb_t* a = x.limbs_.get();
  const mp_limb_t* c = y.limbs_.get();
  Scratch low;
  Scratch high;
  mpn_mul_n(high.data(), a, c + size_, size_);
  if (a == c) {
    high[2 * size_] = mpn_lshift(high.data(), high.data(), 2 * size_, 1);
    mpn_sqr(low.data(), a, size_);
  } else {
    mpn_mul_n(low.data(), a + size_, c, size_);
    high[2 * size_] = mpn_add_n(high.data(), high.data(), low.data(), 2 * size_);
    mpn_mul_n(low.data(), a, c, size_);
  }

  Residue result(2 * size_);
  if (isOdd_) {
    reduceOdd(result.limbs_.get(), low.data(), high.data());
  } else {
    reduceEven(result.limbs_.get(), low.data(), high.data());
  }
  return result;
}

/// result ← (number + m·N)/R for the m below R that makes it exact; returns the carry.
mp_limb_t ResidueRing::divideByRadix(mp_limb_t* result, mp_limb_t* number,
                                     mp_limb_t* multiples) const {
  const mp_limb_t* modulus = modulusLimbs();
  for (mp_size_t index = 0; index < size_; ++index) {
    multiples[index] = number[index] * reducer_;
    // The limb has just become zero, so it can hold this row's carry until the end.
    number[index] = mpn_addmul_1(number + index, modulus, size_, multiples[index]);
  }
  return mpn_add_n(result, number + size_, number, size_);
}

mp_limb_t ResidueRing::takeModulusOff(mp_limb_t* digit, mp_limb_t carry) const {
  mp_limb_t taken = 0;
  for (; carry != 0 || mpn_cmp(digit, modulusLimbs(), size_) >= 0; ++taken) {
    carry -= mpn_sub_n(digit, digit, modulusLimbs(), size_);
  }
  return taken;
}

void ResidueRing::reduceOdd(mp_limb_t* result, mp_limb_t* low, mp_limb_t* high) const {
  Scratch m;
  const mp_limb_t overflow = takeModulusOff(result, divideByRadix(result, low, m.data()));

  // The difference may wrap below zero, but by less than R, so the quotient never does.
  mpn_sub(high, high, 2 * size_ + 1, m.data(), size_);
  mp_limb_t* resultHigh = result + size_;
  mp_limb_t carry = divideByRadix(resultHigh, high, m.data()) + high[2 * size_];
  carry += mpn_add_1(resultHigh, resultHigh, size_, overflow);
  takeModulusOff(resultHigh, carry);
}

void ResidueRing::reduceEven(mp_limb_t* result, mp_limb_t* low, mp_limb_t* high) const {
  Scratch quotient;
  mpn_tdiv_qr(quotient.data(), result, 0, low, 2 * size_, modulusLimbs(), size_);
  mpn_add(high, high, 2 * size_ + 1, quotient.data(), size_ + 1);
  mpn_tdiv_qr(quotient.data(), result + size_, 0, high, 2 * size_ + 1, modulusLimbs(), size_);
}

// (a + b·N)·(1 + N·m) = a + (b + a·m)·N
Residue ResidueRing::addOpen(const Residue& x, const mpz_class& m) const {
  mpz_t a;
  mpz_t b;
  mpz_class sum;
  mpz_mul(sum.get_mpz_t(), mpz_roinit_n(a, x.limbs_.get(), size_), m.get_mpz_t());
  mpz_add(sum.get_mpz_t(), sum.get_mpz_t(), mpz_roinit_n(b, x.limbs_.get() + size_, size_));
  mpz_mod(sum.get_mpz_t(), sum.get_mpz_t(), modulus_.get_mpz_t());

  Residue result = copy(x);
  storeDigit(result.limbs_.get() + size_, size_, sum);
  return result;
}

// An inverse y modulo N leaves x·y = 1 + N·t, so y·(1 − N·t) is the inverse modulo N².
Residue ResidueRing::invert(const Residue& x) const {
  mpz_class digit = low(x);
  if (mpz_invert(digit.get_mpz_t(), digit.get_mpz_t(), modulus_.get_mpz_t()) == 0) {
    throw NotACiphertext();
  }
  const Residue y = fromDigits((digit << 2 * radixBits_) % modulus_, 0);
  return addOpen(y, -openPart(multiply(x, y)));
}

std::vector<Residue> ResidueRing::invertAll(std::span<const Residue* const> residues) const {
  std::vector<Residue> results;
  if (residues.empty()) return results;
  // First the products of the prefixes, which the inverses then replace from the back.
  results.push_back(copy(*residues.front()));
  for (const Residue* next : residues.subspan(1))
    results.push_back(multiply(results.back(), *next));

  Residue prefixInverse = invert(results.back());
  for (size_t index = residues.size() - 1; index > 0; --index) {
    results[index] = multiply(prefixInverse, results[index - 1]);
    prefixInverse = multiply(prefixInverse, *residues[index]);
  }
  results.front() = std::move(prefixInverse);
  return results;
}

}  // namespace secc::runtime
