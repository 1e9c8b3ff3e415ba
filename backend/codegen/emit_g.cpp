#include "backend/codegen/emit_g.h"

#include <span>

#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/interval.h"

namespace secc::backend::codegen {
namespace {

/// One step of a sliding-window chain: some squarings, then one multiplication by an odd power.
struct Window {
  unsigned squarings = 0;
  unsigned power = 0;  ///< 0 after the exponent's last set bit.
};

/// The width that takes the fewest multiplications: 2^(w-1) for the table, and one in w + 1 bits.
unsigned windowWidth(unsigned exponentBits) {
  const auto cost = [&](unsigned width) {
    return (1U << (width - 1)) + exponentBits / (width + 1);
  };
  unsigned width = 1;
  while (cost(width + 1) < cost(width)) ++width;
  return width;
}

/// From the top bit down. The first window's squarings are of the number 1, and can be left out.
std::vector<Window> windowsOf(const mpz_class& exponent) {
  const auto isSet = [&](unsigned bit) { return mpz_tstbit(exponent.get_mpz_t(), bit) != 0; };
  const unsigned width = windowWidth(bitLength(exponent));
  std::vector<Window> windows;
  for (unsigned left = bitLength(exponent); left > 0;) {
    unsigned top = left;
    while (top > 0 && !isSet(top - 1)) --top;
    unsigned bottom = top - std::min(top, width);
    while (bottom < top && !isSet(bottom)) ++bottom;
    const mpz_class power = unsignedValue(exponent >> bottom, top - bottom);
    windows.push_back({left - bottom, static_cast<unsigned>(power.get_ui())});
    left = bottom;
  }
  return windows;
}

Label squaringsLabel(unsigned count) {
  return "_square_" + std::to_string(count);
}

/// One run of squarings, which each window enters as far from the end as it needs.
void emitSquarings(Assembly& out, unsigned longest) {
  const Label run = "_squarings";
  out.outOfLine(run, [&] {
    for (unsigned count = longest; count > 0; --count) {
      out.label(squaringsLabel(count));
      out.macro("double", {kAnswer});
    }
    out.enter(run);
    out.leave(run);
  });
}

/// `_exponentiate` raises the inverse of `kFirst` to `exponent` > 0, into `kAnswer`. The table
/// holds powers of `kFirst` itself, so that each multiplication is a single subtraction.
void emitExponentiation(Assembly& out, const mpz_class& exponent) {
  const std::vector<Window> windows = windowsOf(exponent);
  const auto oddPower = [&](unsigned power) {
    return Sum::of(power == 1 ? kFirst : out.variable("_g_power_" + std::to_string(power)));
  };
  const Label name = "_exponentiate";
  out.outOfLine(name, [&] {
    out.enter(name);
    out.assign(kSecond, -Sum::of(kFirst) - Sum::of(kFirst));
    const unsigned highest = std::ranges::max(windows, {}, &Window::power).power;
    for (unsigned power = 3; power <= highest; power += 2) {
      out.assign(oddPower(power).terms[0].name, oddPower(power - 2) - Sum::of(kSecond));
    }
    out.assign(kAnswer, -oddPower(windows.front().power));
    for (const Window& window : std::span(windows).subspan(1)) {
      out.call(squaringsLabel(window.squarings));
      if (window.power != 0) out.assign(kAnswer, Sum::of(kAnswer) - oddPower(window.power));
    }
    out.leave(name);
    emitSquarings(out, std::ranges::max(windows, {}, &Window::squarings).squarings);
  });
}

/// A ciphertext in CEAL's notation `t.s`, where x = 1 + N t + s.
std::string literalOf(const mpz_class& ciphertext, const mpz_class& modulus) {
  const mpz_class rest = ciphertext - 1;
  return mpz_class(rest / modulus).get_str() + "." + mpz_class(rest % modulus).get_str();
}

void emitEmbedded(Assembly& out, const Target& target, const EmbeddedG& g,
                  const Selection& selection) {
  if (!out.usesLibrary("g")) {
    ensure(g.exponent != 0, "an embedded G has an exponent");
    out.useLibrary("g");
    out.variable("_g_seed", literalOf(g.seed, target.modulus));
    emitExponentiation(out, abs(g.exponent));
  }
  out.assign(kFirst, g.exponent > 0 ? -selection.tested : selection.tested);
  out.call("_test_sign");
  for (size_t index = 0; index < selection.values.size(); ++index) {
    out.assign(kFirst, -selection.values[index]);
    out.call(index < selection.positives ? "_answer_positive" : "_answer_negative");
    out.assign(selection.answers[index], -Sum::of(kFirst));
  }
}

// A test of zero sends one side only, whose answers then stand for both.
void emitRequest(Assembly& out, const Selection& selection) {
  const bool testsZero = selection.testsZero;
  const size_t count = testsZero ? selection.positives : selection.values.size();
  out.write(Sum::ofNumber(
      static_cast<int64_t>(testsZero ? port::Tag::SelectNonZero : port::Tag::BoundedSelect)));
  out.write(Sum::ofNumber(selection.positives));
  if (!testsZero) out.write(Sum::ofNumber(count - selection.positives));
  for (size_t index = 0; index <= count; ++index) {
    out.write(Sum::ofNumber(selection.bounds.at(index).encode()));
    out.write(index == 0 ? selection.tested : selection.values[index - 1]);
  }
  for (const CellName& answer : std::span(selection.answers).first(count)) out.read(answer);
  for (const CellName& answer : std::span(selection.answers).subspan(count)) out.assign(answer, {});
}

}  // namespace

void emitSelection(Assembly& out, const Target& target, const Selection& selection) {
  if (target.embeddedG) return emitEmbedded(out, target, *target.embeddedG, selection);
  emitRequest(out, selection);
}

}  // namespace secc::backend::codegen
