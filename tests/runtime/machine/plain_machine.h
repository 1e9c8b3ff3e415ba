#pragma once

#include <gmpxx.h>

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "runtime/formats/image.h"
#include "runtime/machine/machine.h"
#include "support/error.h"

namespace secc::runtime {

/// The machine as it is specified, with no regard for speed: the measure for the fast one.
class PlainMachine {
 public:
  using Ts = std::pair<mpz_class, mpz_class>;

  explicit PlainMachine(const Image& image)
      : modulus_(image.header.modulus), n_(modulus_.n()), ip_(toTs(image.start())) {
    for (size_t index = 0; index < image.size(); ++index) {
      memory[toTs(image.addressOf(index))] = toTs(image.cell(index));
    }
  }

  /// Throws `RunError` at a fault, or if it needs more steps.
  void run(Port& port, uint64_t maxSteps) {
    do {
      if (counts.total() == maxSteps) throw RunError("too many steps");
      step(port);
    } while (ip_ != minusOne());
  }

  Ts toTs(const Value& value) const { return {modulus_.t(value), modulus_.s(value)}; }
  Value toValue(const Ts& value) const { return modulus_.fromParts(value.first, value.second); }

  std::map<Ts, Ts> memory;
  InstructionCounts counts;
  std::vector<std::array<Ts, 3>> trace;

 private:
  void step(Port& port) {
    const Ts a = at(ip_);
    const Ts b = at(successor(ip_));
    const Ts addressOfC = successor(successor(ip_));
    trace.push_back({ip_, a, b});

    bool jumps = true;
    if (a == minusOne() || b == minusOne()) {
      transfer(port, a, b);
      ++counts.io;
    } else {
      const int openOperands = (at(a).second == 0 ? 1 : 0) + (at(b).second == 0 ? 1 : 0);
      at(b) = subtract(at(b), at(a));
      ++(openOperands == 2 ? counts.open : openOperands == 1 ? counts.mixed : counts.secure);
      jumps = isLeq(at(b).first);
    }
    ip_ = jumps ? at(addressOfC) : successor(addressOfC);
  }

  void transfer(Port& port, const Ts& a, const Ts& b) {
    if (a == b) {
      port.echo();
    } else if (b == minusOne()) {
      port.write(toValue(at(a)));
    } else {
      Ts& target = at(b);
      target = toTs(port.read());
    }
  }

  Ts& at(const Ts& address) {
    const auto found = memory.find(address);
    if (found == memory.end()) throw RunError("no such cell");
    return found->second;
  }

  Ts minusOne() const { return {n_ - 1, 0}; }

  Ts successor(const Ts& address) const {
    const mpz_class t = address.first + 1;
    return {n_ == 0 ? t : mpz_class(t % n_), address.second};
  }

  bool isLeq(const mpz_class& t) const {
    if (n_ == 0) return t <= 0;
    const size_t h = mpz_sizeinbase(mpz_class(n_ - 1).get_mpz_t(), 2) - 1;
    return t == 0 || t >= mpz_class(1) << h;
  }

  Ts subtract(const Ts& b, const Ts& a) const {
    if (n_ == 0) {
      if (a.second != b.second) throw RunError("unequal tags");
      return {b.first - a.first, b.second};
    }
    const mpz_class square = n_ * n_;
    mpz_class x = 1 + n_ * a.first + a.second;
    mpz_invert(x.get_mpz_t(), x.get_mpz_t(), square.get_mpz_t());
    x = x * (1 + n_ * b.first + b.second) % square;
    return {(x - 1) / n_, (x - 1) % n_};
  }

  Modulus modulus_;
  mpz_class n_;
  Ts ip_;
};

}  // namespace secc::runtime
